// The tree of variables: registers, labelled data, and the words of each frame.
//
// The editor asks for a group of variables by a number, its reference. That number says which kind
// of group it is, and which one of that kind, so nothing has to be remembered between requests.

#include "cli/dap/adapter_parts.h"

#include <stdlib.h>

typedef enum {
    GROUP_NONE,
    GROUP_INTEGERS,
    GROUP_DATA,
    GROUP_FRAME,
    GROUP_FLOATS,
    GROUP_VECTORS,
    GROUP_CONTROL,
    GROUP_ELEMENTS, // Of a DataLabel.
    GROUP_LANES,    // Of a vector register.
    GROUP_KINDS
} GroupKind;

typedef struct {
    GroupKind kind;
    size_t count;
    bool is_indexed; // The editor asks for it a page at a time.
    Names registers;
    Place first; // Of the elements, the lanes or the frame's words.
    StackFrame frame;
} Group;

static int64_t reference_to(GroupKind kind, size_t index) {
    return (int64_t)(index * GROUP_KINDS + kind);
}

// ---- Labels ----

// A Linux executable has the C library's thousand variables too, but no types for them.
static bool is_data_label(const Object *image, const Symbol *symbol) {
    return is_users_symbol(image, symbol) &&
           !section_is_code(&image->sections.items[symbol->section]) &&
           (!image->is_linux || symbol->element != ELEMENT_UNKNOWN);
}

// The editor names the variable that it wants to change, so a second `count` needs another name.
static const char *distinct_name(Debuggee *debuggee, Map *names, const Symbol *symbol) {
    if (map_name(names, slice_of(symbol->name))) {
        return arena_format(&debuggee->arena, "%s at 0x%08x", symbol->name, symbol->value);
    }
    map_set(names, slice_of(symbol->name), 0);
    return symbol->name;
}

void list_data_labels(Debuggee *debuggee) {
    const Object *image = debuggee->run.program.image;
    Map names = {0};
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (is_data_label(image, symbol)) {
            Place all = debugger_label_place(debuggee->debugging.debugger, symbol);
            DataLabel label = {symbol, distinct_name(debuggee, &names, symbol), all,
                               all.size / type_size(all.type)};
            label.first.size = 0;
            if (label.count) {
                array_push(&debuggee->labels, label);
            }
        }
    }
    map_free(&names);
}

static Variable label_variable(const Adapter *adapter, size_t index) {
    const DataLabel *label = &adapter->debuggee->labels.items[index];
    Variable variable = {label->name, .place = label->first};
    if (label->count > 1) {
        variable.place.size = label->count * type_size(label->first.type);
        variable.reference = reference_to(GROUP_ELEMENTS, index);
    }
    return variable;
}

// Two files may each have a label of that name. An expression knows which is meant, and the other
// goes by its address.
bool find_data_label(Adapter *adapter, const char *name, Variable *variable) {
    TypedValue address = {0};
    if (debugger_evaluate(adapter->debugger, name, &address)) {
        return false;
    }
    const char *by_address = arena_format(&adapter->arena, "0x%08x", (uint32_t)address.bits);
    for (size_t i = 0; i < adapter->debuggee->labels.count; i++) {
        const Symbol *symbol = adapter->debuggee->labels.items[i].symbol;
        if (symbol->value == address.bits &&
            (strcmp(symbol->name, name) == 0 || strcmp(name, by_address) == 0)) {
            *variable = label_variable(adapter, i);
            return true;
        }
    }
    return false;
}

// ---- Groups ----

static void add_registers(Names *names, Register first, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        array_push(names, register_name(first + i));
    }
}

static void add_special_registers(Names *names, unsigned kind) {
    for (size_t i = 0; special_place_name(i); i++) {
        Place place;
        if (place_named(slice_of(special_place_name(i)), &place) && place.kind == kind) {
            array_push(names, special_place_name(i));
        }
    }
}

