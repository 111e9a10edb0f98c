// What the user needs is in sight, even in a small window.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { testPage } from "./suite";
import { eventually, linkTo, PAGE, shows, type Workbench } from "./workbench";

function testSmall(name: string, address: string, body: (bench: Workbench) => Promise<void>): void {
    testPage(name, address, async (bench) => {
        await bench.page.setViewportSize({ width: 1024, height: 700 });
        await body(bench);
    });
}

/** Waits until nothing clips the element or its text. */
function inSight(locator: Locator): Promise<void> {
    const isWhole = (target: Element) =>
        new Promise((resolve) => {
            new IntersectionObserver(([entry]) => {
                resolve(
                    (entry?.intersectionRatio ?? 0) > 0.95 &&
                        target.scrollWidth <= target.clientWidth + 1,
                );
            }).observe(target);
        });
    return eventually(() => locator.evaluate(isWhole), true);
}

testSmall(
    "the page and its registers fit the window",
    linkTo("main: li $t0, 0x80000000\nnop\n"),
    async (bench) => {
        await bench.press("Step");
        await bench.choose("Show values as", "Decimal");
        await shows(bench.value("$t0"), "-2147483648");
        await bench.value("$t0").click();
        for (const cell of await bench.page.locator("#registers :is(th, td)").all()) {
            await inSight(cell);
        }
        const size =
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]";
        assert.deepEqual(await bench.page.evaluate(size), [1024, 700]);
    },
);

testSmall("the tab of the file that is showing is in sight", PAGE, async (bench) => {
    for (let number = 1; number <= 5; number++) {
        await bench.addFile(`procedures-${number}.s`, "");
        await inSight(bench.page.getByRole("tab", { name: `procedures-${number}.s` }));
    }
});

const CHATTY = `main: li $s0, 40
line:   move $a0, $s0
        li $v0, 1
        syscall
        li $a0, 10
        li $v0, 11
        syscall
        addiu $s0, $s0, -1
        bne $s0, 20, more
        beqz $t5, more
more:   li $a0, 5
        li $v0, 32
        syscall
        bnez $s0, line
        jr $ra
`;

testSmall("the console follows its output past a finding", linkTo(CHATTY), async (bench) => {
    await bench.runToExit();
    await shows(bench.problems, /\$t5/);
    const below = (pane: Element) => pane.scrollHeight - pane.scrollTop - pane.clientHeight < 2;
    await eventually(() => bench.page.locator("#console-pane").evaluate(below), true);
});

testSmall(
    "a misspelt label is marked among other errors",
    linkTo("main: j mian\nli $v10, 1\n"),
    async (bench) => {
        await shows(bench.status, "2 errors to mend");
        await shows(bench.problems, /shared\.s:1.*mian is undefined/);
        await eventually(() => bench.page.locator(".cm-line:has(.cm-lintRange-error)").count(), 2);
        await bench.problems.getByRole("link", { name: "shared.s:2" }).click();
        await shows(bench.page.locator(".found-line"), "li $v10, 1");
    },
);

testSmall(
    "the first line is marked, and a breakpoint on it",
    linkTo("\nmain: nop\nnop\n"),
    async (bench) => {
        await shows(bench.page.locator(".next-line"), "main: nop");
        await bench.toggleBreakpoint(2);
        await bench.press("Run");
        await shows(bench.status, "Stopped at the breakpoint at shared.s:2");
        await shows(bench.page.locator(".next-line"), "main: nop");
    },
);

const LABELS = ".data\na: .word 1, 2\nb: .byte 3\nc: .byte 4\n.text\nmain: nop\n";

testSmall("a label stands above the word that it starts in", linkTo(LABELS), async (bench) => {
    const cells = (await bench.view("Data")).locator(".labels td");
    await eventually(() => cells.allTextContents(), ["", "a", "", "b c (+1)", ""]);
});

const DEEP = `main: li $a0, 60
down:   addiu $sp, $sp, -400
        sw $ra, 396($sp)
        addiu $a0, $a0, -1
        beqz $a0, stop
        jal down
stop:   nop
`;

testSmall("large frames and outer frames can be opened", linkTo(DEEP), async (bench) => {
    await bench.toggleBreakpoint(7);
    await bench.press("Run");
    const stack = await bench.view("Stack");
    await shows(stack, /and 140 more bytes…0x[\da-f]{8}0x[\da-f]{8}saved \$ra/);
    await stack.getByText("and 20 outer frames").click();
    await shows(stack, /main at shared\.s:6/);
    await stack.getByText("and 140 more bytes").first().click();
    await eventually(() => stack.getByText("more bytes").count(), 0);
});

testSmall(
    "a slow run lights what changes",
    linkTo("main: addiu $t0, $t0, 1\nj main\n"),
    async (bench) => {
        await bench.choose("Speed", "3 a second");
        await bench.press("Run");
        await shows(bench.status, "Running");
        for (const isLit of [true, false, true]) {
            await eventually(
                () => bench.value("$t0").evaluate((cell) => cell.matches(".changed")),
                isLit,
            );
        }
    },
);

const STALLS = "main: lw $t0, 0($gp)\naddu $t1, $t0, $t0\nj main\n";

testSmall(
    "the newest cycle and a stall's whole reason are in sight",
    linkTo(STALLS),
    async (bench) => {
        const pipeline = await bench.view("Pipeline");
        await bench.press("Step", 11);
        await shows(pipeline.locator("th[scope=row]").last(), /^#11 addu/);
        await inSight(pipeline.locator("th.cycle").last());
        await inSight(pipeline.getByText("waits 1 cycle for $t0, which #10 loads"));
    },
);

testSmall(
    "every set of a cache can be seen",
    linkTo(STALLS, "&icache=1K:16:8&dcache=32K:16:8"),
    async (bench) => {
        await bench.press("Step");
        const view = await bench.view("Caches");
        const cache = view.getByRole("region", { name: "Data cache" });
        await inSight(cache.locator("td.miss"));
        await inSight(cache.locator(".figures"));
        await inSight(view.getByText("SIZE:BLOCK:WAYS"));
        await cache.getByText("Sets above 127").click();
        await shows(cache.locator("th[scope=row]").last(), "255");
    },
);

const PIXEL = "main: li $t0, 0xff0000\nsw $t0, 0($gp)\njr $ra\n";

testSmall("the display takes a base as MARS writes it", linkTo(PIXEL), async (bench) => {
    const view = await bench.view("Display");
    await view.getByLabel("Base").fill("gp");
    await shows(view, /Base takes an address/);
    await view.getByLabel("Base").fill("0x10008000 ($gp)");
    await bench.runToExit();
    const red = (canvas: HTMLCanvasElement) =>
        canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data[0];
    await eventually(() => view.locator("canvas").evaluate(red), 255);
});
