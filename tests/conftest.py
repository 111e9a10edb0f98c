"""Gives each test that asks for `work` a folder of its own."""
import signal
from pathlib import Path

import pytest

from harness import Workspace

# Tests send these to hilo, which would go on ignoring them under nohup or in a background job.
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def work(tmp_path: Path) -> Workspace:
    return Workspace(tmp_path)
