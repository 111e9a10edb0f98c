// Switches the terminal to single keys, for the memory-mapped keyboard and for reading a character,
// and always switches it back. The same goes for a screen that is divided for the bitmap display.

#include "platform/posix/posix.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// Signal handlers need these.
static struct termios by_lines, by_keys;
static volatile sig_atomic_t terminal = -1, is_divided;

void join_screen(void) {
    if (is_divided) {
        is_divided = write(STDOUT_FILENO, JOINING_ESCAPES, sizeof JOINING_ESCAPES - 1) < 0;
    }
}

void restore_terminal(void) {
    if (terminal >= 0) {
        tcsetattr(terminal, TCSANOW, &by_lines);
        terminal = -1;
    }
}

// Lets the signal do what it would have. Only Ctrl-Z comes back from that.
static void restore_for_signal(int number) {
    struct sigaction ours;
    join_screen();
    if (terminal >= 0) {
        tcsetattr(terminal, TCSANOW, &by_lines);
    }
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(number);
    sigaction(number, &ours, NULL);
    if (terminal >= 0) {
        tcsetattr(terminal, TCSANOW, &by_keys);
    }
}

static void prepare_to_restore(void) {
    static const int SIGNALS[] = {SIGTERM, SIGHUP,  SIGQUIT,   SIGTSTP, SIGABRT,
                                  SIGXCPU, SIGALRM, SIGVTALRM, SIGUSR1, SIGUSR2};
    static bool is_prepared;
    if (!is_prepared) {
        is_prepared = true;
        atexit(restore_terminal);
        atexit(join_screen);
        for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
            handle_if_default(SIGNALS[i], restore_for_signal, SA_NODEFER);
        }
    }
}

bool divide_screen(void) {
    bool is_new = !is_divided;
    prepare_to_restore();
    is_divided = true;
    return is_new;
}

bool read_single_keys(int descriptor, bool echoes) {
    if (terminal >= 0 && echoes == !!(by_keys.c_lflag & ECHO)) {
        return true;
    }
    if (terminal < 0 && tcgetattr(descriptor, &by_lines) != 0) {
        return false;
    }
    prepare_to_restore();
    by_keys = by_lines;
    by_keys.c_lflag = (by_lines.c_lflag & ~(ICANON | ECHO)) | (echoes ? ECHO : 0);
    by_keys.c_cc[VMIN] = 1;
    by_keys.c_cc[VTIME] = 0;
    terminal = descriptor;
    tcsetattr(descriptor, TCSANOW, &by_keys);
    return true;
}

bool is_end_of_input_key(char key) {
    return (cc_t)key == by_lines.c_cc[VEOF];
}

bool measure_terminal(int descriptor, uint16_t *rows, uint16_t *columns) {
    struct winsize size = {0};
    bool is_known = ioctl(descriptor, TIOCGWINSZ, &size) == 0;
    *rows = size.ws_row;
    *columns = size.ws_col;
    return is_known;
}
