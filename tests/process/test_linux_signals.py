"""Signal handlers, timers and the syscalls that wait."""
import pytest

from harness import Workspace
from linux_programs import compile_c, on_qemu

HANDLERS = r"""
static sigjmp_buf back;
static volatile int count;
static char *page, other_stack[32768];

static void tell(int number, siginfo_t *info, void *context) {
    sigset_t now;
    sigprocmask(SIG_BLOCK, NULL, &now);
    printf("signal %d code %d value %d blocked %d%d\n", number, info->si_code,
           info->si_code == SI_QUEUE ? info->si_int : 0, sigismember(&now, number),
           sigismember(&now, SIGTERM));
}
static void escape(int number, siginfo_t *info, void *context) {
    char here;
    printf("fault %d at %d, %s stack\n", number, number == SIGSEGV && info->si_addr == (void *)8,
           &here - other_stack < sizeof other_stack ? "other" : "same");
    siglongjmp(back, 1);
}
static void mend(int number, siginfo_t *info, void *context) {
    printf("code %d offset %d\n", info->si_code, (char *)info->si_addr - page);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}
static void skip(int number, siginfo_t *info, ucontext_t *context) {
    context->uc_mcontext.pc += 4;
    context->uc_mcontext.gregs[8] += 100;
}
static void tick(int number) { count += sqrt(count + 2.0) / (count + 9) < 5; }
static void on(int number, void *handler, int flags) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    sigaddset(&action.sa_mask, SIGTERM);
    sigaction(number, &action, NULL);
}
static int endless(volatile int n) { return endless(n + 1) + n; }
static void every(int microseconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

int main(int argc, char **argv) {
    sigset_t set, none;
    on(SIGUSR1, tell, 0), raise(SIGUSR1);
    on(SIGUSR2, tell, SA_NODEFER | SA_RESETHAND), kill(getpid(), SIGUSR2);
    printf("%d\n", signal(SIGUSR2, SIG_IGN) == SIG_DFL);
    sigemptyset(&none), sigemptyset(&set), sigaddset(&set, SIGRTMIN), sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    on(SIGRTMIN, tell, 0);
    for (int i = 1; i < 3; i++) sigqueue(getpid(), SIGRTMIN, (union sigval){i}), raise(SIGUSR1);
    printf("%d\n", sigwaitinfo(&set, NULL));
    TRY(sigsuspend(&none));
    sigprocmask(SIG_UNBLOCK, &set, NULL);

    on(SIGSEGV, escape, 0), on(SIGILL, escape, 0);
    if (!sigsetjmp(back, 1)) *(volatile int *)8 = 1;
    if (!sigsetjmp(back, 1)) __asm__(".word 0xec000000");
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    on(SIGSEGV, escape, SA_ONSTACK);
    if (!sigsetjmp(back, 1)) endless(0);
    on(SIGSEGV, mend, 0);
    page = mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    __asm__ volatile(".set noreorder; b 1f; sb %1, 5(%0); sb $0, 5(%0); 1: .set reorder"
                     : : "r"(page), "r"(42) : "memory");
    on(SIGSEGV, skip, 0);
    __asm__ volatile("li $8, 5; lw $8, 0($0); move %0, $8" : "=r"(argc) : : "$8");
    printf("%d %d\n", page[5], argc);

    int ends[2], is_right = 1;
    signal(SIGALRM, tick), every(500);
    while (count < 3) {
        double sum = 0;
        for (int i = 1; i <= 1000; i++) sum += (i * i) / i * 0.5;
        is_right &= sum == 250250;
    }
    printf("%d\n", is_right);
    on(SIGALRM, tick, 0), every(2000), pipe(ends);
    TRY(pause());
    TRY(read(ends[0], &set, 1));
    TRY(nanosleep(&(struct timespec){100}, NULL));
    TRY(poll(NULL, 0, -1));
    every(0);
    alarm(500);
    printf("%d\n", alarm(0) > 400);
    on(SIGPIPE, tick, 0), close(ends[0]);
    TRY(write(ends[1], "x", 1));
    return 3;
}
"""


@pytest.mark.parametrize("engine", ["interpreter", "translator"])
def test_handlers_run_as_on_qemu(work: Workspace, engine: str) -> None:
    compile_c(work, HANDLERS, "-O1", "-lm")
    expected = on_qemu(work)
    assert expected.status == 3
    assert work.hilo("run", "--engine", engine, "main") == expected


ENDINGS = r"""
static void reset(int number) { signal(number, SIG_DFL); }
static void crash(int number) { *(volatile int *)0 = 1; }
static int endless(volatile int n) { return endless(n + 1) + n; }
int main(int argc, char **argv) {
    int ends[2];
    pthread_t thread;
    pipe(ends);
    switch (*argv[1]) {
    case 'a': ualarm(1000, 0); for (;;);
    case 'b': signal(SIGSEGV, reset); return *(volatile int *)4;
    case 'c': signal(SIGUSR1, crash); raise(SIGUSR1);
    case 'd': signal(SIGSEGV, reset); endless(0);
    case 'e': read(ends[0], ends, 1);
    case 'f': close(ends[0]); write(ends[1], "x", 1);
    case 'g': pause();
    case 'h': pthread_create(&thread, NULL, reset, NULL); return 0;
    case 'i': return 5 + (fork() < 0) + (system("true") != 0);
    case 'j': return strlen(argv[argc]);
    case 'k': signal(SIGFPE, exit); return 7 / (argc - 2);
    }
}
"""


def test_each_ending_is_explained(work: Workspace) -> None:
    compile_c(work, ENDINGS, "-g")
    for case, status, *words in [
            ("a", 125, "main.c:10: error: a timer sent SIGALRM"),
            ("b", 125, "main.c:11: error: lw cannot load from 0x00000004"),
            ("c", 125, "main.c:3: error: sw cannot store", "in crash", "main.c:12 in main"),
            ("d", 125, "the stack overflowed"),
            ("e", 125, "wait for ever to read an empty pipe", "in read, called from", "main.c:14"),
            ("f", 125, "SIGPIPE", "main.c:15"),
            ("g", 125, "wait for ever for a signal"),
            ("h", 125, "hilo runs only one thread", "in pthread_create", "main.c:17"),
            ("i", 7, "main.c:18", "only one process"),
            ("k", 8),
            ("j", 125, "main.c:19: error: lw cannot load", "in strlen, called from",
             "main.c:19 in")]:
        result = work.hilo("run", "main", "--", case)
        assert result.status == status, case
        assert all(word in result.stderr for word in words), result.stderr
