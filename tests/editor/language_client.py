"""Speaks to `hilo lsp` as an editor does."""
import json
import re
import subprocess
from pathlib import Path
from typing import Any, Optional, Sequence
from urllib.parse import quote, unquote

CAPABILITIES = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*$", text)


def offset_of(text: str, position: Any) -> int:
    lines = lines_of(text)
    start = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]]
    return sum(map(len, lines[:position["line"]])) + len(start.decode("utf-16-le"))


def position_of(text: str, offset: int) -> dict[str, int]:
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def apply_edits(text: str, edits: Sequence[Any]) -> str:
    spans = [(offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"]),
              edit["newText"]) for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def frame(message: Any) -> bytes:
    body = json.dumps(message, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """Files are named from `folder`."""

    def __init__(self, command: Sequence[Any], folder: Path, *options: str,
                 capabilities: Optional[Any] = CAPABILITIES, prefix: str = "") -> None:
        self.folder = folder
        self.base = "file:///" + quote(prefix + folder.as_posix()).lstrip("/") + "/"
        self.texts: dict[str, str] = {}
        self.published: dict[str, Any] = {}
        self.publications = 0
        self.serial = 0
        self.process = subprocess.Popen([*command, "lsp", *options], cwd=folder,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if capabilities is not None:
            self.ask("initialize", {"capabilities": capabilities})
            self.notify("initialized", {})

    def stop(self) -> int:
        self.process.communicate(frame({"id": 0, "method": "shutdown"}) + frame({"method": "exit"}))
        return self.process.returncode

    # ---- Messages ----

    def write(self, data: bytes) -> None:
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Any:
        header = re.fullmatch(rb"Content-Length: (\d+)\r\n", self.process.stdout.readline())
        assert header and self.process.stdout.readline() == b"\r\n"
        message = json.loads(self.process.stdout.read(int(header[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[self.name(message["params"]["uri"])] = message["params"]["diagnostics"]
            self.publications += 1
        return message

    def reply(self) -> Any:
        message = self.read()
        while "id" not in message:
            message = self.read()
        return message

    def notify(self, method: str, parameters: Any) -> None:
        self.write(frame({"jsonrpc": "2.0", "method": method, "params": parameters}))

    def request(self, method: str, parameters: Any) -> Any:
        self.serial += 1
        self.write(frame({"jsonrpc": "2.0", "id": self.serial, "method": method,
                          "params": parameters}))
        reply = self.reply()
        assert reply["id"] == self.serial
        return reply

    def ask(self, method: str, parameters: Any) -> Any:
        reply = self.request(method, parameters)
        assert "error" not in reply, reply
        return reply["result"]

    # ---- Files ----

    def uri(self, name: str) -> str:
        return name if name.startswith("untitled:") else self.base + quote(name)

    def name(self, uri: str) -> str:
        path, base = unquote(uri), unquote(self.base)
        return path[len(base):] if path.lower().startswith(base.lower()) else path

    def about(self, name: str, **more: Any) -> dict[str, Any]:
        return {"textDocument": {"uri": self.uri(name)}, **more}

    def text(self, name: str) -> str:
        return self.texts[name] if name in self.texts else (
            (self.folder / name).read_bytes().decode())

    def open(self, name: str, text: Optional[str] = None) -> None:
        self.texts[name] = self.text(name) if text is None else text
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri(name), "languageId": "mips", "version": 1, "text": self.texts[name]}})

    def close(self, name: str) -> None:
        del self.texts[name]
        self.notify("textDocument/didClose", self.about(name))

    def replace(self, name: str, old: str, new: str) -> None:
        text = self.texts[name]
        start = text.index(old)
        span = {"start": position_of(text, start), "end": position_of(text, start + len(old))}
        self.texts[name] = text.replace(old, new, 1)
        self.notify("textDocument/didChange",
                    self.about(name, contentChanges=[{"range": span, "text": new}]))

    def at(self, name: str, marked: str, **more: Any) -> dict[str, Any]:
        """The place of the | in a piece of the file, such as "jal |gcd"."""
        text = self.text(name)
        offset = text.index(marked.replace("|", "")) + marked.index("|")
        return self.about(name, position=position_of(text, offset), **more)

    def quote(self, name: str, span: Any) -> str:
        """Such as "main.s:3 loop"."""
        text = self.text(name)
        words = text[offset_of(text, span["start"]):offset_of(text, span["end"])]
        return f"{name}:{span['start']['line'] + 1} {words}"

    # ---- Questions ----

    def diagnostics(self) -> dict[str, Any]:
        self.ask("hilo/program", self.about("none.s"))  # They come before any answer.
        return self.published

    def marks(self) -> list[str]:
        return sorted(self.quote(name, diagnostic["range"])
                      for name, found in self.diagnostics().items() for diagnostic in found)

    def hover(self, name: str, marked: str) -> str:
        result = self.ask("textDocument/hover", self.at(name, marked))
        return result["contents"]["value"] if result else ""

    def definition(self, name: str, marked: str) -> Optional[str]:
        found = self.ask("textDocument/definition", self.at(name, marked))
        return found and self.quote(self.name(found["uri"]), found["range"])

    def references(self, name: str, marked: str, with_definition: bool = True) -> list[str]:
        found = self.ask("textDocument/references",
                         self.at(name, marked, context={"includeDeclaration": with_definition}))
        return sorted(self.quote(self.name(use["uri"]), use["range"]) for use in found)

    def edited(self, edit: Any) -> dict[str, str]:
        return {self.name(uri): apply_edits(self.text(self.name(uri)), edits)
                for uri, edits in edit["changes"].items()}

    def formatted(self, name: str) -> str:
        options = {"tabSize": 8, "insertSpaces": True}
        return apply_edits(self.text(name), self.ask("textDocument/formatting",
                                                     self.about(name, options=options)))

    def program(self, name: str) -> list[str]:
        return [Path(path).name for path in self.ask("hilo/program", self.about(name))]
