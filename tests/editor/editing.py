"""Starts `hilo lsp` in a folder of files."""
import os
from contextlib import contextmanager
from typing import Any, Iterator

from harness import COMMAND, WINDOWS, Text, Workspace
from language_client import Client

FOLDER = "week 1 é%41"


@contextmanager
def editing(work: Workspace, files: dict[str, Text], *options: str,
            **settings: Any) -> Iterator[Client]:
    """The first of the files is open."""
    for name, text in files.items():
        work.write(f"{FOLDER}/{name}", text)
    drive = "z:" if WINDOWS and os.name != "nt" else ""
    client = Client(COMMAND, work.folder / FOLDER, *options, prefix=drive, **settings)
    try:
        client.open(next(iter(files)))
        yield client
    finally:
        status = client.stop()
    assert status == 0
