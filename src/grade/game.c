// Presses a test's keys at their times, and stops a game at the time of its step.
//
// The game's clock moves only while the program waits, so a slow way to draw is no worse than a
// quick one, and a picture is never taken half drawn. For `keys: {50ms: w}` and `at: 50ms`, and a
// game that sleeps for 25 ms after each frame:
//
//     0 ms    no key, draws, sleeps
//     25 ms   no key, draws, sleeps
//     50 ms   reads w, draws, sleeps: that takes the clock past 50 ms, so the test looks now

#include "grade/trial.h"

#include <errno.h>

// A frame may look at the keyboard several times. More than this is a way of waiting.
enum { FREE_POLLS = 100 };

static uint64_t now(const Trial *trial) {
    return trial->sandbox.slept + trial->sandbox.clock_readings * MILLISECOND;
}

static void wait_until(Trial *trial, uint64_t time) {
    trial->sandbox.slept += time > now(trial) ? time - now(trial) : 0;
}

static const TimedKeys *next_keys(const Trial *trial) {
    size_t index = trial->game.next_keys;
    return index < trial->test_case->keys.count ? &trial->test_case->keys.items[index] : NULL;
}

// Returns false if the program must wait for longer than the step lasts.
static bool bring_keys(Trial *trial, bool waits) {
    Game *game = &trial->game;
    const TimedKeys *keys = next_keys(trial);
    bool are_in_time = keys && keys->time <= game->deadline;
    if (are_in_time && (waits || keys->time <= now(trial))) {
        wait_until(trial, keys->time);
        trial->sandbox.input = keys->keys;
        game->next_keys++;
    } else if (waits && game->deadline != NO_LIMIT) {
        wait_until(trial, game->deadline + 1);
        return false;
    } else if (!waits && ++game->idle_polls > FREE_POLLS) {
        wait_until(trial, now(trial) + MILLISECOND);
    }
    return true;
}

int64_t game_serve(void *context, const HostRequest *request) {
    Trial *trial = context;
    Game *game = &trial->game;
    Host sandbox = sandbox_host(&trial->sandbox);
    if (!trial->test_case->is_game) {
        return sandbox.serve(sandbox.context, request);
    }
    uint64_t before = now(trial);
    bool wants_keys = request->service == HOST_POLL ||
                      (request->service == HOST_READ && request->handle == HANDLE_INPUT);
    if (wants_keys && trial->sandbox.input.length == 0 &&
        !bring_keys(trial, request->service == HOST_READ)) {
        game->has_reached_deadline = true;
        return -EAGAIN;
    }
    int64_t result = sandbox.serve(sandbox.context, request);
    if (request->service == HOST_SLEEP && request->number > 0) {
        game->idle_polls = 0;
    }
    game->has_waited |= wants_keys || now(trial) > before;
    if (now(trial) > game->deadline && !game->has_reached_deadline) {
        game->has_reached_deadline = trial->process->machine->stop_requested = true;
    }
    return result;
}

// ---- Steps ----

void game_begin_step(Trial *trial, uint64_t deadline) {
    Game *game = &trial->game;
    game->deadline = deadline;
    game->has_reached_deadline = now(trial) > deadline;
}

// As in `end: j end`, with no handler that could change anything.
static bool is_stuck(const Machine *machine) {
    uint32_t pc = machine->processor.pc;
    Instruction next = instruction_decode(machine_peek_word(machine, pc & ~3U), pc);
    bool jumps = next.operation == OP_J || (next.operation == OP_BEQ && next.rs == next.rt) ||
                 (next.operation == OP_BGEZ && next.rs == REGISTER_ZERO);
    return jumps && next.immediate == pc && !machine->delay_slots && !machine->exception_vector;
}

// A program that draws one picture for ever never waits, so no time passes for it.
void game_end_slice(Trial *trial) {
    Game *game = &trial->game;
    const Machine *machine = trial->process->machine;
    if (game->has_waited) {
        game->last_waited = machine->processor.instructions;
    }
    game->has_waited = false;
    if (game->deadline != NO_LIMIT &&
        (machine->processor.instructions - game->last_waited > STILL_PICTURE_STEPS ||
         is_stuck(machine))) {
        game->has_reached_deadline = true;
    }
}

void game_end_step(Trial *trial) {
    trial->game.deadline = NO_LIMIT;
}
