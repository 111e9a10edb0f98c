"""After `set` in the past, the program's files are as they were at that moment."""
import os
import subprocess
from pathlib import Path

import pytest

from harness import HILO, Workspace

# Does `steps` random things to four files, and prints all that it learns. `seed` decides which.
SHUFFLE = r"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int seed, step, files[3] = {-1, -1, -1};
unsigned digest;
int pick(int n) { seed = seed * 1103515245u + 12345; return ((unsigned)seed >> 16) % n; }
void between(void) {}
int main(int argc, char **argv) {
    static const char *names[] = {"d/a", "d/b", "d/c", "d/e"};
    static const int modes[] = {O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC, O_RDWR | O_CREAT,
                                O_WRONLY | O_CREAT | O_APPEND, O_WRONLY, O_RDWR | O_CREAT};
    seed = atoi(argv[1]);
    for (step = 0; step < atoi(argv[2]); step++) {
        if (step == atoi(argv[3])) seed = 1;
        between();
        int *file = &files[pick(3)], result = 0;
        const char *name = names[pick(4)], *other = names[pick(4)];
        char bytes[9] = {0};
        switch (pick(12)) {
        case 0: case 1: case 2: close(*file); *file = open(name, modes[pick(6)], 0644); break;
        case 3: case 4: case 5: result = write(*file, "0123456789abcdef" + pick(8), 7); break;
        case 6: case 7: result = read(*file, bytes, 5); break;
        case 8: result = lseek(*file, pick(20), SEEK_SET); break;
        case 9: result = ftruncate(*file, pick(20)); break;
        case 10: result = rename(name, other); break;
        case 11: result = unlink(name); break;
        }
        digest = digest * 31 + result;
        for (int i = 0; i < 9; i++) digest = digest * 31 + bytes[i];
    }
    between();
    printf("digest %x\n", digest);
}
"""

SAVE = """
        .data
name:   .asciiz "scores"
        .text
main:   la $a0, name
        li $a1, 1
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, name
        li $a2, 3
        li $v0, 15
        syscall
        li $v0, 16
        syscall
"""


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_future_is_like_a_run_that_took_it_from_the_start(work: Workspace) -> None:
    work.tool("mipsel-linux-gnu-gcc", "-g", "-static", work.write("p.c", SHUFFLE), "-o", "p")

    def run(*arguments: str, commands: str = "") -> tuple[dict[str, bytes], str]:
        for path in work.folder.glob("d/*"):
            path.unlink()
        work.write("d/a", "the first file")
        work.write("d/b", "the second one")
        shown = work.succeed(*arguments, stdin=commands).stdout
        assert "does not go back" not in shown and "error" not in shown, shown
        return contents(work.folder / "d"), shown.rpartition("digest ")[2].split("\n")[0]

    for seed in range(25):
        turn = seed * 7 % 50
        back = f"break between if *step == {turn}\nc\nc\nrc\ndelete\nset *seed = 1\n"
        debug = ("debug", "p", "--", str(seed), "70", "-1")
        assert run(*debug, commands=back)[0] == run("run", "p", "--", str(seed), str(turn), "-1")[0]
        turned = run("run", "p", "--", str(seed), "70", str(turn))
        assert run(*debug, commands=back + "c\n") == turned


@pytest.mark.parametrize("before", [None, b"old marks"])
def test_a_file_that_was_written_and_closed_goes_back(work: Workspace, before: bytes) -> None:
    work.write("p.s", SAVE)
    if before:
        work.write("scores", before)
    work.succeed("debug", "p.s", stdin="continue\ngoto 1\nset $t0 = 1\n")
    assert contents(work.folder).get("scores") == before


def test_a_file_too_big_to_save_is_named(work: Workspace) -> None:
    work.write("p.s", SAVE)
    os.truncate(work.write("scores", ""), 65 << 20)
    shown = work.succeed("debug", "p.s", stdin="continue\ngoto 1\nset $t0 = 1\n").stdout
    assert "The file scores does not go back" in shown and "64 MiB" in shown
    assert work.read("scores") == b"sco"


def test_a_file_that_the_user_has_edited_stays_and_is_named(work: Workspace) -> None:
    with subprocess.Popen([HILO, "debug", work.write("p.s", SAVE)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, cwd=work.folder) as debugger:
        assert debugger.stdin and debugger.stdout
        debugger.stdin.write("continue\n")
        debugger.stdin.flush()
        assert any("exited" in line for line in iter(debugger.stdout.readline, ""))
        work.write("scores", "an hour's work")
        shown = debugger.communicate("goto 1\nset $t0 = 1\n", timeout=60)[0]
    assert "The file scores does not go back: something else has changed it." in shown
    assert work.read("scores") == b"an hour's work"
