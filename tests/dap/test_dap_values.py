"""What an editor sees and changes: variables, memory, instructions and the debug console."""
import base64
import random

import pytest

from harness import WINDOWS

DATA = """        .data
total:  .word 7
marks:  .half 5, 6, -7, 8
name:   .asciiz "Ada"
ratio:  .float 1.5
precise: .double 0.25, 0.5
bytes:  .byte 1, 2, 3
after:  .word 0
line:   .space 10
        .align 2
large:  .space 4000000
        .text
main:   li $s0, 42
        jal outer
        jr $ra
outer:  addi $sp, $sp, -12
        sw $ra, 8($sp)
        sw $s0, 4($sp)
        jal inner
inner:  l.d $f2, precise
done:   nop
"""


@pytest.fixture
def stopped(editor):
    editor.open(DATA)
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "done"}])
    editor.move("continue")
    return editor


def test_data_has_its_declared_type(stopped):
    data = stopped.children(stopped.scope("Data"))
    assert {name: (each["type"], each["value"]) for name, each in data.items()} == {
        "total": ("int", "7"), "marks": ("short[4]", "{5, 6, -7, 8}"),
        "name": ("char[4]", '"Ada"'), "ratio": ("float", "1.5"),
        "precise": ("double[2]", "{0.25, 0.5}"), "bytes": ("char[3]", "{1, 2, 3}"),
        "after": ("int", "0"), "line": ("char[10]", "{0, 0, 0, 0, 0, 0, 0, 0, ...}"),
        "large": ("int[1000000]", "{0, 0, 0, 0, 0, 0, 0, 0, ...}")}
    assert stopped.values(data["marks"], start=1, count=2) == {"[1]": "6", "[2]": "-7"}
    assert stopped.values(data["marks"], format={"hex": True})["[2]"] == "0xfff9"


def test_a_large_array_comes_in_pages(stopped):
    large = stopped.children(stopped.scope("Data"))["large"]
    assert large["indexedVariables"] == 1000000
    stopped.ask("setVariable", variablesReference=large["variablesReference"], name="[999999]",
                value="6 * 7")
    assert stopped.values(large, filter="indexed", start=999998, count=100) == {
        "[999998]": "0", "[999999]": "42"}
    assert stopped.values(large, filter="named") == {}
    assert stopped.values(large)["..."] == "990000 more"


def test_registers_of_every_kind(stopped):
    assert stopped.values(stopped.scope("Registers"))["$s0"] == "42"
    assert stopped.values(stopped.scope("Registers"))["$pc"].endswith("<done>")
    assert stopped.values(stopped.scope("Floating-point registers"))["$f2.d"] == "0.25"
    assert {"$status", "$cause", "$epc"} < set(stopped.values(stopped.scope("Coprocessor 0")))
    vector = stopped.children(stopped.scope("Vector registers"))["$w1"]
    stopped.ask("setVariable", variablesReference=vector["variablesReference"], name="[2]",
                value="9")
    assert stopped.value("$w1") == "{0, 0, 9, 0}"


def test_a_frame_names_its_saved_words(stopped):
    assert stopped.values(stopped.scope("Stack frame", 0)) == {}
    frame = stopped.scope("Stack frame", 1)
    words = stopped.values(frame)
    assert list(words) == ["0($sp)", "4($sp), saved $s0", "8($sp), saved $ra"]
    assert words["4($sp), saved $s0"] == "42"
    stopped.ask("setVariable", variablesReference=frame["variablesReference"], name="0($sp)",
                value="3")
    assert stopped.value("*$sp") == "3"
    assert [frame["name"] for frame in stopped.frames(startFrame=1, levels=1)] == ["outer"]


def test_each_variable_has_an_expression_with_its_value(stopped):
    data = stopped.children(stopped.scope("Data"))
    for parent in [stopped.scope("Registers"), stopped.scope("Floating-point registers"),
                   stopped.scope("Stack frame", 1), data["marks"], data["name"], data["precise"]]:
        for variable in stopped.children(parent).values():
            assert stopped.value(variable["evaluateName"]) == variable["value"]


def test_labels_of_one_name_in_two_files_stay_apart(editor):
    editor.work.write("a.s", ".data\none: .half 1\ntwo: .word 1, 1\n.text\nmain: jal f\n")
    editor.work.write("b.s", ".data\none: .half 2\ntwo: .word 2, 2\n.text\n.globl f\n"
                      "f: sw $zero, two+4\njr $ra\n")
    editor.open(program=["a.s", "b.s"])
    labels = editor.ask("variables",
                        variablesReference=editor.scope("Data")["variablesReference"])["variables"]
    assert [editor.value(label["evaluateName"]).split(": ")[-1] for label in labels] == [
        "1", "{1, 1}", "2", "{2, 2}"]
    data = editor.scope("Data")["variablesReference"]
    editor.ask("setVariable", variablesReference=data, name=labels[2]["name"], value="3")
    assert list(editor.values(editor.scope("Data")).values()) == ["1", "{1, 1}", "3", "{2, 2}"]
    info = editor.ask("dataBreakpointInfo", variablesReference=data, name=labels[3]["name"])
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": info["dataId"]}])
    assert editor.move("continue") == ("data breakpoint", 7)


