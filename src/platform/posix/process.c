// This process: where it came from, its clocks, and the programs that it starts.

#include "platform/posix/posix.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

const char LIST_SEPARATOR = ':';

// NOLINTNEXTLINE(readability-non-const-parameter): on Windows it changes them.
void platform_start(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

const char *started_as(const char *first_argument) {
    return base_name(first_argument);
}

char *executable_path(void) {
    char path[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#endif
    return real_path(path);
}

const char *environment_value(const char *name) {
    return getenv(name);
}

unsigned count_cores(void) {
#ifdef __linux__ // A container or taskset may allow only some of them.
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return CPU_COUNT(&cores);
    }
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? count : 1;
}

uint64_t random_seed(void) {
    uint64_t seed = 0;
    return getentropy(&seed, sizeof seed) == 0 ? seed : 0;
}

// ---- Clocks ----

static int64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * (int64_t)NANOSECONDS + time.tv_nsec;
}

int64_t calendar_time(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t steady_time(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double processor_time(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

int sleep_for(int64_t nanoseconds) {
    struct timespec time = {nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
    return nanosleep(&time, NULL);
}

// ---- Other programs ----

// It must not fill the terminal with its messages, hold a pipe open, or end when the terminal does.
static _Noreturn void become_program(const char *const *words) {
    setsid();
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    int nothing = open("/dev/null", O_RDWR);
    for (int descriptor = HANDLE_INPUT; nothing >= 0 && descriptor <= HANDLE_ERRORS; descriptor++) {
        dup2(nothing, descriptor);
    }
    execvp(words[0], (char *const *)words);
    _exit(EXIT_FAILURE);
}

bool start_program(const char *const *words) {
    enum { STEP_MILLISECONDS = 10 };
    pid_t process = fork();
    if (process == 0) {
        become_program(words);
    }
    for (int waited = 0; process > 0 && waited < LAUNCH_PATIENCE_MILLISECONDS;
         waited += STEP_MILLISECONDS) {
        int status = 0;
        if (waitpid(process, &status, WNOHANG) != 0) {
            return status == 0;
        }
        sleep_for(STEP_MILLISECONDS * (int64_t)(NANOSECONDS / 1000));
    }
    return process > 0;
}

bool open_in_usual_browser(const char *path, const char *url) {
    (void)path;
#ifdef __APPLE__
    return start_program((const char *[]){"open", url, NULL});
#else
    // With no screen, xdg-open would choose a text browser, which cannot run the page.
    return (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY")) &&
           start_program((const char *[]){"xdg-open", url, NULL});
#endif
}

// A browser in a sandbox, such as Ubuntu's, has a /tmp of its own but may read the home folder.
const char *folder_for_browser(Arena *arena, const char *page) {
    const char *home = getenv("HOME");
    if (home && strlen(home) > 1 && is_within(page, home) && may_write(page)) {
        return parent_folder(arena, page);
    }
    const char *temporary = getenv("TMPDIR");
    return temporary && *temporary ? temporary : "/tmp";
}
