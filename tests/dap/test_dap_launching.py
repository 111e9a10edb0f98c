"""What `launch` takes, the program's console, and messages that are not as they should be."""
from pathlib import Path

import pytest

from harness import WINDOWS

EXIT = "li $v0, 10\nsyscall\n"
READ_AND_PRINT = "li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\n"
ECHO = "main: " + READ_AND_PRINT + EXIT
SUITE = """program: double.s
tests:
  - {name: of four, call: double, args: [4], expect: {$v0: 8}}
  - {name: secret, hidden: true, call: double, args: [5], expect: {$v0: 10}}
"""

# ---- Launching ----


def test_files_arguments_and_a_folder(editor):
    main = editor.work.write("é 课/main file.s", ".globl main\nmain: lw $a0, 0($a1)\njal show\n"
                             + EXIT)
    editor.work.write("é 课/show.s", '.globl show\nshow: li $v0, 4\n.include "../call.s"\njr $ra\n')
    call = editor.work.write("call.s", "\nsyscall\n")
    editor.open(program=[str(main), "show.s"], cwd=str(main.parent), args=["--ü x"],
                options=["--dialect", "mars"])
    assert editor.set_breakpoints(2, file="é 课/show.s")[0]["verified"]
    assert editor.set_breakpoints(1, file="call.s")[0]["line"] == 2
    assert editor.move("continue") == ("breakpoint", 2)
    assert [Path(frame["source"]["path"]) for frame in editor.frames()] == [
        main.parent / "show.s", main]
    assert editor.move("continue") == ("breakpoint", 2)
    assert Path(editor.frames()[0]["source"]["path"]) == call
    assert (editor.finish(), editor.output["stdout"]) == ("exited 0", "--ü x")


@pytest.mark.skipif(WINDOWS, reason="needs a symbolic link")
def test_a_path_keeps_the_editors_spelling(editor):
    editor.work.write("real/a.s", "main: nop\nnop\n" + EXIT)
    (editor.work.folder / "link").symlink_to("real")
    editor.open(program="real/a.s")
    editor.set_breakpoints(2, file="link/a.s")
    assert editor.move("continue") == ("breakpoint", 2)
    assert editor.frames()[0]["source"]["path"] == str(editor.work.folder / "link/a.s")


def test_lines_may_count_from_zero(editor):
    editor.initialize(linesStartAt1=False, columnsStartAt1=False)
    editor.launch("main: nop\nli $t0, 1\nli $t0, 2\n" + EXIT)
    assert editor.set_breakpoints(2)[0]["line"] == 2
    editor.ask("configurationDone")
    assert editor.stop() == "breakpoint" and editor.value("$t0") == "1"
    assert (editor.frames()[0]["line"], editor.frames()[0]["column"]) == (2, 0)


def test_a_launch_that_fails_says_why_and_can_be_tried_again(editor):
    editor.initialize()
    editor.work.write("good.s", "main: " + EXIT)
    editor.work.write("bad.s", "main: addd $t0, $t0, $t0\n")
    for arguments, reason in [
            ({}, "give 'program'"), ({"program": []}, "no file"), ({"program": [1]}, "a path"),
            ({"program": "none.s"}, "none.s"), ({"program": "bad.s"}, "bad.s:1:7: error"),
            ({"suite": "none.yaml", "test": 1}, "none.yaml"), ({"suite": "a.yaml"}, "give 'test'")]:
        assert reason in editor.refusal("launch", **arguments)
    assert "addd $t0" in editor.output["console"]
    for arguments, reason in [
            ({"options": ["--chek"]}, "did you mean --check?"), ({"options": ["--help"]}, "--help"),
            ({"options": ["--gdb", "0"]}, "--gdb"), ({"options": ["--stdin"]}, "needs a value"),
            ({"options": ["--stdin", "none"]}, "cannot read none"),
            ({"options": ["--max-steps", "x"]}, "--max-steps x"), ({"cwd": "none"}, "folder none"),
            ({"options": ["--allow-dir", "none"]}, "takes a folder"),
            ({"options": "--check"}, "list of strings"), ({"args": ["a\0b"]}, "list of strings")]:
        assert reason in editor.refusal("launch", program="good.s", **arguments)
    editor.start(program="good.s")
    assert editor.stop() == "exited 0"


