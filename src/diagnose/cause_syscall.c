// Traces a syscall that failed. Either $v0 chose the wrong service, or an argument is wrong.

#include "diagnose/cause.h"

#include <ctype.h>

enum { PRINT_STRING = 4, SBRK = 9, READ_FILE = 14, WRITE_FILE = 15 };

static Use argument(const Cause *cause, const Event *failure, Register number) {
    return (Use){failure, number, cause->process->machine->processor.registers[number]};
}

// An earlier syscall that has had this same value already.
static const Event *earlier_user(Use use, const Event *writer) {
    for (const Event *event = use.event - 1; event > writer; event--) {
        if (event->outcome == OUTCOME_SYSCALL && event_reads(event, use.number)) {
            return event;
        }
    }
    return NULL;
}

// Says so, if $v0 only holds what a syscall or a call left there.
static bool note_service_not_chosen(Cause *cause, Use service) {
    static const char CURE[] = "Set $v0 again just before the next syscall";
    const Event *writer = writer_of(&cause->trail, service);
    if (writer && writer->outcome == OUTCOME_SYSCALL) {
        ADD_CAUSE(cause, writer, "$v0 still holds %s, the result of this syscall. %s",
                  name_value(cause, service.value), CURE);
        return true;
    }
    const Event *call = writer && writer->depth > service.event->depth
                            ? latest_call(&cause->trail, writer, service.event->depth)
                            : NULL;
    if (call) {
        ADD_CAUSE(cause, call, "$v0 still holds %s, which this call left there. %s",
                  name_value(cause, service.value), CURE);
    }
    return call != NULL;
}

static void trace_unknown_service(Cause *cause, Use service) {
    if (!note_service_not_chosen(cause, service)) {
        note_origin(cause, service);
        if (cause->notes.count) {
            add_cause(cause, 0,
                      "$v0 picks the service, so set it just before the syscall, as in li $v0, 1");
        }
    }
}

// A number was given to the service that prints a string.
static void note_printed_number(Cause *cause, Use service, Use pointer, Origin origin) {
    const Event *chooser = writer_of(&cause->trail, service);
    const Event *writer = origin.writer;
    bool is_byte = class_of(writer) == CLASS_LOAD
                       ? writer->access.size == 1
                       : writer->outcome == OUTCOME_SYSCALL && writer->inputs[0] == 12;
    bool may_be_character =
        pointer.value == '\n' || (pointer.value <= '~' && isprint((int)pointer.value));
    const char *cure = arena_format(&cause->arena, "To print the number %d, use syscall 1",
                                    (int32_t)pointer.value);
    if (is_byte && may_be_character) {
        cure = "To print one character, use syscall 11";
    } else if (may_be_character && sets_constant(&cause->trail, writer)) {
        cure = arena_format(&cause->arena, "%s; for one character, use syscall 11", cure);
    }
    if (chooser && earlier_user(service, chooser)) {
        ADD_CAUSE(cause, chooser,
                  "$v0 is still 4 from this line, so the syscall prints a string. %s", cure);
    } else if (chooser) {
        ADD_CAUSE(cause, chooser, "this chose syscall 4, which prints the string at an address. %s",
                  cure);
    }
    if (!chooser || !is_byte) {
        note_origin(cause, origin.use);
    }
}

static bool is_number_to_print(const Cause *cause, Use pointer, const Event *writer) {
    enum { LARGEST_LIKELY = 1 << 24 };
    if (!writer || points_to_memory(cause, pointer.value) || is_from_compiler(cause, writer)) {
        return false;
    }
    if (class_of(writer) == CLASS_LOAD) {
        bool is_text =
            data_kind(cause, writer->access.address) == DATA_TEXT || looks_like_text(pointer.value);
        return !is_text || (writer->access.size == 1 && !is_direct_load(&cause->trail, writer));
    }
    // A sum that began with an address is a pointer that has gone wrong.
    return !(points_to_memory(cause, writer->inputs[0]) ||
             points_to_memory(cause, writer->inputs[1])) ||
           pointer.value < LARGEST_LIKELY;
}

// Then it is the right service.
static bool has_printed_string(const Cause *cause, const Event *failure) {
    const Event *earlier = earlier_run(&cause->trail, failure);
    return earlier && earlier->inputs[0] == PRINT_STRING;
}

static void trace_bad_pointer(Cause *cause, Use service) {
    uint32_t address = cause->process->machine->exception.address;
    Use pointer = argument(cause, service.event, REGISTER_A0);
    if (service.value == READ_FILE || service.value == WRITE_FILE || pointer.value != address) {
        pointer = argument(cause, service.event, REGISTER_A1);
    }
    if (note_service_not_chosen(cause, service) || pointer.value != address ||
        points_to_memory(cause, address) || note_clobbering_call(cause, pointer)) {
        return;
    }
    Origin origin = find_origin(&cause->trail, pointer);
    const Event *writer = writer_of(&cause->trail, pointer);
    const Event *user = writer ? earlier_user(pointer, writer) : NULL;
    const char *name = register_name(pointer.number);
    if (user && writer_of(&cause->trail, service) > user) {
        ADD_CAUSE(
            cause, writer,
            "%s still holds %d from this line, for an earlier syscall. Give %s an address with la",
            name, (int32_t)pointer.value, name);
    } else if (service.value == PRINT_STRING && !has_printed_string(cause, service.event) &&
               is_number_to_print(cause, pointer, origin.writer)) {
        note_printed_number(cause, service, pointer, origin);
    } else {
        trace_bad_address(cause, pointer);
    }
}

void trace_syscall(Cause *cause, const Event *failure) {
    Use service = argument(cause, failure, REGISTER_V0);
    switch (cause->process->state.ending) {
    case ENDING_UNKNOWN_SYSCALL:
        trace_unknown_service(cause, service);
        break;
    case ENDING_BAD_POINTER:
        trace_bad_pointer(cause, service);
        break;
    case ENDING_BAD_INPUT:
    case ENDING_NO_INPUT:
        if (!note_service_not_chosen(cause, service) && !note_repeated_return(cause)) {
            note_loop_around(cause, failure, LOOP_IF_ENDLESS);
        }
        break;
    default:
        if (service.value == SBRK && !note_service_not_chosen(cause, service) &&
            !note_address_for_value(cause, argument(cause, failure, REGISTER_A0)) &&
            !note_loop_around(cause, failure, LOOP_IF_ENDLESS)) {
            note_origin(cause, argument(cause, failure, REGISTER_A0));
        }
    }
}
