// Opens the built page, from disk, in the Chromium that is on PATH or named by $CHROMIUM.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

export const PAGE = pathToFileURL("build/web/index.html").href;
const HILO = resolve(process.env.HILO ?? "build/hilo");
const PATIENCE = 20_000;

export function launch(): Promise<Browser> {
    const candidates = (process.env.PATH ?? "")
        .split(delimiter)
        .map((folder) => join(folder, "chromium"));
    const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
    assert.ok(executablePath, "the tests need Chromium; 'make setup-web' installs it");
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export function linkTo(source: string, settings = ""): string {
    return `${PAGE}#source=${Buffer.from(source).toString("base64url")}${settings}`;
}

/** Runs the hilo command in a folder that holds only these files. */
export function onCommandLine(
    words: string[],
    files: { name: string; text: string }[],
    input = "",
) {
    const cwd = mkdtempSync(join(tmpdir(), "hilo-"));
    try {
        for (const { name, text } of files) {
            writeFileSync(join(cwd, name), text);
        }
        return spawnSync(HILO, words, { cwd, input, encoding: "utf8" });
    } finally {
        rmSync(cwd, { recursive: true });
    }
}

/** Waits until `look` gives the expected text or value. */
export async function eventually(look: () => Promise<unknown>, expected: unknown): Promise<void> {
    for (const deadline = Date.now() + PATIENCE; ;) {
        const found = await look();
        try {
            if (expected instanceof RegExp) {
                assert.match(String(found), expected);
            } else {
                assert.deepEqual(found, expected);
            }
            return;
        } catch (error) {
            if (Date.now() > deadline) {
                throw error;
            }
        }
        await sleep(15);
    }
}

export const shows = (locator: Locator, expected: string | RegExp) =>
    eventually(() => locator.textContent(), expected);

/** The page as a user finds things in it: by role and name. */
export class Workbench {
    readonly log: Locator;
    readonly status: Locator;
    readonly editor: Locator;
    readonly problems: Locator;

    constructor(readonly page: Page) {
        page.setDefaultTimeout(PATIENCE);
        this.log = page.getByRole("log");
        this.status = page.getByRole("status");
        this.editor = page.getByRole("textbox", { name: "Source code" });
        this.problems = page.getByRole("list", { name: "Problems" });
    }

    async press(name: string, times = 1): Promise<void> {
        for (let i = 0; i < times; i++) {
            await this.page.getByRole("button", { name, exact: true }).click();
        }
    }

    async choose(menu: string, label: string): Promise<void> {
        await this.page.getByRole("combobox", { name: menu }).selectOption({ label });
    }

    /** Turns to a view, and returns its panel. */
    async view(name: string): Promise<Locator> {
        await this.page.getByRole("tab", { name, exact: true }).click();
        return this.page.getByRole("tabpanel", { name });
    }

    /** The cell of a register, or of a word such as *0x10010000. */
    value(place: string): Locator {
        return this.page.getByRole("gridcell", { name: `${place} = ` });
    }

    async write(source: string): Promise<void> {
        await this.editor.press("Control+a");
        await this.page.keyboard.insertText(source);
    }

    async type(line: string): Promise<void> {
        const input = this.page.getByRole("textbox", { name: "Console input" });
        await input.fill(line);
        await input.press("Enter");
    }

    /** The console's text without the echo of what was typed. */
    printed(): Promise<string> {
        return this.log.evaluate((log) =>
            [...log.childNodes]
                .flatMap((node) => (node instanceof Text ? [node.data] : []))
                .join(""),
        );
    }

    async source(): Promise<string> {
        return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
    }

    async toggleBreakpoint(line: number): Promise<void> {
        await this.page.locator(".cm-lineNumbers").getByText(String(line), { exact: true }).click();
    }

    async runToExit(): Promise<void> {
        await this.press("Run");
        await shows(this.status, /^Exited/);
    }
}
