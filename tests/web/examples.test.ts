// Each example in the menu prints what it prints on the command line.

import assert from "node:assert/strict";
import { collectExamples } from "../../src/web/examples.js";
import type { Example } from "../../src/web/page/programs/files";
import { testPage } from "./suite";
import { onCommandLine, PAGE, shows } from "./workbench";

const INPUT = "7\n3\n5\n0";
const STATUS_LIMIT = 124;

function commandFor({ settings, files }: Example): string[] {
    const { timed, arguments: words, ...options } = settings;
    const given = Object.entries(options)
        .filter(([, value]) => value !== "none")
        .map(([name, value]) =>
            value === "on" && name !== "forwarding" ? `--${name}` : `--${name}=${value}`,
        );
    const names = files.map((file) => file.name);
    return [
        timed ? "sim" : "run",
        "--max-steps=50000000",
        ...given,
        ...names,
        "--",
        ...(words?.split(" ") ?? []),
    ];
}

testPage("the course examples", PAGE, async (bench) => {
    let compared = 0;
    for (const [index, example] of collectExamples().entries()) {
        await bench.page.getByRole("combobox", { name: "Examples" }).selectOption(String(index));
        await bench.page.getByRole("tab", { name: example.files[0]?.name }).waitFor();
        await shows(bench.status, "Ready");
        const { status, stdout } = onCommandLine(
            commandFor(example),
            Object.fromEntries(example.files.map(({ name, text }) => [name, text])),
            `${INPUT}\n`,
        );
        // One that never ends has nothing to compare.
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
