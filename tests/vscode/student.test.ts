// A student's hour in VS Code, in a folder whose name has a space. Each test goes on from the last.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { shows } from "../web/workbench";
import { Editor } from "./editor";

const MAIN = `# Größe: doubles a number.
main:   li    $v0, 5
        syscall
        move  $a0, $v0
        jal   twice
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
`;

const TWICE = `        .globl twice
twice:
        jr    $ra
`;

// Its name would be an option, and two commands, to a careless caller.
const AWKWARD = "-key $(touch ran); 'a'.asm";
const NEXT_KEY = `main: li $a0, '?'; li $v0, 11; syscall
li $v0, 12; syscall
addiu $a0, $v0, 1; li $v0, 11; syscall
li $v0, 10; syscall
`;

const SUITE = `program: [main.s, twice.s]
tests:
  - {name: whole program, stdin: "4", stdout: "8"}
  - {name: three times, call: twice, args: [7], expect: {$v0: 21}}
  - {name: secret, hidden: true, call: twice, args: [1], expect: {$v0: 31337}}
`;

const editor = new Editor();
const press = (keys: string) => editor.page.keyboard.press(keys);
const type = (text: string) => editor.page.keyboard.type(text);
const stoppedAt = (place: string) =>
    editor.page.getByRole("row", { name: `Stack Frame ${place}` }).waitFor();

async function stopDebugging(): Promise<void> {
    await editor.button(/^Stop/).click();
    await editor.button(/^Stop/).waitFor({ state: "hidden" });
}

before(async () => {
    await editor.start({
        "main.s": MAIN,
        "twice.s": TWICE,
        [AWKWARD]: NEXT_KEY,
        "suite.yaml": SUITE,
        ".vscode/settings.json": "{}",
        "other.yaml": "services: {}\n",
    });
    await editor.button("Yes, I trust the authors").click();
});

after(() => editor.stop());

editor.step("a mistake is marked as it is typed", async () => {
    await editor.open("twice.s");
    await editor.line("twice:").click();
    // The breadcrumb comes from the outline, so the extension has started.
    await editor.page.locator(".monaco-breadcrumb-item", { hasText: /^twice$/ }).waitFor();
    await press("End");
    await press("Enter");
    await type("adddu $v0, $a0, $a0 ");
    await editor.page.locator(".squiggly-error").waitFor();
    await press("Control+Shift+M");
    await editor.row(/adddu.* at line 3 and character 9/).waitFor();
});

editor.step("a quick fix mends it", async () => {
    await editor.row(/adddu.* at line 3/).dblclick();
    await editor.page.locator(".editor-instance .codicon[class*=light]").click();
    await editor.page.getByRole("option", { name: "addu" }).waitFor();
    await press("Enter");
    await editor.line(/\saddu\s/).waitFor();
    await editor.button("No Problems").waitFor();
});

editor.step(
    "Debug saves the edit, reads input, and stops at a breakpoint in the other file",
    async () => {
        await editor.line("jr").click();
        await press("F9");
        await editor.page.locator(".editor-instance .codicon-debug-breakpoint").waitFor();
        await editor.open("main.s");
        await press("F5");
        await editor.row("The program is waiting for input").waitFor();
        await editor.page.locator(".repl-input-wrapper").click();
        await type("21\n");
        await stoppedAt("twice, line 4, twice.s");
        await editor.row("$v0, value 42").waitFor();
        assert.match(readFileSync(join(editor.folder, "twice.s"), "utf8"), /\saddu /);
    },
);

editor.step("Step Back undoes an instruction", async () => {
    await editor.button("Step Back").click();
    await stoppedAt("twice, line 3, twice.s");
    await editor.row("$v0, value 21").waitFor();
});

editor.step("Run takes a single key in a terminal, whatever the file is called", async () => {
    await stopDebugging();
    await editor.open(AWKWARD);
    await editor.button("Run Program").click();
    await shows(editor.terminal, /^\?/);
    await type("a");
    await shows(editor.terminal, /^\?a?b/);
    assert.ok(!existsSync(join(editor.folder, "ran")));
});

editor.step("a suite runs, and a failure is shown at its place", async () => {
    await editor.showView("Testing");
    await editor.row("suite.yaml").locator(".monaco-tl-twistie").click();
    await editor.button(/^Run Tests$/).click();
    await editor.row("whole program (Passed)").waitFor();
    await editor.row("secret (hidden) (Failed)").waitFor();
    assert.equal(await editor.row("other.yaml").count(), 0);
    assert.doesNotMatch(await editor.page.locator("body").innerText(), /31337/);
    await editor.row("three times (Failed)").click();
    await shows(editor.page.locator(".zone-widget"), /expected\s\$v0\s=\s21,\sbut\sit\sis\s14/);
    await editor.button(/^Ln 4, /).waitFor();
});

editor.step("a test can be debugged, unless it is hidden", async () => {
    const button = (row: string, name: string) => editor.row(row).getByRole("button", { name });
    await editor.row("secret (hidden) (Failed)").hover();
    await button("secret (hidden) (Failed)", "Run Test").waitFor();
    assert.equal(await button("secret (hidden) (Failed)", "Debug Test").count(), 0);
    await editor.row("three times (Failed)").hover();
    await button("three times (Failed)", "Debug Test").click();
    await stoppedAt("twice, line 4, twice.s");
    await editor.row("$a0, value 7").waitFor();
});

editor.step("a mistake in a suite is marked", async () => {
    await stopDebugging();
    writeFileSync(join(editor.folder, "suite.yaml"), SUITE.replace("stdout", "stdot"));
    await editor.button("Errors: 1").click();
    await editor.row(/did you mean stdout\?.* at line 3 /).waitFor();
});

editor.step("a setting reaches the marks in the editor", async () => {
    const settings = join(editor.folder, ".vscode/settings.json");
    const mark = editor.row(/pseudoinstruction.* at line 2 /).first();
    writeFileSync(settings, '{"hilo.options.bare": true}');
    await editor.open("main.s");
    await mark.waitFor();
    writeFileSync(settings, '{"hilo.options.check": "on"}');
    await mark.waitFor({ state: "hidden" });
});

editor.step("the workbench opens on the program's files, and runs them", async () => {
    await editor.button("Open in the Workbench").click();
    const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await shows(page.locator(".cm-content"), /Größe/);
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await shows(page.getByRole("status"), /Waiting for input/);
    await page.getByRole("textbox", { name: "Console input" }).fill("50");
    await press("Enter");
    await shows(page.getByRole("log"), /100/);
});

editor.step("Run works on a file that is open with no folder", async () => {
    await editor.openAlone(AWKWARD);
    await editor.button("Run Program").click();
    await shows(editor.terminal, /^\?/);
});
