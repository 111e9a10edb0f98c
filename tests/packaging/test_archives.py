"""What `make dist` writes. `make test-dist` builds it, and names its folder in HILO_DIST."""
import hashlib
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import ROOT, Workspace

pytestmark = pytest.mark.skipif("HILO_DIST" not in os.environ, reason="run by `make test-dist`")

VERSION = re.findall(r'HILO_VERSION "(.*)"', (ROOT / "include/hilo/base.h").read_text())[0]
LINUX = ["linux-x86_64", "linux-arm64"]
MACOS = ["macos-arm64", "macos-x86_64"]
WINDOWS = "windows-x86_64"
TARGETS = [*LINUX, *MACOS, WINDOWS]
PRINTS_SEVEN = "main: li $a0, 7\nli $v0, 1\nsyscall\njr $ra\n"


def unpack(target: str, into: Path) -> Path:
    """With the tools that a user has, which keep a file's mode. Returns the one folder."""
    name = f"hilo-{VERSION}-{target}"
    archive = ROOT / os.environ["HILO_DIST"] / name
    command = (["unzip", "-q", f"{archive}.zip"] if target == WINDOWS else
               ["tar", "-xzf", f"{archive}.tar.gz"])
    into.mkdir(exist_ok=True)
    Workspace(into).tool(*command)
    assert os.listdir(into) == [name]
    return into / name


def executable_in(folder: Path) -> Path:
    executable, = folder.glob("hilo*")
    return executable


