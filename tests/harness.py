"""Runs hilo and its peers for the tests, as a user would."""
import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

ROOT = Path(__file__).resolve().parent.parent
HILO = ROOT / os.environ.get("HILO", "build/hilo")
# HILO_RUNNER starts a hilo that was built for another system: `wine` or `qemu-aarch64`, say.
COMMAND = [*shlex.split(os.environ.get("HILO_RUNNER", "")), str(HILO)]
WINDOWS = HILO.suffix == ".exe"

# A sanitizer's report must not pass for one of hilo's own statuses.
SANITIZER_STATUS = 199
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[variable] = f"exitcode={SANITIZER_STATUS}"

Word = Union[str, Path]
Text = Union[str, bytes]


def as_bytes(text: Text) -> bytes:
    return text.encode() if isinstance(text, str) else text


@dataclass
class Result:
    status: int
    output: bytes
    stderr: str

    @property
    def stdout(self) -> str:
        return self.output.decode(errors="replace")


@dataclass
class Workspace:
    """An empty folder to run commands in."""
    folder: Path

    def write(self, name: str, contents: Text) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(contents))
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def read_json(self, name: str) -> Any:
        return json.loads(self.read(name))

    def execute(self, *command: Word, stdin: Text = "") -> Result:
        done = subprocess.run(command, input=as_bytes(stdin), cwd=self.folder,
                              capture_output=True, timeout=120)
        return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def tool(self, *command: Word, stdin: Text = "") -> Result:
        """Runs a command that must succeed."""
        result = self.execute(*command, stdin=stdin)
        assert result.status == 0, result.stderr
        return result

    def hilo(self, *arguments: Word, stdin: Text = "") -> Result:
        """Runs hilo, which may fail but must not crash."""
        result = self.execute(*COMMAND, *arguments, stdin=stdin)
        # A crash is a negative status on POSIX, and a huge one on Windows.
        assert 0 <= result.status <= 255 and result.status != SANITIZER_STATUS, result.stderr
        return result

    def succeed(self, *arguments: Word, stdin: Text = "") -> Result:
        return self.tool(*COMMAND, *arguments, stdin=stdin)

    def run(self, source: Text, *options: Word, stdin: Text = "") -> Result:
        """Saves `source` as program.s and runs it."""
        self.write("program.s", source)
        return self.hilo("run", "program.s", *options, stdin=stdin)
