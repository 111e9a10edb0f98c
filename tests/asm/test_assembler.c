// The assembler's objects: words, sizes, symbols and relocations, and how each dialect is told.

#include "../support/unit.h"
#include "hilo/asm.h"
#include "hilo/isa.h"

static const AssemblyOptions PLAIN = {0};
static const AssemblyOptions AS_SPIM = {.has_dialect = true, .dialect = DIALECT_SPIM};
static const AssemblyOptions AS_MARS = {.has_dialect = true, .dialect = DIALECT_MARS};
static const AssemblyOptions AS_GNU = {.has_dialect = true, .dialect = DIALECT_GNU};
static const AssemblyOptions LIKE_SPIM = {true, DIALECT_SPIM, .syntax = &SPIM_SYNTAX};
static const AssemblyOptions LIKE_MARS = {true, DIALECT_MARS, .syntax = &MARS_SYNTAX};

static Object *try_text(const char *text, const AssemblyOptions *options, size_t *error_count) {
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Object *object =
        assemble(sources_add(&sources, "a.s", text, strlen(text)), &sources, options, &diagnostics);
    *error_count = diagnostics.error_count;
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    return object;
}

static Object *assemble_text(const char *text, const AssemblyOptions *options) {
    size_t error_count = 0;
    Object *object = try_text(text, options, &error_count);
    if (error_count > 0) {
        fail_msg("did not assemble:\n%s", text);
    }
    return object;
}

static const Section *last_section(const Object *object) {
    return array_last(&object->sections);
}

static const Symbol *symbol(const Object *object, const char *name) {
    const Symbol *found = object_find_symbol(object, slice_of(name));
    assert_non_null(found);
    return found;
}

static void check_bytes(const char *text, const AssemblyOptions *options, Slice bytes) {
    Object *object = assemble_text(text, options);
    const Buffer *stored = &last_section(object)->bytes;
    if (!slices_equal((Slice){stored->bytes, stored->length}, bytes)) {
        fail_msg("wrong bytes from:\n%s", text);
    }
    object_free(object);
}

#define assert_data(text, options, bytes)                                                          \
    check_bytes(".data\n" text, &(options), (Slice){bytes, sizeof(bytes) - 1})

static unsigned words_in(const char *text, const AssemblyOptions *options) {
    Object *object = assemble_text(text, options);
    unsigned count = object->sections.items[0].size / 4;
    object_free(object);
    return count;
}

// ---- Instructions ----

static uint32_t random_instruction(uint64_t *seed, Operation operation) {
    const InstructionForm *row = &INSTRUCTION_FORMS[operation];
    int32_t values[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Notation notation = OPERAND_FORMS[row->operands[i]].notation;
        OperandRange range = operand_range(row->operands[i]);
        range.highest -= notation == NOTATION_SIZE ? values[i - 1] : 0;
        range.step *= notation == NOTATION_DOUBLE ? 2 : 1;
        uint32_t choices = (range.highest - range.lowest) / range.step + 1;
        values[i] = range.lowest + (int32_t)random_below(seed, choices) * range.step;
        values[i] = notation == NOTATION_TARGET ? 0 : values[i];
    }
    return instruction_encode(operation, values);
}

TEST(disassembly_assembles_back) {
    uint64_t seed = 1;
    Buffer text = {0};
    for (unsigned i = 0; i < 20 * (OPERATION_COUNT - 1); i++) {
        uint32_t word = random_instruction(&seed, 1 + i % (OPERATION_COUNT - 1));
        text.length = 0;
        disassemble(&text, word, 0, "next");
        buffer_append_text(&text, "\nnext:");
        Object *object = assemble_text(buffer_text(&text),
                                       &(AssemblyOptions){.bare = true, .big_endian = i % 2});
        assert_int_equal(last_section(object)->size, 4);
        assert_int_equal(section_word(object, last_section(object), 0), word);
        object_free(object);
    }
    buffer_free(&text);
}

