"""What one student hands in can spoil no other's mark, and reach nothing outside the results."""
import os
import re
import zipfile

import pytest

from downloads import (RIGHT, SUITE, WRONG, first_message, mark_path, mark_zip, points, rows_of,
                       zipped)
from harness import WINDOWS, Text, Workspace

MIB = 1 << 20


def with_field(archive: bytes, name: str, offset: int, value: bytes) -> bytes:
    """Changes what the zip file's directory says of one entry."""
    start = archive.rindex(name.encode()) - 46 + offset
    return archive[:start] + value + archive[start + len(value):]


def nested(depth: int) -> bytes:
    return zipped({"add.s": RIGHT} if depth == 1 else {"in.zip": nested(depth - 1)})


def test_a_damaged_or_oversized_entry_fails_its_student_alone(work: Workspace) -> None:
    files: dict[str, Text] = {
        "fine_1_1_add.s": RIGHT, "fine_1_2_video.mp4": "x", "fine_1_3_broken.zip": "PK",
        "deep_2_1_a.zip": nested(3), "deeper_3_1_a.zip": nested(4),
        "flipped_4_1_add.s": RIGHT + "# flip",
        "large_5_1_add.s": RIGHT, "bomb_6_1_add.s": RIGHT + "#" * 1000, "huge_7_1_a.zip": nested(1),
        "cut_8_1_a.zip": nested(1)[:-30], "locked_9_1_add.s": RIGHT, "odd_10_1_add.s": RIGHT,
        "rar_11_1_a.rar": "Rar!", "lost_12_1_add.s": RIGHT, "short_13_1_add.s": RIGHT,
        "many_14_1_a.zip": zipped(((f"{i}", "") for i in range(10001)), zipfile.ZIP_STORED),
        "zed_15_1_add.s": RIGHT}
    archive = zipped(files, zipfile.ZIP_STORED).replace(b"# flip", b"# flop")
    flags, method, size, place = 8, 10, 24, 42
    for name, offset, value in [
            ("fine_1_2", size, 3000 * MIB), ("large_5", size, 8 * MIB + 1),
            ("bomb_6", size, len(RIGHT)), ("huge_7", size, 65 * MIB), ("short_13", size, 999),
            ("locked_9", flags, 1), ("odd_10", method, 9), ("lost_12", place, 2000 * MIB)]:
        field = value.to_bytes(2 if offset < size else 4, "little")
        archive = with_field(archive, name, offset, field)
    result, students = mark_zip(work, archive)
    reasons = {
        "deeper_3": "only 3 deep", "flipped_4": "damaged", "large_5": "limit of 8 MiB",
        "bomb_6": "damaged", "huge_7": "64 MiB", "cut_8": "cut short", "locked_9": "password",
        "odd_10": "Deflate", "rar_11": "zip files", "lost_12": "damaged", "short_13": "damaged",
        "many_14": "10,000 files"}
    assert points(students) == dict.fromkeys(reasons, 0) | {"fine_1": 2, "deep_2": 2, "zed_15": 2}
    for name, reason in reasons.items():
        assert reason in first_message(students[name])
        assert re.search(rf"{name}: 0 of 2 points \(cannot read .*{reason}", result.stdout)
    assert "cannot read broken.zip" in students["fine_1"]["notes"]


@pytest.mark.parametrize("contents, complaint", [
    (zipped({"ada.s": RIGHT})[:-9], "cut short"), (RIGHT, "not a zip file"),
    (zipped({"notes.pdf": ""}), "no student's work in it"), (None, "cannot read class.zip")],
    ids=["cut", "text", "no students", "missing"])
def test_a_bad_download_marks_nobody(work: Workspace, contents: Text, complaint: str) -> None:
    work.write("suite.yaml", SUITE)
    if contents is not None:
        work.write("class.zip", contents)
    result = work.hilo("test", "suite.yaml", "--class", "class.zip", "--csv", "marks.csv",
                       "--feedback", "out")
    assert result.status == 2 and complaint in result.stderr
    assert {path.name for path in work.folder.iterdir()} <= {"suite.yaml", "class.zip"}


def test_no_result_overwrites_the_download(work: Workspace) -> None:
    mark_zip(work, {"ada.s": RIGHT})
    before = work.read("class.zip")
    for option in ("--csv", "--similarity", "--matches", "--feedback"):
        assert work.hilo("test", "suite.yaml", "--class", "class.zip", option,
                         "class.zip").status == 2
    assert work.read("class.zip") == before


