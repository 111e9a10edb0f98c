"""Formatting lines things up, and changes nothing else."""
import random
import re

from editing import editing
from harness import ROOT, Workspace

UNTIDY = '''\
# Sums a list.
SIZE   = 3
.data
values:.word 1,2 -3,  4 - 1
a_long_name:\t.asciiz "a,b  # c"   #text

 .text
main: lw $t0,0($a0) # first
\t\t\t# and more
\t\t# the end
   syscall  \n\
done :
  li $t0,1 ;  li $t1,2
   /* kept   as
 it is */
'''
TIDY = '''\
# Sums a list.
SIZE = 3
        .data
values:      .word 1, 2 -3, 4 - 1
a_long_name: .asciiz "a,b  # c"     #text

        .text
main:   lw    $t0, 0($a0)           # first
                                    # and more
        # the end
        syscall
done :
  li $t0,1 ;  li $t1,2
   /* kept   as
 it is */
'''
SPLINTERS = [" ", "  ", "\t", ",", " , ", "\n", "\n\n", "-", " -1", "#", " # a,  b ", ";", '"', "'",
             "/*", "*/", "//", ":", "x:", "(", "\u00a0", "\\"]


def test_the_layout(work: Workspace) -> None:
    for end in ("\n", "\r\n"):
        with editing(work, {"a.s": UNTIDY.replace("\n", end)}) as client:
            assert client.formatted("a.s") == TIDY.replace("\n", end)


def assembled(work: Workspace, text: str) -> tuple[bytes, list[str]]:
    """The object, and the line of each message."""
    work.write("x.s", text)
    result = work.hilo("as", "x.s", "-o", "x.o")
    return (work.read("x.o") if result.status == 0 else b"",
            re.findall(r"^x\.s:(\d+)\S* (\w+)", result.stderr, re.M))


def test_formatting_is_settled_and_keeps_the_program_and_its_comments(work: Workspace) -> None:
    chance = random.Random(1)
    paths = sorted([*ROOT.glob("examples/**/*.s"), *ROOT.glob("tests/programs/assembler/*.s")])
    changed = objects = 0
    with editing(work, {"a.s": ""}) as client:
        for path in paths * 2:
            text = path.read_bytes().decode(errors="replace")
            for _ in range(chance.choice([0, 1, 2, 10])):
                place = chance.randrange(len(text) + 1)
                text = text[:place] + chance.choice(SPLINTERS) + text[place:]
            text = re.sub(r"[ \t]+", lambda _: chance.choice([" ", "\t", "   "]), text)
            client.open("a.s", text)
            tidy = client.formatted("a.s")
            client.open("a.s", tidy)
            assert client.formatted("a.s") == tidy, text
            assert re.sub(r"[^\S\n]", "", tidy) == re.sub(r"[^\S\n]", "", text)
            comments = re.findall(r"^[ \t]*(#.*\S)", text, re.M)
            assert re.findall(r"^[ \t]*(#.*\S)", tidy, re.M) == comments
            before = assembled(work, text)
            assert assembled(work, tidy) == before, text
            changed += tidy != text
            objects += before[0] != b""
    assert changed > len(paths) and objects > len(paths) / 2
