"""`hilo workbench`, as far as the browser. tests/web/launching.test.ts goes on from there."""
import base64
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from harness import COMMAND, HILO, WINDOWS, Result, Workspace

native_posix = pytest.mark.skipif(WINDOWS or len(COMMAND) > 1, reason="it starts a shell script")


def fields_of(link: str) -> list[tuple[str, object]]:
    return [(name, base64.urlsafe_b64decode(value + "==") if name in ("source", "data") else value)
            for name, value in parse_qsl(link.strip()[1:], keep_blank_values=True)]


@pytest.fixture
def unpacked(work: Workspace, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A copy of hilo beside a page, as in an archive. Temporary files go to `temporary`."""
    if sys.platform == "linux" and any("chroot" in word for word in COMMAND[:-1]):
        pytest.skip("without /proc, hilo cannot tell where it is")
    (work.folder / "temporary").mkdir()
    for variable in ("TMPDIR", "HOME"):
        monkeypatch.setenv(variable, str(work.folder / "temporary"))
    work.write("my hilo #é/workbench/index.html", "the page")
    return Path(shutil.copy(HILO, work.folder / "my hilo #é"))


def open_with(work: Workspace, hilo: Path, browser: str, *files: str) -> Result:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROWSER", browser)
        return work.execute(*COMMAND[:-1], hilo, "workbench", *files)


def file_named_in(message: str) -> Path:
    path = re.split(r"open (?:this file in one: )?", message.strip())[-1]
    if WINDOWS and os.name != "nt":
        return Path(os.environ.get("WINEPREFIX", Path.home() / ".wine"), "dosdevices",
                    path[:2].lower() + path[2:])
    return Path(path)


def test_a_link_has_each_file_whole_and_what_they_include(work: Workspace) -> None:
    main = b'.include "lib/m.s"\r\nmain: nop # caf\xe9'
    macros, data = b".eqv A 1\n", bytes(range(256))
    work.write("lab/é &+%.s", main)
    work.write("lab/lib/m.s", macros)
    work.write("data/in.bin", data)
    work.write("lab/empty.txt", "")
    work.write("f.s", ".globl f\nf: jr $ra\n")
    work.succeed("as", "f.s")
    link = work.succeed("workbench", "--link", "lab/é &+%.s", "data/in.bin", "lab/empty.txt", "f.o",
                        "./f.o").stdout
    assert fields_of(link) == [
        ("link", "2"), ("title", "é &+%.s"), ("source", main), ("name", "é &+%.s"),
        ("data", data), ("data-name", "data/in.bin"), ("data", b""), ("data-name", "empty.txt"),
        ("data", work.read("f.o")), ("data-name", "f.o"), ("linked", "f.o"),
        ("source", macros), ("name", "lib/m.s"), ("unassembled", "lib/m.s"), ("end", "link")]


def test_source_beside_an_executable_is_only_shown(work: Workspace) -> None:
    work.write("a.s", "main: jr $ra\n")
    work.succeed("ld", "a.s")
    fields = fields_of(work.succeed("workbench", "--link", "a.s", "a.out").stdout)
    assert ("unassembled", "a.s") in fields and ("linked", "a.out") in fields


@pytest.mark.parametrize("files, complaint", [
    (["missing.s"], "No such file"), (["lab"], "Is a directory"),
    (["lab/a.s", "a.s"], "lab/a.s would have the same name"), (["big.s"], "limit of 4 MiB")])
def test_a_file_that_cannot_be_opened_is_named(work: Workspace, files: list[str],
                                               complaint: str) -> None:
    work.write("lab/a.s", "nop")
    work.write("a.s", "break")
    work.write("big.s", "#" * (5 << 20))
    result = work.hilo("workbench", "--link", *files)
    assert (result.status, result.stdout) == (1, "") and complaint in result.stderr


def test_with_no_browser_it_says_where_the_page_is(work: Workspace, unpacked: Path) -> None:
    result = open_with(work, unpacked, "no-such-browser")
    assert result.status == 1 and "no browser could be started" in result.stderr
    assert file_named_in(result.stderr).read_text() == "the page"


def test_the_launcher_is_private_and_text_stays_text(work: Workspace, unpacked: Path) -> None:
    work.write("it's.s", '# </script><script>alert("!")\n')
    stand_in = f'"{unpacked.relative_to(work.folder)}" --version' if WINDOWS else "true"
    result = open_with(work, unpacked, "no-such-browser" + ":;"[WINDOWS] + stand_in, "it's.s")
    assert result.status == 0, result.stderr
    launcher = file_named_in(result.stdout)
    text, mode = launcher.read_text(), launcher.stat().st_mode
    launcher.unlink()
    # Wine gives the owner's rights to the group too, and Windows has no such bits.
    assert os.name == "nt" or mode & (0o007 if WINDOWS else 0o077) == 0
    assert '/my%20hilo%20%23%C3%A9/workbench/index.html"' in text and text.count("</script") == 1
    assert work.succeed("workbench", "--link", "it's.s").stdout.strip() in text


@native_posix
@pytest.mark.parametrize("browser, words", [("./a browser", ""), ("'./a browser' -x %s -y", "-x ")])
def test_the_browser_gets_the_address(work: Workspace, unpacked: Path, browser: str,
                                      words: str) -> None:
    work.write("a browser", '#!/bin/sh\necho "$@" > asked\n').chmod(0o755)
    assert open_with(work, unpacked, browser).status == 0
    page = (unpacked.parent / "workbench/index.html").resolve()
    assert work.read("asked").decode().startswith(words + page.as_uri())


@native_posix
def test_old_launchers_are_removed(work: Workspace, unpacked: Path) -> None:
    work.write("a.s", "nop\n")
    old, other = work.write("temporary/hilo-files-a.html", ""), work.write("temporary/b.html", "")
    fresh = work.write("temporary/hilo-files-c.html", "")
    for path in (old, other):
        os.utime(path, (0, 0))
    assert open_with(work, unpacked, "true", "a.s").status == 0
    assert (old.exists(), other.exists(), fresh.exists()) == (False, True, True)


@native_posix
@pytest.mark.parametrize("hilo, page", [("usr/bin/hilo", "usr/share/hilo/workbench/index.html"),
                                        ("build/hilo", "build/web/index.html")])
def test_the_page_is_found_even_through_a_link(work: Workspace, hilo: str, page: str) -> None:
    work.write(hilo, HILO.read_bytes()).chmod(0o755)
    (work.folder / "link").symlink_to(hilo)
    assert "make web" in open_with(work, work.folder / "link", "true").stderr
    work.write(page, "the page")
    shown = open_with(work, work.folder / "link", "true").stdout
    assert file_named_in(shown).read_text() == "the page"
