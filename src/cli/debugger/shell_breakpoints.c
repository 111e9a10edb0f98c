// The commands that make, list and remove breakpoints and watchpoints.

#include "cli/debugger/shell_parts.h"

#include <stdlib.h>

static void show_breakpoint(Shell *shell, const Breakpoint *breakpoint) {
    if (breakpoint->is_watchpoint) {
        say(shell, "Watchpoint %u on ", breakpoint->number);
        format_place(shell->out, shell->debugger, breakpoint->place);
    } else {
        say(shell, "Breakpoint %u at ", breakpoint->number);
        say_where(shell, breakpoint->address);
    }
    if (!breakpoint->is_watchpoint &&
        debugger_position(shell->debugger, breakpoint->address).file) {
        say(shell, ", ");
        format_address(shell->out, shell_process(shell)->image, breakpoint->address);
    }
    if (breakpoint->addresses.count > 1) {
        size_t others = breakpoint->addresses.count - 1;
        say(shell, " and %zu other place%s", others, others == 1 ? "" : "s");
    }
    if (breakpoint->condition) {
        say(shell, " if ");
        column_text(shell->out, breakpoint->condition, 0);
    }
    if (breakpoint->hits) {
        say(shell, ", hit %llu time%s", (unsigned long long)breakpoint->hits,
            breakpoint->hits == 1 ? "" : "s");
    }
    say(shell, "%s\n", breakpoint->is_enabled ? "" : " (disabled)");
}

static void show_pending(Shell *shell, const Breakpoint *breakpoint) {
    say(shell, "%s %u is idle: the program no longer has ",
        breakpoint->is_watchpoint ? "Watchpoint" : "Breakpoint", breakpoint->number);
    column_text(shell->out, breakpoint->text ? breakpoint->text : "its place", 0);
    say(shell, "%s\n", breakpoint->condition ? ", or a label in its condition" : "");
}

void show_pending_breakpoints(Shell *shell) {
    const Breakpoint *breakpoint = NULL;
    for (size_t i = 0; (breakpoint = debugger_breakpoint(shell->debugger, i)); i++) {
        if (breakpoint->is_pending) {
            show_pending(shell, breakpoint);
        }
    }
}

const char *show_breakpoints(Shell *shell, const char *operands UNUSED) {
    const Breakpoint *breakpoint = NULL;
    for (size_t i = 0; (breakpoint = debugger_breakpoint(shell->debugger, i)); i++) {
        (breakpoint->is_pending ? show_pending : show_breakpoint)(shell, breakpoint);
    }
    if (!debugger_breakpoint(shell->debugger, 0)) {
        say(shell, "There are no breakpoints or watchpoints.\n");
    }
    return NULL;
}

// ---- Making them ----

// Cuts "loop if $t0 == 4" in two. Returns the condition, or NULL.
static const char *split_condition(char *text) {
    for (char *found = text; (found = strstr(found, "if")); found++) {
        if ((found == text || strchr(" \t", found[-1])) && strchr(" \t($*", found[2])) {
            *found = '\0';
            return trim(found + 2);
        }
    }
    return NULL;
}

typedef const char *Maker(Debugger *debugger, const char *place, const char *condition);

static const char *add(Shell *shell, const char *operands, Maker *make) {
    char *place = arena_copy_text(&shell->arena, operands);
    const char *condition = split_condition(place);
    place = trim(place);
    if (!*place && make == debugger_break) {
        place = arena_format(&shell->arena, "*0x%08x", shell_pc(shell));
    }
    const char *problem = make(shell->debugger, place, condition);
    size_t count = 0;
    while (debugger_breakpoint(shell->debugger, count)) {
        count++;
    }
    if (!problem) {
        show_breakpoint(shell, debugger_breakpoint(shell->debugger, count - 1));
    }
    return problem;
}

const char *add_breakpoint(Shell *shell, const char *operands) {
    return add(shell, operands, debugger_break);
}

const char *add_watchpoint(Shell *shell, const char *operands) {
    return add(shell, operands, debugger_watch);
}

// ---- Changing them ----

typedef Array(unsigned) Numbers;

// They are named by their numbers or, as in SPIM, by their place. Naming none means all.
static const char *choose(Shell *shell, const char *operands, Numbers *numbers) {
    bool by_number = *operands && operands[strspn(operands, "0123456789 ,")] == '\0';
    for (char *end = NULL; by_number && *operands; operands = end + strspn(end, " ,")) {
        unsigned long number = strtoul(operands, &end, 10);
        array_push(numbers, number < UINT32_MAX ? number : UINT32_MAX);
    }
    uint32_t address = 0;
    const char *problem =
        *operands ? debugger_find_location(shell->debugger, operands, &address) : NULL;
    const Breakpoint *each = NULL;
    for (size_t i = 0; !by_number && !problem && (each = debugger_breakpoint(shell->debugger, i));
         i++) {
        if (!*operands || addresses_contain(&each->addresses, address)) {
            array_push(numbers, each->number);
        }
    }
    return !problem && *operands && numbers->count == 0 ? "there is no breakpoint there" : problem;
}

typedef enum { DELETE, ENABLE, DISABLE } Alteration;

static const char *alter(Shell *shell, const char *operands, Alteration alteration) {
    Numbers numbers = {0};
    const char *problem = choose(shell, operands, &numbers);
    for (size_t i = 0; i < numbers.count; i++) {
        unsigned number = numbers.items[i];
        if (alteration == DELETE
                ? !debugger_delete(shell->debugger, number)
                : !debugger_enable(shell->debugger, number, alteration == ENABLE)) {
            problem = arena_format(&shell->arena, "there is no breakpoint number %u", number);
        }
    }
    array_free(&numbers);
    return problem;
}

const char *delete_breakpoints(Shell *shell, const char *operands) {
    return alter(shell, operands, DELETE);
}

const char *enable_breakpoints(Shell *shell, const char *operands) {
    return alter(shell, operands, ENABLE);
}

const char *disable_breakpoints(Shell *shell, const char *operands) {
    return alter(shell, operands, DISABLE);
}
