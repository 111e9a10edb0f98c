// Every view and field shows the present step of the present run, and looking changes nothing.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, linkTo, onCommandLine, PAGE, shows } from "./workbench";

const LOADS = "main: lw $t0, 0($gp)\nlw $t0, 16($gp)\nlw $t0, 32($gp)\njr $ra\n";

testPage("a cache's figures are those of the size in its field", linkTo(LOADS), async (bench) => {
    const view = await bench.view("Caches");
    const cache = view.getByRole("region", { name: "Data cache" });
    const field = view.getByRole("textbox", { name: "Data" });
    await field.click();
    await bench.page.keyboard.type("1024:64:1");
    await bench.page.keyboard.press("Control+Enter");
    await shows(bench.status, /^Exited/);
    await shows(cache, /64-byte blocks.*2 hits, 1 miss/s);

    await field.fill("1024");
    await shows(view, /the BLOCK of SIZE:BLOCK:WAYS is missing/);
    assert.equal(await cache.count(), 0);
    await shows(bench.status, /^Exited/);
});

// Adds up its keys in $s0, and how many times it has polled for them and the clock in $s1.
const GAME = `
main:   li $t1, 0xffff0000
poll:   li $a0, 5
        li $v0, 32
        syscall
        mfc0 $t2, $9
        addu $s1, $s1, $t2
        lw $t0, 0($t1)
        beqz $t0, poll
        lw $a0, 4($t1)
        addu $s0, $s0, $a0
        li $v0, 11
        syscall
        j poll
`;

testPage(
    "timing a paused game keeps its keys and edits",
    linkTo(GAME, "&check=off"),
    async (bench) => {
        await bench.press("Step");
        await bench.setValue("$s0", "0x1000");
        await bench.press("Run");
        await bench.page.locator("#input:focus").waitFor();
        await bench.page.keyboard.type("ab", { delay: 50 });
        await shows(bench.log, "ab");
        await bench.press("Pause");
        await shows(bench.status, /^Paused/);
        await shows(bench.value("$s0"), "0x000010c3");
        const registers = bench.page.locator("#registers");
        const before = await registers.textContent();

        await shows(await bench.view("Pipeline"), /\d cycles/);
        assert.equal(await registers.textContent(), before);
        const caches = await bench.view("Caches");
        await caches.getByRole("textbox", { name: "Instructions" }).fill("64:8:1");
        await shows(caches, /8-byte blocks/);
        assert.equal(await registers.textContent(), before);
        await shows(bench.log, "ab");
    },
);

const CLOCK =
    "main: lw $t0, 0($gp)\naddu $t0, $t0, $t0\nmfc0 $a0, $9\nli $v0, 1\nsyscall\njr $ra\n";

testPage(
    "Count reads cycles in a run that is timed from its start",
    linkTo(CLOCK),
    async (bench) => {
        const printedBy = (...words: string[]) =>
            onCommandLine([...words, "a.s"], { "a.s": CLOCK }).stdout;
        await bench.view("Pipeline");
        await bench.view("Text");
        await bench.runToExit();
        await shows(bench.log, printedBy("run"));
        const pipeline = await bench.view("Pipeline");
        await bench.press("Run");
        await shows(bench.log, printedBy("sim"));
        await pipeline.getByLabel("Forwarding").selectOption("off");
        await shows(bench.log, printedBy("sim", "--forwarding=off"));
    },
);

const LONG = "main: li $t0, 2600000\nloop: addiu $t0, $t0, -1\nbnez $t0, loop\njr $ra\n";

testPage("a long run is timed only on request", linkTo(LONG), async (bench) => {
    await bench.runToExit();
    const pipeline = await bench.view("Pipeline");
    await bench.press("Time it");
    await shows(pipeline, /\d cycles · CPI/);
    await shows(bench.status, /^Exited/);
});

const COUNTING = "main: li $t0, 1\nli $t0, 2\nli $t0, 3\njr $ra\n";

testPage("the chosen register follows each step", linkTo(COUNTING), async (bench) => {
    const inspector = bench.page.getByRole("form", { name: "$t0" });
    await bench.press("Step");
    await shows(bench.value("$t0"), "0x00000001");
    await bench.value("$t0").click();
    await bench.press("Who wrote this?");
    await shows(inspector, /shared\.s:1 wrote it/);
    await bench.press("Step");
    await eventually(() => inspector.getByRole("textbox").inputValue(), "0x00000002");
    assert.doesNotMatch((await inspector.textContent()) ?? "", /wrote it/);
    await inspector.getByRole("textbox").press("Enter");
    await bench.press("Who wrote this?");
    await shows(inspector, /shared\.s:2 wrote it/);
});