TEST(expansions_have_the_sizes_that_spim_and_mars_give_them) {
    static const struct {
        const char *text;
        unsigned spim, mars;
    } SIZES[] = {
        {"li $t0,-5", 2, 1},       {"li $t0,0x10000", 1, 2},   {"li $t0,0x8000", 1, 1},
        {"la $t0,x", 2, 2},        {"la $t0,4($t1)", 1, 2},    {"lw $t0,x", 2, 2},
        {"lw $t0,x($t1)", 3, 3},   {"sub $t0,$t1,4", 1, 2},    {"addu $t0,$t1,4", 1, 3},
        {"subu $t0,$t1,4", 1, 3},  {"div $t0,$t1,$t2", 5, 4},  {"rem $t0,$t1,$t2", 5, 4},
        {"abs $t0,$t1", 4, 3},     {"mulo $t0,$t1,$t2", 8, 7}, {"mulou $t0,$t1,$t2", 6, 5},
        {"seq $t0,$t1,$t2", 5, 3}, {"sge $t0,$t1,$t2", 5, 3},  {"sle $t0,$t1,$t2", 5, 3},
        {"sne $t0,$t1,$t2", 5, 2}, {"beq $t0,0,x", 1, 2},      {"bgt $t0,4,x", 2, 3},
        {"ble $t0,4,x", 2, 3},     {"bgtu $t0,4,x", 4, 3},     {"bleu $t0,4,x", 4, 3},
        {"ulw $t0,4($t1)", 2, 4},  {"usw $t0,4($t1)", 2, 4},   {"ld $t2,4($t1)", 2, 4},
        {"sd $t2,4($t1)", 2, 4},   {"ulh $t0,4($t1)", 4, 6},   {"ush $t0,4($t1)", 8, 10},
    };
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        assert_int_equal(words_in(SIZES[i].text, &AS_SPIM), SIZES[i].spim);
        assert_int_equal(words_in(SIZES[i].text, &AS_MARS), SIZES[i].mars);
    }
    assert_int_equal(words_in(".data\nx: .word 1\n.text\nla $t0, x", &LIKE_SPIM), 1);
    assert_int_equal(words_in(".extern x 4\nlw $t0, x", &LIKE_SPIM), 1);
    assert_int_equal(words_in("lw $t0, x($t1)",
                              &(AssemblyOptions){true, DIALECT_MARS, .compact_addresses = true}),
                     1);
}

TEST(what_gcc_puts_in_a_delay_slot_is_one_word) {
    static const char *const FORMS[] = {
        "li $2,-1",     "li $2,65536",  "ror $2,$4,3",  "ror $2,$4,$5",       "move $2,$4",
        "sltu $2,$4,6", "sll $4,$4,$2", "div $0,$4,$5", "l.d $f0,%lo(x)($2)", "subu $sp,$sp,8"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        assert_int_equal(words_in(FORMS[i], &AS_GNU), 1);
    }
}

TEST(delay_slots_are_filled_only_in_reorder_mode) {
    const char *text = "x: b x\n.set noreorder\nb x\n.set reorder\njr $ra";
    assert_int_equal(words_in(text, &AS_GNU), 5);
    assert_int_equal(words_in(text, &(AssemblyOptions){.slots = SLOTS_FILLED}), 5);
    assert_int_equal(words_in(text, &(AssemblyOptions){.slots = SLOTS_AS_WRITTEN}), 3);
    assert_int_equal(words_in(text, &PLAIN), 3);
}

