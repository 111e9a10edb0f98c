// Hovers and go to definition, which come from the same code as an editor's.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, PAGE, shows } from "./workbench";

const MAIN = `.eqv PRINT 4
.data
text: .asciiz "é"
.text
main: /* 😀😀😀😀 */ la $a0, text
li $v0, PRINT
syscall
jal helper
frobnicate
j missing`;

testPage("words are explained and followed, in a program with mistakes", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    await bench.addFile("helper.s", ".globl helper\n# <b>Does nothing.</b>\n  helper: jr $ra");
    await bench.page.getByRole("tab", { name: "main.s" }).click();
    await bench.write(MAIN);
    const tooltip = bench.page.locator(".cm-tooltip-hover");
    const pointAtEndOf = async (line: number) => {
        const box = await bench.editor
            .locator(".cm-line")
            .nth(line - 1)
            .evaluate((each) => {
                const range = document.createRange();
                range.selectNodeContents(each);
                const { right, top, height } = range.getBoundingClientRect();
                return { x: right - 6, y: top + height / 2 };
            });
        await bench.page.mouse.move(0, 0);
        await tooltip.waitFor({ state: "hidden" });
        await bench.page.mouse.move(box.x, box.y);
        return box;
    };
    await pointAtEndOf(5);
    await shows(tooltip, /text is at 0x10010000/);
    await pointAtEndOf(6);
    await shows(tooltip, /PRINT = 4/);
    await pointAtEndOf(7);
    await shows(tooltip, /syscall 4: print a string/);

    const text = await pointAtEndOf(5);
    await bench.page.mouse.click(text.x, text.y);
    await bench.page.keyboard.press("F12");
    await shows(bench.page.locator(".cm-activeLineGutter").last(), "3");

    await pointAtEndOf(8);
    await shows(tooltip, /# <b>Does nothing\.<\/b>/);
    await bench.page.keyboard.down("Control");
    await bench.page.mouse.down();
    await bench.page.mouse.up();
    await bench.page.keyboard.up("Control");
    await eventually(async () => (await bench.source()).startsWith(".globl"), true);
    await bench.page.keyboard.insertText("here_");
    assert.match(await bench.source(), /\n {2}here_helper:/);
});
