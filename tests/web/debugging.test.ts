// Stopping, stepping both ways, and the views of the machine.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, linkTo, onCommandLine, shows } from "./workbench";

const SQUARES = `.data
total:  .word 0
name:   .asciiz "MIPS"
        .text
main:   li $s0, 1
again:  move $a0, $s0
        jal add_square
        addiu $s0, $s0, 1
        ble $s0, 3, again
        lw $a0, total
        li $v0, 1
        syscall
        li $v0, 10
        syscall
add_square:
        addiu $sp, $sp, -4
        sw $ra, 0($sp)
        mul $t0, $a0, $a0
        lw $t1, total
        addu $t1, $t1, $t0
        sw $t1, total
        addiu $sp, $sp, 4
        jr $ra`;

testPage("a breakpoint stops it, and steps go both ways", linkTo(SQUARES), async (bench) => {
    await bench.toggleBreakpoint(8);
    await bench.press("Run", 2);
    await shows(bench.value("$t1"), "0x00000005");
    await shows(bench.status, "Stopped at the breakpoint at shared.s:8");
    await shows(bench.page.locator(".next-line"), /addiu \$s0/);

    await bench.press("Step back", 4);
    await shows(bench.status, "Paused at shared.s:20");
    await shows(bench.value("$t1"), "0x00000001");
    assert.match((await bench.value("$t1").getAttribute("aria-label")) ?? "", /just changed/);

    await bench.press("Step out");
    await bench.press("Step", 3);
    await shows(bench.status, "Paused at shared.s:7");
    await bench.toggleBreakpoint(8);
    await bench.page.keyboard.press("F10");
    await shows(bench.status, "Paused at shared.s:8");
    await shows(bench.value("$t1"), "0x0000000e");
});

testPage("text, data and the stack follow the step", linkTo(SQUARES), async (bench) => {
    await bench.toggleBreakpoint(19);
    await bench.press("Run");
    const text = await bench.view("Text");
    await shows(text.locator(".next"), /3c011001lui \$at, 0x1001.*lw \$t1, total/);

    const stack = await bench.view("Stack");
    await shows(stack, /add_square at shared\.s:19, 4 bytes.*saved \$ra.*main at shared\.s:7/);

    await bench.view("Data");
    await bench.choose("Show data as", "Characters");
    await shows(bench.value("*0x10010004"), " M I P S");
});

testPage(
    "a value tells who wrote it, and can be changed in the past",
    linkTo(SQUARES),
    async (bench) => {
        await bench.runToExit();
        await bench.view("Data");
        await bench.value("*0x10010000").click();
        await bench.press("Who wrote this?");
        const inspector = bench.page.getByRole("form", { name: "*0x10010000" });
        await shows(inspector, /sw \$t1, 0\(\$at\) at shared\.s:21/);
        await inspector.getByRole("link", { name: "Go back to then" }).click();
        await shows(bench.log, "");

        await bench.value("$t1").press("Enter");
        await bench.page.keyboard.type("$t1 * 10\n");
        await shows(bench.value("$t1"), "0x0000008c");
        await bench.runToExit();
        await shows(bench.log, "140");
    },
);

const NUMBERS = "main: li.d $f2, 2.5\nli $t0, -2\nfill.h $w1, $t0\nli $v0, 10\nsyscall";

testPage("floating-point and vector registers", linkTo(NUMBERS), async (bench) => {
    await bench.runToExit();
    await bench.choose("Which registers", "Floating point");
    await bench.choose("Show values as", "Double");
    await shows(bench.value("$f2"), "2.5");

    await bench.choose("Which registers", "Vector");
    await bench.choose("Lanes", "8 halfwords");
    await bench.choose("Show values as", "Decimal");
    const lanes = bench.page.locator("#registers tr", { hasText: /^\$w1-/ }).getByRole("gridcell");
    await eventually(() => lanes.allTextContents(), Array(8).fill("-2"));
});

const HAZARD = "main: lw $t0, 0($gp)\naddu $t1, $t0, $t0\nnop\nnop\nlw $t2, 4($gp)\njr $ra";

testPage("the pipeline shows a stall and its forwarding", linkTo(HAZARD), async (bench) => {
    await bench.press("Step", 4);
    const pipeline = await bench.view("Pipeline");
    const stages = pipeline.locator("tr", { hasText: "addu" }).locator("td.cycle:not(:empty)");
    await eventually(() => stages.allTextContents(), ["IF", "ID", "--", "EX", "MEM", "WB"]);
    await shows(pipeline.locator("figcaption"), "Cycle 5 forwards $t0 from MEM/WB to EX");
    assert.equal(await pipeline.locator("path.active").count(), 1);

    await pipeline.getByLabel("Forwarding").selectOption("off");
    await shows(pipeline, /10 cycles.*stalls: 2 data/);
    await bench.press("Step back", 3);
    await shows(pipeline, /5 cycles.*stalls: none/);
});

testPage("a cache shows each hit and miss", linkTo(HAZARD), async (bench) => {
    const cache = (await bench.view("Caches")).getByRole("region", { name: "Data cache" });
    await bench.press("Step");
    await shows(cache, /0 hits, 1 miss.*miss reading 0x10008000, set 0/s);
    await bench.press("Step", 4);
    await shows(cache, /1 hit, 1 miss.*hit reading 0x10008004/s);
    await shows(cache.locator("td.hit"), "0x10008000");
});

const TIMING = { dcache: "32:16:1", icache: "64:8:2", "memory-latency": "9", predictor: "2bit:4" };

testPage(
    "the page counts the cycles that hilo sim does",
    linkTo(SQUARES, `&${new URLSearchParams(TIMING).toString()}`),
    async (bench) => {
        const options = Object.entries(TIMING).map(([name, value]) => `--${name}=${value}`);
        const { stderr } = onCommandLine(["sim", ...options, "a.s"], { "a.s": SQUARES });
        const cycles = /(\d+) cycles/.exec(stderr)?.[1];
        assert.ok(cycles, stderr);

        await bench.runToExit();
        await shows(await bench.view("Pipeline"), new RegExp(`^\\s*${cycles} cycles`));
    },
);
