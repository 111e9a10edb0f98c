// Finds whether a procedure is recursive, from its code alone, so that the answer is the same for
// every input. Each instruction leads to the next, or to where it jumps, or to both:
//
//     1  fact:  beqz $a0, base     2 and 4
//     2         jal  fact          3 and 1
//     3         mul  ...           4
//     4  base:  jr   $ra           nothing
//
// A call is recursive if its target leads back to it, as 1 does to 2. The two are then in one
// strongly connected component, and Tarjan's algorithm finds those in one pass.
//
// So a helper's recursion counts, and so do two procedures that call each other. A loop does not,
// nor does a call that nothing can reach. Only the submission's own code is followed.

#include "grade/trial.h"

#include <stdlib.h>

enum { LOOK_BACK = 8 }; // How far before its use a register's constant is sought.

typedef struct {
    uint32_t successors[2]; // Indexes; the second of a call's is its target.
    uint8_t count, visited;
    bool is_call, is_open;
    uint32_t order, lowest; // When it was found, from 1; and the earliest open one that it reaches.
} Vertex;

typedef struct {
    const Object *image;
    const Section *text;
    const Attempt *attempt;
    Vertex *vertices;
    uint32_t found;
    Array(uint32_t) path, open;
} Graph;

// ---- Where an instruction leads ----

static Instruction instruction_at(const Graph *graph, uint32_t index) {
    return instruction_decode(section_word(graph->image, graph->text, 4 * index),
                              graph->text->address + 4 * index);
}

// What li or la has put in the register just before the instruction at `index`; or 0.
static uint32_t constant_before(const Graph *graph, uint32_t index, Register number) {
    uint32_t sum = 0;
    for (uint32_t back = 1; back <= least(index, LOOK_BACK) && number != REGISTER_ZERO; back++) {
        uint32_t word = section_word(graph->image, graph->text, 4 * (index - back));
        Instruction earlier = instruction_at(graph, index - back);
        Operation operation = earlier.operation;
        if (!operation || instruction_registers(operation, word).writes[0] != number) {
            continue;
        }
        if (operation == OP_LUI) {
            return sum + (word << 16);
        }
        if (operation != OP_ORI && operation != OP_ADDIU && operation != OP_ADDI) {
            return 0;
        }
        sum += earlier.immediate;
        number = earlier.rs;
    }
    return number == REGISTER_ZERO ? sum : 0;
}

// Whether the register was just loaded from somewhere other than the stack.
static bool is_table_jump(const Graph *graph, uint32_t index, Register number) {
    for (uint32_t back = 1; back <= least(index, LOOK_BACK) && number != REGISTER_RA; back++) {
        Instruction earlier = instruction_at(graph, index - back);
        if (earlier.operation == OP_LW && earlier.rt == number) {
            return earlier.rs != REGISTER_SP && earlier.rs != REGISTER_FP;
        }
    }
    return false;
}

static bool is_submitted(const Graph *graph, uint32_t address) {
    const char *file = image_position(graph->image, address).file;
    const Objects *objects = &graph->attempt->parts.objects;
    for (size_t i = 0; file && i < objects->count; i++) {
        const Names *files = &objects->items[i]->files;
        if (has_word(&(Words){files->items, files->count}, file)) {
            return true;
        }
    }
    return !file; // An object may have no lines.
}

static void add_successor(const Graph *graph, Vertex *vertex, uint32_t address) {
    uint32_t offset = address - graph->text->address;
    if (offset % 4 == 0 && offset / 4 < graph->text->bytes.length / 4) {
        vertex->successors[vertex->count++] = offset / 4;
    }
}

static void find_successors(const Graph *graph, uint32_t index, Vertex *vertex) {
    enum { EXIT = 10, EXIT_WITH_STATUS = 17 };
    Instruction instruction = instruction_at(graph, index);
    Operation operation = instruction.operation;
    uint32_t word = section_word(graph->image, graph->text, 4 * index);
    bool transfers = operation && operation_has_delay_slot(operation);
    bool is_indirect = transfers && !operation_has_operand(operation, OPERAND_BRANCH) &&
                       !operation_has_operand(operation, OPERAND_JUMP);
    bool links = transfers && instruction_registers(operation, word).writes[0] != REGISTER_ZERO;
    uint32_t service = operation == OP_SYSCALL ? constant_before(graph, index, REGISTER_V0) : 0;
    bool stops = operation == OP_J || (operation == OP_BEQ && instruction.rs == instruction.rt) ||
                 (operation == OP_BGEZ && instruction.rs == REGISTER_ZERO) ||
                 (is_indirect && !links) || service == EXIT || service == EXIT_WITH_STATUS;
    // The cases of a jump table are not known, but most often they follow its jr.
    if (!stops || (operation == OP_JR && is_table_jump(graph, index, instruction.rs))) {
        add_successor(graph, vertex, instruction.address + 4);
    }
    uint32_t target =
        is_indirect ? constant_before(graph, index, instruction.rs) : instruction.immediate;
    size_t count = vertex->count;
    if (transfers && target && is_submitted(graph, target)) {
        add_successor(graph, vertex, target);
    }
    vertex->is_call = links && vertex->count > count;
}

