"""Plays the editor's part in the Debug Adapter Protocol, with a real `hilo dap`."""
import json
import queue
import subprocess
import threading
from typing import Any, Optional

from harness import COMMAND, Workspace

Json = dict[str, Any]


class Client:
    def __init__(self, work: Workspace):
        self.work = work
        self.process = subprocess.Popen([*COMMAND, "dap"], cwd=work.folder, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.arrived: queue.Queue = queue.Queue(maxsize=16)
        self.events: list[Json] = []
        self.output = {"stdout": "", "stderr": "", "console": ""}
        self.sent = self.received = 0
        threading.Thread(target=self.read_stream, daemon=True).start()

    # ---- Messages ----

    def read_stream(self) -> None:
        stream = self.process.stdout
        while header := stream.readline():
            is_header = header.startswith(b"Content-Length: ") and stream.readline() == b"\r\n"
            self.arrived.put(stream.read(int(header.split()[1])) if is_header else header)
        self.arrived.put(b"")

    def receive(self) -> Json:
        text = self.arrived.get(timeout=60)
        assert text, self.process.stderr.read().decode()
        message = json.loads(text.decode())
        self.received += 1
        assert message["seq"] == self.received
        if message.get("event") == "output":
            self.output[message["body"]["category"]] += message["body"]["output"]
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def write(self, data: bytes) -> None:
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def write_framed(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def send(self, command: str, /, **arguments: Any) -> None:
        self.sent += 1
        self.write_framed(json.dumps({"seq": self.sent, "type": "request", "command": command,
                                      "arguments": arguments}).encode())

    def reply(self) -> Json:
        while (message := self.receive())["type"] != "response":
            pass
        return message

    def ask(self, command: str, /, **arguments: Any) -> Json:
        """Returns the body of a reply that must be a success."""
        self.send(command, **arguments)
        reply = self.reply()
        assert reply["success"], reply["message"]
        assert (reply["request_seq"], reply["command"]) == (self.sent, command)
        return reply["body"]

    def refusal(self, command: str, /, **arguments: Any) -> str:
        self.send(command, **arguments)
        reply = self.reply()
        assert not reply["success"] and reply["request_seq"] == self.sent
        return reply["message"]

    def event(self, *names: str) -> Json:
        """Takes the first event that has one of those names."""
        while not (found := [event for event in self.events if event["event"] in names]):
            self.receive()
        self.events.remove(found[0])
        return found[0].get("body", {})

    def await_output(self, category: str, text: str) -> None:
        while text not in self.output[category]:
            self.receive()

    def close(self) -> None:
        try:
            self.ask("disconnect")
            assert self.process.wait(timeout=60) == 0
            assert self.process.stderr.read() == b""
        finally:
            self.process.kill()

    # ---- What a user does ----

    def initialize(self, **arguments: Any) -> Json:
        capabilities = self.ask("initialize", adapterID="hilo", **arguments)
        self.event("initialized")
        return capabilities

    def launch(self, source: Optional[str] = None, **arguments: Any) -> None:
        """Saves any `source` as program.s, and launches that."""
        if self.sent == 0:
            self.initialize()
        if source is not None:
            arguments["program"] = str(self.work.write("program.s", source))
        self.ask("launch", **arguments)

    def start(self, source: Optional[str] = None, **arguments: Any) -> None:
        self.launch(source, **arguments)
        self.ask("configurationDone")

    def open(self, source: Optional[str] = None, **arguments: Any) -> None:
        self.start(source, stopOnEntry=True, **arguments)
        assert self.stop() == "entry"

    def set_breakpoints(self, *breakpoints: Any, file: str = "program.s") -> list[Json]:
        wanted = [{"line": each} if isinstance(each, int) else each for each in breakpoints]
        return self.ask("setBreakpoints", source={"path": str(self.work.folder / file)},
                        breakpoints=wanted)["breakpoints"]

    def stop(self) -> str:
        """Waits for a stop or the exit, and says which kind it was."""
        self.stopped = self.event("stopped", "exited")
        return self.stopped.get("reason") or f"exited {self.stopped['exitCode']}"

    def move(self, command: str, **arguments: Any) -> tuple[str, int]:
        self.ask(command, threadId=1, **arguments)
        return self.stop(), self.line()

    def finish(self) -> str:
        self.ask("continue", threadId=1)
        return self.stop()

    def frames(self, **arguments: Any) -> list[Json]:
        return self.ask("stackTrace", threadId=1, **arguments)["stackFrames"]

    def line(self) -> int:
        return self.frames()[0]["line"]

    def value(self, expression: str, context: str = "watch") -> str:
        return self.ask("evaluate", expression=expression, context=context)["result"]

    def type(self, line: str) -> str:
        return self.value(line, "repl")

    def scope(self, name: str, frame: int = 0) -> Json:
        scopes = self.ask("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        return next(scope for scope in scopes if scope["name"] == name)

    def children(self, parent: Json, **arguments: Any) -> dict[str, Json]:
        body = self.ask("variables", variablesReference=parent["variablesReference"], **arguments)
        return {variable["name"]: variable for variable in body["variables"]}

    def values(self, parent: Json, **arguments: Any) -> dict[str, str]:
        return {name: each["value"] for name, each in self.children(parent, **arguments).items()}
