// Plans a random test, has it written, and prints it as source.
//
// A program is an array of slots. Each instruction is run as it is put in its slot (rehearsal.c),
// so the next can be chosen with every value known: if $9 holds 0xfffffff0, then `lw $8, 24($9)`
// is a safe load from address 8 that needs forwarding and a carry. Whatever turns out to fault is
// taken back. So the program is right by construction, whichever instructions it is made of.

#include "generate/generator.h"

#include <stdlib.h>

typedef struct {
    Generator generator;
    Diagnostics *diagnostics;
    uint32_t reset;      // Where the processor starts.
    bool jumps_to_start; // The handler is in the way, so the slots come after it.
    Operation last_jump; // That ends the program; or OP_INVALID.
} Plan;

static Operation first_used(const GenerateOptions *options, const Operation *choices) {
    while (*choices != OP_INVALID && !options->uses[*choices]) {
        choices++;
    }
    return *choices;
}

static Operation sure_jump(const GenerateOptions *options) {
    return first_used(options, (const Operation[]){OP_J, OP_BEQ, OP_BGEZ, OP_BLEZ, OP_INVALID});
}

// ---- The instructions ----

static bool is_in_handler(Operation operation) {
    return operation == OP_MFC0 || operation == OP_MTC0 || operation == OP_ERET;
}

// NULL if it can be used.
static const char *obstacle_to(const GenerateOptions *options, Operation operation) {
    const InstructionForm *form = &INSTRUCTION_FORMS[operation];
    if (options->board && options->board->lacks[operation]) {
        return "the board does not list it";
    }
    if (operation == OP_SYSCALL || operation == OP_BREAK || is_in_handler(operation)) {
        return options->raises_exceptions ? NULL : "it needs --exceptions";
    }
    bool is_unsupported = form->class == CLASS_SYSTEM || operation == OP_SC;
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Notation notation = OPERAND_FORMS[form->operands[i]].notation;
        is_unsupported |= notation == NOTATION_VECTOR || notation == NOTATION_COPROCESSOR ||
                          form->operands[i] == OPERAND_INDEX;
    }
    return is_unsupported ? "hilo generate writes no tests of it" : NULL;
}

static void sort_instructions(Plan *plan, GenerateOptions *options) {
    Generator *generator = &plan->generator;
    bool sets_hi_lo = false;
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *form = &INSTRUCTION_FORMS[operation];
        const char *obstacle = options->uses[operation] ? obstacle_to(options, operation) : NULL;
        if (obstacle) {
            report_warning(plan->diagnostics, (Position){0}, "%s is left out: %s", form->mnemonic,
                           obstacle);
            options->uses[operation] = false;
        }
        if (!options->uses[operation] || is_in_handler(operation)) {
            continue;
        }
        array_push(operation_has_delay_slot(operation) ? &generator->transfers : &generator->plain,
                   operation);
        if (form->bytes) {
            array_push(&generator->accesses, operation);
        }
        sets_hi_lo |= (form->writes[0] == OPERAND_HI || form->writes[0] == OPERAND_LO) &&
                      !memchr(form->reads, OPERAND_HI, MAX_OPERANDS);
    }
    generator->known.is_set[REGISTER_HI] = generator->known.is_set[REGISTER_LO] = !sets_hi_lo;
}

// ---- Where things go ----

// It skips the instruction that failed. Both reads show in the log.
static bool plan_handler(Plan *plan) {
    Generator *generator = &plan->generator;
    const GenerateOptions *options = generator->options;
    Operation adder = first_used(options, (const Operation[]){OP_ADDIU, OP_ADDI, OP_INVALID});
    if (!options->board || !options->board->vector) {
        report_error(plan->diagnostics, (Position){0},
                     "--exceptions needs a board with a vector, such as --board compact");
        return false;
    }
    const Operation operations[] = {OP_MFC0, OP_MFC0, adder, OP_MTC0, OP_ERET};
    const int32_t operands[][MAX_OPERANDS] = {{REGISTER_K0, CP0_CAUSE},
                                              {REGISTER_K0, CP0_EPC},
                                              {REGISTER_K0, REGISTER_K0, 4},
                                              {REGISTER_K0, CP0_EPC},
                                              {0}};
    for (size_t i = 0; i < HANDLER_WORDS; i++) {
        generator->handler[i] = instruction_encode(operations[i], operands[i]);
    }
    generator->vector = options->board->vector;
    plan->jumps_to_start = generator->vector - plan->reset < 4 * (options->length + 4);
    if (plan->jumps_to_start) {
        generator->start = generator->vector + 4 * HANDLER_WORDS;
    } else if (options->board->has_boot_vector) {
        generator->start += 8;
    }
    if (!adder || (plan->jumps_to_start && !sure_jump(options))) {
        report_error(plan->diagnostics, (Position){0}, "--exceptions needs %s",
                     adder ? "j or beq, to get past the handler"
                           : "addiu or addi, for the handler");
        return false;
    }
    return true;
}

