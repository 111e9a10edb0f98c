// Opening, running, storing and links in the Firefox that is on PATH or named by $FIREFOX, with the
// page on disk and on a server. Playwright drives only its own Firefox, so this uses Puppeteer.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { type ElementHandle, launch, type Page } from "puppeteer-core";
import { eventually, findOnPath, FIRST_RELEASE, launcherFor, PAGE, printing } from "./workbench";

const folder = mkdtempSync(join(tmpdir(), "hilo-"));
const server = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html" }).end(readFileSync(new URL(PAGE)));
}).listen(0, "127.0.0.1");
const served = once(server, "listening").then(
    () => `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
);
const browser = launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? findOnPath("firefox-esr"),
    timeout: 120_000,
    extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
    },
});

after(async () => {
    server.close();
    rmSync(folder, { recursive: true });
    await (await browser).close();
});

class Tab {
    constructor(readonly page: Page) {}

    textOf(selector: string): Promise<string> {
        return this.page.$$eval(selector, (all) => all.map((each) => each.textContent).join("\n"));
    }

    shows(selector: string, expected: string | RegExp): Promise<void> {
        return eventually(() => this.textOf(selector), expected);
    }

    async press(id: string): Promise<void> {
        await this.page.bringToFront();
        await this.page.click(`#${id}`);
    }

    async choose(picker: string, name: string, bytes: Buffer): Promise<void> {
        writeFileSync(join(folder, name), bytes);
        const input = (await this.page.$(picker)) as ElementHandle<HTMLInputElement>;
        await input.uploadFile(join(folder, name));
    }

    async run(expected: string): Promise<void> {
        await this.shows("#status", "Ready");
        await this.press("run");
        await this.shows("#status", /^Exited/);
        await this.shows("#console", expected);
    }
}

/** Runs the test twice. Each time its tabs share a storage that starts empty. */
function testBothWays(
    name: string,
    body: (open: (fragment?: string) => Promise<Tab>) => Promise<void>,
) {
    for (const [way, address] of Object.entries({
        disk: Promise.resolve(PAGE),
        "a server": served,
    })) {
        test(`Firefox, from ${way}: ${name}`, async () => {
            const context = await (await browser).createBrowserContext();
            const errors: unknown[] = [];
            try {
                await body(async (fragment = "") => {
                    const tab = new Tab(await context.newPage());
                    tab.page.on("pageerror", (error) => errors.push(error));
                    await tab.page.setViewport({ width: 1024, height: 700 });
                    await tab.page.goto((await address) + fragment);
                    await tab.shows("#status", "Ready");
                    return tab;
                });
                assert.deepEqual(errors, []);
            } finally {
                await context.close();
            }
        });
    }
}

testBothWays("a file is opened, run, edited, kept and shared", async (open) => {
    const tab = await open();
    await tab.choose("#source-picker", "old.s", Buffer.from(printing("caf\xe9"), "latin1"));
    await tab.shows("#file-note-text", /not UTF-8/);
    await tab.page.select("#encoding", "windows-1252");
    await tab.run("café");
    await tab.choose("#data-picker", "big.bin", Buffer.alloc(6_000_000, 7));
    await tab.shows("#files-table", /big\.bin/);

    const second = await open();
    await tab.page.bringToFront();
    await tab.page.click(".cm-line:last-child");
    await tab.page.keyboard.type("# edited");
    await tab.page.reload();
    for (const each of [tab, second]) {
        await each.shows(".cm-line", `${printing("café")}# edited`);
        await each.shows("#files-table", /big\.bin6,000,000 bytes/);
    }

    await tab.press("share");
    const link = await tab.page.$eval("textarea#link", (field) => field.value);
    const linked = await open(new URL(link).hash);
    await linked.run("café");
    await linked.shows("#programs option", "old.s\nold.s (2)");
    const cut = await open(new URL(link).hash.slice(0, -20));
    await cut.shows("#notice-text", /link is damaged/);
});

testBothWays("the first release's links and programs open", async (open) => {
    const tab = await open(FIRST_RELEASE.links.oneFile);
    await tab.run("naïve 中");
    await tab.page.evaluate((stored) => {
        localStorage.clear();
        Object.assign(localStorage, stored);
    }, FIRST_RELEASE.localStorage);
    const upgraded = await open();
    await upgraded.shows("#programs option", "Grüße\nLab 2\nReader");
    await upgraded.run("165");
});

test("Firefox: hilo workbench brings files that no address could hold", async () => {
    const context = await (await browser).createBrowserContext();
    try {
        const tab = new Tab(await context.newPage());
        const files = { "big.s": printing("café"), "big.bin": Buffer.alloc(3_000_000, 7) };
        await tab.page.goto(launcherFor(files));
        await eventually(() => tab.page.title().catch(() => ""), /^big\.s/);
        await tab.run("café");
    } finally {
        await context.close();
    }
});
