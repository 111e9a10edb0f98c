"""Input past a limit ends with a short message that names it, even when memory is capped."""
from typing import Union

import pytest

from harness import HILO, ROOT, Result, Workspace

DATA_CAP_KIB = 4 << 20
# The sanitizers reserve far more than that for themselves.
IS_SANITIZED = "sanitize" in HILO.parts

DOUBLING = ".macro m0\nnop\n.end_macro\n" + "".join(
    f".macro m{level + 1}\nm{level}\nm{level}\n.end_macro\n" for level in range(40))


def endless_sbrk(size: int) -> str:
    return f"main: li $a0, {size}\nli $v0, 9\nsyscall\nj main\n"


# Each has its source, the words that name its limit, and the status of `hilo run`.
CASES: dict[str, tuple[Union[str, bytes], str, int]] = {
    "macro that calls itself": (".macro m\nm\n.end_macro\nmain: m\n", "limit of 100 macros", 1),
    "doubling macros": (DOUBLING + "main: m40\n", "limit of 32 MiB", 1),
    "file that includes itself": ('.include "program.s"\n', "limit of 100 macros and includes", 1),
    "cycle of eqv": (".eqv A B\n.eqv B A\nmain: li $t0, A\n", "limit of 100 .eqv names", 1),
    "nested parentheses": ("main: li $t0, " + "(" * 200_000 + "1" + ")" * 200_000,
                           "limit of 200 levels", 1),
    "huge space": (".data\n.space 4000000000\n.text\nmain: jr $ra\n", "limit of 512 MiB", 1),
    "endless line": (".data\n.byte " + "1," * 5_000_000, "limit of 5000000 names", 1),
    "endless name": ("main: j " + "a" * 1_000_000, "a is undefined", 1),
    "binary file": (bytes(range(256)) * 64, "not a text file", 1),
    "half an object": ((ROOT / "tests/fuzz/inputs/object/object").read_bytes()[:400],
                       "truncated or corrupt", 1),
    "endless recursion": ("main: addiu $sp, $sp, -8\nsw $ra, 4($sp)\njal main\n", "8192 KiB", 125),
    "endless sbrk": (endless_sbrk(4096), "limit of 1073741824 bytes", 124),
    "endless sbrk of words": (endless_sbrk(4), "limit of 20000000 blocks", 124),
}


def capped(work: Workspace, *arguments: str) -> Result:
    cap = "" if IS_SANITIZED else f"ulimit -d {DATA_CAP_KIB} && "
    return work.execute("sh", "-c", cap + 'exec "$@"', "sh", HILO, *arguments)


def assert_names(message: str, words: str) -> None:
    assert words in message
    assert len(message) < 1500


@pytest.mark.parametrize("case", CASES)
def test_a_run_names_the_limit(work: Workspace, case: str) -> None:
    source, words, status = CASES[case]
    work.write("program.s", source)
    result = capped(work, "run", "program.s")
    assert result.status == status
    assert_names(result.stderr, words)


@pytest.mark.parametrize("case", [case for case, (_, _, status) in CASES.items() if status == 1])
def test_the_grader_names_the_limit(work: Workspace, case: str) -> None:
    source, words, _ = CASES[case]
    work.write("program.s", source)
    work.write("suite.yaml", "tests: [{stdout: ''}]")
    result = capped(work, "test", "suite.yaml", "program.s")
    assert result.status == 1
    assert_names(result.stdout, "limit of 8 MiB" if len(source) > 8 << 20 else words)


ALIAS_BOMB = "description:\n- &a0 x\n" + "".join(
    f"- &a{level + 1} [*a{level}, *a{level}, *a{level}]\n" for level in range(30))


def matching(pattern: str) -> str:
    return f"tests: [{{stdout_matches: '{pattern}'}}]"


SUITES = {
    "alias bomb": (ALIAS_BOMB, "limit of 64 MiB"),
    "nested lists": ("tests: " + "[" * 100_000, "limit of 32 deep"),
    "counts of counts": (matching("(((a{100}){100}){100}){100}"), "too large"),
    "stars of stars": (matching("a" + "*" * 3000), "quantifier"),
    "nested groups": (matching("(" * 9000 + ")" * 9000), "too deeply nested"),
}


@pytest.mark.parametrize("case", SUITES)
def test_a_suite_is_refused(work: Workspace, case: str) -> None:
    suite, words = SUITES[case]
    work.write("program.s", "main: jr $ra\n")
    work.write("suite.yaml", suite)
    result = capped(work, "test", "suite.yaml", "program.s")
    assert result.status == 2
    assert_names(result.stderr, words)


def test_a_large_pattern_below_the_limit_matches(work: Workspace) -> None:
    work.write("program.s", "main: li $t0, 500\nloop: li $a0, '('\nli $v0, 11\nsyscall\n"
                            "addiu $t0, $t0, -1\nbgtz $t0, loop\njr $ra\n")
    work.write("suite.yaml", matching("^" + "[(]" * 200 + r"(\(|\d+){300}$"))
    assert capped(work, "test", "suite.yaml", "program.s").status == 0


def test_an_endless_file_is_refused(work: Workspace) -> None:
    result = capped(work, "run", "/dev/zero")
    assert result.status == 1
    assert_names(result.stderr, "limit of 256 MiB")


def test_many_large_files_are_refused(work: Workspace) -> None:
    names = [work.write(f"{i}.s", ".data\n.space 300000000\n.byte 1\n").name for i in range(20)]
    result = capped(work, "run", *names)
    assert result.status == 1
    assert_names(result.stderr, "1.s: error: with this file, the program passes the limit of 512")


def test_too_many_mappings_give_enomem(work: Workspace) -> None:
    result = work.run("""
        main:   li $a0, 0
                li $a1, 4096
                xori $a2, $a2, 1        # Unlike its neighbour, so that the two are not joined.
                li $a3, 0x802
                li $v0, 4090
                syscall
                beqz $a3, main
                move $a0, $v0
                li $v0, 17
                syscall""", "--max-steps", "100000")
    assert result.status == 12


def test_breakpoints_have_a_limit(work: Workspace) -> None:
    work.write("program.s", "main: jr $ra\n")
    result = work.hilo("debug", "program.s", stdin="break main\n" * 1001)
    assert (result.stdout + result.stderr).count("the limit is 1000 breakpoints") == 1


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers cannot start under such a cap")
def test_a_host_with_too_little_memory_is_reported(work: Workspace) -> None:
    work.write("program.s", "main: li $a0, 4096\nli $v0, 9\nsyscall\nsw $v0, 0($v0)\nj main\n")
    result = work.execute("sh", "-c", 'ulimit -d 100000 && exec "$@"', "sh", HILO, "run",
                          "--engine", "interpreter", "program.s")
    assert result.status == 124
    assert "more memory" in result.stderr
