// Files: their bytes, which of them are built, what a program writes, and links that carry them.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, linkTo, madeBy, onCommandLine, PAGE, printing, shows } from "./workbench";

// ---- Bytes ----

// Prints the number of each byte in its string.
const SPELLER = `# caf\xe9\r\n.data\r\ntext: .asciiz "d\xe9j\xe0 \x80"\n.text\r\nmain: la $t0, text\r
next: lbu $a0, ($t0)\r\nli $v0, 1\r\nsyscall\r\naddiu $t0, $t0, 1\r\nbnez $a0, next\r\njr $ra\r\n`;
const latin1 = (text: string) => Buffer.from(text, "latin1");

testPage("a file that is not UTF-8 runs and is saved as it came", PAGE, async (bench) => {
    await bench.open({ "old.s": latin1(SPELLER) });
    assert.deepEqual(await bench.download(), latin1(SPELLER));
    await bench.runToExit();
    await shows(bench.log, onCommandLine(["run", "old.s"], { "old.s": latin1(SPELLER) }).stdout);
    await bench.page.getByText("This file is not UTF-8").waitFor();
    await bench.showsSource(/"d\\xe9j\\xe0 \\x80"/);

    await bench.editor.press("Control+Home");
    await bench.page.keyboard.type("# new\n");
    await bench.page.reload();
    await bench.showsSource(/^# new/);
    assert.deepEqual(await bench.download(), latin1(`# new\r\n${SPELLER}`));
});

const IN_ENCODINGS = [
    ["windows-1252", "d\xe9j\xe0 \x80", "déjà €"],
    ["koi8-r", "\xcd\xc9\xd2", "мир"],
    ["gbk", "\xc4\xe3\xba\xc3", "你好"],
];

testPage("a file is read, edited and shared in the encoding chosen", PAGE, async (bench) => {
    for (const [encoding = "", bytes = "", text = ""] of IN_ENCODINGS) {
        await bench.open({ [`${encoding}.s`]: latin1(printing(bytes)) });
        await bench.choose("Encoding", encoding);
        await bench.showsSource(printing(text));
        await bench.write(printing(text + text));
        assert.deepEqual(await bench.download(), latin1(printing(bytes + bytes)));
        const other = await bench.newTab(await bench.share());
        await other.runToExit();
        await shows(other.log, text + text);
    }
    await bench.press("Convert to UTF-8");
    assert.equal((await bench.download()).toString(), printing("你好你好"));
});

testPage("an edit keeps a file's byte-order mark and line ends", PAGE, async (bench) => {
    for (const [encoding, end] of [
        ["utf8", "\r\n"],
        ["utf16le", "\r\n"],
        ["utf8", "\r"],
    ] as const) {
        const saved = (text: string) =>
            Buffer.from(`\ufeff${text.replaceAll("\n", end)}`, encoding);
        await bench.open({ [`${encoding}-${end.length}.s`]: saved(printing("é")) });
        await bench.editor.press("Control+End");
        await bench.page.keyboard.type("# one\n# two");
        assert.deepEqual(await bench.download(), saved(`${printing("é")}# one\n# two`));
    }
});

// ---- Which files are built ----

testPage("a file whose name has no extension is assembled", PAGE, async (bench) => {
    await bench.write("main: jal answer\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall");
    await bench.addFile("lab1", ".globl answer\nanswer: li $a0, 42\njr $ra");
    await bench.addFile("notes.txt", "These are not assembly.");
    await bench.runToExit();
    await shows(bench.log, "42");
    await bench.page.getByText("This file is not assembled").waitFor();
});

for (const exported of ["", ".globl main\n"]) {
    testPage(
        `of two files with a main, the one showing runs ${exported}`.trim(),
        PAGE,
        async (bench) => {
            await bench.open({ "a.s": exported + printing("A"), "b.s": exported + printing("B") });
            await bench.showFile("b.s");
            await bench.runToExit();
            await shows(bench.log, "B");
            await shows(bench.problems, /several files have a main \(a\.s, b\.s\).*starts in b\.s/);
            await bench.showFile("a.s");
            await shows(bench.log, "B");
            await bench.press("Run");
            await shows(bench.log, "A");
        },
    );
}

testPage("a new file with a main runs, while it is showing", PAGE, async (bench) => {
    await bench.addFile("lab1", printing("lab"));
    await bench.runToExit();
    await shows(bench.log, "lab");
});

testPage("a file with its own main can still serve another", PAGE, async (bench) => {
    await bench.open({ "main.s": CALLER, "answer.s": `main: jr $ra\n${ANSWER}` });
    await bench.press("Step");
    await shows(bench.status, "Paused at answer.s:3");
    await bench.runToExit();
    await shows(bench.log, "42");
});

testPage("a file that is included with a folder is not linked too", PAGE, async (bench) => {
    await bench.open({ "main.s": `${CALLER}.include "lib/answer.s"\n`, "answer.s": ANSWER });
    await bench.runToExit();
    await shows(bench.log, "42");
});

const CALLER = "main: jal answer\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";
const ANSWER = ".globl answer\nanswer: li $a0, 42\njr $ra\n";

testPage("an object is linked with the source that is opened with it", PAGE, async (bench) => {
    const object = madeBy(["as", "answer.s"], { "answer.s": ANSWER });
    await bench.open({ "main.s": CALLER, "answer.o": object });
    await bench.runToExit();
    await shows(bench.log, "42");
    await shows(await bench.view("Files"), /answer\.o.*linked into the program/);
});

testPage("an executable is dropped on the page, alone or with its source", PAGE, async (bench) => {
    const sources = { "main.s": CALLER, "answer.s": ANSWER };
    const executable = madeBy(["ld", "main.s", "answer.s"], sources);
    await shows(bench.status, "Ready");
    const dataTransfer = await bench.page.evaluateHandle(
        (bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "prog"));
            return transfer;
        },
        [...executable],
    );
    await bench.editor.dispatchEvent("drop", { dataTransfer });
    await bench.page.getByText("This program has no source").waitFor();
    await bench.runToExit();
    await shows(bench.log, "42");

    await bench.open({ again: executable, ...sources });
    await bench.showFile("answer.s");
    await bench.toggleBreakpoint(3);
    await bench.press("Run");
    await shows(bench.status, /breakpoint at .*answer\.s:3/);
    await shows(bench.page.locator(".next-line"), "jr $ra");
});

