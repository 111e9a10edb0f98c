"""Files and their names, on whichever system HILO was built for."""
import os
import subprocess

import pytest

from harness import COMMAND, WINDOWS, Workspace

windows_only = pytest.mark.skipif(not WINDOWS, reason="this is a spelling of Windows")

SEVEN = "main: li $a0, 7\nli $v0, 1\nsyscall\njr $ra\n"
# Opens the file that its argument names, and prints "yes" or "no".
OPENER = """
.data
yes: .asciiz "yes"
no:  .asciiz "no"
.text
main: lw $a0, 4($a1)
      li $a1, {flags}
      li $a2, 420
      li $v0, 13
      syscall
      la $a0, yes
      bgez $v0, say
      la $a0, no
say:  li $v0, 4
      syscall
      jr $ra
"""
READ, CREATE = 0, 0x41


def absolute(work: Workspace, name: str) -> str:
    """As the system that hilo runs on spells it. Wine shows the whole disk as Z:."""
    path = str(work.folder / name)
    return "Z:" + path.replace("/", "\\") if WINDOWS and os.name != "nt" else path


def opens(work: Workspace, path: str, flags: int, *options: str) -> bool:
    """Runs a program in the folder `lab`, which has a file and a folder beside it."""
    lab = Workspace(work.folder / "lab")
    for name in ("lab/in.txt", "lab/sub/in.txt", "secret.txt", "lab2/secret.txt"):
        work.write(name, "text")
    said = lab.run(OPENER.format(flags=flags), *options, "--", path).stdout
    assert said in ("yes", "no")
    return said == "yes"


def test_names_may_have_spaces_and_any_letters(work: Workspace) -> None:
    work.write("año 1/课程 😀.s", '.include "Ωμέγα.s"\n')
    work.write("año 1/Ωμέγα.s", SEVEN)
    work.succeed("ld", "año 1/课程 😀.s", "-o", "año 1/résultat")
    assert work.succeed("año 1/résultat").stdout == "7"
    assert "cannot read año 1/naïve.s: No such file" in work.hilo("run", "año 1/naïve.s").stderr


def test_a_long_path_works(work: Workspace) -> None:
    name = "/".join(["a long name for a folder" * 2] * 6) + "/a.s"
    work.write(name, SEVEN)
    assert work.succeed("run", name).stdout == "7"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_source_may_be_utf16(work: Workspace, encoding: str) -> None:
    text = "a\x7f\x80é\u07ff\u0800€\ud7ff\ue000\uffff\U00010000😀\U0010ffff"
    source = f'\ufeff.data\ns: .asciiz "{text}"\n.text\nmain: la $a0, s\nli $v0, 4\nsyscall\njr $ra'
    whole = source.encode(encoding)
    assert work.run(whole).stdout == text
    lone_surrogates = [f"{source} # {rest}".encode(encoding, "surrogatepass")
                       for rest in ("\ud83d", "\ud83d.", "\ude00")]
    for damaged in (whole[:-1], *lone_surrogates):
        assert work.run(damaged).status == 1


def test_input_and_output_keep_their_bytes(work: Workspace) -> None:
    copier = """
    .data
    name: .asciiz "copy.bin"
    room: .space 2000
    .text
    main: move $s0, $zero
    more: li $a0, 0
          la $a1, room($s0)
          li $a2, 100
          li $v0, 14
          syscall
          addu $s0, $s0, $v0
          bgtz $v0, more
          la $a0, name
          li $a1, 0x41
          li $a2, 420
          li $v0, 13
          syscall
          move $a0, $v0
          la $a1, room
          move $a2, $s0
          li $v0, 15
          syscall
          li $a0, 1
          li $v0, 15
          syscall
          jr $ra
    """
    data = b"\x1a\r\n\n\r" + bytes(range(256)) * 2
    assert work.run(copier, stdin=data).output == data
    assert work.read("copy.bin") == data


def test_an_output_replaces_the_old_file_and_leaves_no_other(work: Workspace) -> None:
    work.write("report.json", "old")
    assert work.run(SEVEN, "--report", "report.json").status == 0
    assert work.read_json("report.json")["status"] == 0
    assert sorted(path.name for path in work.folder.iterdir()) == ["program.s", "report.json"]


@pytest.mark.skipif(not os.path.exists("/dev/full") or len(COMMAND) > 1 and not WINDOWS,
                    reason="it needs /dev/full")
def test_a_full_disk_is_reported(work: Workspace) -> None:
    result = work.run(SEVEN, "--report", "/dev/full")
    assert result.status == 1 and "cannot write /dev/full" in result.stderr


