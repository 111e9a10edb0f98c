// Writing programs, keeping them, and sharing them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { testPage } from "./suite";
import { eventually, linkTo, PAGE, printing, shows, Workbench } from "./workbench";

testPage("a program that is typed in runs", PAGE, async (bench) => {
    await bench.editor.press("Control+a");
    await bench.page.keyboard.type("main: li $a0, 42\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall");
    await bench.page.keyboard.press("Control+Enter");
    await shows(bench.status, "Exited with status 0 after 5 instructions");
    await shows(bench.log, "42");
    assert.equal(await bench.page.getByRole("button", { name: "run" }).count(), 1);
});

testPage("an error is marked as it is typed, and can be mended", PAGE, async (bench) => {
    await bench.write('.data\n.ascii "éé"\n.text\nmain: li $a0, 7\nli $v10, 1\nsyscall\njr $ra');
    await shows(bench.problems, /main\.s:5.*no register is called \$v10/);
    await shows(bench.page.locator(".cm-lintRange-error"), "$v10");
    await bench.press("Run");
    await shows(bench.status, "1 error to mend");

    await bench.problems.getByRole("link", { name: "main.s:5" }).click();
    await bench.page.keyboard.press("Shift+End");
    await bench.page.keyboard.insertText("li $v0, 1");
    await bench.problems.waitFor({ state: "hidden" });
    await bench.runToExit();
    await shows(bench.log, "7");
});

testPage("instructions are completed and explained", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    await bench.write("main: ");
    await bench.page.keyboard.type("sysc");
    await bench.page.getByRole("option", { name: "syscall" }).click();
    assert.equal(await bench.source(), "main: syscall");

    await bench.write("main: addiu $t0, $t0, 1");
    await shows(bench.page.locator("#help"), /^addiu rt, rs, immediate .*wrapping/);
    await bench.editor.getByText("addiu").hover();
    await shows(bench.page.locator(".cm-tooltip-hover"), /encoding +001001/);
});

testPage("files are linked, except those that are included", PAGE, async (bench) => {
    await bench.write('.include "say.s"\nmain: jal answer\nsay($v0)\nli $v0, 10\nsyscall');
    await bench.addFile("answer.s", ".globl answer\nanswer: li $v0, 42\njr $ra");
    const macro = ".macro say(%value)\nmove $a0, %value\nli $v0, 1\nsyscall\n.end_macro\n";
    await bench.addFile("say.s", `${macro}.data\n.globl once\nonce: .word 0\n.text`);
    await bench.runToExit();
    await shows(bench.log, "42");
});

testPage("a file is opened, as Notepad saves it, and saved", PAGE, async (bench) => {
    const source = printing("naïve");
    const buffer = Buffer.from(`\ufeff${source.replaceAll("\n", "\r\n")}`, "utf16le");
    const chooser = bench.page.waitForEvent("filechooser");
    await bench.press("Open…");
    await (await chooser).setFiles({ name: "mine.asm", mimeType: "text/plain", buffer });
    await eventually(() => bench.source(), source);
    await bench.runToExit();
    await shows(bench.log, "naïve");

    const download = bench.page.waitForEvent("download");
    await bench.press("Save");
    assert.equal((await download).suggestedFilename(), "mine.asm");
    assert.deepEqual(readFileSync(await (await download).path()), buffer);
});

const MARKUP = "<img src=x onerror=alert(1)></pre></script> ünï ??>>~~";

testPage(
    "a link runs at once, and its text stays text",
    linkTo(printing(MARKUP)),
    async (bench) => {
        await bench.press("Run");
        await shows(bench.log, MARKUP);
        await bench.showsSource(printing(MARKUP));
        assert.equal(await bench.page.locator("img").count(), 0);
    },
);

testPage("work survives a reload, and a link that is opened over it", PAGE, async (bench) => {
    await bench.write(printing("mine"));
    await bench.toggleBreakpoint(5);
    await bench.page.reload();
    await bench.showsSource(printing("mine"));

    await bench.page.goto(linkTo(printing("theirs")));
    await eventually(() => bench.source(), printing("theirs"));
    await bench.write(printing("theirs, changed"));
    await bench.page.reload();
    await bench.showsSource(printing("theirs, changed"));

    await bench.choose("Your programs", "Untitled");
    await bench.showsSource(printing("mine"));
    await bench.press("Run");
    await shows(bench.status, "Stopped at the breakpoint at main.s:5");
});

testPage("two tabs do not overwrite each other", PAGE, async (bench) => {
    await bench.write(printing("first"));
    const other = new Workbench(await bench.page.context().newPage());
    await other.page.goto(PAGE);
    await other.write(printing("second"));
    await eventually(() => bench.source(), printing("second"));

    await other.press("New");
    await other.write(printing("third"));
    await bench.page.reload();
    await bench.showsSource(printing("second"));
});

testPage("Share makes a link with every file and setting", PAGE, async (bench) => {
    await bench.write("main: lb $a0, word\nli $v0, 1\nsyscall\njr $ra");
    await bench.addFile("a b.s", ".data\n.globl word\nword: .word 0x01020304");
    await bench.press("Settings…");
    await bench.page.getByRole("checkbox", { name: "Big-endian" }).check();
    await bench.press("Done");
    await bench.press("Share…");
    const link = await bench.page.getByRole("textbox", { name: "Link" }).inputValue();

    await bench.page.goto("about:blank");
    await bench.page.goto(link);
    await bench.runToExit();
    await shows(bench.log, "1");
});

testPage("a damaged link says so", `${PAGE}#source=bWFpb!`, async (bench) => {
    await shows(bench.page.getByRole("alert"), /link is damaged/);
    await bench.runToExit();
    await shows(bench.log, "Hello, world!\n");
});
