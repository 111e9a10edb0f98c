"""A malformed message gets an error reply, and the server goes on."""
import pytest

from editing import editing
from harness import COMMAND, Workspace
from language_client import Client, frame

HOVER = {"id": 7, "method": "textDocument/hover"}
DOCUMENT = {"textDocument": {"uri": "file:///a.s"}}


@pytest.mark.parametrize("message, code", [
    (b"hello\r\n\r\n", -32700),
    (b"Content-Type: text\r\n\r\n{}", -32700),
    (b"Content-Length: -2\r\n\r\n{}", -32700),
    (b"Content-Length: 2x\r\n\r\n{}", -32700),
    (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32700),
    (b"Content-Length: 0\r\n\r\n", -32700),
    (b"Content-Length: 3\r\n\r\n{\xff}", -32700),
    (b"x" * 5000, -32700),
    (b"{}", -32700),
    (b"Content-Length: 100000\r\n\r\n" + b"[" * 100000, -32700),
    (frame([1]), -32700),
    (frame({"id": 7}), -32600),
    (frame({"id": [], "method": "shutdown"}), -32600),
    (frame({"id": 7, "method": "no/such"}), -32601),
    (frame(HOVER), -32602),
    (frame({**HOVER, "params": {**DOCUMENT, "position": {"line": -1, "character": 0}}}), -32602)],
    ids=lambda value: repr(value)[:50])
def test_the_server_goes_on_after_an_error(work: Workspace, message: bytes, code: int) -> None:
    with editing(work, {"a.s": "main: j main\n"}) as client:
        client.write(message + frame({"id": "next", "method": "hilo/program", "params": DOCUMENT}))
        assert client.reply()["error"]["code"] == code
        assert client.reply()["id"] == "next"
        assert client.definition("a.s", "j |main") == "a.s:1 main"


def test_a_message_may_come_in_pieces_and_with_other_fields(work: Workspace) -> None:
    with editing(work, {"a.s": ""}) as client:
        message = frame({**HOVER, "params": {
            **DOCUMENT, "position": {"line": 1 << 40, "character": 1 << 40}}})
        for byte in b"content-type: application/vscode-jsonrpc; charset=utf-8\r\n" + message:
            client.write(bytes([byte]))
        assert client.reply() == {"jsonrpc": "2.0", "id": 7, "result": None}


def test_initialize_comes_first_and_shutdown_last(work: Workspace) -> None:
    client = Client(COMMAND, work.folder, capabilities=None)
    assert client.request("shutdown", None)["error"]["code"] == -32002
    assert client.ask("initialize", {})["capabilities"]["hoverProvider"]
    assert client.ask("shutdown", None) is None
    assert client.request("hilo/program", DOCUMENT)["error"]["code"] == -32600
    assert client.stop() == 0


def test_the_end_of_the_input_ends_the_server(work: Workspace) -> None:
    assert work.hilo("lsp", stdin="Content-Length: 50\r\n\r\n{").status == 1
