// Tests a guess about a CPU's mistake. The instruction runs again on a spare machine, with the
// mistake made on purpose, and the guess stands if that gives just what the CPU did. So no
// instruction's meaning is written here a second time.

#include "compare/comparison.h"

// Few of the CPUs that get a sum wrong would also trap on it.
static uint32_t without_overflow(uint32_t word) {
    switch (operation_of(word)) {
    case OP_ADD:
    case OP_SUB:
        return word | 1;
    case OP_ADDI:
        return word | 1 << 26;
    default:
        return word;
    }
}

Experiment experiment_on(const Inquiry *inquiry, uint64_t distance) {
    const Comparison *comparison = inquiry->comparison;
    Experiment experiment = {0};
    memcpy(experiment.registers, comparison->values, sizeof experiment.registers);
    const PastStep *step = NULL;
    for (uint64_t undone = 0; undone <= distance && (step = past_step(comparison, undone));
         undone++) {
        experiment.address = address_of(step);
        const uint8_t *numbers = step->decoded.registers.writes;
        for (size_t i = 0; numbers[i] && numbers[i] < REGISTER_W0; i++) {
            experiment.registers[numbers[i]] = step->before[i];
        }
    }
    experiment.word = machine_word(inquiry->process->machine, experiment.address);
    return experiment;
}

void experiment_set_operand(Experiment *experiment, Operand field, uint32_t value) {
    uint32_t word = experiment->word;
    uint32_t spare = 1;
    while (spare == (word >> 21 & 31) || spare == (word >> 16 & 31) || spare == (word >> 11 & 31)) {
        spare++;
    }
    unsigned shift = OPERAND_FORMS[field].shift;
    experiment->word = (word & ~(31U << shift)) | spare << shift;
    experiment->registers[spare] = value;
}

static bool fetch_experiment(void *context, uint32_t address, uint32_t *word) {
    const Experiment *experiment = context;
    *word = address == experiment->address ? without_overflow(experiment->word) : 0;
    return true;
}

static Access access_of(const Inquiry *inquiry, const Experiment *experiment) {
    Decoded decoded = {.instruction = instruction_decode(experiment->word, experiment->address)};
    const Instruction *instruction = &decoded.instruction;
    decoded.bytes = INSTRUCTION_FORMS[instruction->operation].bytes;
    Step step = {&decoded, experiment->registers[instruction->rs],
                 experiment->registers[instruction->rt], OUTCOME_NEXT};
    return step_access(inquiry->process->machine, &step);
}

// Such a CPU does not trap on a misaligned address either. It ignores the low bits.
static Experiment aligned(const Inquiry *inquiry, Experiment experiment) {
    Access access = access_of(inquiry, &experiment);
    Operation operation = operation_of(experiment.word);
    bool takes_any =
        operation == OP_LWL || operation == OP_LWR || operation == OP_SWL || operation == OP_SWR;
    if (access.size && !takes_any && access.address % access.size != 0) {
        uint32_t base = experiment.registers[operand_value(OPERAND_RS, experiment.word)];
        experiment_set_operand(&experiment, OPERAND_RS, base - access.address % access.size);
    }
    return experiment;
}

bool experiment_run(Inquiry *inquiry, const Experiment *experiment) {
    const Machine *real = inquiry->process->machine;
    if (!inquiry->bench) {
        inquiry->bench = machine_new();
    }
    Machine *bench = inquiry->bench;
    machine_reset(bench);
    bench->big_endian = real->big_endian;
    bench->delay_slots = real->delay_slots;
    bench->quirks = real->quirks;
    bench->wiring = (Wiring){.fetch = fetch_experiment, .context = (void *)experiment};
    memory_keep_code_apart(bench->memory);
    uint32_t word = access_of(inquiry, experiment).address & ~3U;
    memory_map(bench->memory, word, 4, MAY_READ | MAY_WRITE);
    machine_write(bench, word, 4, machine_peek_data(real, word));
    memcpy(bench->processor.registers, experiment->registers, sizeof experiment->registers);
    machine_jump(bench, experiment->address);
    bool has_run = machine_run(bench, 1) == STOP_BUDGET;
    bench->wiring = (Wiring){0};
    return has_run;
}

static bool stored_the_same(Inquiry *inquiry, const Experiment *experiment, const Write *write) {
    Access access = access_of(inquiry, experiment);
    uint64_t value = 0;
    if (inquiry->comparison->format == TRACE_WRITES) {
        access = (Access){access.address & ~3U, 4};
    }
    return access.address == write->place && access.size == write->size &&
           machine_read(inquiry->bench, access.address, access.size, &value) &&
           value == write->value;
}

bool experiment_shows(Inquiry *inquiry, const Experiment *changed, const Symptom *symptom) {
    Experiment fitted = aligned(inquiry, *changed);
    const Experiment *experiment = &fitted;
    if (!experiment_run(inquiry, experiment)) {
        return false;
    }
    const Processor *processor = &inquiry->bench->processor;
    bool has_slot = inquiry->bench->delay_slots && processor->pc == experiment->address + 4;
    uint32_t destination = has_slot ? processor->next_pc : processor->pc;
    const PastStep *step = step_at(inquiry->comparison, symptom->distance);
    const Write *write = &symptom->write;
    switch (symptom->kind) {
    case SAW_OTHER_TURN:
        return (destination == step->decoded.instruction.immediate) !=
               (step->outcome == OUTCOME_TAKEN);
    case SAW_ARRIVAL:
        return destination != step->rs && leads_to(inquiry, destination, symptom->record);
    default:
        return write->is_store ? stored_the_same(inquiry, experiment, write)
                               : write->place < REGISTER_W0 &&
                                     processor->registers[write->place] == write->value;
    }
}
