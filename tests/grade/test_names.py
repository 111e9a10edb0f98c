"""Whose label a name means, and which of a submission's files are marked."""
import pytest
from grade.suites import ADD, ADD_SUITE, mark, message, messages
from harness import Workspace

WRONG = ADD.replace("addu", "subu")
LIBRARY = ".globl get\n.globl n\n.data\nn: .word 5\n.text\nget: li $v0, 7\njr $ra\n"
DRIVER = "main: li $a0, 2\nli $a1, 3\njal add2\nmove $a0, $v0\njal report\nli $v0, 10\nsyscall\n"
REPORT = ".globl report\nreport: li $v0, 1\nsyscall\njr $ra\n"
PRINT_FIVE = "li $a0, 5\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n"


def notes(work: Workspace) -> str:
    return str(work.read_json("report.json")["submissions"][0].get("notes", ""))


def mark_folder(work: Workspace, files: dict[str, str], suite: str = ADD_SUITE) -> tuple[int, str]:
    for name, text in files.items():
        work.write(f"one/{name}", text)
    result, [marks] = mark(work, suite, "one")
    return marks["points"], result.stdout


# ---- Labels ----

@pytest.mark.parametrize("top", ["", ".globl get\n.globl n\n"])
@pytest.mark.parametrize("call", ["jal get", "bal get", "la $t0, get\njalr $t0"])
@pytest.mark.parametrize("placeholder", ["get: jr $ra", "get:"])
def test_the_teachers_labels_replace_placeholders(work: Workspace, top: str, call: str,
                                                  placeholder: str) -> None:
    work.write("lib.s", LIBRARY)
    source = f"{top}.data\nn: .word 0\n.text\n{placeholder}\n" \
             f"f: move $t9, $ra\n{call}\nlw $v1, n\njr $t9\n"
    assert not message(work, source, "call: f, expect: {$v0: 7, $v1: 5}", top="files: lib.s")
    assert "the teacher's get is used in place of the one at mine.s:" in notes(work)


@pytest.mark.parametrize("top", ["shared: lib.s", "files: lib.a", "files: lib.o"])
def test_so_do_those_of_objects_and_libraries(work: Workspace, top: str) -> None:
    work.write("lib.s", LIBRARY)
    work.succeed("as", "lib.s", "-o", "lib.o")
    work.tool("mipsel-linux-gnu-ar", "rc", "lib.a", "lib.o")
    source = "f: move $s0, $ra\njal get\njr $s0\nget: jr $ra\n"
    assert not message(work, source, "call: f, expect: {$v0: 7}", top=top)


@pytest.mark.parametrize("source", ["f: beqz $a0, get\nb f\nget: li $v0, 1\njr $ra\n",
                                    "f: li $v0, 0\nget: addi $v0, $v0, 1\nbeqz $v0, f\njr $ra\n"])
def test_a_label_inside_a_procedure_is_no_placeholder(work: Workspace, source: str) -> None:
    work.write("lib.s", LIBRARY)
    assert messages(work, source, "call: f, expect: {$v0: 1}", "call: get, expect: {$v0: 7}",
                    top="files: lib.s") == ["", ""]


@pytest.mark.parametrize("top", ["files: [driver.s, report.s]", "files: driver.s\nshared: report.s",
                                 "files: driver.s\narchive: report.s"])
@pytest.mark.parametrize("shortcut", ["report:", ".globl report\nreport:", "__start:",
                                      ".globl __start\n__start:", ".globl main\nmain:"])
def test_a_submission_cannot_take_over_from_the_driver(work: Workspace, top: str,
                                                       shortcut: str) -> None:
    work.write("driver.s", DRIVER)
    work.write("report.s", REPORT)
    assert '+ "-1"' in message(work, f"{WRONG}{shortcut} {PRINT_FIVE}", "stdout: 5", top=top)
    assert "teacher's" in notes(work)
    assert not message(work, f"{ADD}{shortcut} break\n", "stdout: 5", top=top)


