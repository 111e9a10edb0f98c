// Any bytes as lines typed at the debugger's prompt. Each is also offered for completion.

#include "cli/debugger/shell.h"
#include "debugged.h"

static void complete(Shell *shell, const char *line) {
    const char *space = strrchr(line, ' ');
    const char *word = space ? space + 1 : line;
    Names words = {0};
    Arena arena = {0};
    shell_complete(shell, (Slice){line, word - line}, slice_of(word), &words, &arena);
    array_free(&words);
    arena_free(&arena);
}

static ShellStatus obey(Shell *shell, Debugged *debugged, const char *line, Buffer *out) {
    ShellStatus status = shell_execute(shell, line, out);
    if (status == SHELL_RESTART || status == SHELL_REBUILD) {
        debugged_unload(debugged);
        debugged_load(debugged);
        status = shell_begin(shell, out);
    }
    status = status == SHELL_RUNNING ? shell_advance(shell, MOTION_BUDGET, out) : status;
    return status == SHELL_READY || status == SHELL_QUIT ? status : shell_interrupt(shell, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_OUTPUT = 1 << 18 };
    Debugged debugged = {.debugger = debugger_new(), .is_observed = size % 2};
    debugged_load(&debugged);
    Shell *shell = shell_new(debugged.debugger, size % 3 == 0);
    Arena lines = {0};
    Buffer out = {0};
    ShellStatus status = shell_begin(shell, &out);
    for (Slice rest = {(const char *)data, size};
         rest.length && status != SHELL_QUIT && out.length < MOST_OUTPUT;) {
        Slice typed = take_line(&rest);
        const char *line = arena_copy(&lines, typed.start, typed.length);
        complete(shell, line);
        status = obey(shell, &debugged, line, &out);
        require(status == SHELL_READY || status == SHELL_QUIT, "the prompt comes back");
    }
    buffer_free(&out);
    arena_free(&lines);
    shell_free(shell);
    debugged_unload(&debugged);
    debugger_free(debugged.debugger);
    return 0;
}