const TWO_MISTAKES = `main: beqz $t3, ask
ask:    li $s0, 1
        li $v0, 5
        syscall
        addu $a0, $v0, $s0
        beqz $t4, tell
tell:   li $v0, 1
        syscall
        jr $ra
`;

testPage(
    "a value set in the past keeps the checker and the input",
    linkTo(TWO_MISTAKES),
    async (bench) => {
        await bench.type("20");
        await bench.runToExit();
        await shows(bench.status, /2 findings/);
        await bench.timeline.fill("2");
        await shows(bench.status, /^Paused at shared\.s:3/);
        await bench.setValue("$s0", "100");
        await shows(bench.value("$s0"), "0x00000064");
        await shows(bench.problems, /\$t3/);
        await bench.runToExit();
        await shows(bench.status, /2 findings/);
        await shows(bench.log, "20\n120");
    },
);

testPage(
    "an edit ends the run",
    linkTo(COUNTING.replace("jr $ra", "spin: j spin")),
    async (bench) => {
        const count = bench.page.locator("#count");
        for (const motion of ["Step", "Run"]) {
            await bench.press(motion);
            await shows(bench.status, /^Paused|^Running/);
            await bench.editor.press("Control+Home");
            await bench.page.keyboard.press("Enter");
            await shows(bench.status, "Ready");
            await shows(count, "0 of 0");
            await shows(bench.value("$t0"), "0x00000000");
        }
        await shows(bench.page.locator("#text-table .next"), /3 {2}main: li/);
        await shows(bench.page.locator(".next-line"), /^main:/);
    },
);

testPage("the output of a run before an edit is marked as old", PAGE, async (bench) => {
    await bench.runToExit();
    await bench.write(COUNTING);
    await shows(bench.status, "Ready");
    await bench.page.getByText("from the run before your edit").waitFor();
    await shows(bench.log, "Hello, world!\n");
    await bench.runToExit();
    await shows(bench.log, "");
});

testPage(
    "the end of the timeline is the crash",
    linkTo("main: li $t0, 1\nlw $t1, 0($t0)\n"),
    async (bench) => {
        await bench.press("Run");
        await shows(bench.status, /^Stopped by a fault/);
        await bench.timeline.press("Home");
        await shows(bench.status, "Paused at shared.s:1");
        await bench.timeline.press("End");
        await shows(bench.status, "Stopped by a fault at shared.s:2");
        await bench.choose("Which registers", "Control");
        await shows(bench.value("$cause"), "0x00000010");
        await shows(bench.value("$epc"), (await bench.value("$pc").textContent()) ?? "");
    },
);

const NUMBERS =
    ".data\nf: .float 1.5\nd: .double 2.25\n.text\nmain: l.d $f2, d\naddiu $sp, $sp, -12\ns.d $f2, 0($sp)\nnop\n";

testPage("a view's format is its own", linkTo(NUMBERS), async (bench) => {
    const data = await bench.view("Data");
    const menu = bench.page.locator("select:visible", { hasText: "Float", hasNotText: "Vector" });
    await menu.last().selectOption({ label: "Float" });
    await shows(data.getByRole("gridcell", { name: "*0x10010000 = " }), "1.5");
    await shows(bench.value("$sp"), /^0x7ffff/);
    await bench.setValue("$t3", "5");
    await shows(bench.value("$t3"), "0x00000005");
});

testPage("a double is shown whole, in memory and on the stack", linkTo(NUMBERS), async (bench) => {
    await bench.press("Step", 3);
    await bench.view("Data");
    await bench.choose("Show data as", "Double");
    await bench.value("*0x10010008").click();
    await shows(bench.page.locator("#inspector-forms"), /2\.25 +0x4002000000000000/);
    const stack = await bench.view("Stack");
    await bench.choose("Show the stack as", "Double");
    await shows(stack.locator("tr", { hasText: "← $sp" }), /^0x[\da-f]{8}2\.25/);
});

testPage("the example of memory banks stalls as its README says", PAGE, async (bench) => {
    await bench.choose("Examples", "banks.s");
    await bench.showsSource(/pick its bank/);
    await bench.runToExit();
    await shows(await bench.view("Pipeline"), /stalls: 89 memory/);
    await (await bench.view("Caches")).getByLabel("Banks").fill("4:low");
    await shows(await bench.view("Pipeline"), /stalls: 29 memory/);
});
