// The table of the scoreboard's functional units, and that of Tomasulo's reservation stations.

#include "timing/status.h"

#include <inttypes.h>

// ---- Operands ----

typedef struct {
    Register name;
    const TimedInstruction *writer; // NULL if the value is older than the history.
} SourceOperand;

// The book's instructions have two, j and k. Any further ones are shown with k.
typedef struct {
    SourceOperand items[MAX_OPERANDS];
    unsigned count;
} SourceOperands;

static const TimedInstruction *writer_of(const Snapshot *snapshot, const TimedInstruction *reader,
                                         Register name) {
    for (uint64_t number = reader->number - 1; number >= snapshot->timing->history.first_exact;
         number--) {
        const TimedInstruction *timed = timing_recall(snapshot->timing, number);
        if (memchr(timed->registers.writes, name, MAX_WRITES)) {
            return timed;
        }
    }
    return NULL;
}

// The list of registers leaves out $zero and has both halves of a double. An operand does neither.
static SourceOperands operands_of(const Snapshot *snapshot, const TimedInstruction *timed) {
    const uint8_t *forms = INSTRUCTION_FORMS[operation_of(timed->word)].reads;
    const uint8_t *next = timed->registers.reads;
    SourceOperands sources = {0};
    for (; sources.count < MAX_OPERANDS && forms[sources.count] != OPERAND_NONE; sources.count++) {
        Operand form = forms[sources.count];
        Notation notation = OPERAND_FORMS[form].notation;
        if ((notation == NOTATION_REGISTER || notation == NOTATION_BASE) &&
            operand_value(form, timed->word) == 0) {
            continue;
        }
        SourceOperand *source = &sources.items[sources.count];
        *source = (SourceOperand){*next, writer_of(snapshot, timed, *next)};
        next++;
        if (notation == NOTATION_DOUBLE && form != OPERAND_DS_HIGH) {
            const TimedInstruction *other = writer_of(snapshot, timed, *next++);
            if (other && (!source->writer || other->released > source->writer->released)) {
                source->writer = other;
            }
        }
    }
    return sources;
}

static bool is_awaited(const Snapshot *snapshot, SourceOperand source) {
    return source.writer && !has_written(snapshot, source.writer);
}

// Each of these gives the text of one operand for one column, or "".
typedef const char *Describer(Snapshot *snapshot, SourceOperand source);

static const char *describe_name(Snapshot *snapshot, SourceOperand source) {
    (void)snapshot;
    return register_name(source.name);
}

static const char *describe_tag(Snapshot *snapshot, SourceOperand source) {
    return is_awaited(snapshot, source) ? tag_of(snapshot, source.writer) : "";
}

static const char *describe_readiness(Snapshot *snapshot, SourceOperand source) {
    return is_awaited(snapshot, source) ? "no" : "yes";
}

static const char *describe_as_read(Snapshot *snapshot, SourceOperand source) {
    (void)snapshot;
    (void)source;
    return "no";
}

// Like the book, this says where a value came from rather than what it is.
static const char *describe_value(Snapshot *snapshot, SourceOperand source) {
    const TimedInstruction *writer = source.writer;
    if (is_awaited(snapshot, source)) {
        return "";
    }
    if (!writer || writer->number < snapshot->rows.items[0]->number) {
        return arena_format(snapshot->arena, "R(%s)", register_name(source.name));
    }
    Instruction load = instruction_decode(writer->word, writer->address);
    if (writer->class == CLASS_LOAD && operation_has_operand(load.operation, OPERAND_OFFSET)) {
        return arena_format(snapshot->arena, "M(%d+%s)", (int32_t)load.immediate,
                            register_name(load.rs));
    }
    return arena_format(snapshot->arena, "#%" PRIu64, writer->number);
}

// Adds the cells for j and for k. A constant stands in place of a missing k.
static void add_operand_cells(Snapshot *snapshot, const SourceOperands *sources,
                              Describer *describe, const char *constant) {
    add_status_cell(snapshot, "%s", sources->count ? describe(snapshot, sources->items[0]) : "");
    const char *others = sources->count < 2 ? constant : "";
    for (unsigned i = 1; i < sources->count; i++) {
        const char *text = describe(snapshot, sources->items[i]);
        others = arena_format(snapshot->arena, "%s%s%s", others, *others && *text ? "," : "", text);
    }
    add_status_cell(snapshot, "%s", others);
}

static const char *constant_of(Snapshot *snapshot, const TimedInstruction *timed) {
    const uint8_t *operands = INSTRUCTION_FORMS[operation_of(timed->word)].operands;
    for (unsigned i = 0; timed->class == CLASS_ALU && i < MAX_OPERANDS; i++) {
        Notation notation = OPERAND_FORMS[operands[i]].notation;
        if (notation == NOTATION_SIGNED || notation == NOTATION_UNSIGNED) {
            return arena_format(snapshot->arena, "%d", operand_value(operands[i], timed->word));
        }
    }
    return "";
}

// ---- One row ----

static void add_unit_cells(Snapshot *snapshot, const TimedInstruction *timed) {
    SourceOperands sources = operands_of(snapshot, timed);
    Register result = timed->registers.writes[0];
    bool has_read = timed->starts[SCOREBOARD_READ] <= snapshot->tick;
    add_status_cell(snapshot, "%s", result ? register_name(result) : "");
    add_operand_cells(snapshot, &sources, describe_name, "");
    add_operand_cells(snapshot, &sources, describe_tag, "");
    add_operand_cells(snapshot, &sources, has_read ? describe_as_read : describe_readiness, "");
}