@pytest.mark.skipif(WINDOWS, reason="needs /dev/stdin")
def test_the_editors_messages_are_not_read_as_a_file(editor):
    editor.work.write("good.s", "main: " + EXIT)
    for arguments in [{"program": "/dev/stdin"}, {"suite": "/dev/stdin", "test": 1},
                      {"program": "good.s", "options": ["--stdin", "/dev/stdin"]},
                      {"program": "good.s", "options": ["--handler", "/dev/stdin"]}]:
        assert "not an ordinary file" in editor.refusal("launch", **arguments)


def test_a_run_with_no_debugger_passes_breakpoints_and_still_reads(editor):
    editor.launch("main: " + READ_AND_PRINT + "lw $t0, 0($zero)\n", noDebug=True)
    assert not editor.set_breakpoints(2)[0]["verified"]
    editor.ask("configurationDone")
    editor.await_output("console", "waiting for input")
    assert "without debugging" in editor.refusal("stackTrace", threadId=1)
    editor.type("12")
    assert (editor.stop(), editor.output["stdout"]) == ("exited 125", "12")
    assert "program.s:6" in editor.output["console"]


def test_one_test_of_a_suite(editor):
    editor.initialize()
    suite = str(editor.work.write("lab/suite.yaml", SUITE))
    editor.work.write("lab/double.s", "double: add $v0, $a0, $a0\njr $ra\n")
    handed_in = editor.work.write("ada.s", "\n\ndouble: sll $v0, $a0, 1\njr $ra\n")
    assert "hidden" in editor.refusal("launch", suite=suite, test="secret")
    assert "no test called '9'" in editor.refusal("launch", suite=suite, test=9)
    editor.open(suite=suite, test="of four")
    assert (editor.line(), editor.value("$a0")) == (1, "4")
    editor.ask("restart", arguments={"suite": suite, "test": 2, "options": ["--show-hidden"],
                                     "submission": str(handed_in), "stopOnEntry": True})
    assert (editor.stop(), editor.line(), editor.value("$a0")) == ("entry", 3, "5")
    editor.set_breakpoints(4, file="ada.s")
    assert editor.move("continue") == ("breakpoint", 4)
    assert editor.finish() == "exited 0"

# ---- The console ----


def test_what_is_typed_while_it_waits_is_input_and_is_remembered(editor):
    editor.start("main: " + READ_AND_PRINT + "done: jr $ra\n")
    editor.await_output("console", "waiting for input")
    assert editor.move("pause") == ("pause", 2)
    assert editor.type("$v0") == "5"
    editor.set_breakpoints(6)
    editor.ask("continue", threadId=1)
    editor.type("42")
    assert editor.stop() == "breakpoint"
    editor.move("reverseContinue")
    assert editor.move("continue") == ("breakpoint", 6)
    assert (editor.value("$a0"), editor.output["stdout"]) == ("42", "42")


def test_input_may_come_from_a_file(editor):
    editor.work.write("numbers.txt", "17\n")
    editor.start(ECHO, options=["--stdin", "numbers.txt"])
    assert (editor.stop(), editor.output["stdout"]) == ("exited 0", "17")


def test_keys_and_the_end_of_the_input(editor):
    editor.start(".data\nkey: .byte 0\n.text\nmain: li $v0, 14\nli $a0, 0\nla $a1, key\nli $a2, 1\n"
                 "syscall\nblez $v0, done\nlb $a0, key\nli $v0, 11\nsyscall\nb main\ndone: " + EXIT)
    for line in ["one", ":keys two", ":enter", ":keys :end", ":end"]:
        editor.type(line)
    assert (editor.stop(), editor.output["stdout"]) == ("exited 0", "one\ntwo\n:end")


def test_one_key_leaves_no_enter_behind(editor):
    editor.start("main: li $v0, 12\nsyscall\n" + READ_AND_PRINT + EXIT)
    editor.type("y")
    editor.type("8")
    assert (editor.stop(), editor.output["stdout"]) == ("exited 0", "8")


