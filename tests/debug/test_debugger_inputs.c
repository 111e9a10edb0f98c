// Expressions against the host's C compiler, and random commands and packets, which must be
// answered and must not crash.

#include "cli/debugger/shell.h"
#include "cli/gdb/gdb_stub.h"
#include "rig.h"

static const char PROGRAM[] = "        .data\n"
                              "values: .word 3, -1, 0x11223344\n"
                              "half:   .double 0.5\n"
                              "        .text\n"
                              "main:   li $t0, 5\n"
                              "loop:   jal twice\n addiu $t0, $t0, -1\n bgtz $t0, loop\n"
                              "        lw $t0, 1($zero)\n"
                              "twice:  addiu $sp, $sp, -8\n sw $ra, 4($sp)\n sw $t0, values\n"
                              "        addiu $sp, $sp, 8\n jr $ra\n";

// The host works out the same text.
#define AS_IN_C(expression) assert_int_equal(rig_value(&rig, #expression), (uint32_t)(expression))

TEST(expressions_follow_c) {
    Rig rig;
    rig_open(&rig, PROGRAM, "");
    AS_IN_C(1 + 2 * 3 - 4 / 2 % 3);
    AS_IN_C(-7 / 2 + -7 % 2);
    AS_IN_C((-8 >> 1) + (0x80000000 >> 4) + (1 << 4));
    AS_IN_C((~5 & 0xff) | (010 ^ 3));
    AS_IN_C((-1 < 0) + (-1 <= -1) + (2 > 3) + (3 >= 3) + (1 != 1) + !0);
    AS_IN_C(0xffffffff / 2 + 7U);
    AS_IN_C(0 ? 5 : 2 ? 6 : 7);
    AS_IN_C((unsigned char)-1 + (short)0x18000 + 'a' + '\n');
    AS_IN_C((int)(2.5 * 3) + (1e2 == 100));
    assert_int_equal(rig_value(&rig, "1 | 2 ^ 3 & 4 == 4 << 0 + 0"), 3);
    assert_int_equal(rig_value(&rig, "-1 < 0x80000000"), 0);
    assert_int_equal(rig_value(&rig, "0 && *0 || 1 || 1 / 0"), 1);
    assert_int_equal(rig_value(&rig, "(-2147483647 - 1) / -1"), 0x80000000);
    assert_int_equal(rig_value(&rig, "*values + values[1] + *(values + 4)"), 1);
    assert_int_equal(rig_value(&rig, "((char *)values)[8] + *(unsigned short *)(values + 4)"),
                     0x44 + 0xffff);
    assert_int_equal(rig_value(&rig, "*(double *)half == 0.5 && &values[1] == values + 4"), 1);
    assert_int_equal(rig_value(&rig, "$pc == main && $29 == $sp && 0b101 == 5"), 1);
    rig_close(&rig);
}

TEST(mistakes_are_named) {
    static const char *const CASES[][2] = {
        {"1 +", "missing at the end"},
        {"(1", "a ) is missing"},
        {"$t10", "no register is called"},
        {"valeus", "did you mean values?"},
        {"t0", "did you mean $t0?"},
        {"1 / 0", "divides by zero"},
        {"*4", "no memory"},
        {"$t0 = 1", "write =="},
        {"1 2", "an operator is needed"},
        {"09", "not a number"},
        {"4294967296", "32 bits"},
        {"1.5 % 2", "needs integers"},
    };
    Rig rig;
    rig_open(&rig, PROGRAM, "");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(debugger_evaluate(rig.debugger, CASES[i][0], &(TypedValue){0}),
                        CASES[i][1]);
    }
    Buffer deep = {0};
    buffer_append_repeated(&deep, '(', 100000);
    assert_contains(debugger_evaluate(rig.debugger, buffer_text(&deep), &(TypedValue){0}),
                    "at most");
    buffer_free(&deep);
    rig_close(&rig);
}

#define PICK(seed, list) (list)[random_below(seed, COUNT_OF(list))]

