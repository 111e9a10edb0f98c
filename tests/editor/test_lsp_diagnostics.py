"""Mistakes as they are typed, in one file and across a program's files, and their quick fixes."""
import random

import pytest

from editing import FOLDER, editing
from harness import ROOT, Workspace
from language_client import Client, frame

MAIN = "        .globl main\nmain:   jal gcd\n        li $v0, 10\n        syscall\n"
GCD = "        .globl gcd\ngcd:    jr $ra\n"


def fixes(client: Client, name: str) -> dict[str, dict[str, str]]:
    [diagnostic] = client.diagnostics()[name]
    actions = client.ask("textDocument/codeAction", client.about(name, range=diagnostic["range"]))
    return {action["title"]: client.edited(action["edit"]) for action in actions}


def test_a_mistake_is_marked_until_it_is_mended(work: Workspace) -> None:
    with editing(work, {"a.s": "main: li $t0, 1\n"}) as client:
        assert client.diagnostics() == {"a.s": []}
        client.replace("a.s", "$t0", "$t12")
        assert client.marks() == ["a.s:1 $t12"]
        [diagnostic] = client.published["a.s"]
        assert diagnostic["severity"] == 1
        assert diagnostic["message"] == "no register is called $t12\nthe temporaries are $t0 to $t9"
        client.replace("a.s", "$t12, 1", "$t1, \u20131")
        assert [found["severity"] for found in client.diagnostics()["a.s"]] == [2]
        client.close("a.s")
        assert client.marks() == []


