// The Digital Lab Sim, and notes.

import { testPage } from "./suite";
import { eventually, linkTo, shows } from "./workbench";

/** Each key in the first row lights the segments of its code. */
const KEYPAD = `
main:   li $t0, 1
        sb $t0, 0xffff0011
scan:   sb $t0, 0xffff0012
        lbu $t1, 0xffff0014
        beqz $t1, scan
        sb $t1, 0xffff0010
        j scan`;

testPage("the keypad lights the digits, which go back too", linkTo(KEYPAD), async (bench) => {
    const { page } = bench;
    const right = () => page.locator(".digit").last().getAttribute("aria-label");
    const key = (name: string) => page.locator("#keypad").getByRole("button", { name });
    await bench.press("Run");
    await key("2").click();
    await eventually(right, "Right digit: a g");
    await page.keyboard.press("1");
    await eventually(right, "Right digit: a f");

    await page.getByLabel("Hold keys").check();
    for (const isDown of ["true", "false"]) {
        await key("0").click();
        await eventually(() => key("0").getAttribute("aria-pressed"), isDown);
    }
    await bench.press("Pause");
    const timeline = page.getByRole("slider", { name: "Timeline" });
    await timeline.fill("1");
    await eventually(right, "Right digit: dark");
    await timeline.press("End");
    await eventually(right, "Right digit: a e");
});

const TUNE = `
main:   li $a0, 69
        li $a1, 5
        li $a3, 100
        li $v0, 33
        syscall
        li $v0, 5
        syscall
        move $a0, $v0
        li $v0, 31
        syscall
        j main`;

testPage("each note plays once, unless the sound is off", linkTo(TUNE), async (bench) => {
    const { page } = bench;
    await page.evaluate(() => {
        OscillatorNode.prototype.stop = () => undefined;
        OscillatorNode.prototype.start = function (this: OscillatorNode) {
            document.body.dataset.heard = `${document.body.dataset.heard ?? ""}${this.frequency.value} `;
        };
    });
    const heard = () => page.locator("body").getAttribute("data-heard");
    await bench.press("Run");
    await eventually(heard, "440 ");
    await shows(bench.status, "Waiting for input");
    await page.getByRole("slider", { name: "Timeline" }).fill("1");
    await shows(bench.status, /Paused/);
    await bench.press("Run");
    await shows(bench.status, "Waiting for input");
    await bench.type("81");
    await eventually(heard, "440 880 440 ");

    await page.getByLabel("Sound").uncheck();
    await bench.type("57");
    await shows(bench.log, "81\n57\n");
    await shows(bench.status, "Waiting for input");
    await page.getByLabel("Sound").check();
    await bench.type("45");
    await eventually(heard, "440 880 440 110 440 ");
});