static void list_registers(Adapter *adapter, GroupKind kind, Names *names) {
    if (kind == GROUP_INTEGERS) {
        add_registers(names, REGISTER_ZERO, 32);
        add_registers(names, REGISTER_HI, 2);
        add_special_registers(names, PLACE_PC);
    } else if (kind == GROUP_FLOATS) {
        add_registers(names, REGISTER_F0, 32);
        for (unsigned i = 0; i < 32; i += 2) {
            array_push(names, arena_format(&adapter->arena, "$f%u.d", i));
        }
        add_registers(names, REGISTER_FCC0, 8);
        add_special_registers(names, PLACE_FLOAT_CONTROL);
    } else if (kind == GROUP_VECTORS) {
        add_registers(names, REGISTER_W0, 32);
    } else if (kind == GROUP_CONTROL) {
        add_special_registers(names, PLACE_CONTROL);
    }
}

// A procedure may save its arguments just above its frame, so its words reach up to those.
static bool open_frame(Adapter *adapter, size_t index, Group *group) {
    StackFrames frames = {0};
    debugger_frames(adapter->debugger, &frames);
    bool exists = index < frames.count;
    if (exists) {
        const StackFrame *frame = &frames.items[index];
        uint64_t end = frame->top;
        if (frame->saved_count && frame->saved[frame->saved_count - 1].address >= end) {
            end = (uint64_t)frame->saved[frame->saved_count - 1].address + 4;
        }
        group->frame = *frame;
        group->first = (Place){PLACE_MEMORY, frame->bottom, .type = TYPE_INT};
        group->count = (end - frame->bottom) / 4;
    }
    array_free(&frames);
    return exists;
}

// The caller frees its `registers`.
static const char *open_group(Adapter *adapter, int64_t reference, Group *group) {
    enum { MOST_UNPAGED = 1000 };
    const Debuggee *debuggee = adapter->debuggee;
    size_t index = (uint64_t)reference / GROUP_KINDS;
    *group = (Group){.kind = reference > 0 ? reference % GROUP_KINDS : GROUP_NONE};
    if (group->kind == GROUP_DATA) {
        group->count = debuggee->labels.count;
    } else if (group->kind == GROUP_ELEMENTS && index < debuggee->labels.count) {
        group->first = debuggee->labels.items[index].first;
        group->count = debuggee->labels.items[index].count;
    } else if (group->kind == GROUP_LANES && index < 32) {
        group->first = (Place){PLACE_REGISTER, REGISTER_W0 + index, .type = TYPE_INT};
        group->count = VECTOR_BYTES / 4;
    } else if (group->kind != GROUP_FRAME || !open_frame(adapter, index, group)) {
        if (index == 0) {
            list_registers(adapter, group->kind, &group->registers);
        }
        group->count = group->registers.count;
        if (group->count == 0) {
            return "there are no such variables";
        }
    }
    group->is_indexed = group->kind >= GROUP_ELEMENTS || group->count > MOST_UNPAGED;
    return NULL;
}

static Variable register_variable(const char *name, Place place) {
    Variable variable = {name, .place = place};
    if (place_is_vector(place)) {
        variable.reference = reference_to(GROUP_LANES, place.number - REGISTER_W0);
    }
    return variable;
}

// "4($sp)", as the procedure itself would write it.
static const char *name_of_word(Adapter *adapter, const StackFrame *frame, uint32_t address) {
    const char *name = arena_format(&adapter->arena, "%u($sp)", address - frame->bottom);
    for (size_t i = 0; i < frame->saved_count; i++) {
        if (frame->saved[i].address == address) {
            return arena_format(&adapter->arena, "%s, saved %s", name,
                                register_name(frame->saved[i].number));
        }
    }
    return name;
}

static Variable variable_at(Adapter *adapter, const Group *group, size_t index) {
    Place place = group->first;
    if (group->kind == GROUP_DATA) {
        return label_variable(adapter, index);
    }
    if (group->registers.count) {
        place_named(slice_of(group->registers.items[index]), &place);
        return register_variable(group->registers.items[index], place);
    }
    if (group->kind == GROUP_LANES) {
        place.lane = index;
    } else {
        place.number += index * type_size(place.type);
    }
    const char *name = group->kind == GROUP_FRAME
                           ? name_of_word(adapter, &group->frame, place.number)
                           : arena_format(&adapter->arena, "[%zu]", index);
    return (Variable){name, .place = place};
}

