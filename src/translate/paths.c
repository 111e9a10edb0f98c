// Strings blocks together into paths. A path follows the way that each branch usually goes, so the
// usual case runs straight on. The other way out of each branch starts a side path:
//
//     loop: lw    $t1, 0($t0)          loop: load, compare
//           bgez  $t1, skip                  jl   side          the profile says "seldom"
//           negu  $t1, $t1             skip: add, step, compare
//     skip: addu  $v0, $v0, $t1              je   done
//           addiu $t0, $t0, 4                jmp  loop
//           bne   $t0, $a1, loop       side: negate
//     done:                                  jmp  skip
//
// Along a path, the translator carries what it knows: postponed values, which registers are aligned
// or pinned, and what has been paid for. Where paths meet there is a Join. The first path to get
// there says what the state is, and each later one makes its own state match before it jumps.
//
// An entry is a place where the state is just as the Plan says. Calls, returns and the interpreter
// come in by entries. Paths are translated in batches, and finished code is never patched. So a
// block that has no code yet is reached through the table of entries.

#include "translate/compiler.h"

#include <stdlib.h>

enum {
    LARGEST_BATCH = CODE_CAPACITY / 8, // In bytes, before its exits are added.
    ENTRY_ALIGNMENT = 32,
    LOOP_ALIGNMENT = 32,
    MOST_COPIES = 2,
    MOST_LAPS = 4,
    LONGEST_UNROLLED = 96 // In instructions.
};

static bool find_block_if_room(const Compiler *compiler, uint32_t address, Block *block) {
    return compiler->code.bytes.length <= LARGEST_BATCH && find_block(compiler, address, block);
}

static bool lacks_entry(const Compiler *compiler, uint32_t address) {
    Block block;
    return !*entry_for(compiler, address) && find_block_if_room(compiler, address, &block);
}

// ---- Making the state match ----

static void store_last_branch(Compiler *compiler) {
    if (compiler->now.owes_last_branch) {
        x86_move(CODE, IN_FRAME(last_branch), constant(compiler->now.last_branch));
    }
    compiler->now.owes_last_branch = false;
}

// Nothing is left owing where paths join.
static void settle_values(Compiler *compiler, uint32_t address) {
    work_out_all(compiler);
    if (compiler->now.owes_last_branch && hides_last_branch(compiler, address)) {
        compiler->now.owes_last_branch = false;
    }
    store_last_branch(compiler);
}

void settle_for_entry(Compiler *compiler) {
    work_out_all(compiler);
    store_last_branch(compiler);
    change_pins(compiler, &compiler->plan.pins);
}

static void jump_to_join(Compiler *compiler, const Join *join) {
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        require_zero_bits(compiler, number, join->zero_bits[number]);
    }
    change_pins(compiler, &join->pins);
    if (settle_budget(compiler, join->unpaid)) {
        x86_jump(CODE, IF_NOT_LESS, join->position);
        leave_if(compiler, ALWAYS);
    } else {
        x86_jump(CODE, ALWAYS, join->position);
    }
}

static void jump_to_unknown_block(Compiler *compiler, uint32_t address) {
    require_zero_bits(compiler, REGISTER_SP, compiler->plan.stack_bits);
    pay_up(compiler, 0);
    settle_for_entry(compiler);
    x86_move(CODE, EAX, constant(address));
    x86_jump(CODE, ALWAYS, compiler->gateway.jump);
}

// ---- Beginning at entries and joins ----

static void forget_facts(Compiler *compiler) {
    compiler->known = (Facts){.zero_bits[REGISTER_ZERO] = UINT8_MAX};
    compiler->known.zero_bits[REGISTER_SP] = compiler->plan.stack_bits;
}

void begin_entry(Compiler *compiler, uint32_t address) {
    compiler->now = (Snapshot){.address = address, .pins = compiler->plan.pins};
    compiler->postponed.count = 0;
    forget_facts(compiler);
    if (lacks_entry(compiler, address)) {
        *entry_for(compiler, address) = x86_here(CODE);
        array_push(&compiler->entries, address);
    }
}

