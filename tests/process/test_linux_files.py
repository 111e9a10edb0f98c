"""A Linux program's folders, devices, pipes and temporary files, and what it may not reach."""
import json
import os

from harness import Workspace
from linux_programs import compile_c, on_qemu

# It works in a new folder, whose name begins with argv[1].
FILES = r"""
static void list(const char *path) {
    struct dirent **names;
    int count = scandir(path, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) printf("%s:%d ", names[i]->d_name, names[i]->d_type);
    printf("%d\n", count);
}

int main(int argc, char **argv) {
    char top[4096], start[4096], text[64] = "";
    struct stat status, other;
    int ends[2], file;
    sprintf(top, "%sXXXXXX", argv[1]);
    getcwd(start, sizeof start);
    TRY(chdir(mkdtemp(top)));
    TRY(mkdir("a", 0755)), TRY(mkdir("a", 0755)), TRY(mkdir("b/c", 0755)), TRY(mkdir("a/b/", 0700));
    int folder = open("a", O_RDONLY | O_DIRECTORY);
    TRY(file = openat(folder, "b/f", O_RDWR | O_CREAT, 0640));
    TRY(write(file, "abcdef", 6)), TRY(pwrite(file, "XY", 2, 1)), TRY(pread(file, text, 4, 0));
    printf("%s %ld\n", text, (long)lseek(file, 0, SEEK_CUR));
    TRY(rmdir("a")), TRY(rmdir("a/b/f")), TRY(unlink("a")), TRY(open("a", O_WRONLY));
    TRY(read(folder, text, 1)), TRY(chdir("a/b/f")), TRY(open("a/b/f", O_DIRECTORY));
    TRY(fchmod(file, 0600)), TRY(truncate("a/b/f", 3)), TRY(rename("a", "a/b/c"));
    TRY(utimes("a/b/f", (struct timeval[]){{1000}, {2000}})), TRY(rename("a", "z"));
    stat("z/b/f", &status), fstat(file, &other);
    printf("%o %d %d %d\n", status.st_mode, (int)status.st_size, (int)status.st_mtime,
           status.st_ino == other.st_ino);
    printf("%d\n", !strcmp(realpath("z/../z/b", NULL) + strlen(getcwd(NULL, 0)), "/z/b"));
    TRY(access("z/b/f", R_OK | W_OK)), TRY(access("z/b/f", X_OK));
    list("."), list("z"), list("z/b"), list("a");
    TRY(remove("z/b/f")), TRY(remove("z/b")), TRY(remove("z")), TRY(chdir(start)), TRY(rmdir(top));

    FILE *nameless = tmpfile();
    fputs("12 34", nameless), rewind(nameless), fscanf(nameless, "%d%d", ends, ends + 1);
    printf("%d %d\n", ends[0] + ends[1], fprintf(fopen("/dev/null", "w"), "gone"));
    printf("%d %d ", read(open("/dev/null", 0), text, 9), read(open("/dev/zero", 0), text, 9));
    printf("%d %d\n", *text, read(open("/dev/urandom", 0), text, 9));
    TRY(write(open("/dev/full", O_WRONLY), "x", 1));
    stat("/dev/null", &status), printf("%d %d\n", S_ISCHR(status.st_mode), isatty(0));
    fscanf(fopen("/dev/stdin", "r"), "%s", text), puts(text);

    TRY(pipe2(ends, O_NONBLOCK)), TRY(read(ends[0], text, 1)), TRY(lseek(ends[0], 0, SEEK_SET));
    struct pollfd polled[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}, {60, POLLIN}};
    printf("%d ", poll(polled, 3, 0)), printf("%d\n", polled[2].revents);
    int total = 0;
    while (write(ends[1], start, 4096) > 0) total += 4096;
    fd_set set = {0};
    FD_SET(ends[0], &set), ioctl(ends[0], FIONREAD, &file);
    printf("%d %d %d\n", total, file, select(64, &set, NULL, NULL, &(struct timeval){1}));
    close(ends[1]);
    while (read(ends[0], start, 1000) > 0) total--;
    printf("%d %d\n", total, read(ends[0], text, 1));

    char *block = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block[5000] = 7, block = mremap(block, 8192, 1 << 20, MREMAP_MAYMOVE);
    printf("%d %d ", block[5000], block[500000]);
    madvise(block, 8192, MADV_DONTNEED), printf("%d\n", block[5000]);
    double (*cosine)(double) = dlsym(dlopen("libm.so.6", RTLD_NOW), "cos");
    printf("%.6f %p %d\n", cosine(1), dlopen("libnone.so", RTLD_NOW), !!localtime(&(time_t){0}));
}
"""


