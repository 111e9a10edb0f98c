// Leaving translated code. Where the code might leave, the translator keeps a Snapshot, which says
// how far the real state then differs from the Processor. The code only gives that snapshot's
// number, and the rest is done here, in C:
//
//     the snapshot says                    so on leaving
//     $t0 is pinned to ebx                 ebx is copied to the Processor's $t0
//     $t1 = $t0 << 2 is postponed          $t1 is worked out
//     3 instructions are unpaid            3 are taken from the budget
//
// The calls that translated code has made, and that have not returned, are on the host's stack.
// They are added to the Processor's chain of calls here too, so a call that returns costs nothing.

#include "machine/call_chain.h"
#include "translate/compiler.h"

// ---- While translating ----

static uint32_t add_exit(Compiler *compiler) {
    Snapshot exit = compiler->now;
    exit.first_postponed = compiler->owed.count;
    exit.postponed_count = compiler->postponed.count;
    for (unsigned i = 0; i < exit.postponed_count; i++) {
        array_push(&compiler->owed, compiler->postponed.items[i]);
    }
    return array_push(&compiler->exits, exit);
}

void leave_if(Compiler *compiler, Condition condition) {
    Link link = {x86_jump_later(CODE, condition), add_exit(compiler)};
    array_push(&compiler->exit_links, link);
}

void leave_on_fault(Compiler *compiler) {
    FaultSite site = {x86_here(CODE), add_exit(compiler)};
    array_push(&compiler->space.fault_sites, site);
}

// The exits lie after all the paths, out of the way.
void write_exits(Compiler *compiler) {
    for (size_t i = 0; i < compiler->exit_links.count; i++) {
        Link link = compiler->exit_links.items[i];
        x86_aim(CODE, link.site, x86_here(CODE));
        x86_move(CODE, ECX, constant(link.target));
        x86_jump(CODE, ALWAYS, compiler->gateway.leave_by_exit);
    }
    compiler->exit_links.count = 0;
}

// ---- Before entering ----

// For all of them at once the compiler would use `rep movs`, which takes longer to start than this.
static void copy_registers(uint32_t *to, const uint32_t *from) {
    memcpy(to, from, REGISTER_F0 * sizeof *to);
    memcpy(to + REGISTER_F0, from + REGISTER_F0, (REGISTER_W0 - REGISTER_F0) * sizeof *to);
}

void fill_frame(Compiler *compiler) {
    Frame *frame = compiler->space.frame;
    const Processor *processor = &compiler->machine->processor;
    copy_registers(frame->registers, processor->registers);
    frame->last_branch = processor->last_branch;
    frame->thread_pointer = processor->thread_pointer;
    frame->call_depth = processor->chain.depth;
    frame->link_broken = processor->link_broken;
    frame->machine = compiler->machine;
    frame->pages = compiler->machine->memory->pages;
}

// ---- After leaving ----

static const CallSite *call_returning_to(const Compiler *compiler, uint32_t position) {
    size_t low = 0;
    for (size_t high = compiler->calls.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (compiler->calls.items[middle].return_position <= position) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &compiler->calls.items[low];
}

static void recover_calls(const Compiler *compiler, CallChain *chain) {
    const Frame *frame = compiler->space.frame;
    const HostCall *call = frame->stack;
    const CallSite *site = NULL;
    for (size_t open = (size_t)((uint8_t *)call - frame->stack_on_leaving) / sizeof *call; open > 0;
         open--) {
        if (chain->depth >= CALLS_KEPT / 2 && open > CALLS_KEPT / 2) {
            // The chain keeps the outermost calls and the latest ones, and none of those between.
            size_t skipped = open - CALLS_KEPT / 2;
            chain->depth += skipped;
            call -= skipped;
            open -= skipped;
        }
        call--;
        uint32_t position = call->return_address - frame->code;
        if (!site || site->return_position != position) { // In a recursion it is the same again.
            site = call_returning_to(compiler, position);
        }
        add_call(chain, site->address, site->is_indirect ? call->procedure : site->procedure,
                 call->stack_pointer);
    }
}

void recover_processor(Compiler *compiler, uint32_t address) {
    Frame *frame = compiler->space.frame;
    Processor *processor = &compiler->machine->processor;
    Snapshot settled = {.address = address, .pins = compiler->plan.pins};
    const Snapshot *exit = frame->exit < 0 ? &settled : &compiler->exits.items[frame->exit];

    copy_registers(processor->registers, frame->registers);
    processor->chain.depth = frame->call_depth;
    processor->link_broken = frame->link_broken;
    for (unsigned i = 0; i < PIN_COUNT; i++) {
        if (exit->pins.guests[i] != exit->unloaded) {
            processor->registers[exit->pins.guests[i]] = frame->pinned[i];
        }
    }
    for (unsigned i = 0; i < exit->postponed_count; i++) {
        const Postponed *value = &compiler->owed.items[exit->first_postponed + i];
        processor->registers[value->number] = evaluate_postponed(value, processor->registers);
    }
    processor->last_branch = exit->owes_last_branch ? exit->last_branch : frame->last_branch;
    processor->pc = exit->address;
    processor->next_pc = exit->address + 4;
    frame->budget -= exit->unpaid;
    untally(compiler, exit);

    recover_calls(compiler, &processor->chain);
    if (frame->exit == LEFT_RETURNING && processor->chain.depth > 0) {
        processor->chain.depth--;
    }
}
