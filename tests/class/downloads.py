"""Makes downloads as course sites do, and marks them."""
import csv
import io
import warnings
import zipfile
from typing import Any, Iterable, Union

from harness import Result, Text, Word, Workspace, as_bytes

Files = Union[dict[str, Text], Iterable[tuple[str, Text]]]

RIGHT = "add2: addu $v0, $a0, $a1\njr $ra\n"
HALF_RIGHT = "add2: or $v0, $a0, $a1\njr $ra\n"
WRONG = "add2: li $v0, 0\njr $ra\n"
PDF = b"%PDF-1.7\n\0\xff"
SUITE = """\
name: Adding
program: add.s
tests:
  - {name: no carry, call: add2, args: [1, 2], expect: {$v0: 3}}
  - {name: a carry, call: add2, args: [3, 3], expect: {$v0: 6}}
"""


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Names are stored as they are given, even twice."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, contents in files.items() if isinstance(files, dict) else files:
            archive.writestr(zipfile.ZipInfo(name), as_bytes(contents), method)
    return out.getvalue()


def mark_path(work: Workspace, path: str, *words: Word,
              suite: str = SUITE) -> tuple[Result, dict[str, Any]]:
    """Returns each student's entry in the report too, by name."""
    work.write("suite.yaml", suite)
    result = work.hilo("test", "suite.yaml", "--class", path, "--report", "report.json", *words)
    assert result.status in (0, 1), result.stderr
    entries = work.read_json("report.json")["submissions"]
    students = {entry["name"]: entry for entry in entries}
    assert len(students) == len(entries)
    return result, students


def mark_zip(work: Workspace, files: Union[Files, bytes], *words: Word,
             suite: str = SUITE) -> tuple[Result, dict[str, Any]]:
    work.write("class.zip", files if isinstance(files, bytes) else zipped(files))
    return mark_path(work, "class.zip", *words, suite=suite)


def points(students: dict[str, Any]) -> dict[str, float]:
    return {name: entry["points"] for name, entry in students.items()}


def first_message(entry: Any) -> str:
    return str(entry["tests"][0]["message"])


def rows_of(work: Workspace, name: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(work.read(name).decode(), newline="")))