def test_values_can_be_changed(stopped):
    data, registers = stopped.scope("Data"), stopped.scope("Registers")
    assert stopped.ask("setVariable", variablesReference=data["variablesReference"], name="ratio",
                       value="2")["value"] == "2.0"
    assert stopped.ask("setExpression", expression="marks[1]", value="-1")["value"] == "-1"
    assert "always 0" in stopped.refusal("setVariable", name="$zero", value="1",
                                         variablesReference=registers["variablesReference"])
    assert "marks[0]" in stopped.refusal("setExpression", expression="marks", value="1")
    assert stopped.value("marks", "hover") == "0x10010004 <marks>: {5, -1, -7, 8}"


def test_the_editor_is_told_of_a_change_from_the_console(editor):
    editor.initialize(supportsInvalidatedEvent=True)
    editor.open(DATA)
    assert editor.type("set total = 8") == "*total: 7 -> 8"
    assert "variables" in editor.event("invalidated")["areas"]


def test_memory_reads_back_what_was_written(stopped):
    chance = random.Random(1)
    for size in [0, 1, 2, 3, 4, 5, 300]:
        data = base64.b64encode(chance.randbytes(size)).decode()
        place = {"memoryReference": "0x10011000", "offset": -chance.randrange(8)}
        assert stopped.ask("writeMemory", data=data, **place)["bytesWritten"] == size
        assert stopped.ask("readMemory", count=size, **place)["data"] == data
    assert "base 64" in stopped.refusal("writeMemory", memoryReference="total", data="a b")


def test_memory_has_edges(stopped):
    edge = {"memoryReference": "0x80000ffe"}
    assert "no memory" in stopped.refusal("writeMemory", data="AQIDBA==", **edge)
    assert stopped.ask("writeMemory", data="AQIDBA==", allowPartial=True, **edge) == {
        "bytesWritten": 2}
    assert stopped.ask("readMemory", count=10, **edge) == {
        "address": "0x80000ffe", "data": "AQI=", "unreadableBytes": 8}
    assert stopped.ask("readMemory", memoryReference="0", count=16)["unreadableBytes"] == 16


def test_disassembly_gives_as_many_as_were_asked_for(editor):
    editor.open(DATA)
    pc = editor.frames()[0]["instructionPointerReference"]
    listing = editor.ask("disassemble", memoryReference=pc, instructionOffset=-50,
                         instructionCount=100)["instructions"]
    assert [int(each["address"], 16) - int(pc, 16) for each in listing] == [*range(-200, 200, 4)]
    assert listing[0]["presentationHint"] == "invalid"
    assert listing[50]["symbol"] == "main"
    assert (listing[51]["instruction"], listing[51]["line"]) == ("jal outer", 14)


def test_the_console_takes_expressions_and_commands_that_look(stopped):
    assert stopped.type("$s0 + 1") == "43"
    assert "program.s:13 after 0 instructions" in stopped.type("who $s0")
    assert stopped.type("x/2dh marks").split()[-2:] == ["5", "6"]
    assert stopped.type("bt").startswith("#0  inner")
    assert "who PLACE" in stopped.type("help") and "finish" not in stopped.type("help")
    for line, reason in [("continue", "buttons"), ("quit", "buttons"), ("totl", "total"),
                         ("who $zz", "$zz")]:
        assert reason in stopped.refusal("evaluate", expression=line, context="repl")
    assert stopped.refusal("evaluate", expression="list", context="hover")
    assert stopped.line() == 21


def test_the_console_completes_words(stopped):
    for text, words in [("wh", ["who"]), ("who *to", ["total"]), ("1 + mar", ["marks"])]:
        targets = stopped.ask("completions", text=text, column=len(text) + 1)["targets"]
        assert [target["label"] for target in targets] == words


def test_requests_wait_for_a_long_search(editor):
    editor.start("main: li $s0, 1\nli $t0, 4000000\nloop: addi $t0, $t0, -1\nbnez $t0, loop\n"
                 "lw $t0, 0($zero)\n")
    assert editor.stop() == "exception"
    editor.send("stepBack", threadId=1)
    editor.send("evaluate", expression="who $s0", context="repl")
    editor.send("evaluate", expression="$t0", context="watch")
    _, who, value = editor.reply(), editor.reply(), editor.reply()
    assert "program.s:1 after 0" in who["body"]["result"] and value["body"]["result"] == "0"


def test_the_librarys_source_can_be_shown(editor):
    editor.start("main: li $a0, 0\njal strlen\n")
    assert editor.stop() == "exception"
    inner, outer = editor.frames()
    assert "path" not in inner["source"] and outer["line"] == 2
    text = editor.ask("source", source=inner["source"],
                      sourceReference=inner["source"]["sourceReference"])["content"]
    assert "lb" in text.splitlines()[inner["line"] - 1]


@pytest.mark.skipif(WINDOWS, reason="needs gcc for MIPS")
def test_a_c_program_opens_at_main(editor):
    editor.work.write("a.c", '#include <stdio.h>\nshort tab[3] = {1, 2, 3};\n'
                      'int main(void) {\n    printf("%d\\n", tab[1]);\n    return 3;\n}\n')
    editor.work.tool("mipsel-linux-gnu-gcc", "-g", "-static", "a.c", "-o", "a")
    editor.open(program="a")
    assert editor.frames()[0]["source"]["path"] == str(editor.work.folder.resolve() / "a.c")
    assert editor.values(editor.scope("Data")) == {"tab": "{1, 2, 3}"}
    assert [editor.move("next")[1] for _ in range(2)] == [4, 5]
    assert editor.output["stdout"] == "2\n"
    assert editor.finish() == "exited 3"