def test_no_name_leads_outside_the_feedback_folder(work: Workspace) -> None:
    names = ["../../up", "..\\..\\back", "/tmp/root", "C:\\drive", "C:stream", "a/../../b", "con",
             "NUL.s", "COM1 .x", "lpt\u00b9.x", "Ada", "ADA", "a:b", "a?b", "-rf", "dot.",
             "é" * 300, "é" * 301, "new\nline\x1b[2J", "Émile", "émile", "*<>|\""]
    files = {f"{name}/add.s": f"# {i}\n{WRONG}" for i, name in enumerate(names)}
    result, students = mark_zip(work, files, "--feedback", "a/b/out")
    assert len(students) == len(names) and "\x1b" not in result.stdout
    made = {path for path in work.folder.rglob("*") if path.is_file()}
    feedback = made - {work.folder / name for name in ("suite.yaml", "class.zip", "report.json")}
    assert {path.parent for path in feedback} == {work.folder / "a/b/out"}
    owners = [path.read_text().splitlines()[1].rsplit(": ", 1)[0] for path in feedback]
    assert sorted(owners) == sorted(students)
    for name in (path.name for path in feedback):
        assert re.fullmatch(r'[^-. ][^\0-\x1f/\\:*?"<>|]*_feedback\.txt', name)
        assert not re.match(r"(con|nul|com\d|lpt.) *\.", name, re.I) and len(name.encode()) < 200


@pytest.mark.skipif(WINDOWS, reason="it makes links")
def test_links_are_not_followed(work: Workspace) -> None:
    work.write("class/ada/add.s", RIGHT)
    work.write("precious.txt", "mine")
    os.mkdir(work.folder / "class/bob")
    os.mkdir(work.folder / "out")
    os.symlink("../ada/add.s", work.folder / "class/bob/add.s")
    os.symlink("../precious.txt", work.folder / "out/ada_feedback.txt")
    students = mark_path(work, "class", "--feedback", "out")[1]
    assert points(students) == {"ada": 2, "bob": 0}
    assert "symbolic link" in first_message(students["bob"])
    assert work.read("precious.txt") == b"mine"


def test_a_student_can_include_nothing_of_anyone_else(work: Workspace) -> None:
    work.write("answer.s", RIGHT)
    paths = ["../ada/add.s", "x/../../ada/add.s", "../answer.s", "../suite.yaml",
             (work.folder / "answer.s").as_posix()]
    files = {f"thief{i}/add.s": f'.include "{path}"\n' for i, path in enumerate(paths)}
    students = mark_zip(work, files | {"ada/add.s": RIGHT})[1]
    assert students.pop("ada")["points"] == 2
    for thief in students.values():
        assert "not in the submission's folder" in first_message(thief)


def test_a_feedback_file_has_only_what_its_student_may_see(work: Workspace) -> None:
    hidden = "{name: more, hidden: true, call: add2, args: [4321, 1], expect: {$v0: 1}}"
    suite = f"{SUITE}  - {hidden}\n"
    files = {"ada_1_71_add.s": WRONG, "bob_LATE_2_72_add.s": "add2: oops \x1b[2J\n"}
    mark_zip(work, files, "--feedback", "out", suite=suite)
    assert sorted(os.listdir(work.folder / "out")) == [
        "ada_1_71_feedback.txt", "bob_2_72_feedback.txt"]
    ada, bob = (work.read(f"out/{name}_feedback.txt").decode() for name in ("ada_1_71", "bob_2_72"))
    assert ada.startswith("Adding\nada_1: 0 of 3 points\n\nFAIL  no carry\n")
    assert "expected $v0 = 3" in ada and "FAIL  more\n      this test is hidden" in ada
    assert not re.search("4321|bob|class.zip|suite.yaml", ada)
    assert "oops" in bob and "handed in late" in bob and not re.search("\x1b|ada", bob)


def test_feedback_needs_no_download(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    work.write("class/a/ada.s", RIGHT)
    work.write("class/bob.s", WRONG)
    work.hilo("test", "suite.yaml", "class/a/ada.s", "class/bob.s", "--feedback", "out")
    assert b"2 of 2" in work.read("out/a_ada.s_feedback.txt")
    assert b"0 of 2" in work.read("out/bob.s_feedback.txt")


def test_names_stay_text_in_every_table(work: Workspace) -> None:
    program = RIGHT + "".join(f"li $t0, {i}\n" for i in range(20))
    files = {f"{name}_{i}_assignsubmission_file/=1+1.s": program
             for i, name in enumerate(["=SUM(A1)", '@x",y', "+1", "-1"])}
    mark_zip(work, files, "--csv", "a.csv", "--gradebook", "b.csv", "--similarity", "c.csv")
    for table, count in (("a.csv", 4), ("b.csv", 4), ("c.csv", 6)):
        heading, *rows = rows_of(work, table)
        assert [len(row) for row in rows] == [len(heading)] * count
        assert not [cell for row in rows for cell in row if re.match(r"[-=+@].", cell)]


@pytest.mark.parametrize("words, complaint", [
    (["--gradebook", "g.csv"], "needs --class"), (["--out-of", "10"], "needs --gradebook"),
    (["--class", "class.zip", "--gradebook", "g.csv", "--out-of", "0"], "above 0"),
    (["--class", "class.zip", "--gradebook", "g.csv"], "no gradebook"),
    (["--similarity", "s.csv", "--shard", "1/2"], "part of the class")])
def test_options_that_cannot_work_are_refused(work: Workspace, words: list[str],
                                              complaint: str) -> None:
    work.write("suite.yaml", SUITE)
    work.write("class.zip", zipped({"ada.s": RIGHT}))
    result = work.hilo("test", "suite.yaml", *words)
    assert result.status == 2 and complaint in result.stderr