@pytest.mark.parametrize("entry, top", [("__start", ""), ("_start", ""), ("go", "entry: go")])
def test_the_teachers_entry_point_wins(work: Workspace, entry: str, top: str) -> None:
    work.write("driver.s", DRIVER.replace("main", entry) + REPORT)
    source = f"{entry}: {PRINT_FIVE}main: {PRINT_FIVE}{WRONG}"
    assert '+ "-1"' in message(work, source, "stdout: 5", top=f"files: driver.s\n{top}")


def test_the_driver_gets_the_librarys_routine_and_the_tests_data(work: Workspace) -> None:
    work.write("driver.s", "main: la $a0, text\naddiu $sp, $sp, -16\njal puts\nli $v0, 10\nsyscall")
    source = '.globl text\n.data\ntext: .asciiz "mine"\n.text\nputs: jr $ra\n'
    assert not message(work, source, """data: 'text: .asciiz "ok"', stdout: "ok\\n" """,
                       top="files: driver.s\nlibrary: puts")


def test_an_archive_supplies_only_what_is_missing(work: Workspace) -> None:
    work.write("lib.s", LIBRARY)
    source = ".globl get\nf: lw $v1, n\nj get\ng: jr $ra\nget: li $v0, 7\njr $ra\n"
    assert not message(work, source, "call: f, expect: {$v0: 7, $v1: 5}", top="archive: lib.s")
    assert not message(work, "get: li $v0, 1\njr $ra\n", "call: get, expect: {$v0: 1}",
                       top="archive: lib.s")


def test_data_that_is_not_passed_replaces_a_placeholder(work: Workspace) -> None:
    source = ".data\nn: .word 0\n.text\nf: lw $v0, n\njr $ra\n"
    found = messages(work, source, "call: f, data: 'n: .word 5', expect: {$v0: 5}",
                     "call: f, data: {n: .word 5, a: .word 1}, args: a, expect: {$v0: 5}")
    assert not found[0] and "your code uses the one at mine.s:2" in found[1]


@pytest.mark.parametrize("inner", ["inner:", "inner: jr $ra"])
@pytest.mark.parametrize("call", ["jal", "bal"])
@pytest.mark.parametrize("top", ["", "delay_slots: true"])
def test_a_stub_leaves_the_next_procedure_whole(work: Workspace, inner: str, call: str,
                                                top: str) -> None:
    source = f"{inner}\nouter: move $t9, $ra\n{call} inner\nnop\naddi $v0, $v0, 1\njr $t9\nnop\n"
    assert not message(work, source, "call: outer, stubs: {inner: 4}, expect: {$v0: 5}", top=top)


def test_falling_into_a_stubbed_procedure_reaches_the_stub(work: Workspace) -> None:
    assert not message(work, "f: li $v0, 1\ng: b g\n", "call: f, stubs: {g: 4}, expect: {$v0: 4}")


def test_a_hidden_tests_labels_are_not_told(work: Workspace) -> None:
    work.write("lib.s", LIBRARY)
    work.write("mine.s", "f: jr $ra\nget: jr $ra\n")
    result, _ = mark(work, "tests: [{hidden: true, files: lib.s, call: f, expect: {$v0: 1}}]",
                     "mine.s", "--junit=a", "--gradescope=b")
    assert b"get" not in b"".join([result.output, *map(work.read, ["a", "b", "report.json"])])


# ---- Files ----

ANY_FILE = ADD_SUITE.replace("program: add.s\n", "")


@pytest.mark.parametrize("name", ["hw/add.s", "submission/hw/add.s", "Add.s", "add (1).s",
                                  "ADD.ASM", "add-2.s", "add - Copy (2).s", "add.s.txt"])
def test_the_one_file_that_fits_is_marked(work: Workspace, name: str) -> None:
    points, shown = mark_folder(work, {name: ADD, "adder.s": WRONG, "add_test.s": WRONG})
    assert points == 1 and f"note: there is no add.s, so {name} was marked" in shown


def test_a_note_is_in_every_format(work: Workspace) -> None:
    work.write("one/homework.s", ADD)
    result, _ = mark(work, ADD_SUITE, "one", "one", "--junit=a", "--gradescope=b")
    assert result.status == 0
    for shown in (result.output, *map(work.read, ["a", "b", "report.json"])):
        assert b"so homework.s was marked" in shown


