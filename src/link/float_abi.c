// Finds calls whose two sides disagree on where a floating-point value is passed. Code from
// `gcc -msoft-float` passes it in $a0 and takes the result from $v0, while ordinary code uses $f12
// and $f0. With -msingle-float that is so only of a double, which also fills $f13 or $f1.

#include "hilo/isa.h"
#include "link/linker.h"

static bool is_passing_register(unsigned number, FloatAbi caller) {
    unsigned first = REGISTER_F0 + (caller == FLOAT_ABI_SINGLE);
    return number == first || number == first + 12;
}

// A function with no size is taken to end at its first return.
static bool passes_in_fpu(const Definition *function, FloatAbi caller) {
    enum { JR_RA = 0x03e00008 };
    const Section *section = function->piece->section;
    uint64_t end = section->bytes.length;
    if (function->symbol->size) {
        end = least(end, (uint64_t)function->offset + function->symbol->size);
    }
    for (uint64_t offset = function->offset; offset < end; offset += 4) {
        uint32_t word = section_word(function->module->input.object, section, offset);
        RegisterUse use = instruction_registers(instruction_decode(word, 0).operation, word);
        for (unsigned i = 0; i < MAX_READS; i++) {
            if (is_passing_register(use.reads[i], caller) ||
                (i < MAX_WRITES && is_passing_register(use.writes[i], caller))) {
                return true;
            }
        }
        if (word == JR_RA && !function->symbol->size) {
            end = least(end, offset + 8);
        }
    }
    return false;
}

static void check_calls_from(Linker *linker, const Module *module) {
    const Object *object = module->input.object;
    FloatAbi abi = object->needs.float_abi;
    for (size_t i = 0; abi != FLOAT_ABI_HARD && i < object->symbols.count; i++) {
        const Definition *callee = &module->references[i].definition;
        if (module->references[i].is_used && callee->piece &&
            section_is_code(callee->piece->section) &&
            callee->module->input.object->needs.float_abi != abi && passes_in_fpu(callee, abi)) {
            const char *option = float_abi_option(abi);
            report_error(linker->diagnostics, (Position){.file = object->name},
                         "this file was compiled with %s, so it cannot call %s, which keeps its "
                         "values in the floating-point registers; compile it without %s",
                         option, callee->symbol->name, option);
            return;
        }
    }
}

void check_float_abis(Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        check_calls_from(linker, linker->modules.items[i]);
    }
}
