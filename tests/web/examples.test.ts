// Each example in the menu prints what it prints on the command line.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { collectExamples } from "../../src/web/examples.js";
import { testPage } from "./suite";
import { HILO, PAGE, shows } from "./workbench";

const INPUT = "7\n3\n5\n0";
const STATUS_LIMIT = 124;

function onCommandLine({ settings, paths }: ReturnType<typeof collectExamples>[number]) {
    const { timed, arguments: words, ...options } = settings;
    const given = Object.entries(options)
        .filter(([, value]) => value !== "none")
        .map(([name, value]) =>
            value === "on" && name !== "forwarding" ? `--${name}` : `--${name}=${value}`,
        );
    const command = [
        timed ? "sim" : "run",
        "--max-steps=50000000",
        "--timeout=2",
        ...given,
        ...paths,
    ];
    return spawnSync(HILO, [...command, "--", ...(words?.split(" ") ?? [])], {
        input: `${INPUT}\n`,
        encoding: "utf8",
    });
}

testPage("the course examples", PAGE, async (bench) => {
    let compared = 0;
    for (const [index, example] of collectExamples().entries()) {
        await bench.page.getByRole("combobox", { name: "Examples" }).selectOption(String(index));
        await bench.page.getByRole("tab", { name: example.files[0]?.name }).waitFor();
        await shows(bench.status, "Ready");
        const { status, stdout } = onCommandLine(example);
        // A game runs until its player stops it.
        if (status !== STATUS_LIMIT) {
            await bench.type(INPUT);
            await bench.page.keyboard.press("Control+d");
            await bench.page.keyboard.press("Control+Enter");
            await shows(bench.status, /^Exited|^Stopped by a fault/);
            assert.equal(await bench.printed(), stdout, example.title);
            compared++;
        }
    }
    assert.ok(compared >= 0.8 * collectExamples().length && compared > 0);
});