static void plan_window(Generator *generator) {
    const GenerateOptions *options = generator->options;
    const Board *board = options->board;
    if (!board) {
        generator->window = DEFAULT_LAYOUT.global_pointer;
        generator->machine->processor.registers[REGISTER_GP] = generator->window;
        generator->known.is_set[REGISTER_GP] = true;
    } else if (board->data == AFTER_TEXT) {
        generator->window = slot_address(generator, options->length + 1);
        if (generator->vector >= generator->window) {
            generator->window = generator->vector + 4 * HANDLER_WORDS;
        }
    } else {
        generator->window = board->data;
    }
    for (uint32_t address = generator->window; generator->window_words < WINDOW_WORDS;
         address += 4) {
        if (board &&
            (!board_memory_at(board, address, 4, MAY_WRITE) || board_device_at(board, address))) {
            break;
        }
        generator->data[generator->window_words++] = edge_value(generator);
    }
    // Many testbenches load no data, so there is none if the program can make its own.
    bool has_constants = first_used(
        options, (const Operation[]){OP_ADDIU, OP_ADDI, OP_ORI, OP_XORI, OP_LUI, OP_INVALID});
    generator->has_data = generator->accesses.count && !(has_constants && options->uses[OP_SW]);
}

static bool has_room(const Plan *plan) {
    const Generator *generator = &plan->generator;
    const Board *board = generator->options->board;
    const BoardMemory *memory =
        board ? board_memory_at(board, generator->start, 4, MAY_EXECUTE) : NULL;
    if (!board) {
        return true;
    }
    uint64_t bytes =
        memory ? memory->address + memory->size - board_home(board, generator->start) : 0;
    if (generator->options->length <= bytes / 4 && generator->window_words > 0) {
        return true;
    }
    if (generator->options->length <= bytes / 4) {
        report_error(plan->diagnostics, (Position){0},
                     "the board %s has no room for data at 0x%08x", board->name, generator->window);
    } else {
        report_error(plan->diagnostics, (Position){0},
                     "the board %s has room for only %u instructions; choose a smaller --length",
                     board->name, (uint32_t)(bytes / 4));
    }
    return false;
}

// ---- Writing ----

static bool write_program(Plan *plan) {
    Generator *generator = &plan->generator;
    const GenerateOptions *options = generator->options;
    size_t ending = 1 + options->delay_slots;
    if (options->board && options->length > ending && (generator->plain.count || ending == 1)) {
        plan->last_jump = sure_jump(options);
    }
    for (int i = 0; i < POOL_SIZE; i++) {
        generator->known.pool[i] = REGISTER_T0 + i;
    }
    memset(generator->known.recent, REGISTER_NONE, sizeof generator->known.recent);
    generator->known.is_set[REGISTER_ZERO] = true;
    generator->limit = options->length - (plan->last_jump ? ending : 0);
    start_rehearsal(generator);
    write_opening(generator);
    bool is_written = true;
    while (is_written && generator->known.frontier < generator->limit) {
        is_written = write_more(generator);
    }
    generator->limit = options->length;
    if (is_written && (!plan->last_jump || write_ending(generator, plan->last_jump))) {
        return true;
    }
    report_error(plan->diagnostics, (Position){0}, "no program can be made of these instructions");
    report_note(plan->diagnostics, "add one that gives a register a value, such as addiu or ori, "
                                   "and lui if the board's addresses need it");
    return false;
}

// A short program may miss one by chance.
static void warn_of_unused(const Plan *plan) {
    enum { LONG_ENOUGH_FOR_EACH = 12 };
    const Generator *generator = &plan->generator;
    const GenerateOptions *options = generator->options;
    bool is_there[OPERATION_COUNT] = {0};
    for (size_t i = 0; i < options->length; i++) {
        is_there[operation_of(generator->slots[i].word)] = true;
    }
    size_t count = generator->plain.count + generator->transfers.count;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        bool needs_address =
            INSTRUCTION_FORMS[operation].bytes || operation == OP_JR || operation == OP_JALR;
        if (options->uses[operation] && !is_there[operation] && needs_address &&
            options->length >= LONG_ENOUGH_FOR_EACH * count + 100) {
            report_warning(plan->diagnostics, (Position){0},
                           "%s is left out: the other instructions cannot make an address for it",
                           INSTRUCTION_FORMS[operation].mnemonic);
        }
    }
}