// A join keeps a fact only if the code ahead can use it, and the profile never saw it false. At the
// head of a loop such facts are checked, once, so that the loop itself need not check them.
static void choose_facts(Compiler *compiler, const Site *site, const Outlook *outlook) {
    uint8_t kept[GENERAL_REGISTERS];
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        kept[number] = outlook->wanted_bits[number];
        if (kept[number] & site->low_bits[number]) {
            kept[number] = 0;
        }
        if (outlook->is_loop) {
            require_zero_bits(compiler, number, kept[number]);
        }
        kept[number] &= compiler->known.zero_bits[number];
    }
    require_zero_bits(compiler, REGISTER_SP, compiler->plan.stack_bits);
    forget_facts(compiler);
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        compiler->known.zero_bits[number] |= kept[number];
    }
}

// A short loop is unrolled: the path goes round it several times before it jumps back. Those laps
// then share one payment and one jump.
static unsigned laps_to_copy(const Outlook *outlook) {
    unsigned laps = least(LONGEST_UNROLLED / outlook->usual_length, MOST_LAPS);
    laps = least(laps, (unsigned)(outlook->usual_laps * 2 / 3));
    return laps > 0 ? laps - 1 : 0;
}

static void make_join(Compiler *compiler, Site *site) {
    Outlook outlook = {0};
    if (site->runs >= HOT_RUNS) {
        look_ahead(compiler, site->address, &outlook);
    }
    if (outlook.is_loop) {
        improve_pins(compiler, &outlook.weights);
    }
    choose_facts(compiler, site, &outlook);
    if (outlook.is_loop && site->is_loop_head) {
        x86_pad(CODE, LOOP_ALIGNMENT);
    }
    compiler->latest_join = site;
    compiler->laps_to_copy = site->is_loop_head && outlook.is_loop ? laps_to_copy(&outlook) : 0;
    Join *join = &site->join;
    *join = (Join){x86_here(CODE), compiler->now.unpaid, .pins = compiler->now.pins};
    memcpy(join->zero_bits, compiler->known.zero_bits, sizeof join->zero_bits);
}

// A path that brings nearly all of a block's runs does not join there. It has a copy of its own,
// for which it need forget nothing.
static bool joins_at(const Site *site, const Block *block, Edge edge) {
    bool is_main_way = edge.runs > 0 && edge.runs >= site->runs - site->runs / 8;
    return edge.must_join || site->copies >= MOST_COPIES ||
           (block->instructions[0]->is_target && !is_main_way);
}

// ---- Following a path ----

static void translate_body(Compiler *compiler, const Block *block, Site *site) {
    site->copies += site->copies < MOST_COPIES && compiler->laps_to_copy == 0;
    site->batch = compiler->batch;
    compiler->instruction_count += block->length;
    for (unsigned i = 0; i < block->length; i++) {
        block->instructions[i]->is_translated = true;
    }
    tally_block(compiler, block);
    expect_block(compiler, block, site);
    for (unsigned i = 0, count = 0; i < block->body_length; i += count) {
        Decoded *const *next = &block->instructions[i];
        pin_operands(compiler, *next);
        count = i + 1 < block->body_length && translate_unaligned_word(compiler, next) ? 2 : 1;
        if (count == 1) {
            translate_instruction(compiler, *next);
        }
        compiler->upcoming.next += count;
        compiler->now.address += 4 * count;
        compiler->now.unpaid += (int32_t)count;
        compiler->now.tallied_ahead -= count;
    }
}

static void follow_path(Compiler *compiler, Edge edge) {
    compiler->laps_to_copy = 0;
    for (;;) {
        Block block;
        compiler->now.address = edge.address;
        compiler->now.tallied_ahead = 0;
        if (!find_block_if_room(compiler, edge.address, &block)) {
            jump_to_unknown_block(compiler, edge.address);
            return;
        }
        Site *site = site_at(compiler, edge.address);
        bool joins = joins_at(site, &block, edge);
        if (site == compiler->latest_join && compiler->laps_to_copy > 0) {
            compiler->laps_to_copy--;
            joins = false;
        }
        if (joins) {
            settle_values(compiler, edge.address);
        }
        if (joins && site->join.position) {
            jump_to_join(compiler, &site->join);
            return;
        }
        // A loop should not have to pay in the middle of each lap.
        make_room_for(compiler, joins && site->is_loop_head ? LONGEST_UNROLLED : block.length);
        if (joins) {
            make_join(compiler, site);
        }
        translate_body(compiler, &block, site);
        edge = (Edge){compiler->now.address, site->runs, false};
        if (block.branch && !translate_branch(compiler, &block, site, &edge)) {
            return;
        }
    }
}

