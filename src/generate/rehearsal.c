// Runs each instruction as soon as it is written. So the generator knows every value, and can take
// back an instruction that would fault, or whose result the architecture leaves open.

#include "generate/generator.h"

static bool fetch(void *context, uint32_t address, uint32_t *word) {
    const Generator *generator = context;
    uint32_t index = (address - generator->start) / 4;
    if (generator->vector && address - generator->vector < sizeof generator->handler) {
        *word = generator->handler[(address - generator->vector) / 4];
        return true;
    }
    bool is_there = index < generator->limit && generator->slots[index].is_filled;
    *word = is_there ? generator->slots[index].word : 0;
    return is_there;
}

void start_rehearsal(Generator *generator) {
    Machine *machine = generator->machine;
    machine->delay_slots = generator->options->delay_slots;
    machine->big_endian = generator->options->big_endian;
    machine->exception_vector = generator->vector;
    machine->wiring = (Wiring){.fetch = fetch, .context = generator};
    memory_keep_code_apart(machine->memory);
    memory_map(machine->memory, generator->window, 4 * generator->window_words, HOLDS_DATA);
    for (uint32_t i = 0; generator->has_data && i < generator->window_words; i++) {
        machine_write(machine, generator->window + 4 * i, 4, generator->data[i]);
        generator->known.is_stored[i] = true;
    }
    machine_jump(machine, generator->start);
}

// ---- What a test may do ----

// A CPU's memory may start with anything, and a log shows the whole word that a byte went into.
static bool may_access(const Generator *generator, const Instruction *instruction) {
    const InstructionForm *form = &INSTRUCTION_FORMS[instruction->operation];
    const Board *board = generator->options->board;
    uint32_t address = value_in(generator, instruction->rs) + instruction->immediate;
    uint32_t first = (address - generator->window) / 4;
    uint32_t last = first + (form->bytes == 8);
    if (last >= generator->window_words || first > last) {
        return generator->vector && !memory_permissions(generator->machine->memory, address) &&
               !board_memory_at(board, address, 1, MAY_READ) && !board_device_at(board, address);
    }
    bool is_partial = instruction->operation == OP_SWL || instruction->operation == OP_SWR;
    return (form->class == CLASS_STORE && form->bytes >= 4 && !is_partial) ||
           (generator->known.is_stored[first] && generator->known.is_stored[last]);
}

static bool is_predictable(const Generator *generator, const Instruction *instruction,
                           const RegisterUse *use) {
    uint32_t rs = value_in(generator, instruction->rs);
    uint32_t rt = value_in(generator, instruction->rt);
    for (const uint8_t *number = use->reads; *number; number++) {
        if (!generator->known.is_set[*number]) {
            return false;
        }
    }
    if (operation_has_delay_slot(instruction->operation)) {
        bool reads_its_link = use->writes[0] && use->writes[0] == use->reads[0];
        return !reads_its_link && !machine_in_delay_slot(generator->machine);
    }
    if (INSTRUCTION_FORMS[instruction->operation].class == CLASS_DIVIDE) {
        return rt != 0 && (rs != 0x80000000 || rt != UINT32_MAX);
    }
    return !INSTRUCTION_FORMS[instruction->operation].bytes || may_access(generator, instruction);
}

static void learn_from(Generator *generator, const Instruction *instruction, const RegisterUse *use,
                       uint32_t address) {
    Knowledge *known = &generator->known;
    const InstructionForm *form = &INSTRUCTION_FORMS[instruction->operation];
    // The architecture lets mul leave anything in Hi and Lo.
    if (instruction->operation == OP_MUL) {
        known->is_set[REGISTER_HI] = known->is_set[REGISTER_LO] = false;
    }
    for (const uint8_t *number = use->writes; *number; number++) {
        known->is_set[*number] = true;
    }
    memmove(known->recent + 1, known->recent, sizeof known->recent - 1);
    bool writes_zero =
        !use->writes[0] && (form->writes[0] == OPERAND_RD || form->writes[0] == OPERAND_RT);
    bool writes_other = use->writes[0] && use->writes[0] < REGISTER_F0;
    known->recent[0] = writes_zero || writes_other ? use->writes[0] : REGISTER_NONE;
    if (form->class == CLASS_STORE) {
        known->latest_word = (address - generator->window) / 4;
        known->is_stored[known->latest_word] = true;
    }
}

// ---- Running ----

bool run_next_slot(Generator *generator) {
    Machine *machine = generator->machine;
    size_t index = next_slot(generator);
    if (index >= generator->limit || !generator->slots[index].is_filled) {
        return false;
    }
    uint32_t word = generator->slots[index].word;
    Instruction instruction = instruction_decode(word, machine->processor.pc);
    RegisterUse use = instruction_registers(instruction.operation, word);
    uint32_t address = value_in(generator, instruction.rs) + instruction.immediate;
    if (!is_predictable(generator, &instruction, &use)) {
        return false;
    }
    Stop stop = machine_run(machine, 1);
    if (stop == STOP_BUDGET) {
        learn_from(generator, &instruction, &use, address);
        return machine->processor.pc % 4 == 0 && machine->processor.next_pc % 4 == 0;
    }
    if (!generator->vector) {
        return false;
    }
    machine_trap(machine,
                 (Exception){.code = EXCEPTION_SYSCALL}); // Only $k0 would tell them apart.
    return machine_run(machine, HANDLER_WORDS) == STOP_BUDGET;
}

bool place_word(Generator *generator, uint32_t word) {
    size_t index = next_slot(generator);
    if (index >= generator->limit || generator->slots[index].is_filled) {
        return false;
    }
    // A breakpoint makes the machine forget a word that was there before, and was taken back.
    machine_add_breakpoint(generator->machine, slot_address(generator, index));
    machine_remove_breakpoint(generator->machine, slot_address(generator, index));
    generator->slots[index].word = word;
    generator->slots[index].is_filled = true;
    if (index >= generator->known.frontier) {
        generator->known.frontier = index + 1;
    }
    return run_next_slot(generator);
}

// No pattern reaches farther than this from where it starts.
enum { LONGEST_PATTERN = 48 };

bool attempt(Generator *generator, bool (*pattern)(Generator *generator)) {
    Machine *machine = generator->machine;
    size_t first = least(next_slot(generator), generator->limit);
    size_t count = least(LONGEST_PATTERN, generator->limit + 1 - first);
    Slot slots[LONGEST_PATTERN];
    uint32_t window[WINDOW_WORDS];
    char processor[offsetof(Processor, chain)]; // The chain of calls is large, and of no use here.
    Knowledge known = generator->known;
    memcpy(slots, generator->slots + first, count * sizeof *slots);
    memcpy(processor, &machine->processor, sizeof processor);
    memory_read(machine->memory, generator->window, window, 4 * generator->window_words);
    if (pattern(generator)) {
        return true;
    }
    generator->known = known;
    memcpy(generator->slots + first, slots, count * sizeof *slots);
    memcpy(&machine->processor, processor, sizeof processor);
    memory_write(machine->memory, generator->window, window, 4 * generator->window_words);
    return false;
}
