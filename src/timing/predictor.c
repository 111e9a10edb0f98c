// The predictor's tables, the branch target buffer and the return stack.
//
// The buffer is a direct-mapped cache from a jump's address to its last target. That fails for the
// `jr $ra` of a procedure that is called from two places in turn, because the target changes each
// time. So each call pushes its return address on the return stack, and `jr $ra` pops its guess.

#include "timing/predictor.h"

static void *table_of(uint32_t count, size_t entry_size) {
    return count ? allocate(count * entry_size) : NULL;
}

static uint8_t *new_counters(uint32_t count) {
    enum { WEAKLY_NOT_TAKEN = 1 };
    return count ? memset(allocate(count), WEAKLY_NOT_TAKEN, count) : NULL;
}

void predictor_open(Predictor *predictor, const TimingConfig *config) {
    *predictor =
        (Predictor){.form.kind = config->predictor,
                    .counter_count = config->predictor_entries,
                    .counters = new_counters(config->predictor_entries),
                    .target_count = config->target_buffer_entries,
                    .targets = table_of(config->target_buffer_entries, sizeof(KnownTarget)),
                    .return_count = config->return_stack_entries,
                    .returns = table_of(config->return_stack_entries, sizeof(uint32_t))};
    static const uint8_t SATURATING[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    static const uint8_t LAST_OUTCOME[2][4] = {{1, 1, 1, 1}, {2, 2, 2, 2}};
    memcpy(predictor->next_count,
           predictor->form.kind == PREDICT_ONE_BIT ? LAST_OUTCOME : SATURATING,
           sizeof predictor->next_count);
    predictor->form.guesses_targets = predictor->targets || predictor->returns;
    if (predictor->form.kind >= PREDICT_LOCAL) {
        predictor->history_mask = (1U << config->local_history_bits) - 1;
        predictor->histories = table_of(config->predictor_entries, sizeof(uint16_t));
        predictor->local_counters = new_counters(predictor->history_mask + 1);
    }
    if (predictor->form.kind == PREDICT_TOURNAMENT) {
        predictor->choosers = new_counters(config->predictor_entries);
    }
}

bool ask_local_or_tournament(Predictor *predictor, uint32_t address, bool taken) {
    uint32_t entry = wrap_index(address / 4, predictor->counter_count);
    uint16_t *history = &predictor->histories[entry];
    bool local = ask_counter(predictor, &predictor->local_counters[*history], taken);
    *history = (*history << 1 | taken) & predictor->history_mask;
    if (predictor->form.kind == PREDICT_LOCAL) {
        return local;
    }
    bool global = ask_gshare(predictor, address, taken);
    if (local == global) {
        return local;
    }
    return ask_counter(predictor, &predictor->choosers[entry], global == taken) ? global : local;
}

static void push_return(Predictor *predictor, uint32_t address) {
    predictor->return_top = wrap_index(predictor->return_top + 1, predictor->return_count);
    predictor->returns[predictor->return_top] = address;
    predictor->return_depth += predictor->return_depth < predictor->return_count;
}

static bool pop_return(Predictor *predictor, uint32_t *guess) {
    if (predictor->return_depth == 0) {
        return false;
    }
    *guess = predictor->returns[predictor->return_top];
    predictor->return_top =
        wrap_index(predictor->return_top + predictor->return_count - 1, predictor->return_count);
    predictor->return_depth--;
    return true;
}

static bool look_up_target(Predictor *predictor, uint32_t address, uint32_t target,
                           uint32_t *guess) {
    KnownTarget *entry = &predictor->targets[wrap_index(address / 4, predictor->target_count)];
    bool is_present = entry->is_valid && entry->address == address;
    if (is_present) {
        *guess = entry->target;
    }
    *entry = (KnownTarget){address, target, true};
    return is_present;
}

static bool score(TargetFigures *figures, bool is_hit) {
    figures->hits += is_hit;
    figures->misses += !is_hit;
    return is_hit;
}

bool predict_target(Predictor *predictor, const Decoded *decoded, uint32_t target,
                    uint32_t return_address, uint32_t *wrong_path) {
    bool links = decoded->registers.writes[0] != REGISTER_ZERO;
    bool is_jump = decoded->class == CLASS_JUMP;
    if (predictor->returns && makes_call(decoded, target, return_address)) {
        push_return(predictor, return_address);
    }
    if (predictor->returns && is_jump && !links && decoded->registers.reads[0] == REGISTER_RA) {
        return score(&predictor->return_figures,
                     pop_return(predictor, wrong_path) && *wrong_path == target);
    }
    if (predictor->targets) {
        return score(&predictor->target_figures,
                     look_up_target(predictor, decoded->instruction.address, target, wrong_path) &&
                         *wrong_path == target);
    }
    return !is_jump; // With no buffer to miss in, a branch's target is taken to be known.
}