static void follow_side_path(Compiler *compiler, SidePath path) {
    x86_aim(CODE, path.site, x86_here(CODE));
    compiler->now = path.snapshot;
    compiler->postponed = path.postponed;
    compiler->known = path.known;
    Edge edge;
    expect_side_path(compiler, &path);
    if (translate_side_path(compiler, &path, &edge)) {
        follow_path(compiler, edge);
    }
}

// The side paths that have run come first, so that they get to choose the state at joins.
static void translate_from(Compiler *compiler, uint32_t address) {
    if (!lacks_entry(compiler, address)) {
        return;
    }
    if (x86_here(CODE) == 0) {
        write_gateway(compiler);
    }
    x86_pad(CODE, ENTRY_ALIGNMENT);
    begin_entry(compiler, address);
    follow_path(compiler, (Edge){address, .must_join = true});
    for (size_t hot = 0, cold = 0; cold < compiler->side_paths.count;) {
        bool wants_hot = hot < compiler->side_paths.count;
        SidePath path = compiler->side_paths.items[wants_hot ? hot++ : cold++];
        if ((path.edge.runs > 0) == wants_hot) {
            follow_side_path(compiler, path);
        }
    }
    compiler->side_paths.count = 0;
}

// ---- Batches ----

static void link_calls(Compiler *compiler) {
    for (size_t i = 0; i < compiler->call_links.count; i++) {
        // Decoding ahead into every callee would take in most of the C library.
        uint32_t procedure = compiler->call_links.items[i].target;
        if (decoded_at(compiler->machine, procedure)) {
            translate_from(compiler, procedure);
        }
    }
    for (size_t i = 0; i < compiler->call_links.count; i++) {
        Link link = compiler->call_links.items[i];
        uint32_t entry = *entry_for(compiler, link.target);
        x86_aim(CODE, link.site, entry ? entry : x86_here(CODE));
        if (!entry) {
            x86_move(CODE, EAX, constant(link.target));
            x86_jump(CODE, ALWAYS, compiler->gateway.jump);
        }
    }
    compiler->call_links.count = 0;
}

static int compare_addresses(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

bool compile_batch(Compiler *compiler, Addresses *roots) {
    if (compiler->code.origin > CODE_CAPACITY / 2) {
        forget_all_code(compiler);
    }
    if (roots->count > 1) {
        qsort(roots->items, roots->count, sizeof *roots->items, compare_addresses);
    }
    compiler->batch++;
    for (size_t i = 0; i < roots->count; i++) {
        // A root that another has led to may need no entry. If it does, it will be asked for again.
        if (site_at(compiler, roots->items[i])->batch != compiler->batch) {
            translate_from(compiler, roots->items[i]);
        }
    }
    link_calls(compiler);
    write_exits(compiler);

    Emitter *code = CODE;
    bool written =
        !code->bytes.length || space_write_code(&compiler->space, code->origin, &code->bytes);
    code->origin = x86_here(code);
    code->bytes.length = 0;
    return written;
}

void forget_all_code(Compiler *compiler) {
    for (size_t i = 0; i < compiler->entries.count; i++) {
        *entry_for(compiler, compiler->entries.items[i]) = 0;
    }
    for (size_t i = 0; compiler->entries.count && i < compiler->sites.all.count; i++) {
        compiler->sites.all.items[i]->copies = 0;
        compiler->sites.all.items[i]->join.position = 0;
    }
    add_tallies_to_mix(compiler);
    compiler->tallies.count = compiler->tallied.count = 0;
    compiler->entries.count = compiler->exits.count = compiler->owed.count = compiler->calls.count =
        0;
    compiler->space.fault_sites.count = 0;
    compiler->instruction_count = 0;
    compiler->has_floats = false;
    compiler->code.origin = 0;
}

void compiler_free(Compiler *compiler) {
    forget_profile(compiler);
    space_free(&compiler->space);
    array_free(&compiler->entries);
    array_free(&compiler->exits);
    array_free(&compiler->owed);
    array_free(&compiler->calls);
    array_free(&compiler->tallies);
    array_free(&compiler->tallied);
    array_free(&compiler->exit_links);
    array_free(&compiler->call_links);
    array_free(&compiler->side_paths);
    buffer_free(&compiler->code.bytes);
}
