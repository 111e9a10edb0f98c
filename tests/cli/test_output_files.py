"""No output replaces someone's work, and each is written whole or not at all."""
import json
import os
import pty
import signal
import subprocess
import termios

import pytest

from harness import HILO, Workspace

GREETER = "main: li $a0, '>'\n li $v0, 11\n syscall\n"
SUITE = "tests:\n  - {name: greets, stdout: '>'}\n"


def contents_of(work: Workspace) -> dict[str, bytes]:
    return {str(path): path.read_bytes() for path in work.folder.rglob("*") if path.is_file()}


def assert_refused(work: Workspace, command: str, message: str) -> None:
    """The program does not run, and no file changes."""
    before = contents_of(work)
    result = work.execute("sh", "-c", f'hilo() {{ "{HILO}" "$@"; }}; {command}')
    assert result.status in (1, 2) and result.stdout == ""
    assert message in result.stderr
    assert contents_of(work) == before


@pytest.mark.parametrize("ending", ["s", "S", "asm", "inc", "mips", "c"])
@pytest.mark.parametrize("command", [
    "run --report", "run --screenshot", "sim --diagram-file", "sim --csv", "as -o", "ld -o",
    "dump -o", "test suite.yaml --csv", "mars a dump .text HexText"])
def test_a_forgotten_name_costs_no_source(work: Workspace, command: str, ending: str) -> None:
    work.write("suite.yaml", SUITE)
    for name in "ab":
        work.write(f"{name}.{ending}", GREETER)
    before = contents_of(work)
    result = work.hilo(*command.split(), f"a.{ending}", f"b.{ending}")
    assert result.status in (1, 2) and ">" not in result.stdout
    assert f"a.{ending} is a source file, so it will not be overwritten" in result.stderr
    assert contents_of(work) == before


@pytest.mark.parametrize("command, message", [
    ("hilo ld -o a.o b.o", "a.o is an object file"),
    ("hilo run --report a.o b.o", "a.o is an object file"),
    ("hilo run --report program b.s", "program is an executable"),
    ("hilo test --csv suite.yaml other.yaml", "suite.yaml is a suite"),
    ("hilo run --report link b.s", "link is a source file"),
    ("hilo run b.s --report in.txt < in.txt", "one of the inputs"),
    ("hilo run b.s --report /dev/stdin < in.txt", "one of the inputs"),
    ("hilo run b.s --trace=in.txt -- in.txt", "one of the inputs"),
    ("hilo run includer.s --report ./macros.txt", "one of the inputs"),
    ("hilo run b.s --report in.txt >> in.txt", "already takes what hilo prints"),
    ("hilo test suite.yaml one --csv one/m.inc", "will not be overwritten"),
    ("hilo ld b.s -o new --map=./new", "would both write"),
    ("hilo ld b.s -o program --map=program", "would both write"),
    ("hilo run b.s --report new --trace=new", "would both write"),
    ("hilo test suite.yaml b.s --csv new --junit new", "would both write"),
    ("hilo run b.s --report missing/new", "No such file"),
    ("hilo run b.s --report one", "Is a directory")])
def test_an_output_is_refused_before_the_run(work: Workspace, command: str, message: str) -> None:
    for name in "a", "b":
        work.write(f"{name}.s", GREETER)
        work.succeed("as", f"{name}.s")
    work.succeed("ld", "b.s", "-o", "program")
    for name in "suite.yaml", "other.yaml":
        work.write(name, SUITE)
    work.write("in.txt", "5\n")
    work.write("macros.txt", ".eqv N 1\n")
    work.write("includer.s", '.include "macros.txt"\n' + GREETER)
    work.write("one/m.inc", ".eqv N 1\n")
    work.write("one/a.s", '.include "m.inc"\n' + GREETER)
    (work.folder / "link").symlink_to("a.s")
    assert_refused(work, command, message)


def test_a_file_that_the_program_reads_is_kept(work: Workspace) -> None:
    work.write("scores.txt", "7\n")
    result = work.run('.data\nname: .asciiz "scores.txt"\n.text\n'
                      "main: la $a0, name\n li $a1, 0\n li $v0, 13\n syscall\n",
                      "--report", "scores.txt")
    assert (result.status, work.read("scores.txt")) == (1, b"7\n")


def test_a_trace_gives_way_to_a_file_that_the_program_opens(work: Workspace) -> None:
    reader = ('.data\nname: .asciiz "scores.txt"\n.text\n'
              "main: la $a0, name\n li $a1, 0\n li $v0, 13\n syscall\n"
              "move $a0, $v0\n move $a1, $gp\n li $a2, 1\n li $v0, 14\n syscall\n"
              "move $a0, $gp\n li $v0, 4\n syscall\n")
    assert "the program also opened scores.txt" in work.run(reader, "--trace=scores.txt").stderr
    work.write("scores.txt", "7\n")
    before = contents_of(work)
    result = work.run(reader, "--trace=scores.txt")
    assert (result.status, result.stdout, contents_of(work)) == (1, "7", before)
    assert "scores.txt is one of the inputs" in result.stderr
    assert work.run("main: nop\n", "--trace=scores.txt").status == 0
    assert work.read("scores.txt").endswith(b"nop\n")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/1"])