def files_under(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


# ---- What is inside ----

@pytest.mark.parametrize("target", TARGETS)
def test_a_download_is_whole_and_its_executable_is_small(work: Workspace, target: str) -> None:
    folder = unpack(target, work.folder)
    assert executable_in(folder).name == ("hilo.exe" if target == WINDOWS else "hilo")
    assert os.access(executable_in(folder), os.X_OK)
    assert executable_in(folder).stat().st_size < 5_000_000
    assert (folder / "workbench/index.html").read_bytes() == \
        (ROOT / "build/web/index.html").read_bytes()
    for name in ("docs", "examples"):
        assert files_under(folder / name) == files_under(ROOT / name)


@pytest.mark.parametrize("target", TARGETS)
def test_a_download_has_the_licence_of_all_that_is_in_it(work: Workspace, target: str) -> None:
    folder = unpack(target, work.folder)
    expected = {"zlib": "Mark Adler", "libpng": "PNG Reference Library", "jansson": "Lehtinen",
                "libyaml": "Simonov", "pcre2": "University of Cambridge", "wasi-libc": "Apache",
                "libzip": "Dieter Baron", "workbench": "Haverbeke",
                "README": f"hilo-{VERSION}-sources.tar.gz"}
    if target == WINDOWS:
        expected["mingw-w64"] = "mingw-w64"
        assert b"INPUTRC" not in executable_in(folder).read_bytes()
    else:
        expected["readline"] = "GNU GENERAL PUBLIC LICENSE"
    if target in LINUX:
        expected["glibc"] = "GNU LESSER GENERAL PUBLIC LICENSE"
    texts = {path.stem: path.read_text(errors="replace") for path in folder.glob("licences/*")}
    assert set(texts) == set(expected)
    assert [name for name in expected if expected[name] not in texts[name]] == []
    assert (folder / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_the_archive_of_sources_has_all_that_went_in(work: Workspace) -> None:
    folder = unpack("sources", work.folder)
    for pattern in ("Makefile", "include/**/*.*", "src/**/*.[chs]", "src/**/*.mk", "src/*/*.sh"):
        for path in ROOT.glob(pattern):
            if "node_modules" not in path.parts:
                assert (folder / path.relative_to(ROOT)).read_bytes() == path.read_bytes()

    # A Debian source package is a .dsc file, and the files whose checksums it lists.
    packages = list(folder.glob("third-party/*/*.dsc"))
    assert {path.name.split("_")[0] for path in packages} == {
        "zlib", "libpng1.6", "jansson", "libyaml", "pcre2", "readline", "glibc", "mingw-w64",
        "wasi-libc", "libzip"}
    for package in packages:
        parts = re.findall(r"^ ([0-9a-f]{64}) \d+ (\S+)$", package.read_text(), re.M)
        assert parts
        for checksum, name in parts:
            assert hashlib.sha256(package.with_name(name).read_bytes()).hexdigest() == checksum
    assert (folder / "third-party/workbench/@codemirror/view/package.json").exists()


# ---- What an executable needs ----

@pytest.mark.parametrize("target, machine", zip(LINUX, ["X86-64", "AArch64"]))
def test_a_linux_executable_is_static(work: Workspace, target: str, machine: str) -> None:
    hilo = executable_in(unpack(target, work.folder))
    headers = work.tool("llvm-readelf", "--file-header", "--segments", "--dynamic", hilo).stdout
    assert machine in headers and "LOAD" in headers
    assert "INTERP" not in headers and "NEEDED" not in headers


def test_the_windows_executable_needs_only_what_windows_has(work: Workspace) -> None:
    headers = work.tool("llvm-objdump", "-p", executable_in(unpack(WINDOWS, work.folder))).stdout
    needed = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
    assert "kernel32" in needed
    assert needed <= {"kernel32", "msvcrt", "advapi32", "shell32", "user32", "ws2_32"}


@pytest.mark.parametrize("target, machine", zip(MACOS, ["ARM64", "X86_64"]))
def test_a_macos_executable_needs_only_the_system_library(work: Workspace, target: str,
                                                          machine: str) -> None:
    hilo = executable_in(unpack(target, work.folder))
    headers = work.tool("llvm-objdump", "--macho", "--private-headers", hilo).stdout
    assert re.search(rf"MH_MAGIC_64 +{machine} .* EXECUTE .*NOUNDEFS", headers)
    libraries = work.tool("llvm-objdump", "--macho", "--dylibs-used", hilo).stdout
    assert re.findall(r"^\t(\S+)", libraries, re.M) == ["/usr/lib/libSystem.B.dylib"]


def test_the_signature_for_apple_silicon_covers_the_whole_executable(work: Workspace) -> None:
    """macOS kills an ARM program unless the hash of each page is in its signature."""
    hilo = executable_in(unpack("macos-arm64", work.folder))
    headers = work.tool("llvm-objdump", "--macho", "--private-headers", hilo).stdout
    start = int(re.findall(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)", headers)[0])
    code, signature = hilo.read_bytes()[:start], hilo.read_bytes()[start:]

    magic, first_slot, first_offset = struct.unpack_from(">I8xII", signature)
    assert (magic, first_slot) == (0xfade0cc0, 0)  # A signature, with its code directory first.
    directory = signature[first_offset:]
    magic, hashes_at, pages, limit, page_bits = struct.unpack_from(">I12xI8xII3xB", directory)
    assert (magic, limit) == (0xfade0c02, len(code))
    size = 1 << page_bits
    assert directory[hashes_at:hashes_at + 32 * pages] == b"".join(
        hashlib.sha256(code[at:at + size]).digest() for at in range(0, limit, size))


# ---- Running them ----

def check_that_it_works(folder: Path, runner: list[str]) -> None:
    """The examples in the download, then the tests that hold on every system."""
    hilo = executable_in(folder)
    marks = Workspace(folder).tool(*runner, hilo, "test", "examples").stdout
    assert re.search(r"[1-9]\d+ tests passed, 0 failed", marks), marks
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-n", "auto", "-p", "no:cacheprovider",
         f"--basetemp={folder.parent / 'tests'}", "tests/programs", "tests/platform"],
        cwd=ROOT, env={**os.environ, "HILO": str(hilo), "HILO_RUNNER": shlex.join(runner)},
        stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert tests.returncode == 0, tests.stdout + tests.stderr
    print(f"\n{folder.name}: {tests.stdout.splitlines()[-1]}")


def test_the_static_executable_works_in_an_empty_chroot(work: Workspace) -> None:
    root = work.folder.resolve()
    folder = unpack("linux-x86_64", root)
    # The root's own path leads back to it, so a path below it means the same inside and outside.
    link = root / root.relative_to("/")
    link.parent.mkdir(parents=True)
    link.symlink_to("/")
    shutil.copytree(folder / "examples", root / ROOT.relative_to("/") / "examples")
    runner = [str(Path(__file__).with_name("in-chroot.sh")), str(root)]
    assert "No such file" in work.execute(*runner, "/bin/true").stderr
    check_that_it_works(folder, runner)


def test_the_arm_executable_works_under_qemu(work: Workspace) -> None:
    check_that_it_works(unpack("linux-arm64", work.folder), ["qemu-aarch64"])


@contextmanager
def wine_running() -> Iterator[None]:
    """Wine takes seconds to start, so it is started once, where it holds no test's pipes open."""
    def quietly(*command: str) -> None:
        subprocess.run(command, check=True, timeout=300, stdin=subprocess.DEVNULL,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    quietly("wineserver", "--persistent")
    try:
        quietly("wine", "wineboot", "--init")
        yield
    finally:
        quietly("wineserver", "--kill")
        shutil.rmtree(os.environ["WINEPREFIX"], ignore_errors=True)


def test_the_windows_executable_works_under_wine(work: Workspace,
                                                 monkeypatch: pytest.MonkeyPatch) -> None:
    prefix = work.folder / "wine"
    prefix.mkdir()
    monkeypatch.setenv("WINEPREFIX", str(prefix))
    # Wine would download its .NET and its browser, and add to the desktop's menus.
    monkeypatch.setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
    monkeypatch.setenv("WINEDEBUG", "-all")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("DISPLAY", raising=False)
    with wine_running():
        check_that_it_works(unpack(WINDOWS, work.folder / "download"), ["wine"])


# ---- The manual's recipes ----

def prepare_assignment(work: Workspace, folder: str, archive_folder: str) -> str:
    """A suite and the download. Returns the page that has the recipes."""
    work.write(f"{folder}/suite.yaml", 'tests:\n  - {name: prints, stdout: "7", points: 3}\n')
    name = f"hilo-{VERSION}-linux-x86_64.tar.gz"
    work.write(f"{archive_folder}/{name}", (ROOT / os.environ["HILO_DIST"] / name).read_bytes())
    return (ROOT / "docs/grading.md").read_text()


def test_the_scripts_for_gradescope_mark_with_the_download(work: Workspace) -> None:
    page = prepare_assignment(work, "source", "source")
    work.write("submission/answer.s", PRINTS_SEVEN)
    (work.folder / "results").mkdir()
    for script in re.findall(r"```sh\n(#!/bin/bash\n[^`]*/autograder[^`]*)```", page):
        work.tool("bash", "-c", script.replace("/autograder", "."))
    assert [test["score"] for test in work.read_json("results/results.json")["tests"]] == [3]


def test_the_workflow_for_students_marks_with_the_download(work: Workspace) -> None:
    page = prepare_assignment(work, "repository", "repository/.github")
    work.write("repository/answer.s", PRINTS_SEVEN)
    workflow, = re.findall(r"```yaml\n(name: Test\n[^`]*)```", page)
    work.tool(ROOT / os.environ["ACTIONLINT"], work.write("test.yml", workflow))
    for command in re.findall(r"- run: (.*)", workflow):
        work.tool("env", "-C", "repository", f"HOME={work.folder}", "bash", "-c", command)
    assert b'tests="1" failures="0"' in work.read("repository/results.xml")
