// Input belongs to one run, and keys reach a game as they would from a keyboard.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, linkTo, shows, type Workbench } from "./workbench";

const ECHO = "main: li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\njr $ra\n";

testPage("what is typed after a run is not the next run's input", linkTo(ECHO), async (bench) => {
    await bench.type("1");
    await bench.runToExit();
    await bench.type("2");
    await bench.input.fill("half");
    await (await bench.view("Display")).locator("canvas").press("3");
    await bench.press("Restart");
    await bench.press("Run");
    await shows(bench.status, "Waiting for input");
    await bench.page.keyboard.type("4\n");
    await shows(bench.log, "4\n4");
});

testPage(
    "input that has not been read is shown, and Restart drops it",
    linkTo(ECHO),
    async (bench) => {
        await bench.type("7");
        await bench.page.getByText("Not read yet: 7").waitFor();
        await bench.press("Restart");
        await bench.press("Run");
        await shows(bench.status, "Waiting for input");
    },
);

testPage("the answer goes to the console after each Ctrl+Enter", linkTo(ECHO), async (bench) => {
    for (let i = 0; i < 2; i++) {
        await bench.editor.press("Control+Enter");
        await bench.page.locator("#input:focus").waitFor();
    }
    await bench.page.keyboard.type("5\n");
    await shows(bench.log, "5\n5");
});

testPage("a read goes on after asking who wrote a value", linkTo(ECHO), async (bench) => {
    await bench.press("Run");
    await shows(bench.status, "Waiting for input");
    await bench.value("$v0").click();
    await bench.press("Who wrote this?");
    await shows(bench.page.getByRole("form", { name: "$v0" }), /shared\.s:1 wrote it/);
    await bench.type("6");
    await shows(bench.log, "6\n6");
});

const MENU = `main: li $v0, 12\nsyscall\naddiu $a0, $v0, 1\nli $v0, 11\nsyscall\n${ECHO.slice(5)}`;

testPage("syscall 12 takes one key, with no Enter", linkTo(MENU), async (bench) => {
    await bench.press("Run");
    await bench.page.locator("#input:focus").waitFor();
    await bench.page.keyboard.type("a");
    await shows(bench.log, "ab");
    await bench.page.keyboard.type("19");
    await bench.page.keyboard.type("\n");
    await shows(bench.log, "ab19\n19");
});

// ---- Games ----

const SLEEP = "li $a0, 50\nli $v0, 32\nsyscall";
const SPIN = "li $t2, 100000\nspin: addiu $t2, $t2, -1\nbnez $t2, spin";

// Each prints a dot for a frame, and each key as it gets it.
const polling = (wait: string) => `
main:   li $s0, 0xffff0000
frame:  li $a0, '.'
        li $v0, 11
        syscall
        lw $t0, 0($s0)
        beqz $t0, wait
        lw $a0, 4($s0)
        syscall
wait:   ${wait}
        j frame
`;
const interrupted = (wait: string) => `
main:   li $s0, 0xffff0000
        li $t0, 2
        sw $t0, 0($s0)
        li $t0, 0xff01
        mtc0 $t0, $12
frame:  li $a0, '.'
        li $v0, 11
        syscall
        ${wait}
        j frame
        .ktext 0x80000180
        move $k0, $a0
        move $k1, $v0
        lw $a0, 4($s0)
        li $v0, 11
        syscall
        move $a0, $k0
        move $v0, $k1
        eret
`;

const GAMES = {
    "polls and sleeps": polling(SLEEP),
    "polls and never sleeps": polling(SPIN),
    "takes interrupts and sleeps": interrupted(SLEEP),
    "takes interrupts and never sleeps": interrupted(SPIN),
};

async function startGame(bench: Workbench): Promise<void> {
    await bench.view("Display");
    await bench.choose("Speed", "Like MARS");
    await bench.press("Run");
    await shows(bench.log, /\.\.\./);
}

// The game is paused while the key is pressed, so that the count of frames is exact.
for (const [name, source] of Object.entries(GAMES)) {
    for (const dialect of ["spim", "mars"]) {
        const address = linkTo(source, `&dialect=${dialect}`);
        testPage(
            `a key reaches a ${dialect} game that ${name} within a frame`,
            address,
            async (bench) => {
                await startGame(bench);
                await bench.page.keyboard.press("j");
                await shows(bench.log, /j\.\./);
                await bench.press("Pause");
                await shows(bench.status, /^Paused/);
                const before = (await bench.printed()).length;
                await bench.page.locator("canvas").press("k");
                await bench.press("Run");
                await shows(bench.log, /k/);
                assert.match((await bench.printed()).slice(before), /^\.?k/);
            },
        );
    }
}

testPage("a game stops moving when a held key is let go", linkTo(polling(SLEEP)), async (bench) => {
    await startGame(bench);
    await bench.press("Pause");
    await bench.page.locator("canvas").focus();
    for (let i = 0; i < 40; i++) {
        await bench.page.keyboard.down("d");
    }
    await bench.page.keyboard.up("d");
    await bench.page.keyboard.type("xy");
    await bench.press("Run");
    await eventually(async () => (await bench.printed()).replaceAll(".", ""), "dxy");
});

testPage("a game has the keys after its view is chosen", linkTo(polling(SLEEP)), async (bench) => {
    await bench.press("Run");
    await shows(bench.log, /\.\.\./);
    await bench.view("Display");
    await bench.page.keyboard.type("w ");
    await shows(bench.log, /w\.* \./);
});
