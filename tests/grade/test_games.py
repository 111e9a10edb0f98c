"""Keys at given times, and the picture at a given time."""
import pytest
from grade.suites import mark, message, messages
from harness import Workspace

TOP = 'bitmap: 32x8:8@0x10008000\ncolours: {"#": 0xff0000, ".": 0}'
POLL = "lw $t0, 0xffff0000\nbeqz $t0, draw\nlw $v0, 0xffff0004"
SLEEP = "li $a0, 20\nli $v0, 32\nsyscall"
SLOW = "li $t1, 3000\nbusy: addi $t1, $t1, -1\nbnez $t1, busy\n"


def game(read: str, wait: str, drawing: str = "") -> str:
    """Each key moves a dot to the right, and q exits. The dot is rubbed out in every frame."""
    return f"""
main:  li $s1, 0xff0000
       move $s0, $gp
       j draw
frame: {read}
       beq $v0, 'q', quit
       sw $zero, 0($s0)
       addi $s0, $s0, 4
draw:  sw $zero, 0($s0)
       {drawing}
       sw $s1, 0($s0)
       {wait}
       j frame
quit:  li $a0, 7
       li $v0, 17
       syscall
"""


@pytest.mark.parametrize("dialect", ["spim", "mars"])
@pytest.mark.parametrize("source", [
    game(POLL, SLEEP), game(POLL, SLEEP, SLOW), game(POLL, ""), game("li $v0, 12\nsyscall", "")],
    ids=["sleeps", "draws slowly", "polls", "reads"])
def test_any_way_to_wait_gives_the_same_pictures(work: Workspace, source: str,
                                                 dialect: str) -> None:
    keys = "keys: {100ms: d, 200ms: dd, 30s: q}, "
    frames, wrong, ends, running = messages(
        work, source,
        keys + 'steps: [{at: 99ms, picture: "#..."}, {at: 150ms, picture: ".#.."}, '
        '{at: 0.3s, picture: "...#"}]',
        keys + 'at: 150ms, picture: "..#."', "keys: {100ms: d, 1s: q}, status: 7",
        keys + "at: 1s, status: 7", top=f"{TOP}\ndialect: {dialect}")
    assert frames == ends == ""
    assert wrong.startswith('ran the program until 150ms with the keys "d" at 100ms\nexpected the')
    assert "still running" in running


def test_a_key_shows_in_the_frame_of_its_own_time(work: Workspace) -> None:
    assert message(work, game(POLL, SLEEP), 'keys: {40ms: d}, at: 40ms, picture: ".#.."', TOP) == ""


def test_a_long_game_is_within_the_default_limits(work: Workspace) -> None:
    assert message(work, game(POLL, SLEEP), 'at: 60s, picture: "#..."', TOP) == ""


@pytest.mark.parametrize("end", ["end: j end", "j main", "li $v0, 10\nsyscall"])
def test_a_program_that_never_waits_has_a_picture_too(work: Workspace, end: str) -> None:
    source = f"main: li $t0, 0xff0000\nsw $t0, 4($gp)\n{end}\n"
    assert message(work, source, 'steps: [{at: 1s}, {at: 2s, picture: ".#.."}]', TOP) == ""


def test_the_reference_supplies_the_picture(work: Workspace) -> None:
    work.write("solution.s", game(POLL, SLEEP))
    work.write("right.s", game(POLL, SLEEP, SLOW))
    work.write("wrong.s", game(POLL, SLEEP).replace("$s0, $s0, 4", "$s0, $s0, 8"))
    suite = f"{TOP}\nreference: solution.s\ntests: [{{keys: {{20ms: d}}, at: 1s}}]"
    _, (right, wrong) = mark(work, suite, "right.s", "wrong.s")
    assert (right["points"], wrong["points"]) == (1, 0)
    assert "0xff0000 at column 1, row 0" in wrong["tests"][0]["message"]


def test_the_debugger_can_reach_the_picture_that_is_wrong(work: Workspace) -> None:
    message(work, game(POLL, SLEEP), 'keys: {40ms: d, 90ms: d}, at: 70ms, picture: "#..."', TOP)
    words = ["test", "suite.yaml", "mine.s", "--debug", "1"]
    goto = work.hilo(*words, stdin="").stderr.split("at 70ms: ")[1].splitlines()[0]
    assert "$s0 - $gp = 4\n" in work.hilo(*words, stdin=f"{goto}\nprint $s0 - $gp\n").stdout
