// Prints the CPU time that the whole browser takes from Run to the exit, then the program's output.
// Usage: node rate.cjs PROGRAM INPUT

import { readFileSync } from "node:fs";
import { launch, linkTo, shows, Workbench } from "./workbench";

const RUNS = 3;

/** This runs in the page. */
const exit = (status: Element) =>
    new Promise<void>((resolve) => {
        const look = () => {
            if (status.textContent.startsWith("Exited")) {
                resolve();
            }
        };
        new MutationObserver(look).observe(status, { childList: true });
        look();
    });

async function main(path = "", input = ""): Promise<void> {
    const browser = await launch();
    try {
        const session = await browser.newBrowserCDPSession();
        const used = async () =>
            (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce(
                (sum, { cpuTime }) => sum + cpuTime,
                0,
            );
        const seconds = [];
        const bench = new Workbench(await browser.newPage());
        for (let i = 0; i < RUNS; i++) {
            await bench.page.goto("about:blank");
            await bench.page.goto(linkTo(readFileSync(path, "utf8")));
            await shows(bench.status, "Ready");
            await bench.type(input);
            const start = await used();
            await bench.press("Run");
            // Asking the page again and again would add to its time.
            await bench.status.evaluate(exit);
            seconds.push((await used()) - start);
        }
        console.log(Math.min(...seconds));
        process.stdout.write(await bench.printed());
    } finally {
        await browser.close();
    }
}

void main(...process.argv.slice(2));
