"""hilo reads from a file what readelf and addr2line read from it, whichever tool wrote it."""
import bisect
import os
import re
import struct
from typing import List, Tuple

import pytest

from harness import Workspace

GNU = "mipsel-linux-gnu-"
ORDERS = ["-EL", "-EB"]
COMPILERS = {"gcc": [GNU + "gcc"], "clang": ["clang", "--target=mipsel-linux-gnu"]}

SOURCES = {
    "include/twice.h": "static __attribute__((noinline)) int twice(int x) {\n"
                       "    return x + x;\n}\n",
    "lib/sum.c": '#include "../include/twice.h"\nint total, table[4] = {1, 2, 3, 4};\n'
                 "int sum(int n) {\n    for (int i = 0; i < n; i++) {\n"
                 "        total += twice(table[i]);\n    }\n" + "\n" * 300
                 + "    return total;\n}\nint unused(int x) {\n    return x * x;\n}\n",
    "main.c": "int sum(int);\nextern int table[];\nint main(void) {\n    "
              + "table[0] += sum(1); " * 12 + '\n#line 70000 "/elsewhere/made.y"\n'
              "    return sum(4);\n}\n",
}


def compile_sources(work: Workspace, compiler: str, order: str, *flags: str) -> None:
    for name, text in SOURCES.items():
        work.write(name, text)
    work.tool(*COMPILERS[compiler], order, *flags, "-c", "main.c", "lib/sum.c")


def our_rows(work: Workspace, file: str) -> dict[str, List[Tuple[int, str]]]:
    parts = re.split(r"Lines of .*, section (\S+)\n", work.succeed("dump", "--lines", file).stdout)
    return {section: [(int(address, 16), place)
                      for address, place in re.findall(r"(?m)^  0x(\w{8})  (\S+)", rows)]
            for section, rows in zip(parts[1::2], parts[2::2])}


def their_sections(work: Workspace, file: str) -> List[Tuple[str, int, int, str]]:
    """The name, address, size and flags of each section that holds code or data."""
    rows = re.findall(r"\] (\S+) +(?:PROGBITS|NOBITS) +(\w+) \w+ (\w+) \w+ +(W?AX?)",
                      work.tool(GNU + "readelf", "-SW", file).stdout)
    return [(name, int(address, 16), int(size, 16), flags) for name, address, size, flags in rows]


def assert_same_lines(work: Workspace, file: str, with_paths: bool = True) -> None:
    """Asks both about each instruction that addr2line has a line for."""
    ours = our_rows(work, file)
    compared = 0
    for name, start, size, flags in their_sections(work, file):
        if "X" not in flags or size == 0:
            continue
        offsets = range(0, size, 4)
        theirs = work.tool(GNU + "addr2line", "-e", file, "-j", name, *map(hex, offsets)).stdout
        for offset, place in zip(offsets, theirs.splitlines()):
            if re.search(r":[1-9]", place):
                row = bisect.bisect(ours[name], (start + offset + 1, "")) - 1
                our_path, our_line = ours[name][row][1].split(":")
                path, line = place.split()[0].split(":")
                assert our_line == line
                assert not with_paths or os.path.normpath(our_path) == os.path.normpath(path)
                compared += 1
    assert compared > 5
    rows = re.findall(r"(?m)^(\S+) +(\d+) +(0x\w+|0)\b",
                      work.tool(GNU + "readelf", "-W", "-wL", file).stdout)
    decoded = {(int(address, 16), os.path.basename(f"{path}:{line}"))
               for path, line, address in rows}
    for address, place in sum((ours[name] for name in ours if ".text" in name), []):
        assert ":" not in place or (address, os.path.basename(place)) in decoded


def assert_same_tables(work: Workspace, file: str) -> None:
    shown = work.succeed("dump", "--header", "--symbols", "--relocations", file).stdout
    for name, address, size, _ in their_sections(work, file):
        if size and name != ".eh_frame":
            assert re.search(rf"  {re.escape(name)} +(not yet|0x{address:08x}) +{size}  ", shown)
    symbols = re.findall(r": (\w{8}) +\d+ (?:FUNC|OBJECT|NOTYPE) +(\w+) +\w+ +\d+ ([a-z]\w*)\n",
                         work.tool(GNU + "readelf", "-sW", file).stdout)
    assert symbols
    for value, binding, name in symbols:
        assert re.search(rf"0x{value}  {name} +{binding.lower()}", shown)
    tables = re.findall(r"(?s)'\.rela?(\.(?:text|data)[^']*)'(.*?)(?:\n\n|$)",
                        work.tool(GNU + "readelf", "-rW", file).stdout)
    for section, table in tables:
        ours = re.search(rf"(?s)Relocations of \S+, section {section}\n(.*?)\n\n", shown)[1]
        assert re.findall(r"0x(\w{8})  (\w+)", ours) == sorted(
            row for row in re.findall(r"(\w{8})  \w{8} (\w+)", table) if row[1] != "R_MIPS_JALR")


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("version", [2, 3, 4, 5])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_compiled_files(work: Workspace, compiler: str, version: int, order: str) -> None:
    flags = [f"-gdwarf-{version}"]
    if compiler == "gcc":
        flags.append(f"-Wa,--gdwarf-{version}" if version == 5 else "-gno-as-loc-support")
    if (version % 2 == 0) == (order == "-EL"):
        flags += ["-O2", "-ffunction-sections"]
    compile_sources(work, compiler, order, *flags)
    work.tool(GNU + "ld", order, "--gc-sections", "-e", "main", "main.o", "sum.o", "-o", "program")
    for file in "sum.o", "program":
        header = work.tool(GNU + "readelf", "-wl", file).stdout
        assert re.search(rf"DWARF Version: +{version}", header)
        # In version 5, addr2line 2.40 starts a sequence in file 0, not 1. gcc's are the same.
        assert_same_lines(work, file, with_paths=(compiler, version) != ("clang", 5))
        assert_same_tables(work, file)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("version", [4, 5])
