"""File syscalls and includes reach only the program's own folders."""
import pytest

from harness import Workspace

# Opens argv[1] with the flags in $a1, and exits with 1 if that failed.
OPENER = """
main:   lw $a0, 4($a1)
        li $a1, {flags}
        li $v0, 13
        syscall
        slt $a0, $v0, $zero
        li $v0, 17
        syscall
"""
READ, CREATE = 0, 1


@pytest.fixture
def inside(work: Workspace) -> Workspace:
    """A working directory, beside a folder that is none of the program's business."""
    work.write("private/notes.txt", "mine")
    work.write("inside-too/notes.txt", "mine")
    work.write("inside/sub/data.txt", "ours")
    (work.folder / "inside/link").symlink_to("../private")
    (work.folder / "inside/file-link").symlink_to("../private/notes.txt")
    (work.folder / "inside/dangling").symlink_to("../private/new.txt")
    return Workspace(work.folder / "inside")


@pytest.mark.parametrize("flags", [READ, CREATE])
@pytest.mark.parametrize("path", ["../private/notes.txt", "sub/../../private/notes.txt",
                                  "link/notes.txt", "file-link", "../inside-too/notes.txt",
                                  "{root}/private/notes.txt"])
def test_a_path_that_leads_outside_is_refused(work: Workspace, inside: Workspace, path: str,
                                              flags: int) -> None:
    result = inside.run(OPENER.format(flags=flags), "--", path.format(root=work.folder))
    assert result.status == 1
    assert result.stderr.count("--allow-dir") == 1
    assert work.read("private/notes.txt") == work.read("inside-too/notes.txt") == b"mine"


@pytest.mark.parametrize("path", ["dangling", "link/new.txt", "../private/new.txt"])
def test_no_file_is_made_outside(work: Workspace, inside: Workspace, path: str) -> None:
    assert inside.run(OPENER.format(flags=CREATE), "--", path).status == 1
    assert not (work.folder / "private/new.txt").exists()


@pytest.mark.parametrize("path", ["sub/data.txt", "../inside/sub/data.txt"])
def test_a_path_inside_is_opened(inside: Workspace, path: str) -> None:
    assert inside.run(OPENER.format(flags=READ), "--", path).status == 0


def test_a_missing_file_draws_no_note(inside: Workspace) -> None:
    result = inside.run(OPENER.format(flags=READ), "--", "sub/missing.txt")
    assert (result.status, result.stderr) == (1, "")


def test_allowed_folders_and_those_of_the_files_are_open(work: Workspace,
                                                         inside: Workspace) -> None:
    source = OPENER.format(flags=READ)
    assert inside.run(source, "--allow-dir", "../private", "--", "link/notes.txt").status == 0
    work.write("private/opener.s", source)
    assert inside.hilo("run", "../private/opener.s", "--", "../private/notes.txt").status == 0


def test_only_assembly_is_included_from_outside(work: Workspace, inside: Workspace) -> None:
    work.write("macros.asm", "main: nop\n")
    (inside.folder / "disguise.s").symlink_to("../private/notes.txt")
    assert inside.run('.include "../macros.asm"').status == 0
    for path in ("../private/notes.txt", "disguise.s"):
        result = inside.run(f'.include "{path}"')
        assert result.status == 1
        assert "--allow-dir" in result.stderr and "mine" not in result.stderr
