"""Results that a system's C library could change."""
from harness import Workspace


def test_a_square_root_is_rounded_once(work: Workspace) -> None:
    source = """
    .data
    largest: .double 1.7976931348623157e308
    .text
    main: l.d $f0, largest
          sqrt.d $f0, $f0
          mfc1 $a0, $f0
          li $v0, 34
          syscall
          jr $ra
    """
    assert work.run(source).stdout == "0xffffffff"


def test_spim_shows_the_sign_of_a_nan(work: Workspace) -> None:
    work.write("a.s", "main: li $t0, -1\nmtc1 $t0, $f12\nli $v0, 2\nsyscall\njr $ra\n")
    shown = work.succeed("spim", stdin='load "a.s"\nrun\nprint $f12\nprint_all_regs\n').stdout
    assert "(spim) -nan" in shown and "FP reg 12 = -nan (single)" in shown
    assert "FP4  = 0.00000       FP12 = -nan          FP20" in shown