static void add_station_cells(Snapshot *snapshot, const TimedInstruction *timed) {
    SourceOperands sources = operands_of(snapshot, timed);
    add_operand_cells(snapshot, &sources, describe_value, constant_of(snapshot, timed));
    add_operand_cells(snapshot, &sources, describe_tag, "");
    if (snapshot->model == MODEL_SPECULATIVE) {
        add_status_cell(snapshot, "%s", tag_of(snapshot, timed));
    }
    // A holds the offset, until the address has been worked out.
    Instruction instruction = instruction_decode(timed->word, timed->address);
    bool uses_memory = timed->class == CLASS_LOAD || timed->class == CLASS_STORE;
    if (uses_memory && timed->starts[EXECUTE] <= snapshot->tick) {
        add_status_cell(snapshot, "0x%08x", timed->data_address);
    } else if (uses_memory && !operation_has_operand(instruction.operation, OPERAND_INDEX)) {
        add_status_cell(snapshot, "%d", (int32_t)instruction.immediate);
    } else {
        add_status_cell(snapshot, "%s", "");
    }
}

// The cycles that it still has to execute, from the cycle before it starts until it completes.
static void add_time_left(Snapshot *snapshot, const TimedInstruction *timed) {
    unsigned stage = snapshot->model == MODEL_SCOREBOARD ? SCOREBOARD_EXECUTE : EXECUTE;
    uint64_t start = timed->starts[stage];
    uint64_t complete = start + timed->work[stage] - 1;
    if (timed->work[stage] > 1 && snapshot->tick + 1 >= start && snapshot->tick <= complete) {
        add_status_cell(snapshot, "%" PRIu64, complete - snapshot->tick);
    } else {
        add_status_cell(snapshot, "%s", "");
    }
}

// ---- The table ----

const char *station_name(Snapshot *snapshot, UnitKind kind, unsigned index) {
    static const char *const NAMES[UNIT_KIND_COUNT] = {
        [UNIT_LOAD] = "Load", [UNIT_STORE] = "Store",   [UNIT_INTEGER] = "Integer",
        [UNIT_ADD] = "Add",   [UNIT_MULTIPLY] = "Mult", [UNIT_DIVIDE] = "Divide"};
    if (snapshot->model == MODEL_SCOREBOARD &&
        station_count(&snapshot->timing->config, kind) == 1) {
        return NAMES[kind];
    }
    return arena_format(snapshot->arena, "%s%u", kind == UNIT_INTEGER ? "Int" : NAMES[kind],
                        index + 1);
}

static const TimedInstruction *occupant_of(const Snapshot *snapshot, UnitKind kind,
                                           unsigned index) {
    for (size_t i = 0; i < snapshot->rows.count; i++) {
        const TimedInstruction *timed = snapshot->rows.items[i];
        if (timed->station_kind == kind && timed->station == index &&
            timed->number <= snapshot->issued && !has_written(snapshot, timed)) {
            return timed;
        }
    }
    return NULL;
}

static void add_station_row(Snapshot *snapshot, const char *name, const TimedInstruction *timed) {
    add_status_cell(snapshot, "%s", name);
    add_status_cell(snapshot, "%s", timed ? "yes" : "no");
    if (!timed) {
        end_status_row(snapshot);
        return;
    }
    add_status_cell(snapshot, "%s", INSTRUCTION_FORMS[operation_of(timed->word)].mnemonic);
    if (snapshot->model == MODEL_SCOREBOARD) {
        add_unit_cells(snapshot, timed);
    } else {
        add_station_cells(snapshot, timed);
    }
    add_time_left(snapshot, timed);
}

void add_station_table(Snapshot *snapshot) {
    enum { FREE_SHOWN = 3 };
    // In the book's order.
    static const UnitKind UNITS[] = {UNIT_INTEGER, UNIT_MULTIPLY, UNIT_ADD, UNIT_DIVIDE,
                                     UNIT_KIND_COUNT};
    static const UnitKind STATIONS[] = {UNIT_LOAD, UNIT_STORE,    UNIT_INTEGER,
                                        UNIT_ADD,  UNIT_MULTIPLY, UNIT_KIND_COUNT};
    bool is_scoreboard = snapshot->model == MODEL_SCOREBOARD;
    if (is_scoreboard) {
        begin_status_table(snapshot, "Functional unit status",
                           "name busy op Fi Fj Fk Qj Qk Rj Rk time");
    } else {
        begin_status_table(snapshot, "Reservation stations",
                           snapshot->model == MODEL_TOMASULO
                               ? "name busy op Vj Vk Qj Qk A time"
                               : "name busy op Vj Vk Qj Qk dest A time");
    }
    unsigned hidden = 0;
    for (const UnitKind *kind = is_scoreboard ? UNITS : STATIONS; *kind != UNIT_KIND_COUNT;
         kind++) {
        for (unsigned i = 0; i < station_count(&snapshot->timing->config, *kind); i++) {
            const TimedInstruction *timed = occupant_of(snapshot, *kind, i);
            if (timed || i < FREE_SHOWN) {
                add_station_row(snapshot, station_name(snapshot, *kind, i), timed);
            } else {
                hidden++;
            }
        }
    }
    if (hidden) {
        array_push(&snapshot->out->notes,
                   arena_format(snapshot->arena, "Not shown: %u more free %s%s.", hidden,
                                is_scoreboard ? "unit" : "station", hidden == 1 ? "" : "s"));
    }
    if (!is_scoreboard) {
        array_push(
            &snapshot->out->notes,
            "A value is from a register R(), from memory M(), or the result of instruction #.");
    }
}