@pytest.mark.parametrize("start, end", [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_columns_count_utf16_units(work: Workspace, start: str, end: str) -> None:
    text = f'{start}main:\t/* é😀 */\tadi $t0, $t0, 1{end}\tla\t$a0, /* 日本 */ größe # 😀{end}'
    with editing(work, {"a b.s": text}) as client:
        assert client.marks() == ["a b.s:1 adi", "a b.s:2 größe"]
        client.replace("a b.s", "adi", "addi")
        client.replace("a b.s", f"😀{end}", f"😀{end}größe: nop")
        assert client.marks() == []
        assert client.definition("a b.s", "*/ gr|öße") == "a b.s:3 größe"


def test_edits_leave_the_same_text_as_the_editor_has(work: Workspace) -> None:
    chance = random.Random(1)
    pieces = ["\n", "\r\n", "é", "😀", " ", "x: ", "y", "\t", ""]
    with editing(work, {"a.s": "a: nop\r\nb: é 😀\n"}) as client:
        for _ in range(100):
            text = client.texts["a.s"].replace("\r\n", "\0")
            start = chance.randrange(len(text) + 1)
            old = text[start:start + chance.randrange(3)].replace("\0", "\r\n")
            if not old.startswith("\n"):
                client.replace("a.s", old, "".join(chance.choices(pieces, k=2)))
        client.open("b.s", client.texts["a.s"])
        found = client.diagnostics()
        assert [each["range"] for each in found["a.s"]] == [each["range"] for each in found["b.s"]]
        assert len(found["a.s"]) > 5 and client.formatted("a.s") == client.formatted("b.s")


def test_every_use_of_an_undefined_label_is_marked_beside_other_errors(work: Workspace) -> None:
    with editing(work, {"a.s": "main: frob\n" + "  la $a0, lost\n" * 5}) as client:
        assert client.marks() == ["a.s:1 frob"] + [f"a.s:{line} lost" for line in range(2, 7)]
        assert client.published["a.s"][1]["message"] == "the label lost is undefined"


def test_unrelated_exercises_do_not_disturb_one_another(work: Workspace) -> None:
    files = {name: ".globl main\nmain: j done\ndone: nop\n" for name in ("a.s", "b.s")}
    with editing(work, {**files, "c.s": "main: oops\n", "d.s": "done: j done\n"}) as client:
        client.open("b.s")
        client.open("d.s")
        assert client.marks() == []
        assert [client.program(name) for name in ("a.s", "d.s")] == [["a.s"], ["d.s"]]
        client.replace("a.s", "done: ", "")
        assert client.marks() == ["a.s:2 done"]
        assert client.program("a.s") == ["a.s"]


def test_no_example_has_an_error_that_the_command_does_not_give(work: Workspace) -> None:
    with editing(work, {"a.s": ""}) as client:
        client.base = client.base.split(client.base.split("/")[-2])[0]
        client.folder = work.folder
        for path in sorted(ROOT.glob("examples/**/*.s")):
            work.write(str(path.relative_to(ROOT)), path.read_bytes())
        for path in sorted(ROOT.glob("examples/**/*.s")):
            name = path.relative_to(ROOT).as_posix()
            client.open(name)
            files = client.ask("hilo/program", client.about(name))
            errors = [each for each in client.published[name] if each["severity"] == 1]
            assert (work.hilo("ld", *files, "-o", "out").status == 0) == (not errors), name
            assert not errors or path.name == "does-not-assemble.s", name
            client.close(name)


def test_a_file_of_procedures_belongs_with_its_caller(work: Workspace) -> None:
    files = {"main.s": MAIN, "gcd.s": GCD, "gcd2.s": GCD, "other.s": "main: nop"}
    with editing(work, files) as client:
        assert client.marks() == []
        assert client.program("main.s") == client.program("gcd.s") == ["main.s", "gcd.s"]
        assert client.program("gcd2.s") == ["main.s", "gcd2.s"]
        (client.folder / "gcd2.s").unlink()
        client.open("gcd.s", "gcd: jr $ra\n")
        assert client.marks() == ["main.s:2 gcd"]
        assert fixes(client, "main.s") == {
            "Add .globl gcd": {"gcd.s": "        .globl gcd\ngcd: jr $ra\n"}}
        client.close("gcd.s")
        assert client.marks() == []


def test_a_file_that_changes_on_the_disk_is_read_again(work: Workspace) -> None:
    with editing(work, {"main.s": MAIN}) as client:
        assert client.marks() == ["main.s:2 gcd"]
        work.write(f"{FOLDER}/gcd.s", GCD + "oops")
        client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        assert client.marks() == ["gcd.s:3 oops"]
        work.write(f"{FOLDER}/gcd.s", GCD)
        client.replace("main.s", "10", "17")
        assert client.marks() == []


def test_a_global_label_that_two_files_define_is_an_error(work: Workspace) -> None:
    twice = ".globl twice\ntwice: nop\n"
    with editing(work, {"main.s": MAIN + twice, "gcd.s": GCD + twice}) as client:
        assert client.marks() == ["gcd.s:4 twice"]


def test_compiled_code_links_with_hand_written_code(work: Workspace) -> None:
    with editing(work, {"main.s": ".module fp=32\n" + MAIN, "gcd.s": GCD}) as client:
        assert client.marks() == []
        assert "nop" in client.hover("gcd.s", "|jr")


def test_an_included_file_is_judged_as_part_of_its_includer(work: Workspace) -> None:
    files = {"lib/inner.inc": "show: li $a0, SIZE\n  la $a0, text\n",
             "lib/outer.inc": '.include "../lib/inner.inc"\n',
             "main.s": '.eqv SIZE 4\nmain: jal show\n.include "lib/outer.inc"\n.data\ntext:'}
    with editing(work, files) as client:
        assert client.marks() == []
        assert client.program("lib/inner.inc") == ["main.s"]
        client.replace("lib/inner.inc", "text", "txet")
        assert client.marks() == ["lib/inner.inc:2 txet"]


def test_a_missing_include_is_the_only_error(work: Workspace) -> None:
    with editing(work, {"a.s": 'main: j done\n.include "none.inc"\ndone: nop\n'}) as client:
        assert client.marks() == ['a.s:2 "none.inc"']
        assert client.definition("a.s", "j |done") == "a.s:3 done"


def test_files_that_include_one_another_are_an_error(work: Workspace) -> None:
    with editing(work, {"a.s": '.include "b.s"\n', "b.s": '.include "a.s"\n'}) as client:
        assert [mark[4:] for mark in client.marks()] == ["1 .include"]


def test_includes_are_confined_as_on_the_command_line(work: Workspace) -> None:
    work.write("secret.txt", "hidden_word\n")
    work.write("common.inc", "nop\n")
    files = {"a.s": 'main:\n.include "../common.inc"\n.include "../secret.txt"\n'}
    with editing(work, files) as client:
        assert client.marks() == ['a.s:3 "../secret.txt"']
        assert "outside the program's folders" in str(client.published)
        assert "hidden_word" not in str(client.published)
    with editing(work, files, "--allow-dir", "..") as client:
        assert "hidden_word" in str(client.diagnostics())


def test_the_assemblers_options_apply(work: Workspace) -> None:
    with editing(work, {"a.s": "main: li $t0, 1\n"}, "--bare") as client:
        assert client.marks() == ["a.s:1 li"]


def test_a_file_that_was_never_saved_is_checked(work: Workspace) -> None:
    with editing(work, {"a.s": ""}) as client:
        client.open("untitled:Untitled-1", "main: j mian\n")
        assert client.marks() == ["untitled:Untitled-1:1 mian"]


@pytest.mark.parametrize("text, old, new", [
    ("main: addii $t0, $t0, 1", "addii", ["addi"]),
    ("main: mov $t0, $t1", "mov", ["move", "li", "la"]),
    ("main: ret", "ret", ["jr $ra"]),
    ("main: inc $t0", "inc", []),
    ("main: move $t0, $zeor", "$zeor", ["$zero"]),
    ("main: add $t0, $t0, t1", "t1", ["$t1"]),
    (".data\n.wrod 1", ".wrod", [".word"]),
    ("main: lw $t0, valeus+4($t1)\n.data\nvalues: .word 1", "valeus", ["values"]),
    ("SIZE = 4\n.data\n.space 2*SIZ+1", "SIZ+", ["SIZE+"]),
    ("main: jal gdc", "gdc", ["gcd"]),
    ("main: nop\nloop addi $t0, $t0, 1", "loop", ["loop:"]),
    (".data\nmain: nop", "main", ["        .text\nmain"]),
    (".macro done\nnop\n.end_macro\nmain: doen", "doen", ["done"])])
def test_a_near_miss_has_a_quick_fix(work: Workspace, text: str, old: str, new: list[str]) -> None:
    with editing(work, {"a.s": text, "gcd.s": GCD}) as client:
        assert list(fixes(client, "a.s").values()) == [
            {"a.s": text.replace(old, word)} for word in new]


def test_a_burst_of_edits_is_checked_once(work: Workspace) -> None:
    with editing(work, {"a.s": ""}) as client:
        client.diagnostics()
        before = client.publications
        client.texts["a.s"] = "x9"
        client.write(b"".join(frame({"method": "textDocument/didChange", "params": client.about(
            "a.s", contentChanges=[{"text": f"x{i}"}])}) for i in range(10)))
        assert client.marks() == ["a.s:1 x9"]
        assert client.publications == before + 1


MIPSY = {
    "game.s": "main: push $ra\n li $a0, SIZE\n jal show\n pop $ra\n jr $ra\n"
              ".data\nboard: .space SIZE * 4\n",
    "easy.s": "SIZE = 3\n",
    "hard.s": "SIZE = 9\n",
    "show.s": "show: sw $a0, board\n li $v0, 1\n syscall\n jr $ra\n"}


def test_the_files_of_a_program_for_mipsy_share_their_names(work: Workspace) -> None:
    with editing(work, dict(MIPSY)) as client:
        client.open("show.s")
        assert client.marks() == []
        program = client.program("show.s")
        assert program == ["game.s", "easy.s", "show.s"]
        assert work.succeed("run", *[f"{FOLDER}/{name}" for name in program]).stdout == "3"
        client.open("hard.s")
        assert client.program("game.s") == ["game.s", "hard.s", "show.s"]
        client.replace("show.s", "board", "baord")
        assert client.marks() == ["show.s:1 baord"]
        client.replace("show.s", "baord", "board")
        assert client.marks() == []
        assert len(client.references("game.s", "|board")) == 2
        renamed = client.edited(client.ask(
            "textDocument/rename", client.at("show.s", "|board", newName="grid")))
        assert renamed == {name: MIPSY[name].replace("board", "grid")
                           for name in ("game.s", "show.s")}


def test_files_stay_apart_once_nothing_shows_mipsy(work: Workspace) -> None:
    with editing(work, dict(MIPSY)) as client:
        assert client.marks() == []
        client.replace("game.s", "push $ra", "nop")
        client.replace("game.s", "pop $ra", "nop")
        assert "game.s:2 SIZE" in client.marks()