// ---- Printing ----

static void print_word(Buffer *out, const Generator *generator, uint32_t word, uint32_t address,
                       bool has_label) {
    enum { INDENT = 8 };
    Buffer target = {0};
    size_t start = out->length;
    if (has_label) {
        buffer_format(out, "L%u:", (address - generator->start) / 4);
    }
    buffer_append_repeated(out, ' ',
                           out->length - start < INDENT ? INDENT - (out->length - start) : 1);
    buffer_format(&target, "L%u",
                  (instruction_decode(word, address).immediate - generator->start) / 4);
    disassemble(out, word, address, buffer_text(&target));
    buffer_append_byte(out, '\n');
    buffer_free(&target);
}

static void print_data(Buffer *out, const Generator *generator) {
    buffer_format(out,
                  "# The CPU's memory must be loaded with this data too.\n        .data 0x%08x\n",
                  generator->window);
    for (uint32_t i = 0; i < generator->window_words; i++) {
        buffer_format(out, i % 4 ? ", 0x%08x" : "        .word 0x%08x", generator->data[i]);
        if (i % 4 == 3 || i + 1 == generator->window_words) {
            buffer_append_byte(out, '\n');
        }
    }
    buffer_append_byte(out, '\n');
}

static void print_handler(Buffer *out, const Generator *generator) {
    buffer_format(out,
                  "\n# The handler skips the instruction that failed.\n        .ktext 0x%08x\n",
                  generator->vector);
    for (size_t i = 0; i < HANDLER_WORDS; i++) {
        print_word(out, generator, generator->handler[i], 0, false);
    }
}

static void print_program(Buffer *out, const Plan *plan) {
    const Generator *generator = &plan->generator;
    const GenerateOptions *options = generator->options;
    if (generator->has_data) {
        print_data(out, generator);
    }
    buffer_append_text(out, "        .text\n");
    if (generator->vector && options->board->has_boot_vector) {
        buffer_append_text(out, "        lui $k0, 0x0040 # Keep BEV, and clear ERL.\n"
                                "        mtc0 $k0, $12\n");
    }
    if (plan->jumps_to_start) {
        Operation jump = sure_jump(options);
        buffer_format(out, "        %s %sL0\n        %s $zero, $zero, 0\n",
                      INSTRUCTION_FORMS[jump].mnemonic,
                      jump == OP_J     ? ""
                      : jump == OP_BEQ ? "$zero, $zero, "
                                       : "$zero, ",
                      INSTRUCTION_FORMS[operation_of(generator->handler[2])].mnemonic);
        print_handler(out, generator);
        buffer_format(out, "\n        .text 0x%08x\n", generator->start);
    }
    for (size_t i = 0; i < options->length; i++) {
        const Slot *slot = &generator->slots[i];
        print_word(out, generator, slot->word, slot_address(generator, i),
                   slot->has_label || (i == 0 && plan->jumps_to_start));
    }
    if (generator->slots[options->length].has_label) {
        buffer_format(out, "L%u:\n", (uint32_t)options->length);
    }
    if (generator->vector && !plan->jumps_to_start) {
        print_handler(out, generator);
    }
}

bool generate_program(Buffer *out, const GenerateOptions *options, Diagnostics *diagnostics) {
    GenerateOptions usable = *options;
    uint32_t reset = options->board ? options->board->text : DEFAULT_LAYOUT.text;
    Plan plan = {.generator = {.options = &usable,
                               .random = options->seed,
                               .start = reset,
                               .slots = allocate((options->length + 1) * sizeof(Slot)),
                               .machine = machine_new()},
                 .diagnostics = diagnostics,
                 .reset = reset};
    Generator *generator = &plan.generator;
    sort_instructions(&plan, &usable);
    bool is_written = !options->raises_exceptions || plan_handler(&plan);
    plan_window(generator);
    is_written = is_written && has_room(&plan) && write_program(&plan);
    if (is_written) {
        warn_of_unused(&plan);
        print_program(out, &plan);
    }
    machine_free(generator->machine);
    free(generator->slots);
    array_free(&generator->plain);
    array_free(&generator->transfers);
    array_free(&generator->accesses);
    return is_written;
}