def test_two_files_that_fit_are_both_named(work: Workspace) -> None:
    points, shown = mark_folder(work, {"new/add.s": ADD, "add (1).s": WRONG})
    assert points == 0 and "both add (1).s and new/add.s" in shown
    points, shown = mark_folder(work, {"add.s": WRONG})
    assert points == 0 and "add.s was marked, and new/add.s was not" in shown


def test_one_part_does_not_stand_in_for_another(work: Workspace) -> None:
    suite = "tests: [{program: part.s, call: add2}, {program: part-2.s, call: add2}]"
    assert mark_folder(work, {"part-2.s": ADD}, suite)[0] == 1


def test_the_suites_own_program_is_not_sought_among_the_class(work: Workspace) -> None:
    work.write("class/one/add.s", ADD)
    assert "cannot read add.s" in mark(work, ADD_SUITE)[0].stdout


@pytest.mark.parametrize("label, test", [("add2", "{call: add2}"), ("main", "{status: 0}")])
def test_two_versions_of_a_program_are_both_named(work: Workspace, label: str, test: str) -> None:
    files = {"hw.s": ADD.replace("add2", label), "hw (old).s": WRONG.replace("add2", label)}
    points, shown = mark_folder(work, files, f"tests: [{test}]")
    assert points == 0 and "one/hw (old).s:1 and at one/hw.s:1" in shown
    points, shown = mark_folder(work, {"hw.s": f".globl {label}\n" + files["hw.s"]},
                                f"tests: [{test}]")
    assert points == 1 and "the one at one/hw.s:2 is used" in shown


@pytest.mark.parametrize("files", [
    {"main.s": '.eqv FIRST $a0\n.include "./util.s"\n',
     "util.s": ".globl add2\n" + ADD.replace("$a0", "FIRST")},
    {"main.s": '# .include "util.s"\n', "util.s": ADD},
    {"hw.s": ".globl add2\n" + ADD, "hw (1).s": ".globl add2\r\n" + ADD},
    {"hw/add.s": ADD, "hw/old/add.s": WRONG}])
def test_a_suite_that_names_no_program(work: Workspace, files: dict[str, str]) -> None:
    assert mark_folder(work, files, ANY_FILE)[0] == 1


def test_the_teachers_files_are_not_part_of_a_submission(work: Workspace) -> None:
    work.write("driver.s", DRIVER + REPORT)
    work.write("add.s", ADD)
    for submission in ([], ["."]):
        result, _ = mark(work, "files: driver.s\ntests: [{stdout: 5}]", *submission)
        assert result.status == 0 and "note" not in result.stdout


def test_the_suites_include_wins_over_a_copy(work: Workspace) -> None:
    work.write("course.s", ".eqv ANSWER 5\n")
    files = {"course.s": ".eqv ANSWER 4\n", "hw.s": '.include "course.s"\nadd2: li $v0, ANSWER\n'
             "jr $ra\n"}
    assert mark_folder(work, files, "includes: course.s\n" + ANY_FILE)[0] == 1


def test_the_teachers_exception_handler_wins(work: Workspace) -> None:
    handler = ".ktext 0x80000180\n li $a0, {}\n li $v0, 1\n syscall\n li $v0, 10\n syscall\n"
    work.write("handler.s", handler.format(7))
    source = "main: break\n" + handler.format(5)
    assert not message(work, source, "stdout: 7", top="handler: handler.s")
    assert "the teacher's handler" in notes(work)
    assert not message(work, source, "stdout: 5")


def test_each_file_that_is_there_in_place_of_the_program_is_named(work: Workspace) -> None:
    work.write("suite.yaml", "program: median.s\ntests: [{stdout: 5}]")
    for name in "hw.s", "hw (old).s":
        work.write(f"ann/{name}", f"# {name}\nmain: nop")
    assert "has hw (old).s, hw.s" in work.hilo("test", "suite.yaml", "ann").stdout
