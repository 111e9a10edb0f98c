"""Hovers, definitions, references, renaming, completion and the outline."""
import re

import pytest

from editing import FOLDER, editing
from harness import ROOT, Workspace
from language_client import Client

FILES = {
    "main.s": """\
        .include "macros.inc"
        .eqv COUNT 10
        .eqv BYTES COUNT * WORD
WORD = 4
        .data
values: .word 1, 2              # values, in a comment
text:   .asciiz "values"
        .text
        .globl main
main:   la    $a0, values
        li    $a1, 0x12345678
        li    $a2, BYTES
loop:   jal   total
        wait_for ($t0)
        wait_for ($t0, 2)
        blt   $t0, $t1, loop
        .if 0
        lw    $t0, values
        .endif
1:      b     1f
1:      li    $v0, 10
        syscall
""",
    "macros.inc": """\
        .macro wait_for (%n)
loop:   addi  %n, %n, -1
        bnez  %n, loop
        lw    %n, values
        .end_macro
        .macro wait_for (%n, %step)
        subi  %n, %n, %step
        .end_macro
""",
    "total.s": """\
        .globl total
# Adds the words at $a0.
total:
loop:   bnez  $a1, loop
        jr    $ra
""",
    "other.s": "main: jal total\nvalues: j values\n",
    "alone.s": "main: jal total\ntotal: jr $ra\n"}
BROKEN = {**FILES, "main.s": FILES["main.s"] + 'frob $t0\nla $t0, lost\nlw $t0 ((\n.ascii "open\n'}
either = pytest.mark.parametrize("files", [FILES, BROKEN], ids=["whole", "broken"])


@either
def test_hover_explains_each_kind_of_word(work: Workspace, files: dict[str, str]) -> None:
    with editing(work, files) as client:
        def hover(marked: str) -> str:
            return client.hover("main.s", marked)
        assert "values is at 0x10010000, in .data" in hover("$a0, val|ues")
        assert "text is at 0x10010008" in hover("te|xt:")
        assert "BYTES = 40 (0x28)\nBYTES stands for COUNT * WORD" in hover("$a2, |BYTES")
        assert "WORD = 4 (0x4)" in hover("* WORD|")
        assert "total.s:3\n# Adds the words at $a0.\ntotal:\n" in hover("jal   |total")
        assert re.search(r"lui \$at, 0x1234\n.*ori \$a1, \$at, 0x5678\n\n", hover("|li    $a1"))
        assert re.search(r"slt \$at, \$t0, \$t1\n.*bne \$at, \$zero, loop\n", hover("|blt"))
        assert work.succeed("explain", "jal").stdout in hover("|jal")
        assert "Store 32-bit numbers" in hover(".wo|rd")
        assert "$a1 is register 5\n  An argument" in hover("$a|1")
        assert ".macro wait_for (%n, %step)" in hover("|wait_for ($t0, 2)")
        assert "syscall 10: exit" in hover("sys|call")
        assert "addi $t0, $t0, -1\n\n" in client.hover("macros.inc", "|addi")
        assert hover("# val|ues") == hover('"val|ues') == ""


def test_a_labels_address_is_the_one_that_the_program_sees(work: Workspace) -> None:
    text = "main: la $a0, last\nli $v0, 34\nlast: syscall\n"
    with editing(work, {"a.s": text}) as client:
        assert f"last is at {work.run(text).stdout}," in client.hover("a.s", "|last:")


@pytest.mark.parametrize("text, services", [
    ("addi $2, $0, 4\nla $a0, main", [4]),
    ("PRINT = 11\nli $v0, PRINT\nsyscall", [11]),
    ("li $v0, 5\nsyscall", []),
    ("li $v0, 1\njal main", []),
    ("li $v0, 1\nlw $v0, 0($sp)", []),
    ("li $v0, 1\nbeqz $t0, go\nli $v0, 4\ngo:", [1, 4]),
    ("li $v0, 1\nj go\nli $v0, 4\nj main\ngo:", [1]),
    ("li $v0, 4\njal go\nli $v0, 10\nsyscall\ngo:", [4]),
    ("li $v0, 11\ngo: addi $t0, $t0, -1\nbnez $t0, go", [11]),
    (".module fp=32\n.set noreorder\nb go\nli $v0, 9\ngo:", [9]),
    ("li $v0, 1\nli $v0, 99", [99])])