@pytest.mark.parametrize("command", [
    "run {}", "run a.s --handler {}", "dump {}", "test {} a.s", "compare {} a.s",
    "debug a.s --stdin {}", "spim -file {}", "mars {}"])
def test_hilo_does_not_wait_for_its_own_output(work: Workspace, command: str, name: str) -> None:
    work.write("a.s", GREETER)
    result = work.hilo(*command.format(name).split())
    message = "Cannot open file" if "spim" in command else "it takes what hilo prints"
    assert message in result.stdout + result.stderr


def test_outputs_may_share_a_stream_and_be_made_again(work: Workspace) -> None:
    work.write("a.s", GREETER)
    for _ in range(2):
        work.succeed("as", "a.s")
        work.succeed("ld", "a.o", "-o", "program", "--map=/dev/null")
        work.succeed("run", "program", "--report", "/dev/null", "--trace=/dev/null")
    work.tool("sh", "-c", f'"{HILO}" sim a.s --report /dev/stdout > all.txt 2>&1')
    assert work.read("all.txt").startswith(b'>{\n  "stop": "exit"')


@pytest.mark.parametrize("words, part", [
    (("dump", "a.s", "-o", "-"), "Header of"),
    (("run", "a.s", "--report", "-"), '>{\n  "stop": "exit"'),
    (("run", "a.s", "--trace=-"), ">00400024"),
    (("test", "suite.yaml", "a.s", "--junit", "-"), "<?xml")])
def test_a_dash_is_standard_output(work: Workspace, words: tuple[str, ...], part: str) -> None:
    work.write("a.s", GREETER)
    work.write("suite.yaml", SUITE)
    work.write("-", "kept")
    before = contents_of(work)
    assert part in work.succeed(*words).stdout
    assert contents_of(work) == before


def test_private_marks_stay_private(work: Workspace) -> None:
    work.write("a.s", GREETER)
    work.write("suite.yaml", SUITE)
    marks = work.write("marks.csv", "old")
    marks.chmod(0o600)
    work.succeed("test", "suite.yaml", "a.s", "--csv", marks)
    assert b"a.s" in marks.read_bytes() and marks.stat().st_mode & 0o777 == 0o600


def test_results_that_are_being_read_are_not_disturbed(work: Workspace) -> None:
    """So two runs at once, or one that fills the disk, leave one whole file."""
    work.write("a.s", GREETER)
    work.write("suite.yaml", SUITE)
    with work.write("marks.json", '"old"').open() as old:
        work.succeed("test", "suite.yaml", "a.s", "--report", "marks.json")
        assert json.load(old) == "old"
    assert work.read_json("marks.json") != "old"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(work: Workspace) -> None:
    work.write("a.s", GREETER)
    work.write("report.json", '"old"')
    before = contents_of(work)
    result = work.execute("sh", "-c", f'ulimit -f 1; "{HILO}" run a.s --report report.json')
    assert result.status == 1 and "cannot write report.json: File too large" in result.stderr
    assert contents_of(work) == before


@pytest.mark.parametrize("command", ["run", "sim"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU, signal.SIGALRM])
def test_a_signal_leaves_this_runs_report_and_a_sound_terminal(work: Workspace, command: str,
                                                               number: int) -> None:
    work.write("a.s", "lw $t0, 0xffff0000\n" + GREETER + "spin: j spin\n")
    work.write("report.json", '"old"')
    keys, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    with subprocess.Popen([HILO, command, "a.s", "--report", "report.json"], cwd=work.folder,
                          stdin=terminal, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as process:
        assert process.stdout and process.stdout.read(1) == b">"
        process.send_signal(number)
        assert process.wait(timeout=30) == -number
    assert termios.tcgetattr(terminal) == before
    report = work.read_json("report.json")
    assert (report["stop"], report["status"], report["limit"]["line"]) == ("limit", 128 + number, 5)
    os.close(keys)
    os.close(terminal)


def test_spims_dump_replaces_only_an_earlier_dump(work: Workspace) -> None:
    work.write("a.s", GREETER)
    for flag in "-full_dump", "-dump", "-full_dump":
        work.succeed("spim", flag, "-file", "a.s")
    work.write("data.asm", ".data\nx: .word 1\n")
    assert_refused(work, "hilo spim -quiet -dump -file a.s", "data.asm is not an earlier dump")
