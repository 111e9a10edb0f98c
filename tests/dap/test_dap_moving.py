"""Breakpoints, and moving both ways, from an editor."""
import pytest

from harness import ROOT

AVERAGE = (ROOT / "examples/debugging/average.s").read_text()
STORE, SUM, ADD = 24, 32, 34  # Its lines in copy, and in sum.

SPIN = """main: jal spin
      li $v0, 10
      syscall
spin: addi $t0, $t0, 1
      bne $t1, 1, spin
      jr $ra
"""


def test_steps_go_both_ways(editor):
    editor.open(AVERAGE)
    assert editor.line() == 8
    assert [editor.move("next")[1] for _ in range(4)] == [9, 10, 11, 12]
    assert editor.move("stepBack") == ("step", 29)
    assert editor.move("reverseContinue") == ("entry", 8)
    assert editor.move("stepIn", granularity="instruction") == ("step", 8)
    assert editor.move("next", granularity="instruction") == ("step", 9)
    assert editor.move("stepBack", granularity="instruction") == ("step", 8)
    assert [editor.move("stepIn")[1] for _ in range(4)] == [9, 10, 11, 23]
    assert [(frame["name"], frame["line"]) for frame in editor.frames()] == [("copy", 23),
                                                                             ("main", 11)]
    assert editor.move("stepOut") == ("step", 12)
    assert editor.finish() == "exited 0"
    editor.event("terminated")
    assert editor.output["stdout"] == "5"


def test_a_breakpoint_moves_to_code_or_says_why_not(editor):
    editor.launch(AVERAGE)
    data, moved, late = editor.set_breakpoints(3, 30, 99)
    assert not data["verified"] and "is data" in data["message"]
    assert moved["verified"] and moved["line"] == SUM
    assert not late["verified"] and "no code" in late["message"]
    assert not editor.set_breakpoints(1, file="other.s")[0]["verified"]
    editor.ask("configurationDone")
    assert (editor.stop(), editor.line()) == ("breakpoint", SUM)
    assert editor.stopped["hitBreakpointIds"] == [moved["id"]]


def test_a_breakpoint_may_come_before_the_launch_and_be_on_the_first_line(editor):
    editor.initialize()
    [early] = editor.set_breakpoints(8)
    editor.ask("configurationDone")
    editor.launch(AVERAGE)
    changed = editor.event("breakpoint")["breakpoint"]
    assert (early["verified"], changed["verified"], changed["id"]) == (False, True, early["id"])
    assert (editor.stop(), editor.line()) == ("breakpoint", 8)


def test_a_breakpoint_in_a_macro_stays_on_its_line(editor):
    editor.open(".macro bump\naddi $t0, $t0, 1\n.end_macro\nmain: nop\nbump\nbump\njr $ra\n")
    assert editor.set_breakpoints(2)[0]["line"] == 2
    assert [editor.move("continue") for _ in range(2)] == [("breakpoint", 5), ("breakpoint", 6)]


@pytest.mark.parametrize("option, counts", [
    ({"condition": "$a1 == 2"}, ["2"]), ({"condition": ""}, ["5", "4", "3", "2", "1"]),
    ({"hitCondition": "2"}, ["4"]), ({"hitCondition": ">= 4"}, ["2", "1"]),
    ({"hitCondition": "% 2"}, ["4", "2"]), ({"condition": "$a1 < 4", "hitCondition": "2"}, ["2"])])
def test_conditions_and_hit_counts_choose_the_stops(editor, option, counts):
    editor.open(AVERAGE)
    editor.set_breakpoints({"line": ADD, **option})
    seen = []
    while editor.finish() == "breakpoint":
        seen.append(editor.value("$a1"))
    assert seen == counts


def test_a_bad_condition_or_hit_count_is_explained(editor):
    editor.open(AVERAGE)
    name, count, good = editor.set_breakpoints({"line": 9, "condition": "cont"},
                                               {"line": 10, "hitCondition": "often"},
                                               {"line": 11, "condition": "*0"})
    assert "count" in name["message"] and ">= 5" in count["message"] and good["verified"]
    assert editor.move("continue") == ("breakpoint", 11)
    assert "cannot be worked out" in editor.output["console"]


def test_a_log_point_neither_stops_nor_spoils_a_step(editor):
    editor.open(AVERAGE)
    editor.set_breakpoints({"line": STORE, "logMessage": "{$a2} left: {$t0}"})
    assert [editor.move("next")[1] for _ in range(4)] == [9, 10, 11, 12]
    assert editor.move("reverseContinue") == ("entry", 8)
    assert editor.output["console"].splitlines() == ["5 left: 81", "4 left: 67", "3 left: 90",
                                                     "2 left: 58", "1 left: 74"]


def test_breakpoints_on_functions_and_instructions(editor):
    editor.open(AVERAGE)
    found, lost = editor.ask("setFunctionBreakpoints",
                             breakpoints=[{"name": "sum"}, {"name": "sun"}])["breakpoints"]
    assert found["line"] == SUM and "sum" in lost["message"]
    editor.ask("setInstructionBreakpoints",
               breakpoints=[{"instructionReference": found["instructionReference"], "offset": 8}])
    assert editor.move("continue") == ("function breakpoint", SUM)
    assert editor.move("continue") == ("instruction breakpoint", ADD)
    assert editor.move("reverseContinue") == ("function breakpoint", SUM)


@pytest.mark.parametrize("scope, name, after, before", [
    ("Data", "count", STORE + 1, STORE), ("Data", "sorted", STORE + 1, STORE),
    ("Registers", "$a2", 11, 10)])