def test_hover_names_the_service_only_when_it_is_certain(work: Workspace, text: str,
                                                         services: list[int]) -> None:
    with editing(work, {"a.s": f"main:\n{text}\nsyscall # this\n"}) as client:
        hover = client.hover("a.s", "|syscall # this")
        assert sorted(map(int, re.findall(r"^syscall (\d+):", hover, re.M))) == services
        assert ("not known" in hover) == (not services)


def test_hover_knows_the_services_that_the_manual_lists(work: Workspace) -> None:
    page = (ROOT / "docs/syscalls.md").read_text()
    tables = re.findall(r"^\| No\. .*\n((?:\|.*\n)+)", page, re.M)
    listed = {int(number) for cell in re.findall(r"^\| ([\d, ]+) \|", "".join(tables), re.M)
              for number in cell.split(",")}
    text = "main:\n" + "".join(f"li $v0, {i}\nsyscall # {i}.\n" for i in range(70))
    with editing(work, {"a.s": text}) as client:
        assert listed == {i for i in range(70)
                          if "no such" not in client.hover("a.s", f"|syscall # {i}.")}


def test_a_comment_cannot_leave_the_hovers_code_block(work: Workspace) -> None:
    markdown = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    text = ".macro m\n```\n<b>bold</b>\n.end_macro\n"
    with editing(work, {"a.s": text}, capabilities=markdown) as client:
        assert re.fullmatch(r"````text\n.*bold.*\n````", client.hover("a.s", ".macro |m"), re.S)


@either
def test_go_to_definition(work: Workspace, files: dict[str, str]) -> None:
    with editing(work, files) as client:
        for name, marked, found in [
                ("main.s", "$a0, values|", "main.s:6 values"),
                ("main.s", "$t1, |loop", "main.s:13 loop"),
                ("main.s", "jal   |total", "total.s:3 total"),
                ("main.s", "BYTES |COUNT", "main.s:2 COUNT"),
                ("main.s", "* |WORD", "main.s:4 WORD"),
                ("main.s", "|wait_for ($t0)", "macros.inc:1 wait_for"),
                ("main.s", "|wait_for ($t0, 2)", "macros.inc:6 wait_for"),
                ("main.s", '"mac|ros.inc"', "macros.inc:1 "),
                ("main.s", "|1f", "main.s:21 1"),
                ("main.s", "|blt", None),
                ("macros.inc", "%n, |loop", "macros.inc:2 loop"),
                ("macros.inc", "%n, %n, |%step", "macros.inc:6 %step"),
                ("macros.inc", "%n, |values", "main.s:6 values"),
                ("total.s", "$a1, |loop", "total.s:4 loop")]:
            assert client.definition(name, marked) == found, marked


@either
def test_references_follow_the_definition_and_not_the_spelling(work: Workspace,
                                                               files: dict[str, str]) -> None:
    with editing(work, files) as client:
        assert client.references("main.s", "|values:", with_definition=False) == [
            "macros.inc:4 values", "main.s:10 values", "main.s:18 values"]
        assert client.references("main.s", "|loop:") == ["main.s:13 loop", "main.s:16 loop"]
        assert client.references("macros.inc", "|loop:") == [
            "macros.inc:2 loop", "macros.inc:3 loop"]
        assert client.references("main.s", "jal   |total") == [
            "main.s:13 total", "other.s:1 total", "total.s:1 total", "total.s:3 total"]


def test_a_label_may_share_its_name_with_an_instruction_or_a_macro(work: Workspace) -> None:
    text = ".macro done\nb b\n.end_macro\nmain: b b\nb: j done\ndone: done\n"
    with editing(work, {"a.s": text}) as client:
        assert client.references("a.s", "|b:") == ["a.s:2 b", "a.s:4 b", "a.s:5 b"]
        assert client.references("a.s", "|done:") == ["a.s:5 done", "a.s:6 done"]
        assert client.references("a.s", "done: |done") == ["a.s:1 done", "a.s:6 done"]


def rename(client: Client, marked: str, name: str) -> dict:
    return client.request("textDocument/rename", client.at("main.s", marked, newName=name))


@pytest.mark.parametrize("marked, changed", [
    ("|values:", 4), ("|loop:", 2), ("jal   |total", 4), ("|COUNT", 2), ("|WORD =", 2),
    ("|wait_for", 4)])
