// The datapath's control signals and values for one instruction, or for one cycle of a few in the
// pipeline. The instructions really run, on a bare machine, under the timing model.

#include "hilo/timing/datapath.h"
#include "explain/topics.h"
#include "hilo/asm.h"
#include "hilo/link.h"

enum {
    USUAL_MULTIPLE = 100, // A register holds its number times this, which suits any load or store.
    MOST_STEPS = DATAPATH_HISTORY,
    MOST_SECTION_BYTES = 1 << 16
};

// ---- Building the instructions ----

static Object *assemble_text(Lesson *lesson, const char *name, Buffer *text) {
    Source *file = sources_add(lesson->sources, name, text->bytes, text->length);
    return assemble(file, lesson->sources, &(AssemblyOptions){0}, lesson->diagnostics);
}

// The same text as another file, in which each label that it lacks stands a little after its end.
static Object *assemble_with_labels(Lesson *lesson, Buffer *text, const Object *first) {
    buffer_append_text(text, "\n.text\nnop\nnop\nnop\n");
    for (size_t i = 0; i < first->symbols.count; i++) {
        const Symbol *symbol = &first->symbols.items[i];
        if (symbol->section == SYMBOL_UNDEFINED && *symbol->name) {
            buffer_format(text, "%s:\n", symbol->name);
        }
    }
    buffer_append_text(text, "nop\n");
    return assemble_text(lesson, "instructions", text);
}

// An instruction for a mnemonic that was given alone.
static uint32_t example_of(Operation operation) {
    enum { T0 = REGISTER_T0, T1, T2, SMALL_NUMBER = 8 };
    const InstructionForm *form = &INSTRUCTION_FORMS[operation];
    int32_t values[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operand operand = form->operands[i];
        if (operand == OPERAND_JUMP) {
            values[i] = (int32_t)DEFAULT_LAYOUT.text + SMALL_NUMBER;
        } else if (operand == OPERAND_RS || operand == OPERAND_BASE) {
            values[i] = T1;
        } else if (operand == OPERAND_RT) {
            values[i] = i == 0 ? T0 : T2;
        } else if (!OPERAND_FORMS[operand].optional && operand_fits(operand, SMALL_NUMBER)) {
            values[i] = SMALL_NUMBER;
        } else {
            values[i] = operand_default(operand);
        }
    }
    return instruction_encode(operation, values);
}

static void write_source(Buffer *text, const char *request) {
    Operation operation = operation_named(slice_of(request));
    if (operation != OP_INVALID) {
        buffer_format(text, ".word 0x%08" PRIx32, example_of(operation));
        return;
    }
    if (starts_with_radix(request)) {
        buffer_append_text(text, ".word ");
    }
    for (; *request; request++) {
        buffer_append_byte(text, *request == ';' ? '\n' : *request);
    }
}

// Returns the image, or NULL. `size` is that of the user's own instructions.
static Object *build(Lesson *lesson, uint32_t *size) {
    Buffer text = {0};
    write_source(&text, lesson->operands);
    Object *first = assemble_text(lesson, "instruction", &text);
    for (size_t i = 0; first && i < first->sections.count; i++) {
        if (strcmp(first->sections.items[i].name, ".text") == 0) {
            *size = first->sections.items[i].size;
        }
    }
    Object *object = first ? assemble_with_labels(lesson, &text, first) : NULL;
    Object *image =
        object ? link_objects(&(LinkInput){.object = object}, 1,
                              &(LinkOptions){.layout = DEFAULT_LAYOUT}, lesson->diagnostics)
               : NULL;
    object_free(first);
    object_free(object);
    buffer_free(&text);
    return image;
}

// ---- Running them ----

static void make_usable(Machine *machine, uint32_t address) {
    memory_map(machine->memory, address, 1, MAY_READ | MAY_WRITE | MAY_EXECUTE);
}

static void put(Machine *machine, uint32_t address, unsigned size, uint32_t value) {
    make_usable(machine, address);
    machine_write(machine, address, size, value);
}

static bool load(Lesson *lesson, Machine *machine, const Object *image) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->size > MOST_SECTION_BYTES) {
            return refuse(lesson,
                          "this takes a few instructions, and %s has over 64 KiB; the workbench "
                          "shows a whole program",
                          section->name);
        }
        for (uint32_t at = 0; at < section->bytes.length; at++) {
            put(machine, section->address + at, 1, (uint8_t)section->bytes.bytes[at]);
        }
    }
    for (Register number = 0; number < REGISTER_F0; number++) {
        machine->processor.registers[number] = USUAL_MULTIPLE * number;
    }
    machine_jump(machine, DEFAULT_LAYOUT.text);
    return true;
}

