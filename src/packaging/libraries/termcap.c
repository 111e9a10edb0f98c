// The termcap functions that readline calls, for the executables of `make dist`.
//
// ncurses would look the terminal up in a database, which a download cannot count on finding.
// Every terminal in use today obeys the same few ANSI sequences, so this describes only that one.

#include <stddef.h>
#include <string.h>

// On Linux readline expects to find these here. Elsewhere it has its own.
#ifdef __linux__
char PC;
char *BC;
char *UP;
#endif

static const struct {
    const char *name;
    char *sequence;
} CAPABILITIES[] = {
    {"bl", "\a"},      {"cr", "\r"},       {"le", "\b"},      {"nd", "\033[C"},
    {"up", "\033[A"},  {"ce", "\033[K"},   {"dc", "\033[P"},  {"cl", "\033[H\033[2J"},
    {"so", "\033[7m"}, {"se", "\033[27m"}, {"kD", "\033[3~"},
};

int tgetent(const char *buffer, const char *terminal) {
    (void)buffer;
    return strcmp(terminal, "dumb") != 0;
}

char *tgetstr(const char *name, char **area) {
    (void)area;
    for (size_t i = 0; i < sizeof CAPABILITIES / sizeof *CAPABILITIES; i++) {
        if (strcmp(name, CAPABILITIES[i].name) == 0) {
            return CAPABILITIES[i].sequence;
        }
    }
    return NULL;
}

// A full line wraps (am), but not until the next character comes (xn).
int tgetflag(const char *name) {
    return strcmp(name, "am") == 0 || strcmp(name, "xn") == 0;
}

// The only numbers that readline wants are the window's size, which the system tells it.
int tgetnum(const char *name) {
    (void)name;
    return -1;
}

// No sequence above takes an argument.
char *tgoto(const char *sequence, int column, int row) {
    (void)column;
    (void)row;
    return (char *)sequence;
}

int tputs(const char *sequence, int lines, int (*put)(int)) {
    (void)lines;
    for (; sequence && *sequence; sequence++) {
        put(*sequence);
    }
    return 0;
}
