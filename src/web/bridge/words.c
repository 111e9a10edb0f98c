// The assembler's vocabulary, for the editor's completion and help.

#include "hilo/reference.h"
#include "web/bridge/workbench.h"

static void describe_word(Buffer *json, const char *name, const char *operands,
                          const char *summary) {
    json_open(json, NULL, '{');
    json_text(json, "name", name);
    json_text(json, "operands", operands);
    json_text(json, "summary", summary);
    json_close(json, '}');
}

// A mnemonic comes once for each way to write it, the real instruction first.
EXPORT("words") const char *page_words(Workbench *workbench) {
    Buffer *json = begin_answer(workbench, '[');
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *form = &INSTRUCTION_FORMS[operation];
        Buffer syntax = {0};
        operation_format_syntax(&syntax, operation);
        const char *space = strchr(buffer_text(&syntax), ' ');
        describe_word(json, form->mnemonic, space ? space + 1 : "", form->summary);
        buffer_free(&syntax);
    }
    const DirectiveHelp *directive = NULL;
    for (size_t i = 0; (directive = directive_help(i)); i++) {
        if (directive->summary) {
            describe_word(json, directive->name, directive->operands, directive->summary);
        }
    }
    Arena arena = {0};
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_SPIM, &arena, &count);
    for (size_t i = 0; i < count; i++) {
        describe_word(json, list[i].mnemonic, list[i].operands, list[i].summary);
    }
    arena_free(&arena);
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        describe_word(json, register_name(number), "", "");
    }
    return end_answer(workbench);
}

EXPORT("entry") const char *page_entry(Workbench *workbench, const char *mnemonic) {
    Buffer entry = {0};
    reference_format_entry(&entry, slice_of(mnemonic));
    workbench->answer.length = 0;
    json_take(&workbench->answer, NULL, &entry);
    return buffer_text(&workbench->answer);
}
