// Words for values and places, and the notes that suit any sort of fault.

#include "diagnose/cause.h"
#include "hilo/program.h"

static bool is_same_line(Position a, Position b) {
    return a.file && b.file && a.line == b.line && strcmp(a.file, b.file) == 0;
}

// All of a macro belongs to the line that used it. Where that line is the one that failed, the
// macro's own line says more.
static Position position_for_note(const Cause *cause, uint32_t address) {
    const Object *image = cause->image;
    Position outer = image_position(image, address);
    if (!is_same_line(outer, image_position(image, cause->process->machine->processor.pc))) {
        return outer;
    }
    const Section *section = image_section_at(image, address);
    const Line *inner = NULL;
    for (size_t i = 0; i < section->expanded_lines.count; i++) {
        const Line *line = &section->expanded_lines.items[i];
        if (line->offset <= address - section->address &&
            (!inner || line->offset >= inner->offset)) {
            inner = line;
        }
    }
    if (inner && is_same_line(outer, section_position(image, section, inner->offset))) {
        return (Position){.file = image->files.items[inner->file], .line = inner->line};
    }
    return outer;
}

void add_cause(Cause *cause, uint32_t address, const char *format, ...) {
    Position position = address ? position_for_note(cause, address) : (Position){0};
    if (address && (!position.file || find_library_file(position.file))) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    array_push(&cause->notes, (Note){position, arena_vformat(&cause->arena, format, arguments)});
    va_end(arguments);
}

// A line is quoted only if it is not the one just above.
void report_cause(const Cause *cause, Diagnostics *diagnostics) {
    if (diagnostics->dropping) {
        return;
    }
    Position quoted = array_last(&diagnostics->list)->position;
    for (size_t i = 0; i < cause->notes.count; i++) {
        Note note = cause->notes.items[i];
        if (!note.position.file || is_same_line(note.position, quoted)) {
            report_note(diagnostics, "%s", note.text);
        } else {
            report_note_at(diagnostics, note.position, "%s", note.text);
            quoted = note.position;
        }
    }
}

uint32_t event_line(const Cause *cause, const Event *event) {
    return image_position(cause->image, event->instruction.address).line;
}

bool points_to_memory(const Cause *cause, uint32_t value) {
    bool is_small_negative = value >= DEVICE_BASE + PAGE_BYTES;
    return !is_small_negative && memory_permissions(cause->process->machine->memory, value) != 0;
}

bool is_from_compiler(const Cause *cause, const Event *event) {
    const Symbol *function = image_symbol_at(cause->image, event->instruction.address);
    return process_has_own_runtime(cause->process) ||
           (cause->process->dialect->follows_c_convention && function &&
            function->type == SYMBOL_FUNCTION);
}

uint32_t call_target(const Event *call) {
    return call->outcome == OUTCOME_INDIRECT ? call->inputs[0] : call->instruction.immediate;
}

const char *name_value(Cause *cause, uint32_t value) {
    enum { SMALL_NUMBER = 0x10000 };
    Buffer text = {0};
    if (value < SMALL_NUMBER || !points_to_memory(cause, value)) {
        buffer_append_decimal(&text, (int32_t)value);
    } else if (!image_format_address(&text, image_data(cause->image), value)) {
        buffer_format(&text, "0x%08x", value);
    }
    const char *copy = arena_copy(&cause->arena, text.bytes, text.length);
    buffer_free(&text);
    return copy;
}

const char *name_code(Cause *cause, uint32_t address) {
    const Symbol *label = image_symbol_at(cause->image, address);
    return label && label->value == address ? label->name
                                            : arena_format(&cause->arena, "0x%08x", address);
}

const char *name_place(Cause *cause, const Event *access) {
    Instruction instruction = access->instruction;
    if (instruction.rs != REGISTER_SP && instruction.rs != REGISTER_FP) {
        return name_value(cause, access->access.address);
    }
    return arena_format(&cause->arena, "%d(%s)", (int32_t)instruction.immediate,
                        register_name(instruction.rs));
}

const char *size_text(Cause *cause, uint32_t count) {
    return arena_format(&cause->arena, "%u byte%s", count, count == 1 ? "" : "s");
}

const Symbol *data_label_at(const Cause *cause, uint32_t address) {
    const Object *image = cause->image;
    const Symbol *label = image_symbol_at(image, address);
    // On a board data may start at 0, and then any small number is some label's address.
    bool is_data =
        label && !image->board && !section_is_code(&image->sections.items[label->section]);
    return is_data && label->value == address ? label : NULL;
}

// ---- Where a value came from ----

// `move $v0, $t0` for `move $t0, $v0` leaves $t0 as it was, and throws away a value that nothing
// has read.
static bool note_reversed_move(Cause *cause, Use use, const Event *since) {
    const Trail *trail = &cause->trail;
    const Event *move = use.event;
    const Event *first = trail->events.items + trail->first_unbroken;
    do {
        if (move <= first || --move == since) {
            return false;
        }
    } while (copied_register(move) != use.number);
    Register target = move->registers.writes[0];
    const Event *lost = target ? latest_writer(trail, move, target) : NULL;
    if (!lost || lost < first || result_in(lost, target) == use.value) {
        return false;
    }
    // Nobody means to put a register that was never set in place of an address.
    bool is_plain = !since && points_to_memory(cause, result_in(lost, target));
    for (const Event *event = lost + 1; event < move && !is_plain; event++) {
        if (event_reads(event, target)) {
            return false;
        }
    }
    ADD_CAUSE(cause, move,
              "this copies %s to %s, and loses the %s that was there. Is it the wrong way round?",
              register_name(use.number), register_name(target),
              name_value(cause, result_in(lost, target)));
    return true;
}