// Takes "$t1=5" or "904=7".
static bool give_value(Machine *machine, char *item) {
    char *equals = strchr(item, '=');
    int64_t value = 0, address = 0;
    if (!equals || !text_to_integer(equals + 1, &value) || value < INT32_MIN ||
        value > UINT32_MAX) {
        return false;
    }
    *equals = '\0';
    Register number = register_parse(slice_of(item));
    if (number > REGISTER_ZERO && number < REGISTER_F0) {
        machine->processor.registers[number] = (uint32_t)value;
        return true;
    }
    if (!text_to_integer(item, &address) || address < 0 || address > UINT32_MAX || address % 4) {
        return false;
    }
    put(machine, (uint32_t)address, 4, (uint32_t)value);
    return true;
}

static bool give_values(Lesson *lesson, Machine *machine) {
    Buffer list = {0};
    for (const char *next = lesson->options.given; next && *next; next++) {
        buffer_append_repeated(&list, *next, *next != ' ');
    }
    buffer_text(&list);
    bool is_valid = true;
    char *rest = NULL;
    for (char *item = list.length ? strtok_r(list.bytes, ",", &rest) : NULL; item && is_valid;
         item = strtok_r(NULL, ",", &rest)) {
        is_valid = give_value(machine, item);
    }
    buffer_free(&list);
    return is_valid ||
           refuse(lesson,
                  "--given takes 32-bit values for registers and aligned words, in single quotes, "
                  "as in '$t1=0x1000,0x1008=7', not '%s'",
                  lesson->options.given);
}

static bool run_one(Lesson *lesson, Machine *machine) {
    uint32_t word = machine_word(machine, machine->processor.pc);
    Instruction instruction = instruction_decode(word, machine->processor.pc);
    if (INSTRUCTION_FORMS[instruction.operation].bytes) {
        make_usable(machine, machine->processor.registers[instruction.rs] + instruction.immediate);
    }
    Stop stop = machine_run(machine, 1);
    if (stop == STOP_SYSCALL) {
        machine_finish_syscall(machine);
    }
    if (stop != STOP_EXCEPTION) {
        return true;
    }
    Exception exception = machine->exception;
    const char *mnemonic = INSTRUCTION_FORMS[instruction.operation].mnemonic;
    if (exception.alignment) {
        return refuse(lesson, "%s cannot run: its address, %" PRIu32 ", is not a multiple of %u",
                      mnemonic, exception.address, exception.alignment);
    }
    return refuse(lesson, "%s %s, and the drawing has no path for an exception", mnemonic,
                  exception.code == EXCEPTION_OVERFLOW ? "overflows" : "raises an exception");
}

// Runs until it leaves the user's instructions, and then the one that a branch or jump has reached.
static bool run(Lesson *lesson, Machine *machine, uint32_t size, uint64_t *own_steps) {
    const Processor *processor = &machine->processor;
    uint32_t in_order = processor->pc;
    while (processor->pc - DEFAULT_LAYOUT.text < size && processor->instructions < MOST_STEPS) {
        in_order = processor->pc + 4;
        if (!run_one(lesson, machine)) {
            return false;
        }
    }
    *own_steps = processor->instructions;
    if (processor->pc - DEFAULT_LAYOUT.text < size) {
        buffer_format(lesson->out, "Only the first %d instructions were run.\n", MOST_STEPS);
    }
    bool has_left = processor->pc != in_order && machine_word(machine, processor->pc) == 0;
    if (lesson->options.is_pipelined && has_left) {
        machine_run(machine, 1);
    }
    return true;
}

// ---- Showing a cycle ----

static const char *meaning_of(WireName signal, uint32_t value) {
    static const char *const MEANINGS[WIRE_COUNT][4] = {
        [WIRE_REG_DST] = {"the register to write is rt", "the register to write is rd"},
        [WIRE_ALU_SRC] = {"ALU input B is a register", "ALU input B is the immediate"},
        [WIRE_MEM_TO_REG] = {"the value to write is the ALU's", "the value to write is memory's"},
        [WIRE_REG_WRITE] = {"no register is written", "a register is written"},
        [WIRE_MEM_READ] = {"memory is not read", "memory is read"},
        [WIRE_MEM_WRITE] = {"memory is not written", "memory is written"},
        [WIRE_BRANCH] = {"it is not a branch", "it is a branch"},
        [WIRE_JUMP] = {"it is not a jump", "the next PC is the jump target"},
        [WIRE_ALU_OP] = {"the ALU adds", "the ALU subtracts", "the function field decides",
                         "the opcode decides"},
        [WIRE_ZERO] = {"the ALU's result is not 0", "the ALU's result is 0"},
        [WIRE_EQUAL] = {"the branch's registers differ", "the branch's registers are equal"},
        [WIRE_PC_SRC] = {"no branch is taken", "the branch is taken", "the jump is taken"},
        [WIRE_FORWARD_A] = {"rs comes from ID/EX", "rs comes from MEM/WB", "rs comes from EX/MEM"},
        [WIRE_FORWARD_B] = {"rt comes from ID/EX", "rt comes from MEM/WB", "rt comes from EX/MEM"},
        [WIRE_EX_MEM_READ] = {"no load is in EX", "a load is in EX"},
        [WIRE_PC_WRITE] = {"the PC keeps its value", "the PC moves on"},
        [WIRE_IF_ID_WRITE] = {"IF/ID keeps its instruction", "IF/ID takes the next instruction"},
        [WIRE_BUBBLE] = {"ID's signals go on to EX", "zeros go on to EX"},
        [WIRE_IF_FLUSH] = {"nothing is flushed", "the instruction in IF is dropped"}};
    if (signal == WIRE_ALU_CONTROL) {
        return "what the ALU does";
    }
    return value == DONT_CARE ? "it does not matter" : MEANINGS[signal][value];
}

