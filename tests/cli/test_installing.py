"""What `make install` and `make deb` deliver."""
import os
import re
import shlex
from pathlib import Path

import pytest

from harness import HILO, ROOT, Workspace

pytestmark = pytest.mark.skipif(HILO != ROOT / "build/hilo",
                                reason="only the plain build is installed")
CALLS_PRINTF = '.data\nf: .asciiz "%d\\n"\n.text\nmain: la $a0, f\nli $a1, 42\njal printf\n'


def make(work: Workspace, *arguments: str) -> None:
    work.tool("env", "-u", "MAKEFLAGS", "make", "-C", ROOT, *arguments)


def completions(work: Workspace, script: Path, *words: str) -> list[str]:
    line = shlex.join([str(HILO), *words])
    return work.tool("bash", "-c", f"""source {shlex.quote(str(script))}
        COMP_WORDS=({line}) COMP_CWORD={len(words)}
        _hilo "${{COMP_WORDS[0]}}" "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """).stdout.split()


def check_library(work: Workspace, prefix: Path) -> None:
    header = (prefix / "include/hilo.h").read_text()
    manual = (ROOT / "docs/embedding.md").read_text()
    assert os.listdir(prefix / "include") == ["hilo.h"]
    exported = work.tool("nm", "--defined-only", "--extern-only", "--format=just-symbols",
                         prefix / "lib/libhilo.a").stdout.split()
    assert set(exported) == set(re.findall(r"^(?!typedef)\w.*?\b(hilo_\w+)\(", header, re.M))
    assert [name for name in exported if f"`{name}`" not in manual] == []

    flags = work.tool("env", f"PKG_CONFIG_PATH={prefix}/lib/pkgconfig", "pkg-config", "--cflags",
                      "--libs", "hilo").stdout.split()
    examples = prefix / "share/doc/hilo/examples"
    work.tool("cc", examples / "embedding/testbench.c", *flags, "-o", "bench")
    assert "$t2 is 0x00010009, but should be 0x00000009" in work.execute("./bench").stdout
    work.tool("cc", examples / "embedding/leds.c", *flags, "-o", "leds")
    assert work.tool("./leds").stdout == "**......\n...**...\n......**\n3 stores\n"

    # The manual's program, beside names that hilo uses inside itself.
    source, printed = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    work.write("mark.c", source + "int assemble, allocate, read_file, machine_new;\n")
    work.tool("cc", "-Wall", "-Werror", "mark.c", *flags, "-o", "mark")
    assert work.tool("./mark", examples / "linking/two-files/gcd.s").stdout == printed


# One test, because the two targets share files in the build folder.
def test_the_installed_files_and_the_package_work(work: Workspace) -> None:
    prefix = work.folder / "prefix"
    make(work, "install", f"PREFIX={prefix}")
    work.write("p.s", CALLS_PRINTF)
    assert work.tool(prefix / "bin/hilo", "p.s").stdout == "42\n"
    assert "max\\-steps" in (prefix / "share/man/man1/hilo.1").read_text()

    check_library(work, prefix)

    script = prefix / "share/bash-completion/completions/hilo"
    assert completions(work, script, "du") == ["dump"]
    assert completions(work, script, "as", "--li") == ["--listing"]
    assert completions(work, script, "a.s", "--dialect", "m") == ["mars", "mipsy"]
    offered = work.tool("zsh", "-fc", f"""compadd() {{ print -l -- ${{(P)2}} }}
        words=({HILO} as --) CURRENT=3 PREFIX=--
        source {prefix}/share/zsh/site-functions/_hilo""").stdout.split()
    assert "--listing" in offered

    make(work, "deb")
    version = work.succeed("--version").stdout.split()[1]
    package, = (ROOT / "build").glob(f"hilo_{version}_*.deb")
    work.tool("dpkg-deb", "--extract", package, "unpacked")
    assert work.tool("unpacked/usr/bin/hilo", "p.s").stdout == "42\n"
    assert os.listdir(work.folder / "unpacked") == ["usr"]
