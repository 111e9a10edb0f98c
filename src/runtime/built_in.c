// Makes objects of the code that hilo adds to every program.

#include "hilo/runtime.h"

static const char SPIM_STARTUP[] = {
#include "runtime/startup/spim.s.bytes"
    0};
static const char MARS_STARTUP[] = {
#include "runtime/startup/mars.s.bytes"
    0};
static const char C_STARTUP[] = {
#include "runtime/startup/c.s.bytes"
    0};
static const char CONSTRUCTORS[] = {
#include "runtime/startup/constructors.s.bytes"
    0};

static const char *const STARTUPS[DIALECT_COUNT] = {[DIALECT_SPIM] = SPIM_STARTUP,
                                                    [DIALECT_MARS] = MARS_STARTUP,
                                                    [DIALECT_GNU] = C_STARTUP,
                                                    [DIALECT_MIPSY] = MARS_STARTUP};

Object *assemble_built_in(const char *name, const char *text, AssemblyOptions options) {
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Source *source = sources_add(&sources, name, text, strlen(text));
    options.has_dialect = true;
    options.dialect = DIALECT_SPIM;
    Object *object = assemble(source, &sources, &options, &diagnostics);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    return object;
}

Object *make_startup(DialectName dialect, bool big_endian, MnemonicIndexes *indexes) {
    AssemblyOptions options = {.slots = SLOTS_EITHER, .big_endian = big_endian, .indexes = indexes};
    return assemble_built_in("<startup>", STARTUPS[dialect], options);
}

Object *make_main_wrapper(bool big_endian) {
    return assemble_member(&(LibraryMember){.file = "<constructors>", .text = CONSTRUCTORS},
                           big_endian, NULL);
}

Object *make_end_of_text(bool big_endian) {
    Object *object = object_new("<end of text>", OBJECT_RELOCATABLE);
    object->needs.big_endian = big_endian;
    uint32_t text = object_add_section(object, slice_of(".text"), SECTION_TEXT);
    uint32_t label = object_add_symbol(object, slice_of(END_OF_TEXT_LABEL));
    Section *section = &object->sections.items[text];
    section->size = 4;
    write_number(buffer_extend(&section->bytes, 4), 4, big_endian, END_OF_TEXT_WORD);
    object->symbols.items[label].section = (int32_t)text;
    return object;
}
