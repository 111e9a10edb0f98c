"""MARS's Digital Lab Sim: its keypad and its counter."""
import pytest
from harness import Workspace

# Returns a key's code in $v0, or 0. $a1 is added to each row.
SCAN = """
scan:   li $t0, 1
row:    or $t1, $t0, $a1
        sb $t1, 0xffff0012
        lbu $v0, 0xffff0014
        bnez $v0, found
        sll $t0, $t0, 1
        blt $t0, 16, row
found:  jr $ra
"""
PRINT = "move $a0, $v0\nli $v0, 11\nsyscall"
# From the tool's own help, for the keys 0 to f.
CODES = bytes.fromhex("11 21 41 81 12 22 42 82 14 24 44 84 18 28 48 88")


def printed(work: Workspace, source: str, keys: str, *options: str) -> bytes:
    return work.run(source + SCAN, "--max-steps", "200000", *options, stdin=keys).output


@pytest.mark.parametrize("release", [
    "", "up: jal scan\nbnez $v0, up", "up: lbu $v0, 0xffff0014\nbnez $v0, up"],
    ids=["does not wait", "scans until it is up", "loads until it is up"])
def test_each_tap_is_found_once(work: Workspace, release: str) -> None:
    source = f"main: jal scan\nbeqz $v0, main\n{PRINT}\n{release}\nj main"
    assert printed(work, source, "0123456789abcdef\nF[F, 0[0]") == CODES + b"\x88\x88\x11\x11"


def test_a_held_key_is_found_by_every_scan(work: Workspace) -> None:
    source = f"main: jal scan\n{PRINT}\naddi $s0, $s0, 1\nblt $s0, 100, main\nli $v0, 10\nsyscall"
    assert printed(work, source, "[6") == b"\x42" * 100


def test_a_key_in_a_row_that_is_never_scanned_does_not_block_the_rest(work: Workspace) -> None:
    source = f"main: li $t0, 1\nsb $t0, 0xffff0012\nlbu $v0, 0xffff0014\nbeqz $v0, main\n{PRINT}"
    assert printed(work, source + "\nj main", "f2") == b"\x41"


def test_beside_the_keyboard_the_keypad_takes_only_what_is_in_brackets(work: Workspace) -> None:
    source = f"""
main:   lw $t0, 0xffff0000
        beqz $t0, keypad
        lw $v0, 0xffff0004
        {PRINT}
keypad: jal scan
        beqz $v0, main
        {PRINT}
        j main"""
    assert printed(work, source, "12[2]3") in (b"12A3", b"123A")


@pytest.mark.parametrize("dialect", ["mars", "spim"])
def test_each_key_interrupts_once(work: Workspace, dialect: str) -> None:
    source = f"""
main:   li $a1, 0x80
        sb $a1, 0xffff0012
wait:   j wait
        .ktext 0x80000180
        mfc0 $k0, $13
        bne $k0, 0x800, done
        la $k0, scan
        jalr $k0
        {PRINT}
done:   eret
        .text"""
    assert printed(work, source, "0[5]ff", "--dialect", dialect) == b"\x11\x22\x88\x88"


@pytest.mark.parametrize("options", [[], ["--check"], ["--delay-slots"]])
def test_the_counter_interrupts_every_30_instructions(work: Workspace, options: list[str]) -> None:
    """The handler's 3 instructions count, so main runs 30, and then 27 at a time."""
    source = f"""
main:   li $t0, 1
        li $s0, 0
        sb $t0, 0xffff0013
        {"nop; " * (30 + 27 * 9 + 5)}
        sb $zero, 0xffff0013
        {"nop; " * 100}
        add $v0, $s0, $zero
        {PRINT}
        srl $v0, $k0, 8
        {PRINT}
        li $v0, 10
        syscall
        .ktext 0x80000180
        addi $s0, $s0, 1
        mfc0 $k0, $13
        eret
        .text"""
    assert printed(work, source, "", *options) == bytes([10, 4])


def test_to_the_mars_command_its_bytes_are_plain_memory(work: Workspace) -> None:
    work.write("a.s", "li $t0, 1\nsb $t0, 0xffff0012\nlbu $a0, 0xffff0014\nli $v0, 1\nsyscall")
    assert work.succeed("mars", "nc", "a.s", stdin="0").stdout.strip() == "0"