// Rows may use one another, so a careless one could expand for ever, or name no instruction.
TEST(any_operands_give_words_or_one_error) {
    static const char *const OPERANDS[] = {
        "$t0",      "$t0",     "$t1",         "$zero",  "$at",    "$ra",        "$4",
        "$f1",      "$f2",     "$f31",        "0",      "4",      "-4",         "32",
        "0x8000",   "0x10000", "-2147483648", "1.5",    "x",      "x+4",        "($t0)",
        "4($zero)", "x($t0)",  "40000($t1)",  "%lo(x)", "%hi(x)", "%lo(x)($t1)"};
    const AssemblyOptions *options[] = {&AS_SPIM, &AS_MARS, &AS_GNU, &LIKE_SPIM};
    uint64_t seed = 2;
    Arena arena = {0};
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_GNU, &arena, &count);
    for (size_t i = 0; i < 100 * count; i++) {
        const char *text = arena_format(&arena, "x: %s", list[i % count].mnemonic);
        for (unsigned left = 1 + random_below(&seed, 3); left > 0; left--) {
            text = arena_format(&arena, "%s, %s", text,
                                OPERANDS[random_below(&seed, COUNT_OF(OPERANDS))]);
        }
        AssemblyOptions chosen = *options[random_below(&seed, COUNT_OF(options))];
        chosen.big_endian = random_below(&seed, 2);
        size_t error_count = 0;
        Object *object = try_text(text, &chosen, &error_count);
        assert_true(error_count == 1 || (error_count == 0 && object->sections.items[0].size > 0));
        object_free(object);
    }
    arena_free(&arena);
}

// ---- Dialects ----

static void check_dialect(const char *text, DialectName dialect) {
    Object *object = assemble_text(text, &PLAIN);
    if (object->needs.dialect != dialect) {
        fail_msg("read as %s:\n%s", dialect_text(object->needs.dialect), text);
    }
    object_free(object);
}

TEST(the_text_decides_the_dialect) {
    static const char *const MARS_ONLY[] = {".eqv N 4",
                                            ".macro m\n.end_macro",
                                            "LI $t0, 4",
                                            ".DATA",
                                            ".data:",
                                            "subi $t0,$t0,1",
                                            "move $at,$t0",
                                            "li $t0,+5",
                                            "li $t0,0X5",
                                            "li $t0,'\\0'",
                                            "abs: nop",
                                            "a$b: nop",
                                            "break",
                                            ".globl a, b",
                                            ".data\n.float 3",
                                            ".data\n.word 1\n2",
                                            ".data\n.ascii \"a\\0\"",
                                            "li $v0,42\nli $a1,6\nsyscall",
                                            "addi $v0,$zero,34\nsyscall"};
    static const char *const OTHERS[] = {".data\n.word 1,2,3",
                                         "li $t0,0b11",
                                         "1: b 1b",
                                         ".macro m\n.endm",
                                         ".set noat\nmove $at,$t0",
                                         "li $v0,42\njr $ra\nsyscall",
                                         "# .module",
                                         "ext $t0,$t1,0,4",
                                         "wait: nop"};
    for (size_t i = 0; i < COUNT_OF(MARS_ONLY); i++) {
        check_dialect(MARS_ONLY[i], DIALECT_MARS);
    }
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        check_dialect(OTHERS[i], DIALECT_SPIM);
    }
    check_dialect(".eqv N 4\n.nan legacy", DIALECT_GNU);
    assert_data(".byte 010", PLAIN, "\12");
    assert_data(".byte 010\n.eqv N 4", PLAIN, "\10");
}

TEST(an_object_says_whether_it_needs_delay_slots) {
    static const struct {
        const char *text;
        SlotHandling slots;
        DelaySlots needs;
    } CASES[] = {{"jr $ra", SLOTS_AS_THE_FILE_NEEDS, DELAY_SLOTS_OFF},
                 {"nop", SLOTS_AS_THE_FILE_NEEDS, DELAY_SLOTS_EITHER},
                 {".module fp=xx", SLOTS_AS_THE_FILE_NEEDS, DELAY_SLOTS_ON},
                 {"jr $ra", SLOTS_AS_WRITTEN, DELAY_SLOTS_ON},
                 {"jr $ra", SLOTS_FILLED, DELAY_SLOTS_ON},
                 {"jr $ra", SLOTS_EITHER, DELAY_SLOTS_EITHER}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Object *object = assemble_text(CASES[i].text, &(AssemblyOptions){.slots = CASES[i].slots});
        assert_int_equal(object->needs.delay_slots, CASES[i].needs);
        object_free(object);
    }
}