def test_64_bit_dwarf_reads_as_32_bit_does(work: Workspace, version: int, order: str) -> None:
    rows = []
    for size in 32, 64:
        compile_sources(work, "gcc", order, f"-gdwarf-{version}", f"-gdwarf{size}",
                        "-gno-as-loc-support")
        rows.append(our_rows(work, "sum.o"))
    assert rows[0] == rows[1] and f"{work.folder}/lib/sum.c:5" in dict(rows[0][".text"]).values()


@pytest.mark.parametrize("flags", [["-g"], ["-g3", "-O2"], ["-gdwarf-4"], ["-g", "-gsplit-dwarf"]])
def test_an_object_with_several_units(work: Workspace, flags: List[str]) -> None:
    compile_sources(work, "gcc", "-EL", *flags)
    work.tool(GNU + "ld", "-r", "main.o", "sum.o", "-o", "both.o")
    assert_same_lines(work, "both.o")


@pytest.mark.parametrize("order", [[], ["--big-endian"]])
def test_our_own_files(work: Workspace, order: List[str]) -> None:
    work.write("part.s", "\n" * 200 + "part: la $t0, value\n jr $ra\n")
    work.write("a.s", '.globl main\nmain: jal part\n' + " nop\n" * 9
               + '.include "part.s"\n.data\nvalue: .word main\n')
    work.succeed("as", "a.s", *order)
    work.succeed("ld", "a.o", "--entry", "main", "-o", "program")
    for file in "a.o", "program":
        assert_same_lines(work, file)
        assert_same_tables(work, file)


def test_a_fault_in_a_linked_object_names_its_line(work: Workspace) -> None:
    work.write("a.s", "main: li $t0, 1\n lw $t1, 0($t0)\n nop\n jr $ra\n")
    work.succeed("as", "a.s")
    assert re.match(r"a\.s:2:", work.hilo("run", "a.o").stderr)


@pytest.mark.parametrize("kind", ["zlib", "zlib-gnu"])
def test_a_program_with_compressed_lines_still_runs(work: Workspace, kind: str) -> None:
    compile_sources(work, "gcc", "-EL", "-g")
    status = work.hilo("run", "main.o", "sum.o").status
    compile_sources(work, "gcc", "-EL", "-g", f"-gz={kind}")
    result = work.hilo("run", "main.o", "sum.o")
    assert (result.status, result.stderr) == (status, "")


def bsd_member(name: str, contents: bytes) -> bytes:
    if len(name) > 15 or " " in name:
        padded = name.encode() + b"\0" * 3
        name, contents = f"#1/{len(padded)}", padded + contents
    header = f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(contents):<10}`\n"
    return header.encode() + contents + b"\n" * (len(contents) % 2)


def test_members_of_gnu_and_bsd_archives_have_their_names(work: Workspace) -> None:
    names = ["a.o", "fifteen_chars.o", "sixteen__chars.o", "a name that is a long one.o"]
    for number, name in enumerate(names):
        work.write("a.s", f".globl f{number}\nf{number}: jr $ra\n")
        work.succeed("as", "a.s", "-o", name)
    work.tool(GNU + "ar", "rcs", "gnu.a", *names)
    work.write("bsd.a", b"!<arch>\n" + bsd_member("__.SYMDEF SORTED", struct.pack("<II", 0, 0))
               + b"".join(bsd_member(name, work.read(name)) for name in names))
    for archive in "gnu.a", "bsd.a":
        shown = work.succeed("dump", "--symbols", archive).stdout
        assert re.findall(r"Symbols of \w+\.a\((.*)\)", shown) == names
        assert work.tool(GNU + "ar", "t", archive).stdout.splitlines()[-4:] == names
