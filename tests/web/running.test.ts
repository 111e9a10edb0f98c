// Running: the console, endless programs, faults, files and devices.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { testPage } from "./suite";
import { eventually, linkTo, shows, type Workbench } from "./workbench";

const DOUBLER = `
        .data
prompt: .asciiz "Number? "
        .text
main:   la $a0, prompt
        li $v0, 4
        syscall
        li $v0, 5
        syscall
        add $a0, $v0, $v0
        li $v0, 1
        syscall
        jr $ra`;

testPage("a program waits for input, which going back keeps", linkTo(DOUBLER), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, "Waiting for input");
    await shows(bench.log, "Number? ");
    await bench.page.keyboard.type("21\n");
    await shows(bench.log, "Number? 21\n42");

    await bench.page.getByRole("slider", { name: "Timeline" }).fill("4");
    await shows(bench.log, "Number? ");
    await bench.runToExit();
    await shows(bench.log, "Number? 21\n42");

    await bench.view("Pipeline");
    await shows(bench.page.locator("#pipeline-figures"), /cycles/);
    await shows(bench.log, "Number? 21\n42");

    await bench.press("Run");
    await shows(bench.status, "Waiting for input");
});

const COUNTER = `
main:   addiu $s0, $s0, 1
        move $a0, $s0
        li $v0, 1
        syscall
        li $a0, 10
        li $v0, 11
        syscall
        j main`;

testPage("a loop that prints for ever can be paused", linkTo(COUNTER), async (bench) => {
    await bench.press("Run");
    await shows(bench.log, /\n\d{6}\n/);
    await bench.press("Pause");
    await shows(bench.status, /^Paused/);
    const numbers = (await bench.printed()).split("\n").slice(1, -1).map(Number);
    assert.ok(numbers.length > 10_000 && numbers.length < 100_000);
    assert.ok(numbers.every((number, index) => number - index === numbers[0]));

    await bench.page.getByRole("slider", { name: "Timeline" }).fill("24");
    await shows(bench.log, "1\n2\n3\n");
});

testPage(
    "a silent endless loop can be edited and run again",
    linkTo("main: j main"),
    async (bench) => {
        await bench.press("Run");
        await shows(bench.status, "Running");
        await bench.write("main: li $a0, 3\nli $v0, 17\nsyscall");
        await bench.press("Run");
        await shows(bench.status, /^Exited with status 3/);
    },
);

const FAULTY = "main: beqz $t3, next\nnext: li $t0, 0x10010001\nlw $t1, 0($t0)";

testPage("faults and findings are shown at their lines", linkTo(FAULTY), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, "Stopped by a fault at shared.s:3; 1 finding");
    await shows(bench.problems, /shared\.s:3.*multiple of 4.*shared\.s:1uninitialized: .*\$t3/);
    await shows(bench.page.locator(".cm-line:has(.cm-lintRange-warning)"), "main: beqz $t3, next");
    await shows(bench.log, "");
});

const COPIER = `
        .data
from:   .asciiz "in.bin"
to:     .asciiz "out.bin"
bytes:  .space 16
        .text
main:   la $a0, from
        li $a1, 0
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, bytes
        li $a2, 16
        li $v0, 14
        syscall
        move $s0, $v0
        la $a0, to
        li $a1, 1
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, bytes
        move $a2, $s0
        li $v0, 15
        syscall
        li $v0, 10
        syscall`;

testPage("the file syscalls read and write files in memory", linkTo(COPIER), async (bench) => {
    const buffer = Buffer.from([0, 255, 34, 92, 128, 10]);
    const files = await bench.view("Files");
    await files.locator("[type=file]").setInputFiles({ name: "in.bin", mimeType: "a/b", buffer });
    await shows(files, /in\.bin/);
    await bench.runToExit();
    const download = bench.page.waitForEvent("download");
    await files.getByRole("gridcell", { name: "Download out.bin" }).click();
    assert.deepEqual(readFileSync(await (await download).path()), buffer);
});

// Paints the second unit red, and then the first with the code of each key as its blue.
const PAINTER = `
main:   li $t0, 0xff0000
        sw $t0, 4($gp)
        li $t1, 0xffff0000
wait:   li $a0, 10
        li $v0, 32
        syscall
        lw $t0, 0($t1)
        beqz $t0, wait
        lw $t0, 4($t1)
        sw $t0, 0($gp)
        j wait`;

function firstTwoUnits(bench: Workbench): Promise<number[]> {
    return bench.page
        .locator("canvas")
        .evaluate((canvas: HTMLCanvasElement) => [
            ...(canvas.getContext("2d")?.getImageData(0, 0, 2, 1).data ?? []),
        ]);
}

testPage(
    "the bitmap display shows memory, and takes keys",
    linkTo(PAINTER, "&bitmap=256x256:8@0x10008000"),
    async (bench) => {
        await bench.press("Run");
        await eventually(() => firstTwoUnits(bench), [0, 0, 0, 255, 255, 0, 0, 255]);
        await bench.page.locator("canvas:focus").press("d");
        await eventually(() => firstTwoUnits(bench), [0, 0, 100, 255, 255, 0, 0, 255]);

        await bench.press("Pause");
        await bench.page.getByRole("slider", { name: "Timeline" }).fill("1");
        await eventually(() => firstTwoUnits(bench), [0, 0, 0, 255, 0, 0, 0, 255]);
    },
);

const SLEEPER = "main: li $a0, 60000\nli $v0, 1\nsyscall\nli $v0, 32\nsyscall\nli $v0, 1\nsyscall";

testPage("a program sleeps where it asks to, and can be woken", linkTo(SLEEPER), async (bench) => {
    await bench.press("Run");
    await shows(bench.log, "60000");
    await bench.press("Pause");
    await shows(bench.status, "Paused at shared.s:6");
});

const FLOOD =
    ".data\ntext: .byte 65:1000000\n.byte 10, 0\n.text\nmain: la $a0, text\nli $v0, 4\nsyscall\nj main";

testPage("a loop that prints a megabyte at a time can be paused", linkTo(FLOOD), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, "Running");
    await bench.press("Pause");
    await shows(bench.status, /^Paused/);
    await bench.page.getByText("Earlier output is not shown").waitFor();
});

const PAST_THE_TOP = `
        .data
text:   .asciiz "once"
        .text
main:   la $a0, text
        li $v0, 4
        syscall
        addi $sp, $sp, 4
        lw $a0, text
        syscall`;

testPage(
    "a step past the stack goes on, and a fault is traced",
    linkTo(PAST_THE_TOP),
    async (bench) => {
        await bench.press("Run");
        await shows(bench.status, /^Stopped by a fault at shared\.s:10/);
        await shows(bench.problems, /shared\.s:8.*ran the program again.*shared\.s:9.*use la/);
        await shows(bench.log, "once");
    },
);

const STUCK = "main: li $t0, 3\nnext: addi $t1, $zero, 1\nbnez $t0, next";

testPage("the checker pauses an endless loop", linkTo(STUCK), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, /^Paused at shared\.s:\d; 1 finding/);
    await shows(bench.problems, /endless-loop: .*\$t0/);
});

// The counter moves, so the checker lets it run. It would take minutes to wrap around.
const MISSED = `main: li $t0, 1\nnext: addiu $t0, $t0, 2; ${"nop;".repeat(99)}\nbnez $t0, next`;

testPage("a pause in an endless loop says why it is endless", linkTo(MISSED), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, "Running");
    await bench.press("Pause");
    await shows(bench.problems, /lines 2 to 3 ends at this test.*\$t0 goes up by 2/);
});