static const char *find_expression(Adapter *adapter, const char *expression, Variable *variable) {
    if (find_data_label(adapter, expression, variable)) {
        return NULL;
    }
    Place place = {0};
    const char *problem = debugger_find_place(adapter->debugger, expression, &place);
    *variable = register_variable(expression, place);
    return problem;
}

const char *find_variable(Adapter *adapter, int64_t reference, const char *name,
                          Variable *variable) {
    if (reference == 0) {
        return find_expression(adapter, name, variable);
    }
    Group group;
    const char *problem = open_group(adapter, reference, &group);
    size_t index = 0, end = group.count;
    if (group.kind == GROUP_FRAME || group.kind == GROUP_ELEMENTS) { // There may be millions.
        uint64_t number = strtoull(name + (*name == '['), NULL, 10);
        index = least(group.kind == GROUP_FRAME ? number / 4 : number, group.count);
        end = least(index + 1, group.count);
    }
    bool is_found = false;
    for (; index < end && !is_found; index++) {
        *variable = variable_at(adapter, &group, index);
        is_found = strcmp(variable->name, name) == 0;
    }
    array_free(&group.registers);
    return problem || is_found ? problem
                               : arena_format(&adapter->arena, "there is no variable %s", name);
}

// ---- Requests ----

const char *list_scopes(Adapter *adapter, json_t *arguments, json_t *body) {
    static const char *const NAMES[] = {
        [GROUP_INTEGERS] = "Registers",       [GROUP_DATA] = "Data",
        [GROUP_FRAME] = "Stack frame",        [GROUP_FLOATS] = "Floating-point registers",
        [GROUP_VECTORS] = "Vector registers", [GROUP_CONTROL] = "Coprocessor 0"};
    int64_t frame = number_in(arguments, "frameId") - 1;
    json_t *scopes = put_list(body, "scopes");
    for (GroupKind kind = GROUP_INTEGERS; kind <= GROUP_CONTROL; kind++) {
        int64_t reference = reference_to(kind, kind == GROUP_FRAME ? frame : 0);
        Group group;
        if (open_group(adapter, reference, &group)) {
            return "there is no such frame";
        }
        json_t *scope = json_pack("{s:s, s:b}", "name", NAMES[kind], "expensive", false);
        put_number(scope, "variablesReference", reference);
        put_number(scope, group.is_indexed ? "indexedVariables" : "namedVariables",
                   (int64_t)group.count);
        if (group.registers.count) {
            put_text(scope, "presentationHint", "registers");
        }
        json_array_append_new(scopes, scope);
        array_free(&group.registers);
    }
    return NULL;
}

const char *list_variables(Adapter *adapter, json_t *arguments, json_t *body) {
    enum { MOST_AT_ONCE = 10000 };
    int64_t start = number_in(arguments, "start"), count = number_in(arguments, "count");
    const char *filter = text_in(arguments, "filter");
    if (start < 0 || count < 0) {
        return "'start' and 'count' cannot be negative";
    }
    Group group;
    const char *problem = open_group(adapter, number_in(arguments, "variablesReference"), &group);
    size_t end = count ? least(start + count, group.count) : group.count;
    if (filter && strcmp(filter, group.is_indexed ? "named" : "indexed") == 0) {
        end = 0;
    }
    json_t *list = put_list(body, "variables");
    for (size_t i = start; i < end; i++) {
        if (i - start == MOST_AT_ONCE) { // For an editor that does not ask in pages.
            json_array_append_new(list,
                                  json_pack("{s:s, s:s, s:i}", "name", "...", "value",
                                            arena_format(&adapter->arena, "%zu more", end - i),
                                            "variablesReference", 0));
            break;
        }
        Variable variable = variable_at(adapter, &group, i);
        json_t *description = json_object();
        put_text(description, "name", variable.name);
        put_text(description, "evaluateName", expression_for(adapter, variable));
        put_variable(adapter, description, "value", variable, format_in(arguments));
        json_array_append_new(list, description);
    }
    array_free(&group.registers);
    return problem;
}
