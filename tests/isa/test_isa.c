#include "../support/unit.h"
#include "hilo/isa.h"

TEST(decoding_undoes_encoding_for_every_row) {
    uint64_t seed = 2;
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *row = &INSTRUCTION_FORMS[operation];
        assert_int_equal(row->bits & ~row->mask, 0);
        assert_int_equal(operation_named(slice_of(row->mnemonic)), operation);
        for (int round = 0; round < 50; round++) {
            int32_t values[MAX_OPERANDS] = {0};
            for (unsigned i = 0; i < operand_count(operation); i++) {
                OperandRange range = operand_range(row->operands[i]);
                range.highest -= row->operands[i] == OPERAND_INS_SIZE ? values[2] : 0;
                uint32_t choices = (range.highest - range.lowest) / range.step + 1;
                values[i] = range.lowest + (int32_t)random_below(&seed, choices) * range.step;
            }
            uint32_t word = instruction_encode(operation, values);
            // An earlier row may be a special case of this one, as nop is of sll.
            Operation decoded = operation_of(word);
            assert_true(decoded == operation || INSTRUCTION_FORMS[decoded].mask == UINT32_MAX);
            for (unsigned i = 0; i < operand_count(operation); i++) {
                assert_int_equal(operand_value(row->operands[i], word), values[i]);
            }
        }
    }
}

TEST(words_are_disassembled) {
    static const struct {
        uint32_t word;
        const char *text;
    } CASES[] = {
        {0x012a4020, "add $t0, $t1, $t2"},  {0x8fa9fffc, "lw $t1, -4($sp)"},
        {0x3c011001, "lui $at, 0x1001"},    {0x1000ffff, "beq $zero, $zero, 0x00400000"},
        {0x0320f809, "jalr $t9"},           {0x4620113c, "c.lt.d $fcc1, $f2, $f0"},
        {0x7d283904, "ins $t0, $t1, 4, 4"}, {0x40086800, "mfc0 $t0, $13"},
        {0x000001cd, "break 0, 7"},         {0xffffffff, ".word 0xffffffff"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Buffer text = {0};
        disassemble(&text, CASES[i].word, 0x00400000, NULL);
        assert_string_equal(buffer_text(&text), CASES[i].text);
        buffer_free(&text);
    }
}

TEST(registers_are_found_by_every_name) {
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        assert_int_equal(register_parse(slice_of(register_name(number))), number);
    }
    assert_int_equal(register_parse(slice_of("$31")), REGISTER_RA);
    assert_int_equal(register_parse(slice_of("$s8")), REGISTER_FP);
    static const char *const WRONG[] = {"$", "$32", "$t10", "$f32", "t0", "$zer", "$a4", "$t0x"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_int_equal(register_parse(slice_of(WRONG[i])), REGISTER_NONE);
    }
}

TEST(a_double_uses_both_of_its_registers) {
    RegisterUse use = instruction_registers(OP_SDC1, 0xf7a20000); // sdc1 $f2, 0($sp)
    const uint8_t reads[] = {REGISTER_SP, REGISTER_F0 + 2, REGISTER_F0 + 3, 0};
    assert_memory_equal(use.reads, reads, sizeof reads);
    assert_int_equal(use.writes[0], 0);
    assert_false(instruction_has_even_pairs(OP_SDC1, 0xf7a30000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoding_undoes_encoding_for_every_row),
        cmocka_unit_test(words_are_disassembled),
        cmocka_unit_test(registers_are_found_by_every_name),
        cmocka_unit_test(a_double_uses_both_of_its_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