static void list_wires(Buffer *out, const Datapath *datapath, bool are_signals) {
    Table table = {.alignment = "lll"};
    table_row(&table, "%s", are_signals ? "signal\tvalue\tmeaning" : "wire\tvalue\t");
    for (WireName name = 0; name < WIRE_COUNT; name++) {
        Wire wire = datapath->wires[name];
        if ((WIRE_FORMS[name].notation >= AS_SIGNAL) != are_signals || !wire.has_value ||
            !(are_signals || wire.is_active) || !datapath_labels_wire(datapath, name)) {
            continue;
        }
        Buffer value = {0};
        wire_format(&value, name, wire);
        table_row(&table, "%s\t%s\t%s", WIRE_FORMS[name].name, buffer_text(&value),
                  are_signals ? meaning_of(name, wire.value) : "");
        buffer_free(&value);
    }
    draw_table(&table, out);
}

static void show(Lesson *lesson, const Datapath *datapath, const Timing *timing) {
    Buffer *out = lesson->out;
    datapath_format_cycle(out, datapath);
    if (datapath->is_pipelined) {
        buffer_format(out, " of %" PRIu64 " on the pipelined datapath\n\n", datapath->last_new);
        Table table = {.alignment = "ll"};
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            table_row(&table, "%s\t%s", timing_stages(timing).items[stage].name,
                      datapath->stages[stage].text);
        }
        draw_table(&table, out);
    } else {
        buffer_format(out, " of %" PRIu64 " on the single-cycle datapath: %s\n\n",
                      datapath->last_new, datapath->stages[0].text);
    }
    if (datapath->is_pipelined || datapath->stages[0].kind != OCCUPANT_UNDRAWN) {
        list_wires(out, datapath, true);
        list_wires(out, datapath, false);
    }
    for (size_t i = 0; i < datapath->notes.count; i++) {
        buffer_format(out, "%s\n", datapath->notes.items[i]);
    }
    out->length -= !datapath->notes.count; // The blank line after a table.
    if (lesson->options.picture) {
        datapath_format_svg(lesson->options.picture, datapath, true);
    }
}

static bool run_and_show(Lesson *lesson, Machine *machine, Timing *timing, const Object *image,
                         uint32_t size) {
    uint64_t steps = 0;
    timing_keep_history(timing, MOST_STEPS + 1, UINT64_MAX);
    timing_attach(timing, machine);
    if (!load(lesson, machine, image) || !give_values(lesson, machine) ||
        !run(lesson, machine, size, &steps)) {
        return false;
    }
    uint64_t cycle = lesson->options.cycle;
    const TimedInstruction *last = timing_recall(timing, steps);
    if (!last) {
        return refuse(lesson, "'%s' makes no instruction", lesson->operands);
    }
    if (!cycle) {
        cycle = lesson->options.is_pipelined ? last->starts[STAGE_EX] : 1;
    }
    Datapath datapath = datapath_make(timing, machine, image, cycle, true);
    bool exists = cycle <= datapath.last_new;
    if (exists) {
        show(lesson, &datapath, timing);
    } else {
        refuse(lesson, "there is no cycle %" PRIu64 ": the last is %" PRIu64, cycle,
               datapath.last_new);
    }
    datapath_free(&datapath);
    return exists;
}

bool explain_datapath(Lesson *lesson) {
    if (!lesson->words.count) {
        return refuse(lesson, "give an instruction, as in: datapath 'lw $t0, 8($t1)'");
    }
    uint32_t size = 0;
    Object *image = build(lesson, &size);
    if (!image) {
        lesson->is_unassembled = true;
        return false;
    }
    TimingConfig config = DEFAULT_TIMING;
    config.model = lesson->options.is_pipelined ? MODEL_PIPELINE : MODEL_SINGLE_CYCLE;
    Machine *machine = machine_new();
    Timing *timing = timing_new(&config);
    bool is_explained = run_and_show(lesson, machine, timing, image, size);
    machine_free(machine);
    timing_free(timing);
    object_free(image);
    return is_explained;
}
