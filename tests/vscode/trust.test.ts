// A folder that the user does not trust, and one that tries to choose the executable.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before } from "node:test";
import { eventually } from "../web/workbench";
import { Editor } from "./editor";

const HILO = resolve(process.env.HILO ?? "build/hilo");
const editor = new Editor();
const uses = join(editor.scratch, "uses");

/** A hilo that writes down each use of itself. */
const spy = (owner: string) => `#!/bin/sh\necho "${owner} $1" >> '${uses}'\nexec '${HILO}' "$@"\n`;
const usesSoFar = () => (existsSync(uses) ? readFileSync(uses, "utf8").trim().split("\n") : []);

function wasActivated(): boolean {
    const logs = join(editor.scratch, "data/logs");
    return readdirSync(logs, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith("exthost.log"))
        .some((name) =>
            /ActivateExtension hilo\.hilo/.test(readFileSync(join(logs, name), "utf8")),
        );
}

/** The words whose colour is not that of a comma. It looks once, as the theme may still change. */
function colouredWords(): Promise<string> {
    return editor.page.locator(".editor-instance .view-line span > span").evaluateAll((tokens) => {
        const colourOf = (token?: Element) => token && getComputedStyle(token).color;
        const plain = colourOf(tokens.find((token) => token.textContent.includes(",")));
        const coloured = tokens.filter((token) => colourOf(token) !== plain);
        return coloured
            .map((token) => token.textContent.trim())
            .sort()
            .join(" ");
    });
}

before(async () => {
    await editor.start(
        {
            "words.s": "main: addu $t0, $s8, $9\nBLT $t10, 1, main\naddd 1\n.asciiz\naddv.w\n",
            "suite.yaml": "tests: [{stdout: a}]\n",
            "../hilo": spy("user's"),
            hilo: spy("folder's"),
            ".vscode/settings.json": JSON.stringify({
                "hilo.executable": join(editor.folder, "hilo"),
            }),
        },
        { "hilo.executable": join(editor.scratch, "hilo") },
    );
    await editor.button("No, I don't trust the authors").click();
    await editor.open("words.s");
});

after(() => editor.stop());

editor.step("the assembler's words are coloured, and near misses are not", async () => {
    await eventually(colouredWords, "$9 $s8 $t0 .asciiz 1 1 BLT addu addv.w main:");
});

editor.step("nothing runs in a folder that is not trusted", async () => {
    await eventually(() => Promise.resolve(wasActivated()), true);
    assert.ok(await editor.button("Run Program").isDisabled());
    await editor.page.keyboard.press("F5");
    await editor.button("Cancel").click();
    assert.deepEqual(usesSoFar(), []);
});

editor.step("trust starts the user's hilo, and never the one that the folder names", async () => {
    await editor.button(/^Restricted Mode/).click();
    await editor
        .button(/^Trust\b/)
        .first()
        .click();
    const kinds = () => Promise.resolve([...new Set(usesSoFar())].sort());
    await eventually(kinds, ["user's lsp", "user's test"]);
});
