// Gives each test of a file a page with empty storage, in one browser that they share.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, Workbench } from "./workbench";

const browser = launch();
after(async () => (await browser).close());

/** The test also fails if the page throws, or asks the network for anything. */
export function testPage(
    name: string,
    address: string,
    body: (bench: Workbench) => Promise<void>,
): void {
    test(name, async () => {
        const context = await (
            await browser
        ).newContext({ viewport: { width: 1280, height: 720 } });
        const troubles: string[] = [];
        context.on("weberror", (error) => troubles.push(error.error().message));
        context.on("request", (request) => {
            if (!/^(file|blob|data):/.test(request.url())) {
                troubles.push(request.url());
            }
        });
        try {
            const bench = new Workbench(await context.newPage());
            await bench.page.goto(address);
            await body(bench);
            assert.deepEqual(troubles, []);
        } finally {
            await context.close();
        }
    });
}