static void note_unset(Cause *cause, Origin origin) {
    const Trail *trail = &cause->trail;
    const char *name = register_name(origin.use.number);
    cause->wants_longer_trail = !trail->has_beginning;
    if (!trail->has_beginning || origin.use.value != 0 || origin.use.number == REGISTER_ZERO ||
        latest_writer(trail, origin.use.event, origin.use.number)) {
        return;
    }
    const Event *user = origin.use.event;
    if (copied_register(user) != REGISTER_NONE) {
        ADD_CAUSE(cause, user, "this copies %s, which no instruction has set, so it is still 0",
                  name);
    } else {
        add_cause(cause, user->is_store ? 0 : user->instruction.address,
                  "no instruction has set %s, so it is still 0", name);
    }
    note_reversed_move(cause, origin.use, NULL);
}

void note_origin(Cause *cause, Use use) {
    Origin origin = find_origin(&cause->trail, use);
    const Event *writer = origin.writer;
    const char *name = register_name(origin.use.number);
    const char *value = name_value(cause, use.value);
    if (!writer) {
        note_unset(cause, origin);
        return;
    }
    if (writer->found_no_input) {
        ADD_CAUSE(cause, writer, "the input had ended, so this syscall put %s in %s", value, name);
    } else if (writer->outcome == OUTCOME_SYSCALL) {
        ADD_CAUSE(cause, writer, "this syscall put its result, %s, in %s", value, name);
    } else if (class_of(writer) == CLASS_LOAD) {
        ADD_CAUSE(cause, writer, "this loaded %s with %s, from %s", name, value,
                  name_place(cause, writer));
    } else {
        ADD_CAUSE(cause, writer, "this set %s to %s", name, value);
    }
    if (is_from_compiler(cause, writer)) {
        return;
    }
    if (origin.move) {
        ADD_CAUSE(cause, origin.move, "and this copied it to %s",
                  register_name(origin.move->registers.writes[0]));
    } else {
        note_reversed_move(cause, origin.use, writer);
    }
}

bool note_clobbering_call(Cause *cause, Use use) {
    const Trail *trail = &cause->trail;
    const Event *writer = writer_of(trail, use);
    if (writer && writer->depth == use.event->depth && copied_register(writer) != REGISTER_NONE) {
        use = use_of(writer, copied_register(writer));
        writer = writer_of(trail, use);
    }
    bool carries_result = use.number == REGISTER_V0 || use.number == REGISTER_V1;
    if (!writer || writer->depth <= use.event->depth || carries_result ||
        use.number >= REGISTER_K0 || is_from_compiler(cause, writer)) {
        return false;
    }
    const Event *call = latest_call(trail, writer, use.event->depth);
    const Event *before = call ? latest_writer(trail, call, use.number) : NULL;
    uint32_t old = before ? result_in(before, use.number) : use.value;
    if (old == use.value || !points_to_memory(cause, old)) {
        return false;
    }
    const char *name = register_name(use.number);
    const char *callee = name_code(cause, call_target(call));
    bool is_saved = use.number >= REGISTER_S0 && use.number < REGISTER_T8;
    ADD_CAUSE(cause, call, "%s was %s before this call, but the call changed it. %s", name,
              name_value(cause, old),
              is_saved ? arena_format(&cause->arena, "%s must save and restore it", callee)
                       : "Keep it on the stack, or in an $s register");
    ADD_CAUSE(cause, writer, "this set it to %s", name_value(cause, use.value));
    return true;
}

// For a value that is older than the trail: the la that makes it, if the text has only one. Or 0.
static uint32_t find_only_la(const Cause *cause, Use use) {
    const Section *section = image_section_at(cause->image, use.event->instruction.address);
    uint32_t found = 0;
    uint32_t upper = 0;
    for (uint32_t offset = 0; section && offset + 4 <= section->bytes.length; offset += 4) {
        Instruction part = instruction_decode(section_word(cause->image, section, offset),
                                              section->address + offset);
        bool is_lower = part.operation == OP_ORI || part.operation == OP_ADDIU;
        uint32_t value = is_lower ? upper + part.immediate : 0;
        upper = part.operation == OP_LUI ? part.immediate << 16 : 0;
        if (part.rt == use.number && (value == use.value || upper == use.value)) {
            if (found) {
                return 0;
            }
            found = part.address;
        }
    }
    return found;
}

bool note_address_for_value(Cause *cause, Use use) {
    Origin origin = find_origin(&cause->trail, use);
    const Symbol *label = data_label_at(cause, use.value);
    if (!label || is_from_compiler(cause, use.event) || data_kind(cause, use.value) == DATA_TEXT ||
        (origin.writer && !sets_constant(&cause->trail, origin.writer))) {
        return false;
    }
    uint32_t address =
        origin.writer ? origin.writer->instruction.address : find_only_la(cause, origin.use);
    add_cause(cause, address,
              "%s gets the address of %s. For the number that is stored there, use lw and not la",
              register_name(origin.use.number), label->name);
    return true;
}