// ---- Tarjan's algorithm, with its own stack ----

static void enter(Graph *graph, uint32_t index) {
    Vertex *vertex = &graph->vertices[index];
    vertex->order = vertex->lowest = ++graph->found;
    vertex->is_open = true;
    find_successors(graph, index, vertex);
    array_push(&graph->path, index);
    array_push(&graph->open, index);
}

static void close_component(Graph *graph, uint32_t root) {
    uint32_t member = 0;
    do {
        member = graph->open.items[--graph->open.count];
        graph->vertices[member].is_open = false;
    } while (member != root);
}

// Returns the address of a recursive call that can be reached from `start`, or 0.
static uint32_t search(Graph *graph, uint32_t start) {
    enter(graph, start);
    while (graph->path.count) {
        uint32_t index = *array_last(&graph->path);
        Vertex *vertex = &graph->vertices[index];
        if (vertex->visited == vertex->count) {
            graph->path.count--;
            if (vertex->lowest == vertex->order) {
                close_component(graph, index);
            }
            continue;
        }
        uint32_t next = vertex->successors[vertex->visited];
        const Vertex *successor = &graph->vertices[next];
        if (!successor->order) {
            enter(graph, next); // This edge is looked at again when that has been searched.
            continue;
        }
        vertex->visited++;
        if (successor->is_open && vertex->is_call && vertex->visited == vertex->count) {
            return graph->text->address + 4 * index;
        }
        if (successor->is_open) {
            vertex->lowest = least(vertex->lowest, successor->lowest);
        }
    }
    return 0;
}

static uint32_t find_recursive_call(const Trial *trial, const Attempt *attempt, uint32_t start) {
    Graph graph = {trial->image, image_section_at(trial->image, start), .attempt = attempt};
    uint32_t index = graph.text ? (start - graph.text->address) / 4 : 0;
    if (!graph.text || !section_is_code(graph.text) || index >= graph.text->bytes.length / 4) {
        return 0;
    }
    graph.vertices = allocate(graph.text->bytes.length / 4 * sizeof(Vertex));
    uint32_t call = search(&graph, index);
    free(graph.vertices);
    array_free(&graph.path);
    array_free(&graph.open);
    return call;
}

// ---- The rule ----

static uint32_t start_of_program(const Trial *trial) {
    const char *entry = trial->plan->settings.build.link.entry;
    const Symbol *main_label = find_test_label(trial, entry ? entry : "main");
    bool has_startup = image_is_built_in(trial->image, trial->image->entry);
    return has_startup && main_label ? main_label->value : trial->image->entry;
}

bool keeps_rule_on_recursion(const Trial *trial, const Attempt *attempt, Buffer *problem) {
    const Plan *plan = trial->plan;
    if (plan->rules.recursion == RECURSION_ALLOWED) {
        return true;
    }
    uint32_t call = plan->call ? 0 : find_recursive_call(trial, attempt, start_of_program(trial));
    for (size_t i = 0; i < plan->calls.count && !call; i++) {
        call = find_recursive_call(trial, attempt,
                                   find_test_label(trial, plan->calls.items[i])->value);
    }
    Diagnostics breach = {0};
    if (call && plan->rules.recursion == RECURSION_FORBIDDEN) {
        report_error(&breach, image_position(trial->image, call),
                     "this call is recursive, and recursion is forbidden in this exercise");
    } else if (!call && plan->rules.recursion == RECURSION_REQUIRED) {
        report_error(&breach, (Position){0},
                     "this exercise requires recursion, but in %s no procedure calls itself",
                     plan->calls.count == 1 ? plan->call : "the code that this test runs");
    }
    diagnostics_format(problem, &breach, trial->sources, false);
    bool keeps_it = breach.error_count == 0;
    diagnostics_free(&breach);
    return keeps_it;
}