def test_the_memory_mapped_keyboard_gets_keys(editor):
    editor.start("main: li $t0, 0xffff0000\nwait: lw $t1, 0($t0)\nandi $t1, $t1, 1\n"
                 "beqz $t1, wait\nlw $a0, 4($t0)\nli $v0, 17\nsyscall\n")
    editor.await_output("console", "watching the keyboard")
    editor.type("A")
    assert editor.stop() == "exited 65"


def test_any_bytes_can_be_printed_a_step_at_a_time(editor):
    printed = b"Content-Length: 2\r\n\r\n\0\xff" + "é😀".encode() + b"\xe2"
    editor.open("main: li $v0, 11\n" + "".join(f"li $a0, {byte}\nsyscall\n" for byte in printed)
                + EXIT)
    while editor.move("next")[0] == "step":
        pass
    assert editor.output["stdout"] == "Content-Length: 2\r\n\r\n\0?é😀?"


def test_the_programs_two_streams_stay_apart(editor):
    write = "li $v0, 15\nli $a0, %d\nla $a1, text+%d\nli $a2, 1\nsyscall\n"
    editor.start('.data\ntext: .ascii "abc"\n.text\nmain: ' + write % (1, 0) + write % (2, 1)
                 + write % (1, 2) + EXIT)
    editor.stop()
    assert editor.output == {"stdout": "ac", "stderr": "b", "console": ""}


def test_a_loop_that_prints_for_ever_can_be_paused(editor):
    editor.start("main: li $v0, 1\nli $a0, 7\nsyscall\nb main\n")
    editor.await_output("stdout", "777")
    assert editor.move("pause")[0] == "pause"

# ---- Bad messages ----


@pytest.mark.parametrize("body", [
    b"{", b"[]", b"{}", b"\xff", b'{"seq": 1, "type": "event", "command": "threads"}',
    b'{"seq": "1", "type": "request", "command": "threads"}',
    b'{"seq": 1, "type": "request", "command": 7}',
    b'{"seq": 1, "type": "request", "command": "threads", "arguments": 7}'])
def test_a_malformed_message_gets_an_error_and_the_server_goes_on(editor, body):
    editor.open(ECHO)
    editor.write_framed(body)
    reply = editor.reply()
    assert not reply["success"] and reply["message"]
    assert editor.move("next") == ("step", 2)


def test_a_bad_header_gets_an_error_and_the_server_goes_on(editor):
    editor.write(b"Content-Length: many\r\n\r\n{}")
    assert "Content-Length" in editor.reply()["message"]
    assert editor.initialize()["supportsStepBack"]


def test_a_request_that_makes_no_sense_is_refused(editor):
    assert "no program" in editor.refusal("stackTrace", threadId=1)
    editor.open(ECHO)
    for command, arguments, reason in [
            ("dance", {}, "no request called"), ("launch", {"program": "program.s"}, "already"),
            ("scopes", {}, "'frameId' is missing"), ("scopes", {"frameId": 9}, "no such frame"),
            ("scopes", {"frameId": 0}, "no such frame"),
            ("variables", {"variablesReference": 10**12}, "no such variables"),
            ("evaluate", {"expression": 5}, "must be a string"),
            ("source", {"sourceReference": 99}, "no such source"),
            ("readMemory", {"memoryReference": "0", "count": 2**40}, "16 MiB"),
            ("setBreakpoints", {"source": {}, "breakpoints": [{"line": "2"}]}, "whole number")]:
        assert reason in editor.refusal(command, **arguments)


def test_it_ends_when_the_editor_goes_away(work):
    work.write("program.s", "main: b main\n")
    bodies = ['{"seq":1,"type":"request","command":"launch","arguments":{"program":"program.s"}}',
              '{"seq":2,"type":"request","command":"configurationDone"}']
    result = work.succeed("dap", stdin="".join(f"Content-Length: {len(body)}\r\n\r\n{body}"
                                               for body in bodies))
    assert result.stdout.count('"success":true') == 2