TEST(the_drop_ins_copy_quirks) {
    assert_data(".ascii \"\\101\\\\\\r\\x41\"", PLAIN, "A\\\rA");
    assert_data(".ascii \"\\101\\r\\X41\\033\"", LIKE_SPIM, "\11\\rA\033");
    assert_data(".ascii \"\\033\\q\\\\\"", LIKE_MARS, "\00033q\\");
    assert_data(".ascii \"\303\251\351\"", PLAIN, "\303\251\351");
    assert_data(".ascii \"\303\251\351\"", LIKE_MARS, "\351\375");
    assert_data(".ascii \"a\\n", LIKE_MARS, "a\n");
    assert_data(".byte 1+2, 5-3", PLAIN, "\3\2");
    assert_data(".byte 1+2, 5-3", LIKE_SPIM, "\3\5\375");
    assert_data(".byte 1+2, 5-3", LIKE_MARS, "\1\2\5\375");
    assert_data("syscall", LIKE_SPIM, "\14\0\0\0");
    assert_data("syscall\n.wrod 4\n.byte 1", LIKE_MARS, "\1");
}

TEST(spim_keeps_what_came_before_a_syntax_error) {
    size_t error_count = 0;
    Object *object =
        try_text("li $t0, N\nN = 1\na: nop\na: nop\nnop\nThe end\nnop", &LIKE_SPIM, &error_count);
    assert_int_equal(error_count, 2);
    assert_int_equal(last_section(object)->size, 12);
    assert_int_equal(symbol(object, "a")->value, 4);
    object_free(object);
}

// ---- Data, expressions and symbols ----

TEST(lists_take_every_form) {
    assert_data(".byte 1 -2 3,4,'a',0b11, 5 - 3,", PLAIN, "\1\376\3\4a\3\2");
    assert_data(".byte 7:3, 1\n2 3", PLAIN, "\7\7\7\1\2\3");
    assert_data("x: 2", PLAIN, "\2\0\0\0");
    assert_data(".asciiz \"a\", \"#;\"\n\"b\"", PLAIN, "a\0#;\0b\0");
    assert_data(".byte 1; .half 2 /* or\n3 */; .byte 4 // five", PLAIN, "\1\0\2\0\4");
    assert_data(".align 0\n.byte 1\n.half 2", PLAIN, "\1\2\0");
    assert_data(".float -.5, 2, 1e0", PLAIN, "\0\0\0\277\0\0\0\100\0\0\200\077");
    assert_data(".byte 1+2*3, (1+2)*3, 1<<4|1, ~0&15, 7/2, 7%4, 2>1", PLAIN, "\7\11\21\17\3\3\1");
    check_bytes(".data\n.half 1", &(AssemblyOptions){.big_endian = true}, (Slice){"\0\1", 2});
}

TEST(names_may_be_used_before_they_are_defined) {
    assert_data("a: .byte b-a, N, M\nb:\nN = M+1\nM = 8", PLAIN, "\3\11\10");
    assert_data("a: .space N\n.byte .-a\nN = 2", PLAIN, "\0\0\2");
    assert_data("A = 0x80000000\n.byte A>>28, B>>28, C>>28\nB = A\nC = -A", PLAIN, "\10\10\370");
    assert_int_equal(words_in("li $t0, N\naddi $t0, $t0, N\nN = 5", &PLAIN), 2);
}

TEST(symbols_describe_their_labels) {
    Object *object =
        assemble_text(".data\n.byte 1\nw:\n.word 2\nroom: .space 100000000\n.extern e 8\n"
                      ".comm c, 12\n.globl f\n.text\n.ent f\nf: nop\n$L1: nop\n.size f, .-f",
                      &PLAIN);
    assert_int_equal(symbol(object, "w")->value, 4);
    assert_int_equal(symbol(object, "w")->line, 3);
    assert_int_equal(symbol(object, "w")->binding, BINDING_LOCAL);
    assert_int_equal(symbol(object, "room")->type, SYMBOL_BUFFER);
    assert_int_equal(symbol(object, "room")->size, 100000000);
    assert_int_equal(object->sections.items[symbol(object, "room")->section].bytes.length, 8);
    assert_int_equal(symbol(object, "e")->binding, BINDING_WEAK);
    assert_int_equal(object->sections.items[symbol(object, "e")->section].kind, SECTION_SMALL_DATA);
    assert_int_equal(symbol(object, "c")->section, SYMBOL_COMMON);
    assert_int_equal(symbol(object, "f")->type, SYMBOL_FUNCTION);
    assert_int_equal(symbol(object, "f")->size, 8);
    assert_int_equal(symbol(object, "$L1")->type, SYMBOL_INTERNAL);
    object_free(object);
}

