// The datapath, and the views of the other processors.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { linkTo, onCommandLine, shows } from "./workbench";

const HAZARDS = `main: sw $sp, 0($sp)
lw $t0, 0($sp)
subu $t1, $t0, $sp
beq $t1, $zero, done
nop
done: mul $t2, $t1, $t1
li $v0, 10
syscall
`;

testPage("the datapath goes through every cycle, both ways", linkTo(HAZARDS), async (bench) => {
    const view = await bench.view("Datapath");
    const [drawing, notes] = [view.locator("#drawing"), view.locator("#datapath-notes")];
    await shows(notes, /^Press Next cycle/);
    const last = parseInt(onCommandLine(["sim", "a.s"], { "a.s": HAZARDS }).stderr);
    const pictures = [""];
    // A real click waits for two frames, which makes a walk slow.
    const turn = async (button: string, cycle: number) => {
        await view.getByRole("button", { name: button }).dispatchEvent("click");
        await shows(notes, new RegExp(`^Cycle ${cycle}\\.`));
        return `${await drawing.textContent()} ${await notes.textContent()}`;
    };
    for (let cycle = 1; cycle <= last; cycle++) {
        pictures.push(await turn("Next cycle", cycle));
    }
    assert.match(pictures[4] ?? "", /PCWrite=0.*Bubble=1.*Stall: subu must wait for lw/s);
    assert.match(pictures[6] ?? "", /ForwardA=01.*subu takes \$t0 from lw, in MEM\/WB/s);
    assert.match(pictures[7] ?? "", /IF\.Flush=1/);
    assert.match(pictures[8] ?? "", /The drawing has no path for mul/);
    assert.match(pictures[last] ?? "", /The program has ended/);
    for (let cycle = last - 1; cycle >= 4; cycle--) {
        assert.equal(await turn("Previous cycle", cycle), pictures[cycle]);
    }

    await view.getByLabel("Processor").selectOption("single-cycle");
    await shows(drawing, /single-cycle.*Branch=1.*Zero=1.*PCSrc=1.*beq/s);
    const file = await bench.download(view.getByRole("button", { name: "Export SVG" }));
    assert.match(file.toString(), /^<svg .*beq \$t1, \$zero, done.*Cycle 4/s);
    assert.equal(await bench.editor.isVisible(), false);
    await view.getByLabel("Fill the window").uncheck();
    assert.equal(await bench.editor.isVisible(), true);
});

testPage("the tables of a cycle are the command's", linkTo(HAZARDS, "&tlb=4"), async (bench) => {
    const view = await bench.view("Pipeline");
    await view.getByLabel("Processor").selectOption("speculative");
    await bench.runToExit();
    await view.getByRole("columnheader", { name: "Cycle 6", exact: true }).dispatchEvent("click");
    await shows(view, /End of cycle 6/);
    await bench.press("Previous cycle");
    const words = ["sim", "a.s", "--model", "speculative", "--tables", "5"];
    const printed = onCommandLine(words, { "a.s": HAZARDS }).stderr;
    const squeezed = (text: string | null) => text?.replace(/\s+/g, "") ?? "";
    await shows(view, /End of cycle 5/);
    const tables = view.locator("#table-list table");
    assert.ok((await tables.count()) >= 4);
    for (const table of await tables.allTextContents()) {
        assert.ok(squeezed(printed).includes(squeezed(table)), table);
    }

    await shows(await bench.view("Datapath"), /have a drawing/);
    const tlb = (await bench.view("Caches")).getByRole("region", { name: "TLB", exact: true });
    await shows(tlb, /1 hit, 1 miss.*1 page used/s);
});