TEST(random_commands_are_survived) {
    static const char *const COMMANDS[] = {
        "c",    "s",         "n",         "si",        "ni",      "finish",    "until",
        "back", "bi",        "rc",        "goto",      "who",     "b",         "watch",
        "d",    "disable",   "enable",    "info",      "p",       "p/s",       "p/t",
        "x",    "x/3i",      "x/9cb",     "x/2gf",     "x/2s",    "stack",     "bt",
        "list", "disas",     "registers", "symbols",   "display", "undisplay", "set",
        "set",  "set $t0 =", "set $pc =", "set $sp =", "help",    ""};
    static const char *const WORDS[] = {
        " ",       " ",      "$t0",  "$ra",      "$f2.d", "$w1", "$pc",  "$count",
        "*",       "values", "loop", "twice",    "0",     "1",   "7",    "-",
        "+",       "(",      ")",    "[",        "]",     "=",   " if ", "0xffffffff",
        "test.s:", "1.5",    "'",    "(char *)", "<<",    "/",   "\xff", "all"};
    uint64_t seed = 4;
    for (int session = 0; session < 60; session++) {
        Rig rig;
        rig_open(&rig, PROGRAM, "");
        Shell *shell = shell_new(rig.debugger, false);
        Buffer out = {0}, line = {0};
        shell_begin(shell, &out);
        for (int i = 0; i < 200; i++) {
            out.length = line.length = 0;
            buffer_format(&line, "%s ", PICK(&seed, COMMANDS));
            for (uint32_t count = random_below(&seed, 4); count > 0; count--) {
                buffer_append_text(&line, PICK(&seed, WORDS));
            }
            ShellStatus status = shell_execute(shell, buffer_text(&line), &out);
            status = status == SHELL_READY ? status : shell_advance(shell, 30000, &out);
            status = status == SHELL_READY ? status : shell_interrupt(shell, &out);
            assert_int_equal(status, SHELL_READY);
            assert_true(out.length == 0 || out.bytes[out.length - 1] == '\n');
        }
        buffer_free(&out);
        buffer_free(&line);
        shell_free(shell);
        rig_close(&rig);
    }
}

// Sends it a byte at a time, and returns what came back.
static const char *exchange(GdbStub *stub, const char *request, Buffer *out) {
    Buffer packet = {0};
    uint8_t sum = 0;
    for (const char *next = request; *next; next++) {
        sum += *next;
    }
    buffer_format(&packet, "$%s#%02x", request, sum);
    out->length = 0;
    for (size_t i = 0; i < packet.length; i++) {
        gdb_stub_receive(stub, (Slice){packet.bytes + i, 1}, out);
    }
    if (gdb_stub_advance(stub, 100000, out) == STUB_RUNNING) {
        gdb_stub_receive(stub, slice_of("\x03"), out);
    }
    buffer_free(&packet);
    return buffer_text(out);
}

TEST(packets_are_checked_and_answered) {
    static const char *const STARTS[] = {
        "g",   "G", "p", "P",  "m",  "M", "Z0,",    "Z2,", "z0,",
        "z2,", "c", "s", "bc", "bs", "?", "vCont;", "q",   "qXfer:features:read:target.xml:"};
    static const char *const PARTS[] = {"0", "4", "25", "10010000", "400028", "ffffffff",
                                        ",", ",", ":",  "=",        ";",      "x"};
    Rig rig;
    rig_open(&rig, PROGRAM, "");
    GdbStub *stub = gdb_stub_new(rig.debugger);
    Buffer out = {0}, request = {0};
    gdb_stub_receive(stub, slice_of("$g#00"), &out);
    assert_string_equal(buffer_text(&out), "-");
    assert_string_equal(exchange(stub, "m10010008,4", &out), "+$44332211#94");
    assert_string_equal(exchange(stub, "m0,4", &out), "+$E01#a6");
    assert_string_equal(exchange(stub, "M10010000,4:00", &out), "+$E01#a6");
    assert_string_equal(exchange(stub, "vMustReplyEmpty", &out), "+$#00");
    uint64_t seed = 5;
    for (int i = 0; i < 10000; i++) {
        request.length = 0;
        buffer_append_text(&request, PICK(&seed, STARTS));
        for (uint32_t count = random_below(&seed, 6); count > 0; count--) {
            buffer_append_text(&request, PICK(&seed, PARTS));
        }
        assert_memory_equal(exchange(stub, buffer_text(&request), &out), "+$", 2);
        uint64_t noise = random_bits(&seed);
        gdb_stub_receive(stub, (Slice){(const char *)&noise, sizeof noise}, &out);
    }
    buffer_free(&out);
    buffer_free(&request);
    gdb_stub_free(stub);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_follow_c),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(random_commands_are_survived),
        cmocka_unit_test(packets_are_checked_and_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
