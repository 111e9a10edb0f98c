// The checker's shortcuts against its plain rules. Two checkers watch one seeded random program,
// and must know the same after every instruction.

#include "bench.h"
#include "check/checker.h"

enum { PROGRAMS = 200, PROCEDURES = 3, PROCEDURE_LENGTH = 30, MOST_STEPS = 600 };

// In these, A and B stand for random $t registers, and L for the label after the piece.
static const char *const PIECES[] = {
    "la A, buffer",
    "la A, buffer\n addiu A, A, 6\n sb B, 1(A)",
    "la A, buffer\n sw B, 8(A)",
    "la A, buffer\n li B, 4\n addu A, A, B\n sh B, 2(A)\n subu A, A, B",
    "sw A, buffer+4",
    "lw A, buffer+4",
    "lbu A, buffer+9",
    "sw A, 0($s7)",
    "lw A, 4($s7)",
    "sb A, 8($s7)",
    "lw A, 8($s7)",
    "sw A, -4($sp)",
    "lui A, 0x1001",
    "move A, $s7",
    "move $a0, A",
    "move A, $a0",
    "move $s0, A",
    "move $at, A\n li B, 0x12345\n addu A, $at, B",
    "beq A, B, L",
    "bne A, B, L\n move A, B",
    "blt A, B, L",
    "bgez A, L\n li A, 1",
    "mult A, B",
    "divu A, B",
    "mflo A",
    "mfhi A",
    "mtc1 A, $f2",
    "mtc1 A, $f0\n mtc1 B, $f1",
    "add.s $f4, $f2, $f0",
    "mov.d $f20, $f0",
    "mov.s $f2, $f4",
    "l.s $f2, rate",
    "l.d $f0, exact\n mul.d $f2, $f0, $f0",
    "cvt.s.w $f4, $f2",
    "c.le.d $f0, $f2",
    "la A, marks\n lw B, 8(A)",
    "la A, marks\n la B, buffer\n subu B, B, A\n addu A, A, B",
    "la A, marks\n la B, rate\n subu A, A, B",
    "li A, 4\n sw B, marks(A)",
    "la A, rate",
    "move $zero, A",
    "la $a0, open\n li $v0, 4\n syscall",
    "j L",
    "c.lt.s $f2, $f4\n bc1t L",
    "ext A, B, 4, 8",
    "ins A, B, 8, 8",
    "addiu $sp, $sp, -8\n sw A, 0($sp)\n addiu $sp, $sp, 8",
    "move $fp, $sp\n addiu $sp, $sp, -5000\n sw A, 0($sp)\n move $sp, $fp",
    "move $v1, $sp\n addiu $sp, $sp, -8\n sw A, 4($sp)\n move $sp, $v1",
    "sw $sp, 0($sp)\n lw $sp, 0($sp)"};

static void add_piece(Buffer *text, uint64_t *seed) {
    unsigned a = random_below(seed, USED_REGISTERS);
    unsigned b = random_below(seed, USED_REGISTERS);
    size_t label = text->length;
    for (const char *next = PIECES[random_below(seed, COUNT_OF(PIECES))]; *next; next++) {
        if (*next == 'A' || *next == 'B') {
            buffer_format(text, "$t%u", *next == 'A' ? a : b);
        } else if (*next == 'L') {
            buffer_format(text, "after%zu", label);
        } else {
            buffer_append_byte(text, *next);
        }
    }
    buffer_format(text, "\nafter%zu: nop\n", label);
}

// Each procedure calls only the next, and now and then forgets $ra or pops too little.
static void add_procedure(Buffer *text, uint64_t *seed, unsigned number) {
    buffer_format(text, "procedure%u: addiu $sp, $sp, -24\n sw $ra, 20($sp)\n", number);
    for (unsigned i = 0; i < PROCEDURE_LENGTH; i++) {
        unsigned pick = random_below(seed, 12);
        if (pick == 0 && number + 1 < PROCEDURES) {
            buffer_format(text, "jal procedure%u\n", number + 1);
        }
        if (pick < 5) {
            add_random_instruction(text, seed);
        } else if (pick < 7) {
            buffer_format(text, "li $t%u, %u\n", random_below(seed, USED_REGISTERS), i % 3);
        } else {
            add_piece(text, seed);
        }
    }
    if (random_below(seed, 16)) {
        buffer_append_text(text, "lw $ra, 20($sp)\n");
    }
    if (random_below(seed, 32) == 0) {
        buffer_format(text, "stuck%u: bnez $sp, stuck%u\n nop\n", number, number);
    }
    buffer_format(text, "addiu $sp, $sp, %d\n", random_below(seed, 16) ? 24 : 20);
    buffer_append_text(text, random_below(seed, 16) ? "jr $ra\n nop\n" : "");
}

