"""`--class` finds each student in each site's download, and the program among their files."""
import pytest

from downloads import (HALF_RIGHT, PDF, RIGHT, SUITE, WRONG, first_message, mark_path, mark_zip,
                       points, rows_of, zipped)
from harness import Text, Workspace

TYPED = "<p>add2:&nbsp; addu $v0, $a0, $a1\u00a0 # a &lt; b<br />li $t0, &#39;&amp;&#39;</p>\n" \
        "<p><span style=\"color: red\">jr</span> $ra</p>"


def receipt(username: str, field: str = "There is no student submission text data.") -> str:
    return (f"Name: Some One ({username})\r\nAssignment: Lab_3\r\nCurrent Grade: Needs Grading\r\n"
            f"\r\nSubmission Field:\r\n{field}\r\n\r\nComments:\r\nNone.\r\n\r\nFiles:\r\n")


CANVAS: dict[str, Text] = {
    "byronada_101_9001_add.s": RIGHT,
    "byronada_101_9002_report.pdf": PDF,
    "byronada_102_9003_add.s": WRONG,
    "hopper_grace_LATE_103_9004_add-2.s": RIGHT,
    "müllerjürgen_104_9005_my_lab_3_4_final.asm": HALF_RIGHT,
    "onlypdf_105_9006_add.pdf": PDF,
    "typist_106_text.html": "<html><head><title>Lab: T</title></head><body><h1>Lab 3: T. Ypist</h1>"
                            f"\n<div style=\"width: 600px\">\n  {TYPED}\n</div></body></html>",
    "linker_107_link.html": "<html><meta http-equiv='Refresh'></html>",
    "zipper_108_9007_work.zip": zipped({"task/add.s": RIGHT, "task/.DS_Store": "\0",
                                        "__MACOSX/task/._add.s": "\0\5"}),
    "twice_109_9100_add-1.s": RIGHT,
    "twice_109_9008_add.s": WRONG,
    "notepad_late_110_9009_add.s-1.txt": RIGHT,
    "often_111_9010_add-0b8c5a52-7e1d-4f0a-9c3b-2f6d8e4a1b7c.s": RIGHT,
    "__MACOSX/._byronada_101_9001_add.s": "\0\5",
}
MOODLE: dict[str, Text] = {
    "Ada Byron_11_assignsubmission_file_/add.s": RIGHT,
    "Ada Byron_11_assignsubmission_onlinetext_/onlinetext.html": "<p>Here it is</p>",
    "Ada Byron_12_assignsubmission_file/Add (1).asm": HALF_RIGHT,
    "Group 2-José Núñez_13_assignsubmission_file_add.s": RIGHT,
    "Ty Pist_14_assignsubmission_onlinetext_onlinetext.html": f"<html><body>{TYPED}</body></html>",
    "Chat Ty_15_assignsubmission_onlinetext/onlinetext.html": "<p>I had no time, sorry.</p>",
    ". Mono_16_assignsubmission_file/lab_1_2_x.zip": zipped({"in.zip": zipped({"add.s": RIGHT})}),
}
BLACKBOARD: dict[str, Text] = {
    "Lab_3_s_ada_attempt_2024-01-30-09-00-00.txt": receipt("s_ada"),
    "Lab_3_s_ada_attempt_2024-01-30-09-00-00_add.s": WRONG,
    "Lab_3_s_ada_attempt_2024-02-01-08-30-00.txt": receipt("s_ada"),
    "Lab_3_s_ada_attempt_2024-02-01-08-30-00_add(1).s": RIGHT,
    "Lab_3_s_bob_attempt_2024-02-01-10-00-00_add.s": HALF_RIGHT,
    "Lab_3_s_bob_attempt_2024-01-31-10-00-00_add.s": RIGHT,
    "Lab_3_s_cy_attempt_2024-01-31-11-00-00.txt": receipt("s_cy", TYPED),
    "Lab_3_s_dee_attempt_2024-01-31-12-00-00.txt": receipt("s_dee"),
    "Lab_3_s_eve_Versuch_2024-01-31-13-00-00_add.txt": RIGHT,
    "Lab_3_s_fay_attempt_2024-01-31-11-00-00.txt": receipt("s_fay", "# if a<b\r\n" + RIGHT),
}
GITHUB: dict[str, Text] = {
    "lab-3-submissions/lab-3-ada-b/add.s": RIGHT,
    "lab-3-submissions/lab-3-ada-b/.git/HEAD": "ref",
    "lab-3-submissions/lab-3-ada-b/.github/old.s": WRONG,
    "lab-3-submissions/lab-3-ada-c/src/add.s": HALF_RIGHT,
    "lab-3-submissions/lab-3-ada-d/.git/HEAD": "ref",
}
PLAIN: dict[str, Text] = {
    "class/ada/add.s": RIGHT,
    "class/ada/lab_1_2_notes.txt": "My notes",
    "class/bob.s": HALF_RIGHT,
    "class/cy.zip": zipped({"add.s": RIGHT}),
    "class/dee/lab_1_2_notes.txt": "My notes",
}

