"""The Digital Lab Sim in a suite."""
import re

from grade.suites import mark, messages
from harness import Workspace

# The left digit is "7." with a tail, and the right one lights the bits of each key's code.
SOURCE = """
main:  li $t0, 0xa7
       sb $t0, 0xffff0011
scan:  li $t0, 1
       sb $t0, 0xffff0012
       lbu $t1, 0xffff0014
       beqz $t1, scan
       sb $t1, 0xffff0010
       j scan"""


def test_digits_are_text_or_segments(work: Workspace) -> None:
    assert ["".join(re.findall("expected.*", text)) for text in messages(
        work, SOURCE, 'at: 1ms, digits: "7. "', 'at: 1ms, digits: "7 "',
        'keys: {5ms: "2"}, steps: [{at: 4ms, digits: [0xa7, 0]}, {at: 6ms, digits: [0xa7, 0x41]}]',
        'stdin: "1", at: 1ms, digits: [0, 0]')] == [
            "", 'expected the seven-segment digits to show "7 ", but they show "7. ", '
            "which is [0xa7, 0x00]",
            "", 'expected the seven-segment digits to show [0x00, 0x00], but they show "7.?", '
            "which is [0xa7, 0x21]"]


def test_the_reference_supplies_the_digits(work: Workspace) -> None:
    work.write("solution.s", SOURCE)
    work.write("right.s", SOURCE)
    work.write("wrong.s", SOURCE.replace("$t0, 1", "$t0, 2"))
    suite = 'reference: solution.s\ntests: [{keys: {5ms: "2"}, at: 9ms}]'
    _, (right, wrong) = mark(work, suite, "right.s", "wrong.s")
    assert (right["points"], wrong["points"]) == (1, 0)


def test_what_two_digits_cannot_show_is_a_mistake_in_the_suite(work: Workspace) -> None:
    work.write("a.s", SOURCE)
    work.write("suite.yaml", "tests: [{digits: 123}, {digits: x}, {digits: [1]}, {digits: '1..'}]")
    result = work.hilo("test", "suite.yaml", "a.s")
    assert (result.status, result.stderr.count("this must be up to two of 0 to 9")) == (2, 4)
