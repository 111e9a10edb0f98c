// Opens the built page, from disk, in the Chromium that $CHROMIUM names, or else in the headless
// shell on PATH, which takes half the time of the whole browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

export const PAGE = pathToFileURL(process.env.PAGE ?? "build/web/index.html").href;
const HILO = resolve(process.env.HILO ?? "build/hilo");
const PATIENCE = Number(process.env.PATIENCE ?? 20_000);

/** What the first release left in a browser, and links that it made. These are never made again. */
export const FIRST_RELEASE = JSON.parse(readFileSync("tests/web/stored/86f52a8.json", "utf8")) as {
    localStorage: Record<string, string>;
    links: Record<"oneFile" | "fourFiles" | "timed", string>;
};

export function findOnPath(name: string): string {
    const candidates = (process.env.PATH ?? "").split(delimiter).map((each) => join(each, name));
    const found = candidates.find(existsSync);
    assert.ok(found, `the tests need ${name}; 'make setup-web' installs it`);
    return found;
}

export function launch(): Promise<Browser> {
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? findOnPath("chromium-headless-shell"),
        chromiumSandbox: process.getuid?.() !== 0, // It cannot start as root.
        args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    });
}

export const printing = (text: string) =>
    `.data\ntext: .asciiz "${text}"\n.text\nmain: la $a0, text\nli $v0, 4\nsyscall\njr $ra\n`;

type Files = Record<string, string | Buffer>;

const uploads = (files: Files) =>
    Object.entries(files).map(([name, bytes]) => ({
        name,
        mimeType: "a/b",
        buffer: Buffer.from(bytes),
    }));

export function linkTo(source: string, settings = ""): string {
    return `${PAGE}#source=${Buffer.from(source).toString("base64url")}${settings}`;
}

function inFolder<Result>(files: Files, action: (folder: string) => Result): Result {
    const folder = mkdtempSync(join(tmpdir(), "hilo-"));
    try {
        for (const [name, contents] of Object.entries(files)) {
            writeFileSync(join(folder, name), contents);
        }
        return action(folder);
    } finally {
        rmSync(folder, { recursive: true });
    }
}

/** Runs the hilo command in a folder that holds only these files. */
export function onCommandLine(words: string[], files: Files, input = "") {
    return inFolder(files, (cwd) => spawnSync(HILO, words, { cwd, input, encoding: "utf8" }));
}

/** The address that `hilo workbench` gives the browser for these files. It lasts until the tests end. */
export function launcherFor(files: Files): string {
    const temporary = mkdtempSync(join(tmpdir(), "hilo-"));
    process.on("exit", () => {
        rmSync(temporary, { recursive: true });
    });
    const BROWSER = `sh -c 'echo "$0" > ${temporary}/address'`;
    const env = { ...process.env, BROWSER, HOME: temporary, TMPDIR: temporary };
    inFolder(files, (cwd) => spawnSync(HILO, ["workbench", ...Object.keys(files)], { cwd, env }));
    return readFileSync(join(temporary, "address"), "utf8").trim();
}

/** The file that the command writes. */
export function madeBy(words: string[], files: Files): Buffer {
    return inFolder(files, (cwd) => {
        assert.equal(spawnSync(HILO, [...words, "-o", "made"], { cwd }).status, 0);
        return readFileSync(join(cwd, "made"));
    });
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
    readonly notice: Locator;
    readonly input: Locator;
    readonly timeline: Locator;

    constructor(readonly page: Page) {
        page.setDefaultTimeout(PATIENCE);
        this.log = page.getByRole("log");
        this.status = page.getByRole("status");
        this.editor = page.getByRole("textbox", { name: "Source code" });
        this.problems = page.getByRole("list", { name: "Problems" });
        this.notice = page.getByRole("alert");
        this.input = page.getByRole("textbox", { name: "Console input" });
        this.timeline = page.getByRole("slider", { name: "Timeline" });
    }

    /** Another tab of the same browser. */
    async newTab(address = PAGE): Promise<Workbench> {
        const other = new Workbench(await this.page.context().newPage());
        await other.page.goto(address);
        return other;
    }

    async open(files: Files): Promise<void> {
        await this.page.getByRole("button", { name: "Open…" }).waitFor();
        await this.page.locator("#source-picker").setInputFiles(uploads(files));
        const [first = ""] = Object.keys(files);
        await eventually(async () => (await this.page.title()).startsWith(first), true);
    }

    async addData(files: Files): Promise<Locator> {
        const view = await this.view("Files");
        await view.locator("[type=file]").setInputFiles(uploads(files));
        for (const name of Object.keys(files)) {
            await view.getByRole("gridcell", { name: `Download ${name}` }).waitFor();
        }
        return view;
    }

    async addFile(name: string, source: string): Promise<void> {
        await this.press("Add a file");
        await this.page.getByRole("textbox", { name: "Name" }).fill(name);
        await this.press("OK");
        await this.write(source);
    }

    async showFile(name: string): Promise<void> {
        await this.page.getByRole("tab", { name, exact: true }).click();
    }

    fileNames(): Promise<string[]> {
        return this.page
            .getByRole("tablist", { name: "Source files" })
            .getByRole("tab")
            .allTextContents();
    }

    titles(): Promise<string[]> {
        return this.page.locator("#programs option").allTextContents();
    }

    /** The bytes that pressing it downloads. */
    async download(control = this.page.getByRole("button", { name: "Save" })): Promise<Buffer> {
        const download = this.page.waitForEvent("download");
        await control.click();
        return readFileSync(await (await download).path());
    }

    async share(): Promise<string> {
        await this.press("Share…");
        const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
        await this.page.keyboard.press("Escape");
        return link;
    }

    async setValue(place: string, value: string): Promise<void> {
        await this.value(place).click();
        await this.page.keyboard.type(`${value}\n`);
    }

    showsSource(expected: string | RegExp): Promise<void> {
        return eventually(() => this.source(), expected);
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
        await this.input.fill(line);
        await this.input.press("Enter");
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