LAYOUTS = {
    "from Canvas": (CANVAS, {
        "byronada_101": 2, "byronada_102": 0, "hopper_grace_103": 2, "müllerjürgen_104": 1,
        "onlypdf_105": 0, "typist_106": 2, "linker_107": 0, "zipper_108": 2, "twice_109": 2,
        "notepad_110": 2, "often_111": 2}),
    "from Moodle": (MOODLE, {
        "Ada Byron_11": 2, "Ada Byron_12": 1, "Group 2-José Núñez_13": 2, "Ty Pist_14": 2,
        "Chat Ty_15": 0, ". Mono_16": 2}),
    "from Blackboard": (BLACKBOARD, {
        "s_ada": 2, "s_bob": 1, "s_cy": 2, "s_dee": 0, "s_eve": 2, "s_fay": 2}),
    "from GitHub Classroom": (GITHUB, {"lab-3-ada-b": 2, "lab-3-ada-c": 1, "lab-3-ada-d": 0}),
    "with a folder or a file for each": (PLAIN, {"ada": 2, "bob.s": 1, "cy.zip": 2, "dee": 0}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_zip_file_and_its_folder_give_each_student_one_mark(work: Workspace, layout: str) -> None:
    files, expected = LAYOUTS[layout]
    result, students = mark_zip(work, files)
    assert points(students) == expected
    assert result.stdout.startswith(f"{len(expected)} students, {layout}\n")
    assert result.stderr == ""
    for name, contents in files.items():
        work.write(f"unpacked/again/{name}", contents)
    assert mark_path(work, "unpacked", "--jobs", "1")[0].stdout == result.stdout


def test_the_teacher_sees_why_a_student_has_no_program_and_what_was_chosen(work: Workspace) -> None:
    result, students = mark_zip(work, CANVAS)
    assert "onlypdf_105: 0 of 2 points (no assembly was handed in, only add.pdf)" in result.stdout
    assert "hopper_grace_103: 2 of 2 points, handed in late\n" in result.stdout
    assert students["hopper_grace_103"]["student"] == {
        "name": "hopper_grace", "id": "103", "late": True}
    assert "add-1.s is the latest upload of add.s" in students["twice_109"]["notes"]
    assert [name for name in students if "notes" in students[name]] == [
        "müllerjürgen_104", "notepad_110", "twice_109", "typist_106"]
    students = mark_zip(work, BLACKBOARD)[1]
    assert "latest attempt was marked, from 2024-02-01 at 08:30" in students["s_ada"]["notes"]
    assert first_message(students["s_dee"]) == "no file was handed in"


def test_the_summary_says_how_many_passed_each_test(work: Workspace) -> None:
    result, _ = mark_zip(work, PLAIN)
    assert "\nPassed        Test\n     3   75%  no carry\n     2   50%  a carry\n" in result.stdout
    assert work.read_json("report.json")["summary"] == [
        {"name": "no carry", "passed": 3}, {"name": "a carry", "passed": 2}]


@pytest.mark.parametrize("files, words, rows", [
    ({"byronada_LATE_101_9_add.s": HALF_RIGHT, "lee_sam102_question_7_10_add.s": RIGHT}, [], [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Adding"],
        ["Points Possible", "", "", "", "", "2"],
        ["byronada", "101", "", "", "", "1"], ["lee_sam102", "102", "", "", "", "2"]]),
    ({"Byron, Ada_11_assignsubmission_file/add.s": HALF_RIGHT}, ["--out-of", "12.5"], [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
        ["Participant 11", "Byron, Ada", "6.25", "12.5", "-"]]),
    ({f"Lab 3_{name}_attempt_2024-01-30-09-00-00_add.s": RIGHT for name in ("a_b", "ab")},
     ["--column", "Lab 3 [Total Pts: 2 Score] |77"],
     [["Username", "Lab 3 [Total Pts: 2 Score] |77"], ["a_b", "2"], ["ab", "2"]]),
    (GITHUB, [], [["github_username", "points_awarded", "points_available"],
                  ["ada-b", "2", "2"], ["ada-c", "1", "2"], ["ada-d", "0", "2"]]),
])
def test_the_gradebook_is_in_its_sites_form(work: Workspace, files: dict[str, Text],
                                            words: list[str], rows: list[list[str]]) -> None:
    mark_zip(work, files, "--gradebook", "gradebook.csv", *words)
    assert rows_of(work, "gradebook.csv") == rows


def test_an_anonymous_download_is_marked_but_has_no_gradebook(work: Workspace) -> None:
    files = {"anon_x7Qp2_91_1_add.s": RIGHT, "LATE_anon_12345_92_add.s": WRONG}
    assert points(mark_zip(work, files)[1]) == {"anon_x7Qp2": 2, "anon_12345": 0}
    result = work.hilo("test", "suite.yaml", "--class", "class.zip", "--gradebook", "out.csv")
    assert result.status == 2 and "anonymous" in result.stderr


def test_names_in_old_zip_files_keep_their_accents(work: Workspace) -> None:
    plain = zipped({"Jos@ M#ller_1_assignsubmission_file_/add.s": RIGHT, "Ren%%e_2_assignsubmission"
                    "_file_\\add.s": RIGHT})
    old = plain.replace(b"Jos@ M#ller", "José Müller".encode("cp437"))
    unflagged = old.replace(b"Ren%%e", "Renée".encode())
    assert points(mark_zip(work, unflagged)[1]) == {"José Müller_1": 2, "Renée_2": 2}


def test_a_program_of_several_files_survives_canvas_renaming_them(work: Workspace) -> None:
    main = '.include "Macros.asm"\n.include "given.asm"\nadd2: sum\nj part\n'
    macros = ".macro sum\nplus\n.end_macro\n"
    work.write("given.asm", ".macro plus\naddu $v0, $a0, $a1\n.end_macro\n")
    suite = SUITE.replace("program: add.s", "program: [part-1.s, part-2.s]\nincludes: given.asm")
    files = {"ada_1_11_part-1-3.s": main, "ada_1_12_part-2.s": ".globl part\npart: jr $ra\n",
             "ada_1_13_macros-2.asm": macros, "ada_1_14_given.asm": "changed"}
    students = mark_zip(work, files, suite=suite)[1]
    assert points(students) == {"ada_1": 2} and "notes" not in students["ada_1"]


def test_the_work_starts_where_the_suite_expects_it(work: Workspace) -> None:
    files = {"ada.zip": zipped({"lab/src/add.s": '.include "../plus.inc"\njr $ra\n',
                                "lab/plus.inc": "add2: addu $v0, $a0, $a1\n"}),
             "bob/hw.zip": zipped({"src/add.s": WRONG}), "bob/hw/src/add.s": RIGHT}
    for program in ("program: src/add.s", "program: add.s", ""):
        students = mark_zip(work, files, suite=SUITE.replace("program: add.s", program))[1]
        assert points(students) == {"ada.zip": 2, "bob": 2} and "notes" not in students["ada.zip"]


def test_sections_in_folders_are_one_class_and_stray_files_are_named(work: Workspace) -> None:
    files = {f"section {i % 2}/s_{i}_9_add.s": RIGHT for i in range(3)} | {"mailed.s": RIGHT}
    result, students = mark_zip(work, files)
    assert list(students) == ["s_0", "s_1", "s_2"]
    assert "mailed.s is no student's work" in result.stderr


def test_the_layout_can_be_named(work: Workspace) -> None:
    files = {"lab_3_2024001_ada.s": RIGHT, "lab_3_2024002_bob.s": WRONG}
    assert points(mark_zip(work, files, "--layout", "plain")[1]) == {
        "lab_3_2024001_ada.s": 2, "lab_3_2024002_bob.s": 0}


def test_many_numbered_files_are_not_one_student_from_canvas(work: Workspace) -> None:
    assert len(mark_zip(work, {f"lab_3_{i}_add.s": RIGHT for i in range(12)})[1]) == 12


def test_a_misnamed_program_is_told_from_the_files_beside_it(work: Workspace) -> None:
    work.write("handout/add.s", WRONG)
    work.write("handout/main.s", "main: jal add2\n")
    files = {"ada/mine.s": '.include "plus.s"\njr $ra\n', "ada/main.s": "main: jal add2\r\n",
             "ada/plus (1).s": "add2: addu $v0, $a0, $a1\n",
             "bob/add.s": WRONG, "bob/final.s": RIGHT, "bob/backup.s": RIGHT,
             "cy/one.s": RIGHT, "cy/two.s": HALF_RIGHT, "dee/add.s": WRONG}
    students = mark_zip(work, files, suite=SUITE + "starter: [handout/add.s, handout/main.s]\n")[1]
    assert points(students) == {"ada": 2, "bob": 2, "cy": 0, "dee": 0}
    assert "so mine.s was marked" in students["ada"]["notes"]
    assert "add.s is still the starter code" in students["bob"]["notes"]
    assert first_message(students["cy"]).endswith("the folder has one.s, two.s")
    assert "notes" not in students["dee"]


def test_a_download_in_the_wrong_place_gets_a_hint(work: Workspace) -> None:
    work.write("downloads/class.zip", zipped(CANVAS))
    assert "give it to --class" in mark_path(work, "downloads")[0].stderr
    assert "give it to --class" in work.hilo("test", "suite.yaml", "downloads/class.zip").stderr


def test_a_class_of_one_is_not_taken_for_a_folder_of_students(work: Workspace) -> None:
    assert list(mark_zip(work, {"class/ada/add.s": RIGHT, "class/ada/b.s": ""})[1]) == ["ada"]


def test_feedback_does_not_go_among_the_students_files(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    work.write("class/ada_1_71_add.s", RIGHT)
    work.write("class/ada_1_71_feedback.txt", "her own")
    result = work.hilo("test", "suite.yaml", "--class", "class", "--feedback", "./class/")
    assert result.status == 2 and "a folder of its own" in result.stderr
    assert work.read("class/ada_1_71_feedback.txt") == b"her own"


def test_the_suite_and_old_feedback_in_the_folder_are_not_students(work: Workspace) -> None:
    work.write("ada/add.s", RIGHT)
    work.write("bob/add.s", WRONG)
    work.write("teacher.s", "helper: jr $ra\n")
    for _ in range(2):
        students = mark_path(work, ".", "--feedback", "out", suite=SUITE + "files: teacher.s\n")[1]
        assert points(students) == {"ada": 2, "bob": 0}


def test_one_student_can_be_marked_and_debugged(work: Workspace) -> None:
    students = mark_zip(work, CANVAS)[1]
    command = first_message(students["byronada_102"]).splitlines()[-1]
    assert "hilo test suite.yaml --class class.zip byronada_102 --debug " in command
    start = ["test", "suite.yaml", "--class", "class.zip"]
    assert "li $v0, 0" in work.hilo(*start, "102", "--debug", "1", stdin="list\n").stdout
    assert "pass  a carry" in work.succeed(*start, "zipper").stdout
    assert "both byronada_101 and byronada_102" in work.hilo(*start, "byronada").stderr
    assert "did you mean zipper?" in work.hilo(*start, "ziper").stderr


def test_shards_share_the_class_and_one_feedback_folder(work: Workspace) -> None:
    names = [name for part in ("1/2", "2/2")
             for name in mark_zip(work, MOODLE, "--shard", part, "--feedback", "out")[1]]
    assert names == sorted(LAYOUTS["from Moodle"][1])
    assert len(list((work.folder / "out").iterdir())) == len(names)
