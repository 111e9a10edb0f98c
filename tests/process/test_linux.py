"""Static executables from gcc, beside QEMU."""
import pytest

from harness import Workspace

NAMES = "errno fcntl math setjmp stdio stdlib string sys/mman sys/stat time unistd"
HEADERS = "".join(f"#include <{name}.h>\n" for name in NAMES.split())

TOUR = r"""
static __thread int counter = 40;
static jmp_buf back;
static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

int main(int argc, char **argv) {
    int numbers[3];
    char line[32];
    struct stat status;
    scanf("%d %d %d", numbers, numbers + 1, numbers + 2);
    qsort(numbers, 3, sizeof(int), compare);
    printf("%d %s %d %d %.10f\n", argc, argv[1], numbers[0], counter += argc, sin(numbers[2]));

    for (size_t size = 16; size < 40 << 20; size *= 8) {
        char *block = realloc(calloc(size, 1), 2 * size);
        block[2 * size - 1] = 1;
        printf("%d", block[size - 1] + block[2 * size - 1]);
        free(block);
    }

    FILE *file = fopen("one.txt", "w+");
    fputs("first\nsecond\n", file);
    fseek(file, 6, SEEK_SET);
    printf(" %s%ld\n", fgets(line, sizeof line, file), ftell(file));
    fclose(file);
    fclose((fputs("third\n", file = fopen("one.txt", "a")), file));
    rename("one.txt", "two.txt");
    stat("two.txt", &status);
    printf("%d %d %d\n", (int)status.st_size, S_ISREG(status.st_mode), access("one.txt", F_OK));
    printf("%.5s\n", (char *)mmap(0, 19, PROT_READ, MAP_PRIVATE, dup(open("two.txt", 0)), 0) + 13);
    remove("two.txt");
    file = fopen("two.txt", "r");
    printf("%p %s\n", file, strerror(errno));

    long unknown = syscall(4990);
    printf("%ld %d %d %d\n", unknown, errno == ENOSYS, isatty(1), time(0) > 1600000000);
    printf("%d %d\n", usleep(100), clock() > 0);
    fputs("to stderr\n", stderr);
    if (!setjmp(back)) longjmp(back, 1);
    return 7;
}
"""


def compile_c(work: Workspace, source: str, *options: str) -> None:
    work.write("main.c", HEADERS + source)
    work.tool("mipsel-linux-gnu-gcc", "-w", *options, "main.c", "-o", "main", "-lm")


def test_stdio_malloc_files_and_time_work_as_on_qemu(work: Workspace) -> None:
    compile_c(work, TOUR, "-static", "-O2")
    expected = work.execute("qemu-mipsel", "main", "word", stdin="3 1 2")
    assert expected.status == 7
    assert work.hilo("run", "main", "--", "word", stdin="3 1 2") == expected


EDGES = r"""
#define TRY(call) printf("%s: %d\n", #call, (long)(call) == -1 ? errno : 0)

int main(void) {
    int file = open("file", O_RDWR | O_CREAT, 0666);
    struct stat status;
    TRY(dup2(file, -1));
    TRY(syscall(4327, file, file, 0));
    TRY(fcntl(file, F_DUPFD, -1));
    TRY(fcntl(file, F_DUPFD_CLOEXEC, 10));
    TRY(syscall(4146, file, 16, 1));
    TRY(syscall(4078, 0, 0));
    TRY(syscall(4090, 0, 4096, PROT_READ, MAP_PRIVATE, file, 1));
    TRY(mmap(0, 4096, PROT_READ, MAP_PRIVATE, open("file", O_WRONLY), 0));
    TRY(stat("", &status));
    TRY(kill(getpid(), 1000));
    TRY(raise(20));
    return 0;
}
"""


def test_unusual_arguments_get_the_errors_that_they_do_on_qemu(work: Workspace) -> None:
    compile_c(work, "#include <signal.h>\n" + EDGES, "-static")
    assert work.hilo("run", "main") == work.tool("qemu-mipsel", "main")


@pytest.mark.parametrize("body, status, message", [
    ("abort();", 125, "called abort"),
    ("return *(volatile int *)argv[argc];", 125, "main.c:12: error: lw cannot load from 0x0000"),
    ("return 7 / (argc - 1);", 125, "division by zero"),
    ("return main(argc, argv) + 1;", 125, "stack overflowed"),
    ("for (;;) *(volatile char *)malloc(1 << 20) = 1;", 124, "bytes of memory"),
    ('return !fopen("../outside", "w") + (errno == EACCES);', 2, "--allow-dir"),
    ('extern char **environ; return getenv("PATH") || *environ;', 0, "")])
def test_limits_faults_and_confinement_apply(work: Workspace, body: str, status: int,
                                             message: str) -> None:
    compile_c(work, f"int main(int argc, char **argv) {{ {body} }}", "-static", "-g")
    result = work.hilo("run", "--max-memory", "64M", "main")
    assert result.status == status
    assert message in result.stderr


def test_removing_a_link_leaves_its_target(work: Workspace) -> None:
    compile_c(work, 'int main(void) { return rename("a", "b") || unlink("b"); }', "-static")
    work.write("target", "kept")
    (work.folder / "a").symlink_to("target")
    work.succeed("run", "main")
    assert work.read("target") == b"kept"
    assert not (work.folder / "a").is_symlink() and not (work.folder / "b").is_symlink()


SIGNALS_AND_PARTS = r"""
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>

int main(void) {
    char first[4] = "", second[8] = "";
    struct iovec parts[] = {{first, 3}, {second, 7}};
    for (int file = 0; file < 2; file++) {
        int count = readv(file ? open("main.c", O_RDONLY) : 0, parts, 2);
        printf("%d %s %s\n", count, first, second);
    }

    sigset_t set, old;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    memset(&old, 0xff, sizeof old);
    sigprocmask(SIG_BLOCK, &set, &old);
    printf("%d", sigismember(&old, SIGUSR1));
    printf("%ld", syscall(SYS_tkill, getpid(), SIGUSR1));
    sigprocmask(SIG_BLOCK, NULL, &old);
    sigpending(&set);
    printf("%d%d%d", sigismember(&old, SIGUSR1), sigismember(&old, SIGTERM),
           sigismember(&set, SIGUSR1));
    printf("%d", signal(SIGUSR1, SIG_IGN) == SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    printf("%d\n", signal(SIGUSR1, SIG_DFL) == SIG_IGN);
}
"""


def test_signal_masks_and_readv_work_as_on_qemu(work: Workspace) -> None:
    compile_c(work, SIGNALS_AND_PARTS, "-static")
    expected = work.tool("qemu-mipsel", "main", stdin="abcdefgh")
    assert work.succeed("main", stdin="abcdefgh") == expected


def test_abort_is_named_when_it_comes_as_musl_sends_it(work: Workspace) -> None:
    compile_c(work, r"""
#include <signal.h>
#include <sys/syscall.h>
int main(void) {
    sigset_t all, old;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old);
    syscall(SYS_tkill, getpid(), SIGABRT);
    write(1, "blocked", 7);
    sigprocmask(SIG_SETMASK, &old, NULL);
    return *(volatile int *)0;
}""", "-static")
    result = work.hilo("main")
    assert (result.status, result.stdout) == (125, "blocked")
    assert "the program called abort" in result.stderr