// ---- What a program writes ----

// Appends an x to its file, and prints all that the file then holds.
const SCORER = `
        .data
name:   .asciiz "scores.txt"
mark:   .ascii "x"
room:   .space 100
        .text
main:   la $a0, name
        li $a1, 9
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, mark
        li $a2, 1
        li $v0, 15
        syscall
        li $v0, 16
        syscall
        la $a0, name
        li $a1, 0
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, room
        li $a2, 99
        li $v0, 14
        syscall
        la $a0, room
        li $v0, 4
        syscall
        jr $ra
`;

testPage("what a program writes is there for its next run", linkTo(SCORER), async (bench) => {
    for (const expected of ["x", "xx"]) {
        await bench.runToExit();
        await shows(bench.log, expected);
    }
    await shows(await bench.view("Pipeline"), /cycles/);
    await shows(await bench.view("Files"), /scores\.txt2 bytes, written by the program/);
    await bench.page.reload();
    await bench.runToExit();
    await shows(bench.log, "xxx");
});

testPage("a file that the program overwrites can be restored", linkTo(SCORER), async (bench) => {
    const files = await bench.addData({ "scores.txt": "given" });
    await bench.runToExit();
    await shows(files, /scores\.txt6 bytes, written/);
    await bench.press("Deleted…");
    await bench.press("Restore scores.txt");
    await shows(files, /scores \(2\)\.txt5 bytes, given/);
});

testPage(
    "Files lists a program's files while it has errors",
    linkTo("main: oops\n"),
    async (bench) => {
        await shows(bench.status, "1 error to mend");
        const files = await bench.addData({ [`${"long".repeat(40)}.txt`]: "data" });
        const box = await files.getByRole("gridcell", { name: /^Remove/ }).boundingBox();
        assert.ok(box && box.x + box.width <= 1280);
    },
);

// ---- Links ----

testPage("a link carries the title and the data files", linkTo(SCORER), async (bench) => {
    await bench.addData({ "scores.txt": "shared" });
    await bench.press("Settings…");
    await bench.page.getByLabel("Title").fill("Scores & more");
    await bench.press("Done");
    const other = await bench.newTab(await bench.share());
    await other.runToExit();
    await shows(other.log, "sharedx");
    assert.match(await other.page.title(), /^Scores & more/);
});

testPage("a link that was cut short says so, wherever the cut", PAGE, async (bench) => {
    await bench.write(printing("whole"));
    await bench.addFile("more.s", "# more\n");
    const link = await bench.share();
    const start = link.indexOf("#") + 2;
    for (let end = link.length - 1; end >= start; end -= 11) {
        await bench.page.goto(link.slice(0, end));
        await shows(bench.notice, /link is damaged/);
        await bench.press("Dismiss");
    }
    assert.equal((await bench.titles()).length, 1);

    await bench.page.goto(linkTo(printing("made by hand").slice(0, 30)));
    await shows(bench.notice, /may have been cut short/);
});

testPage("a link says which data files it had no room for", PAGE, async (bench) => {
    await bench.addData({ "big.bin": Buffer.alloc(900_000), "small.bin": "small" });
    const other = await bench.newTab(await bench.share());
    await shows(bench.page.locator("#link-problem"), /no room for big\.bin/);
    await shows(other.notice, /no room for big\.bin/);
    await eventually(() => other.view("Files").then((view) => view.textContent()), /small\.bin/);
});

testPage("each of the engine's settings is a field of a link", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    const names = await bench.page
        .locator("[data-setting]")
        .evaluateAll((fields) => fields.map((field) => field.dataset.setting ?? ""));
    const help = onCommandLine(["sim", "--help"], {}).stdout;
    const takeAnyText = ["arguments", "timed", "entry", "sysroot"];
    for (const name of names.filter((each) => !takeAnyText.includes(each))) {
        assert.ok(help.includes(`--${name}`), name);
        await bench.page.goto(linkTo(printing(name), `&${name}=?&timed=on`));
        await shows(bench.problems, new RegExp(`the setting ${name} cannot be \\?`));
    }
    await bench.page.goto(linkTo("main: j main\n", "&max-steps=100"));
    await bench.showsSource("main: j main\n");
    await bench.press("Run");
    await shows(bench.problems, /limit of 100 steps/);
});