@pytest.mark.skipif(WINDOWS and os.name != "nt", reason="Wine cannot tell which file it was given")
def test_an_output_is_not_written_over_what_hilo_prints(work: Workspace) -> None:
    work.write("a.s", SEVEN)
    with open(work.folder / "log.txt", "wb") as log:
        subprocess.run([*COMMAND, "run", "a.s", "--report", "log.txt"], cwd=work.folder, stdout=log,
                       stderr=log, timeout=120)
    assert b"log.txt already takes what hilo prints" in work.read("log.txt")


def test_a_program_is_kept_to_its_folders(work: Workspace) -> None:
    for path in ("in.txt", "sub/../in.txt", "../lab/in.txt", absolute(work, "lab/sub/in.txt")):
        assert opens(work, path, READ), path
    for path in ("../secret.txt", "../lab2/secret.txt", absolute(work, "secret.txt")):
        assert not opens(work, path, READ), path
    assert opens(work, "../lab2/secret.txt", READ, "--allow-dir", absolute(work, "lab2"))
    assert opens(work, "sub/né.txt", CREATE) and (work.folder / "lab/sub/né.txt").exists()
    assert not opens(work, "../new.txt", CREATE) and not (work.folder / "new.txt").exists()


def test_a_link_to_a_folder_is_no_way_out(work: Workspace) -> None:
    work.write("lab2/secret.txt", "text")
    (work.folder / "lab").mkdir()
    if os.name == "nt":
        work.tool("cmd", "/c", "mklink", "/j", "lab\\door", "lab2")
    else:
        (work.folder / "lab/door").symlink_to("../lab2")
    assert not opens(work, "door/secret.txt", READ)
    assert not opens(work, "door/new.txt", CREATE)
    assert opens(work, "door/secret.txt", READ, "--allow-dir", "../lab2")


@windows_only
def test_every_spelling_of_a_path_is_confined_alike(work: Workspace) -> None:
    def spellings(name: str) -> list[str]:
        path = absolute(work, name)
        return ["..\\" + name.replace("/", "\\"), path.upper(), path.lower().replace("\\", "/"),
                path[2:], f"{path[:2]}..\\{name}", "\\\\?\\" + path, path + "."]

    for path in spellings("lab/sub/in.txt"):
        assert opens(work, path, READ), path
    for path in spellings("secret.txt"):
        assert not opens(work, path, READ), path
    for path in spellings("new.txt"):
        assert not opens(work, path, CREATE), path
    assert not (work.folder / "new.txt").exists()


@windows_only
@pytest.mark.parametrize("path", ["NUL", "con", "sub\\nul", "\\\\.\\NUL", "in.txt:hidden"])
def test_a_program_may_not_open_a_device_or_a_stream(work: Workspace, path: str) -> None:
    assert not opens(work, path, CREATE)


@windows_only
def test_the_user_may_send_an_output_to_a_device(work: Workspace) -> None:
    assert work.run(SEVEN, "--report", "NUL").stdout == "7"
    assert '"status"' in work.run(SEVEN, "--report", "/dev/stdout").stdout
    assert [path.name for path in work.folder.iterdir()] == ["program.s"]


@windows_only
def test_an_input_is_not_overwritten_under_another_spelling(work: Workspace) -> None:
    work.write("macros.txt", SEVEN)
    result = work.run('.include "macros.txt"\n', "--report", ".\\MACROS.TXT")
    assert "one of the inputs" in result.stderr and work.read("macros.txt") == SEVEN.encode()


@windows_only
def test_backslashes_and_drives_work_in_arguments_and_includes(work: Workspace) -> None:
    work.write("lib/seven.s", SEVEN)
    work.write("lab/near.s", f'.include "{absolute(work, "lib/seven.s")}"\n'.replace("\\", "/"))
    work.write("lab/main.s", '.include "near.s"\n')
    assert work.succeed("run", ".\\lab\\main.s").stdout == "7"
    assert work.succeed("spim", "-file", "lab\\main.s").stdout.endswith("7")
    work.succeed("as", absolute(work, "lab/main.s"))
    assert (work.folder / "main.o").exists()


@windows_only
def test_wildcards_are_expanded_in_file_names_only(work: Workspace) -> None:
    work.write("lab/b.S", ".globl show\nshow: li $v0, 4\nsyscall\njr $ra\n")
    work.write("lab/a.s", "main: lw $a0, 4($a1)\nj show\n")
    work.write("lab/.hidden.s", "not assembly")
    work.write("lab/notes.something", "not assembly")
    assert work.succeed("run", "l?b\\*.s", "--", "*").stdout == "*"
    assert "42" in work.succeed("explain", "multiply", "6", "*", "7").stdout
    assert "cannot read *.asm" in work.hilo("run", "*.asm").stderr