def test_a_data_breakpoint_stops_both_ways(editor, scope, name, after, before):
    editor.open(AVERAGE)
    info = editor.ask("dataBreakpointInfo", name=name,
                      variablesReference=editor.scope(scope)["variablesReference"])
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": info["dataId"]}])
    assert editor.move("continue") == ("data breakpoint", after)
    assert f"program.s:{before} after" in editor.output["console"]
    assert editor.move("reverseContinue") == ("data breakpoint", before)
    editor.ask("setDataBreakpoints", breakpoints=[])
    assert editor.finish() == "exited 0"


def test_an_endless_loop_can_be_paused(editor):
    editor.start(SPIN)
    assert "running" in editor.refusal("next", threadId=1)
    assert editor.move("pause")[0] == "pause"
    editor.type("set $t1 = 1")
    assert editor.finish() == "exited 0"


def test_breakpoints_can_change_during_a_step(editor):
    editor.open(SPIN)
    editor.ask("next", threadId=1)
    editor.set_breakpoints(5)
    assert (editor.stop(), editor.line()) == ("breakpoint", 5)


def test_a_step_still_ends_after_breakpoints_change(editor):
    editor.open("main: jal ask\nnop\nnop\nask: li $v0, 5\nsyscall\njr $ra\n")
    editor.ask("next", threadId=1)
    editor.set_breakpoints(3)
    editor.type("7")
    assert (editor.stop(), editor.line()) == ("step", 2)


def test_a_sleep_can_be_paused(editor):
    editor.start("main: li $a0, 3600000\nli $v0, 32\nsyscall\nli $v0, 10\nsyscall\n")
    assert editor.move("pause") == ("pause", 4)
    assert editor.finish() == "exited 0"


def test_a_sleep_lets_the_time_pass(editor):
    editor.open("main: li $v0, 30\nsyscall\nmove $s0, $a0\nli $a0, 50\nli $v0, 32\nsyscall\n"
                "li $v0, 30\nsyscall\njr $ra\n")
    for _ in range(8):
        editor.move("next")
    assert int(editor.value("$a0 - $s0")) >= 49


def test_a_fault_is_a_stop_that_can_be_mended(editor):
    editor.start("main: li $t0, 2\nlw $t1, 0($t0)\njr $ra\n")
    assert (editor.stop(), editor.line()) == ("exception", 2)
    info = editor.ask("exceptionInfo", threadId=1)
    assert info["description"] == editor.stopped["text"] and "0x00000002" in info["description"]
    assert "lw $t1, 0($t0)" in info["details"]["stackTrace"]
    assert info["details"]["stackTrace"] == editor.output["console"]
    editor.ask("setExpression", expression="$t0", value="$sp")
    assert editor.finish() == "exited 0"


def test_a_fault_shows_its_cause(editor):
    editor.start(".data\nvalue: .word 8\n.text\nmain: lw $t0, value\nlw $t1, 0($t0)\n")
    assert (editor.stop(), editor.line()) == ("exception", 5)
    details = editor.ask("exceptionInfo", threadId=1)["details"]["stackTrace"]
    assert "program.s:4: note: lw loads what is stored at value, which is 8" in details
    assert editor.value("$t0") == "8"


def test_a_pause_names_an_endless_loop(editor):
    editor.start("main: li $v0, 1\nli $a0, 7\nagain: syscall\nbeqz $s0, again\n")
    editor.await_output("stdout", "777")
    assert editor.move("pause")[0] == "pause"
    assert "nothing that it runs changes $s0 (0)" in editor.output["console"]


def test_to_continue_from_a_fault_ends_the_program(editor):
    editor.start("main: lw $t1, 0($zero)\n")
    assert editor.stop() == "exception"
    assert editor.move("next") == ("exception", 1)
    assert editor.finish() == "exited 125"


def test_a_finding_is_a_stop(editor):
    editor.start(AVERAGE, options=["--check"])
    assert (editor.stop(), editor.line()) == ("exception", STORE + 1)
    info = editor.ask("exceptionInfo", threadId=1)
    assert info["exceptionId"] == "bounds" and "sorted" in info["description"]
    editor.move("next")
    assert "no fault" in editor.refusal("exceptionInfo", threadId=1)


def test_the_exit_can_be_a_stop_to_go_back_from(editor):
    editor.launch(AVERAGE)
    editor.ask("setExceptionBreakpoints", filters=["exit"])
    editor.ask("configurationDone")
    assert editor.stop() == "exit"
    assert editor.move("stepBack")[0] == "step"
    assert [editor.finish(), editor.finish()] == ["exit", "exited 0"]
    assert editor.output["stdout"] == "5"


def test_a_restart_builds_again_and_keeps_the_breakpoints(editor):
    editor.open(AVERAGE)
    editor.set_breakpoints(17)
    editor.work.write("program.s", "main: lww\n")
    assert "program.s:1" in editor.refusal("restart")
    assert editor.move("continue") == ("breakpoint", 17) and editor.value("$a0") == "5"
    editor.work.write("program.s", AVERAGE.replace(".space 16", ".space 20"))
    assert editor.move("restart") == ("entry", 8)
    assert editor.move("continue") == ("breakpoint", 17) and editor.value("$a0") == "74"
    editor.ask("restart", arguments={"program": "program.s"})
    editor.event("continued")
    assert (editor.stop(), editor.line()) == ("breakpoint", 17)
    editor.ask("terminate")
    editor.event("terminated")
