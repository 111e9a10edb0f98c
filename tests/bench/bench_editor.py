"""How long `hilo lsp` takes from an edit to its diagnostics, and to answer other questions."""
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

from measure import HILO, ROOT, print_table

sys.path.append(str(ROOT / "tests" / "editor"))
from language_client import Client  # noqa: E402

PROCEDURE = """\
# Adds up the words of list{0}.
sum{0}: la    $t0, list{0}
        li    $v0, 0
loop{0}: lw    $t1, 0($t0)          # the next word
        addu  $v0, $v0, $t1
        addi  $t0, $t0, 4
        blt   $t1, 100, loop{0}
        jr    $ra
        .data
list{0}: .word 1, 2, 100; .text
"""
LINE = "main:   jal   sum0"
EDITS = {"No mistake": "main:   jal   sum1", "A misspelt instruction": "main:   jall  sum0",
         "An undefined label": "main:   jal   smu0"}


def processor_time(client: Client) -> float:
    time.sleep(0.005)  # Linux brings the figure up to date when the server goes back to waiting.
    return int(Path(f"/proc/{client.process.pid}/schedstat").read_text().split()[0]) / 1e9


def milliseconds(client: Client, action: Callable[[], Any], between: Callable[[], Any]) -> str:
    """The server's CPU time, and then the time that the editor waits."""
    used, waited = [], []
    for _ in range(11):
        between()
        before, start = processor_time(client), time.perf_counter()
        action()
        waited.append(time.perf_counter() - start)
        used.append(processor_time(client) - before)
    return f"{1000 * statistics.median(used):.1f} ({1000 * statistics.median(waited):.1f})"


def measure_file(lines: int, neighbours: int) -> list[object]:
    with tempfile.TemporaryDirectory() as name:
        for i in range(neighbours):
            Path(name, f"{i}.s").write_text("main:\n" + "".join(map(PROCEDURE.format, range(10))))
        client = Client([HILO], Path(name))
        # The line that changes is the last, which takes longest to find.
        client.open("a.s", "".join(map(PROCEDURE.format, range(lines // 10))) + LINE)
        client.read()

        def edit(text: str) -> None:
            span = {"start": {"line": lines, "character": 0},
                    "end": {"line": lines, "character": 99}}
            client.notify("textDocument/didChange",
                          client.about("a.s", contentChanges=[{"range": span, "text": text}]))
            assert len(client.read()["params"]["diagnostics"]) == ("jal   sum" not in text)

        row: list[object] = [f"{lines:,}", f"{neighbours:,}"]
        row += [milliseconds(client, lambda: edit(text), lambda: edit(LINE))
                for text in EDITS.values()]
        place = client.about("a.s", position={"line": lines, "character": 15})
        for method in ("hover", "references"):
            row.append(milliseconds(client, lambda: client.ask(f"textDocument/{method}", place),
                                    lambda: (edit(EDITS["No mistake"]), edit(LINE))))
        client.stop()
        return row


def main() -> None:
    print_table("hilo lsp: CPU (and waiting) milliseconds for diagnostics, and for a question",
                ["Lines", "Other files in the folder", *EDITS, "Hover", "References"],
                (measure_file(*size) for size in ((5000, 0), (5000, 50), (5000, 1000), (50000, 0))))
