// Reads the keys that name instructions: the rules on a submission's source, and its budget.

#include "grade/reader.h"

// ---- Rules ----

static const char *every_mnemonic(Reader *reader) {
    Buffer *known = &reader->mnemonics;
    if (known->length) {
        return buffer_text(known);
    }
    for (size_t i = 0; mnemonic_at(i); i++) {
        buffer_append_text(known, mnemonic_at(i));
        buffer_append_byte(known, ' ');
    }
    buffer_append_text(known, "recursion pseudoinstructions");
    return buffer_text(known);
}

static void read_forbidden(Reader *reader, Rules *rules) {
    const Node *node = setting(reader, "forbid");
    rules->forbidden = read_yaml_words(reader, node);
    list_allocate(reader->arena, &rules->forbidden_registers, item_count(node));
    for (size_t i = 0; i < item_count(node); i++) {
        const Node *item = item_at(node, i);
        Register number = register_parse(item->text);
        const char *with_dollar = arena_format(reader->arena, "$%s", item->text.start);
        if (register_parse(slice_of(with_dollar)) != REGISTER_NONE) {
            mistake(reader, item, "a register has a dollar sign, as in %s", with_dollar);
        } else if (*item->text.start != '$') {
            read_yaml_choice(reader, item, "an instruction", every_mnemonic(reader));
        } else if (number == REGISTER_NONE) {
            mistake(reader, item, "no register is called %s", item->text.start);
        } else if (number == REGISTER_ZERO) {
            mistake(reader, item, "$zero cannot be forbidden: even li and move use it");
        } else {
            rules->forbidden_registers.items[rules->forbidden_registers.count++] = number;
        }
    }
    rules->forbids_pseudoinstructions = has_word(&rules->forbidden, "pseudoinstructions");
    if (has_word(&rules->forbidden, "recursion")) {
        rules->recursion = RECURSION_FORBIDDEN;
    }
}

static void check_required(Reader *reader, const Rules *rules, const Node *node) {
    if (slice_is(node->text, "pseudoinstructions") || slice_is(node->text, "recursion")) {
        mistake(reader, node, "this must be an instruction, such as sll");
    } else if (has_word(&rules->forbidden, node->text.start)) {
        mistake(reader, node, "%s is both required and forbidden", node->text.start);
    }
    read_yaml_choice(reader, node, "an instruction", every_mnemonic(reader));
}

// In [jal, [mul, mult]], either of the last two will do.
static void read_required(Reader *reader, Rules *rules) {
    const Node *node = setting(reader, "require");
    list_allocate(reader->arena, &rules->required, item_count(node));
    for (size_t i = 0; i < item_count(node); i++) {
        const Node *item = item_at(node, i);
        if (slice_is(item->text, "recursion")) {
            if (rules->recursion == RECURSION_FORBIDDEN) {
                mistake(reader, item, "recursion is both required and forbidden");
            }
            rules->recursion = RECURSION_REQUIRED;
            continue;
        }
        rules->required.items[rules->required.count++] = read_yaml_words(reader, item);
        if (item_count(item) == 0) {
            mistake(reader, item, "an instruction is missing here");
        }
        for (size_t j = 0; j < item_count(item); j++) {
            check_required(reader, rules, item_at(item, j));
        }
    }
}

void read_rules(Reader *reader, Plan *plan) {
    // Looking a name up is slow, so the suite's own rules are read once for all its tests.
    bool are_own = node_find(reader->test, "forbid") || node_find(reader->test, "require");
    if (!are_own && reader->common_rules) {
        plan->rules = *reader->common_rules;
        return;
    }
    read_forbidden(reader, &plan->rules);
    read_required(reader, &plan->rules);
    if (!are_own) {
        reader->common_rules = &plan->rules;
    }
}

// ---- The budget ----

// In the order of InstructionClass, and then the one for all that is not named.
#define CLASS_NAMES                                                                                \
    "alu load store branch jump multiply divide float_add float_multiply float_divide system "     \
    "other"

enum { HEAVIEST = 1000000 };

static void check_weight_name(Reader *reader, const Node *key) {
    if (find_word(CLASS_NAMES, key->text) >= 0 || operation_named(key->text) != OP_INVALID) {
        return;
    }
    if (find_word(every_mnemonic(reader), key->text) >= 0) {
        mistake(reader, key, "%s is a pseudoinstruction; weigh the real ones that it becomes",
                key->text.start);
    }
    read_yaml_choice(reader, key, "a class of instruction, or an instruction", CLASS_NAMES);
}

// An instruction's own weight comes first, then that of its class, then `other`, and then 1.
static const uint32_t *read_weights(Reader *reader, const Node *node) {
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be classes with their weights, as in {load: 2}");
        return NULL;
    }
    const Node *of_class[CLASS_COUNT + 1] = {0};
    for (size_t i = 0; node && i < node->count; i++) {
        check_weight_name(reader, node->keys[i]);
        int class = find_word(CLASS_NAMES, node->keys[i]->text);
        if (class >= 0) {
            of_class[class] = node->items[i];
        }
    }
    uint32_t *weights = arena_allocate(reader->arena, OPERATION_COUNT * sizeof *weights);
    weights[OP_INVALID] = 1;
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *form = &INSTRUCTION_FORMS[operation];
        uint64_t weight = 1;
        read_yaml_count(reader, of_class[CLASS_COUNT], HEAVIEST, &weight);
        read_yaml_count(reader, of_class[form->class], HEAVIEST, &weight);
        read_yaml_count(reader, node ? node_find(node, form->mnemonic) : NULL, HEAVIEST, &weight);
        weights[operation] = weight;
    }
    return weights;
}

void read_budget(Reader *reader, Plan *plan) {
    const Node *budget = setting(reader, "budget");
    const Node *weights = setting(reader, "weights");
    plan->instruction_budget = plan->cycle_budget = plan->cost_budget = NO_LIMIT;
    if (read_yaml_keys(reader, budget, "a budget", keys_of(reader, MAP_BUDGET))) {
        read_yaml_count(reader, node_find(budget, "instructions"), INT64_MAX,
                        &plan->instruction_budget);
        read_yaml_count(reader, node_find(budget, "cycles"), INT64_MAX, &plan->cycle_budget);
        read_yaml_count(reader, node_find(budget, "cost"), INT64_MAX, &plan->cost_budget);
    }
    if (weights || plan->cost_budget != NO_LIMIT) {
        plan->weights = read_weights(reader, weights);
    }
    plan->settings.is_timed = plan->cycle_budget != NO_LIMIT;
}