def test_files_work_as_on_qemu_on_the_disk_in_tmp_and_in_a_suite(work: Workspace) -> None:
    compile_c(work, FILES, "-D_FILE_OFFSET_BITS=64")
    expected = on_qemu(work, "here", stdin="typed")
    assert expected.status == 0
    for start in ("here", "/tmp/own"):
        assert work.hilo("run", "main", "--", start, stdin="typed") == expected
    tests = [{"args": [start], "stdin": "typed", "stdout": expected.stdout}
             for start in ("here", "/tmp/own")]
    work.write("suite.yaml", json.dumps({"program": "main", "tests": tests}))
    work.succeed("test", "suite.yaml")


REACH = r"""
int main(int argc, char **argv) {
    struct stat status;
    char *path = argv[2];
    int file = 0;
    switch (*argv[1]) {
    case 'r': file = open(path, O_RDONLY); break;
    case 'w': file = open(path, O_WRONLY | O_CREAT, 0666); break;
    case 'l': errno = 0; DIR *list = opendir(path);
              while (list && readdir(list)) file++;
              printf("%d", file); return errno;
    case 'm': file = mkdir(path, 0777); break;
    case 'c': file = fchmod(open(path, O_RDONLY), 0); break;
    case 'n': file = rename(path, "moved"); break;
    case 's': file = symlink(path, "link"); break;
    case 'u': file = chdir("..") | open(path, O_RDONLY); break;
    }
    return file < 0 ? errno : 0;
}
"""
NOT_PERMITTED, MISSING, REFUSED, READ_ONLY = 1, 2, 13, 30


def test_confinement_holds(work: Workspace) -> None:
    secret = work.write("private/notes.txt", "mine")
    inside = Workspace(work.folder / "inside")
    kept = inside.write("root/etc/kept", "")
    compile_c(inside, REACH, "-static")
    own = f"/tmp/hilo-test-{os.getpid()}"

    def attempt(action: str, path: str) -> tuple[int, str]:
        result = inside.hilo("run", "--sysroot", "root", "main", "--", action, path)
        return result.status, result.stdout + result.stderr

    for action, path in [("r", str(secret)), ("w", str(secret)), ("l", str(secret.parent)),
                         ("l", ".."), ("u", "private/notes.txt"), ("m", "../new"),
                         ("n", "../private"), ("r", "/etc/passwd")]:
        status, said = attempt(action, path)
        assert status in (MISSING, REFUSED) and "--allow-dir" in said, (action, path)
    assert attempt("r", "/etc/kept") == (0, "")
    for action, path in [("w", "root/etc/kept"), ("m", "root/new"), ("c", "root/etc/kept"),
                         ("n", "root")]:
        assert attempt(action, path) == (READ_ONLY, "")
    assert attempt("c", "/etc/kept")[0] and kept.stat().st_mode & 0o400
    assert attempt("s", "..") == (NOT_PERMITTED, "")
    assert attempt("l", "/tmp") == (0, "2")
    status, said = attempt("w", own)
    assert status == 0 and "not kept" in said and not os.path.exists(own)


CHANGES = r"""
int main(void) {
    int ends[2], file = open("/tmp/own", O_RDWR | O_CREAT | O_EXCL, 0600);
    char text[4] = "";
    pipe(ends), write(ends[1], "pq", 2), write(file, "a", 1);
    volatile int *flag = &ends[1];
    TRY(mkdir("new", 0777)), TRY(creat("new/file", 0666)), TRY(rename("new", "newer"));
    TRY(chmod("old/file", 0600)), TRY(unlink("old/file")), TRY(rmdir("old"));
    write(file, "b", 1), pread(file, text, 3, 0), read(ends[0], text + 2, 1), puts(text);
    fflush(stdout);
    return 0;
}
"""


def test_going_back_undoes_folders_pipes_and_temporary_files(work: Workspace) -> None:
    compile_c(work, CHANGES, "-g")
    work.write("old/file", "kept").chmod(0o640)
    back = "break main.c:7\nbreak main.c:11\nrun\ncontinue\nreverse-continue\nset $t0 = 1\n"
    assert "does not go back" not in work.succeed("debug", "main", stdin=back).stdout
    assert sorted(path.name for path in work.folder.glob("*/")) == ["old"]
    assert work.read("old/file") == b"kept"
    assert (work.folder / "old/file").stat().st_mode & 0o777 == 0o640
    again = work.succeed("debug", "main", stdin=back + "continue\n").stdout
    assert again.count(": 0\n") == 12 and again.count("abp\n") == 2