TEST(a_section_with_an_address_aligns_by_address) {
    Object *object = assemble_text(".data 0x10000002\n.text\n.data\nx: .word 1", &PLAIN);
    assert_true(last_section(object)->has_address);
    assert_int_equal(symbol(object, "x")->value, 2);
    object_free(object);
}

TEST(only_branches_within_a_section_need_no_relocation) {
    Object *object = assemble_text("a: b a\nb far\nj a\nla $t0, far+8", &PLAIN);
    const Section *text = last_section(object);
    const Relocation expected[] = {{4, 1, -4, RELOCATION_BRANCH},
                                   {8, 0, 0, RELOCATION_JUMP},
                                   {12, 1, 8, RELOCATION_UPPER},
                                   {16, 1, 8, RELOCATION_LOW}};
    assert_int_equal(section_word(object, text, 0), 0x0401ffff);
    assert_int_equal(text->relocations.count, COUNT_OF(expected));
    assert_memory_equal(text->relocations.items, expected, sizeof expected);
    assert_int_equal(object->symbols.items[1].binding, BINDING_GLOBAL);
    object_free(object);
}

// ---- For other tools ----

static void write_instruction(void *out, const WrittenInstruction *instruction) {
    buffer_format(out, "%.*s%s@%u ", (int)instruction->mnemonic.length, instruction->mnemonic.start,
                  instruction->is_pseudo ? "*" : "", instruction->position.line);
}

TEST(each_written_instruction_is_told_once) {
    Buffer told = {0};
    AssemblyOptions options = {.on_instruction = write_instruction, .context = &told};
    object_free(
        assemble_text("li $t0, N\nlw $t0, x\n.macro m\nNOP\n.end_macro\nm\nN = 1", &options));
    assert_string_equal(buffer_text(&told), "li*@1 lw*@2 nop@6 ");
    buffer_free(&told);
}

TEST(the_language_is_listed) {
    Arena arena = {0};
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_MARS, &arena, &count);
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s %s: %s = %s\n", list[i].mnemonic, list[i].operands,
                      list[i].summary, list[i].expansion);
    }
    for (size_t i = 0; directive_help(i); i++) {
        buffer_format(&text, "%s %s\n", directive_help(i)->name, directive_help(i)->operands);
    }
    assert_contains(
        buffer_text(&text),
        "blt rs, rt, label: Branch if less than = slt $at, rs, rt; bne $at, $zero, label\n");
    assert_contains(buffer_text(&text), "\n.space size\n");
    buffer_free(&text);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(disassembly_assembles_back),
        cmocka_unit_test(expansions_have_the_sizes_that_spim_and_mars_give_them),
        cmocka_unit_test(what_gcc_puts_in_a_delay_slot_is_one_word),
        cmocka_unit_test(delay_slots_are_filled_only_in_reorder_mode),
        cmocka_unit_test(any_operands_give_words_or_one_error),
        cmocka_unit_test(the_text_decides_the_dialect),
        cmocka_unit_test(an_object_says_whether_it_needs_delay_slots),
        cmocka_unit_test(the_drop_ins_copy_quirks),
        cmocka_unit_test(spim_keeps_what_came_before_a_syntax_error),
        cmocka_unit_test(lists_take_every_form),
        cmocka_unit_test(names_may_be_used_before_they_are_defined),
        cmocka_unit_test(symbols_describe_their_labels),
        cmocka_unit_test(a_section_with_an_address_aligns_by_address),
        cmocka_unit_test(only_branches_within_a_section_need_no_relocation),
        cmocka_unit_test(each_written_instruction_is_told_once),
        cmocka_unit_test(the_language_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