static void write_program(Buffer *text, uint64_t *seed) {
    buffer_format(text,
                  ".set %s\n.data\nbuffer: .space 8\n.word 0, 0\n"
                  "marks: .word 1, 2\nrate: .float 2.5\nexact: .double 0.1\n"
                  "open: .ascii \"a\"\ntext: .asciiz \"b\"\n.text\n",
                  random_below(seed, 2) ? "noreorder" : "reorder");
    buffer_append_text(text,
                       "main: li $a0, 8\n li $v0, 9\n syscall\n move $s7, $v0\n"
                       "jal procedure0\n nop\n jal procedure0\n nop\n li $v0, 10\n syscall\n");
    for (unsigned number = 0; number < PROCEDURES; number++) {
        add_procedure(text, seed, number);
    }
}

// ---- Comparing ----

// A shortcut may note a write to $zero, which no rule looks at.
static bool same_usage(RegisterUsage a, RegisterUsage b) {
    RegisterSet differences =
        (a.written ^ b.written) | (a.owned ^ b.owned) | (a.touched ^ b.touched) | (a.lost ^ b.lost);
    return (differences & ~register_bit(REGISTER_ZERO)) == 0;
}

static bool same_memory(Checker *a, Checker *b) {
    for (size_t i = 0; i < a->shadow.page_numbers.count; i++) {
        uint32_t address = a->shadow.page_numbers.items[i] << PAGE_BITS;
        const ShadowPage *page = shadow_find(&a->shadow, address);
        const ShadowPage *other = shadow_find(&b->shadow, address);
        if (!page || !other || memcmp(page->words, other->words, sizeof page->words) != 0) {
            return false;
        }
    }
    return a->shadow.page_numbers.count == b->shadow.page_numbers.count;
}

// Returns what differs, or NULL.
static const char *difference(Checker *quick, Checker *plain) {
    const CheckState *a = &quick->state;
    const CheckState *b = &plain->state;
    for (Register number = REGISTER_AT; number < REGISTER_COUNT; number++) {
        if (a->marks[number] != b->marks[number] || a->writers[number] != b->writers[number]) {
            return register_name(number);
        }
    }
    if (a->stack_pointer != b->stack_pointer || a->stack_top != b->stack_top ||
        a->suspended_sp != b->suspended_sp) {
        return "the stack";
    }
    if (!same_usage(a->usage, b->usage) || quick->calls.count != plain->calls.count ||
        a->transfer.kind != b->transfer.kind) {
        return "the shadow stack";
    }
    if (a->is_alert != b->is_alert || a->loop.next_look != b->loop.next_look ||
        quick->round.count != plain->round.count) {
        return "the watch on loops";
    }
    if (quick->findings->list.count != plain->findings->list.count) {
        return "the number of findings";
    }
    return same_memory(quick, plain) ? NULL : "shadow memory";
}

static void assert_same_findings(Bench *bench, const Diagnostics *plain) {
    Buffer texts[2] = {0};
    diagnostics_format(&texts[0], &bench->findings, &bench->sources, false);
    diagnostics_format(&texts[1], plain, &bench->sources, false);
    assert_string_equal(buffer_text(&texts[0]), buffer_text(&texts[1]));
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

// Adds a bit to `kinds` for each FindingKind that the program has.
static void compare_program(uint64_t seed, unsigned *kinds) {
    Buffer text = {0};
    write_program(&text, &seed);
    Bench bench;
    bench_open(&bench, buffer_text(&text), random_below(&seed, 2));
    Diagnostics findings = {0};
    Checker *plain = checker_new(&bench.process, BENCH_OPTIONS, &findings);
    machine_remove_observer(bench.machine, &plain->observer);
    plain->observer = (Observer){.after_step = observe_plainly};
    machine_add_observer(bench.machine, &plain->observer);
    assert_true(bench.checker->observer.after_step == observe_quickly);
    plain->wanted = bench.checker->wanted = UINT32_MAX;
    plain->options.overflow = bench.checker->options.overflow = random_below(&seed, 4) == 0;

    ProcessStatus status = PROCESS_RUNNING;
    for (unsigned i = 0; i < MOST_STEPS && status == PROCESS_RUNNING; i++) {
        uint32_t address = bench.machine->processor.pc;
        status = process_run(&bench.process, 1);
        const char *differs = difference(bench.checker, plain);
        if (differs) {
            Position position = image_position(bench.image, address);
            Slice line = sources_line(&bench.sources, position.file, position.line);
            fail_msg("%s differs after line %u: %.*s", differs, position.line, (int)line.length,
                     line.start);
        }
    }
    assert_same_findings(&bench, &findings);
    for (size_t i = 0; i < plain->reported.count; i++) {
        *kinds |= 1U << plain->reported.items[i].kind;
    }
    checker_free(plain);
    diagnostics_free(&findings);
    bench_close(&bench);
    buffer_free(&text);
}

TEST(shortcuts_agree_with_the_plain_rules) {
    unsigned kinds = 0;
    for (uint64_t program = 0; program < PROGRAMS; program++) {
        compare_program(program << 32, &kinds);
    }
    assert_int_equal(kinds, (1U << FINDING_KIND_COUNT) - 1); // Every kind came up.
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shortcuts_agree_with_the_plain_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
