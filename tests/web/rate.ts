// Prints how many seconds the page takes from Run to the exit, then what its console shows.
// Usage: node rate.cjs PROGRAM INPUT

import { readFileSync } from "node:fs";
import { launch, linkTo, shows, Workbench } from "./workbench";

const RUNS = 3;

async function main(path = "", input = ""): Promise<void> {
    const browser = await launch();
    try {
        const seconds = [];
        const bench = new Workbench(await browser.newPage());
        for (let i = 0; i < RUNS; i++) {
            await bench.page.goto("about:blank");
            await bench.page.goto(linkTo(readFileSync(path, "utf8")));
            await shows(bench.status, "Ready");
            await bench.type(input);
            const start = performance.now();
            await bench.runToExit();
            seconds.push((performance.now() - start) / 1000);
        }
        console.log(Math.min(...seconds));
        process.stdout.write(await bench.printed());
    } finally {
        await browser.close();
    }
}

void main(...process.argv.slice(2));
