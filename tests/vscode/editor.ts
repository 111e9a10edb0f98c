// Installs the .vsix in a real VS Code, code-server, and opens a folder of it in Chromium.
// Everything is in one scratch folder, and nothing reaches past 127.0.0.1.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { findOnPath } from "../web/workbench";

const CODE_SERVER = process.env.CODE_SERVER ?? "build/vscode/code-server/bin/code-server";
const VSIX = resolve("build/vscode/hilo.vsix");
const SCREENSHOTS = "build/vscode/screenshots";
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

const USER_SETTINGS = {
    "chat.disableAIFeatures": true,
    "extensions.autoCheckUpdates": false,
    "extensions.ignoreRecommendations": true,
    "files.autoSave": "off",
    "git.enabled": false,
    "remote.autoForwardPorts": false,
    "security.workspace.trust.startupPrompt": "always",
    "telemetry.telemetryLevel": "off",
    // Otherwise a terminal is a picture, whose text a test cannot read.
    "terminal.integrated.gpuAcceleration": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
};

function writeFiles(folder: string, files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
}

async function addressOf(server: ChildProcess): Promise<string> {
    assert.ok(server.stdout);
    for await (const line of createInterface(server.stdout)) {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address) {
            return address;
        }
    }
    throw new Error("code-server did not start");
}

/** VS Code as a user finds things in it. */
export class Editor {
    readonly scratch = mkdtempSync(join(tmpdir(), "hilo-"));
    readonly folder = join(this.scratch, "lab 1");
    page!: Page;
    private hasFailed = false;
    private server?: ChildProcess;
    private browser?: Browser;

    /** Ends at the question whether the user trusts the folder. */
    async start(files: Record<string, string>, machineSettings = {}): Promise<void> {
        writeFiles(this.folder, files);
        writeFiles(this.scratch, {
            "data/User/settings.json": JSON.stringify(USER_SETTINGS),
            "data/Machine/settings.json": JSON.stringify(machineSettings),
        });
        const password = randomUUID();
        const address = await this.serve(password);
        this.browser = await chromium.launch({
            executablePath: process.env.CHROMIUM ?? findOnPath("chromium-headless-shell"),
            args: [
                ...["--disable-gpu", "--disable-quic", "--disable-background-networking"],
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ],
        });
        this.page = await this.browser.newPage({ viewport: { width: 1280, height: 800 } });
        this.page.setDefaultTimeout(PATIENCE);
        await this.page.request.post(`${address}login`, { form: { password } });
        await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    }

    /** In a window that has no folder. */
    async openAlone(name: string): Promise<void> {
        const { origin, host } = new URL(this.page.url());
        const file = `vscode-remote://${host}${encodeURI(join(this.folder, name))}`;
        const payload = encodeURIComponent(JSON.stringify([["openFile", file]]));
        await this.page.goto(`${origin}/?ew=true&payload=${payload}`);
    }

    private serve(password: string): Promise<string> {
        const env = {
            // conda-forge keeps the Node.js that code-server needs beside it.
            PATH: [resolve(dirname(CODE_SERVER)), process.env.PATH].join(delimiter),
            HOME: this.scratch,
            LANG: "C.UTF-8",
            PASSWORD: password,
            EXTENSIONS_GALLERY: "{}",
        };
        const options = [
            ...["--user-data-dir", join(this.scratch, "data")],
            ...["--extensions-dir", join(this.scratch, "extensions")],
            ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
        ];
        execFileSync(CODE_SERVER, [...options, "--install-extension", VSIX], { env });
        this.server = spawn(CODE_SERVER, [...options, "--bind-addr", "127.0.0.1:0"], {
            env,
            detached: true,
            stdio: ["ignore", "pipe", "inherit"],
        });
        return addressOf(this.server).finally(() => this.server?.stdout?.resume());
    }

    async stop(): Promise<void> {
        await this.browser?.close();
        if (this.server?.pid && this.server.exitCode === null) {
            const ended = once(this.server, "close");
            process.kill(-this.server.pid, "SIGKILL"); // With all that it started.
            await ended;
        }
        rmSync(this.scratch, { recursive: true, maxRetries: 10 });
    }

    /** A test that goes on from the last one, and leaves a screenshot. A failure skips the rest. */
    step(name: string, body: () => Promise<void>): void {
        test(name, async (context) => {
            if (this.hasFailed) {
                context.skip();
                return;
            }
            this.hasFailed = true;
            const path = join(SCREENSHOTS, `${name.replace(/\W+/g, "-")}.png`);
            await body().finally(() => this.page.screenshot({ path }));
            this.hasFailed = false;
        });
    }

    button(name: string | RegExp): Locator {
        return this.page.getByRole("button", { name });
    }

    /** A row of any tree: a file, a problem, a variable or a test. */
    row(name: string | RegExp): Locator {
        return this.page.getByRole("treeitem", { name });
    }

    /** The text of the terminal. */
    get terminal(): Locator {
        return this.page.locator(".terminal-wrapper.active .xterm-rows");
    }

    async showView(name: string): Promise<void> {
        const tab = this.page.getByRole("tab", { name }).first();
        if ((await tab.getAttribute("aria-selected")) !== "true") {
            await tab.click();
        }
    }

    /** A line of the file that is open. */
    line(text: string | RegExp): Locator {
        return this.page.locator(".editor-instance .view-line", { hasText: text });
    }

    async open(name: string): Promise<void> {
        await this.showView("Explorer");
        await this.row(name).dblclick();
        await this.page.getByRole("tab", { name, selected: true }).waitFor();
    }
}