def test_renaming_does_not_change_the_program(work: Workspace, marked: str, changed: int) -> None:
    def words() -> bytes:
        return work.succeed("dump", "--format", "hex", f"{FOLDER}/main.s",
                            f"{FOLDER}/total.s").output
    with editing(work, FILES) as client:
        before = words()
        texts = client.edited(rename(client, marked, "neü_1")["result"])
        for name, text in texts.items():
            work.write(f"{FOLDER}/{name}", text)
        assert "".join(texts.values()).count("neü_1") == changed
        assert words() == before


@pytest.mark.parametrize("marked, name, reason", [
    ("|values:", "text", "text is already used, at main.s:7"),
    ("|values:", "COUNT", "already used"), ("|values:", "total", "already used"),
    ("jal   |total", "values", "already used"), ("|values:", "ADD", "an instruction"),
    ("|values:", "main", "starts"), ("|main:", "begin", "starts"), ("|blt", "x", "only a label"),
    ("|$a0", "x", "only a label"),
    *[("|values:", name, "cannot be a name")
      for name in ("", "1x", "a b", "$t0", "a:", "a#", ".word")]])
def test_renaming_refuses_clashes_and_bad_names(work: Workspace, marked: str, name: str,
                                                reason: str) -> None:
    with editing(work, FILES) as client:
        assert reason in rename(client, marked, name)["error"]["message"]


def test_renaming_takes_care_of_other_programs_that_include_a_file(work: Workspace) -> None:
    second = '.include "macros.inc"\nmain: wait_for ($t0)\n.data\nvalues: .word 1\n'
    with editing(work, {**FILES, "second.s": second}) as client:
        assert "also included by second.s" in rename(client, "|values:", "x")["error"]["message"]
        assert set(client.edited(rename(client, "|wait_for", "x")["result"])) == {
            "main.s", "macros.inc", "second.s"}


@pytest.mark.parametrize("line, offered, not_offered, typed", [
    ("  ad|", ["addi", "blt", "wait_for", ".word"], ["$t0", "values"], "ad"),
    ("x: .wo|", [".word"], ["values"], ".wo"),
    ("  lw $t0, 4($s|)", ["$sp", "$s0"], ["values", "lw"], "$s"),
    ("  la $a0, |", ["values", "COUNT", "total", "$t0"], ["lw", "printf", "loop_M0"], ""),
    ("  jal t|", ["total", "printf"], ["wait_for"], "t"),
    ("  nop # ad|", [], ["addi", "values"], ""),
    ('  .ascii "ad|', [], ["addi", "values"], "")])
def test_completion_suits_the_place(work: Workspace, line: str, offered: list[str],
                                    not_offered: list[str], typed: str) -> None:
    text = FILES["main.s"] + line.replace("|", "") + "\n"
    with editing(work, {**FILES, "main.s": text}) as client:
        items = client.ask("textDocument/completion", client.at("main.s", f"syscall\n{line}"))
        labels = [item["label"] for item in items]
        assert set(offered) <= set(labels) and not set(not_offered) & set(labels)
        assert len(set(labels)) == len(labels)
        for item in items[:1]:
            assert client.quote("main.s", item["textEdit"]["range"]) == f"main.s:23 {typed}"


@either
def test_the_outline_lists_what_the_file_defines(work: Workspace, files: dict[str, str]) -> None:
    with editing(work, files) as client:
        symbols = client.ask("textDocument/documentSymbol", client.about("main.s"))
        assert [(client.quote("main.s", each["selectionRange"]), each["kind"])
                for each in symbols] == [
            ("main.s:2 COUNT", 14), ("main.s:3 BYTES", 14), ("main.s:4 WORD", 14),
            ("main.s:6 values", 13), ("main.s:7 text", 13), ("main.s:10 main", 12),
            ("main.s:13 loop", 12)]
        assert symbols[5]["range"]["end"]["line"] == 11


def test_words_of_other_simulators_leave_a_programs_names_alone(work: Workspace) -> None:
    text = ".macro push (%r)\n.end_macro\nmain: begin\npush (t0)\nli a0, 1\nj stop\nstop: end\n"
    with editing(work, {"a.s": text}) as client:
        assert "$a0" in client.hover("a.s", "li |a0")
        assert "Drop the stack frame" in client.hover("a.s", "stop: |end")
        for marked, name in [("j |stop", "pop"), ("|push (t0)", "save")]:
            edit = client.ask("textDocument/rename", {**client.at("a.s", marked), "newName": name})
            assert str(edit).count(f"'{name}'") == 2
