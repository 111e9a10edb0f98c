// A page that `hilo test --page` has written, as a student uses it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { testPage } from "./suite";
import { eventually, launcherFor, PAGE, shows, type Workbench } from "./workbench";

const folder = mkdtempSync(join(tmpdir(), "hilo-"));
cpSync("examples/linked-list", folder, { recursive: true });
after(() => {
    rmSync(folder, { recursive: true });
});

const read = (name: string) => readFileSync(join(folder, name), "utf8");
const hilo = (...words: string[]) =>
    spawnSync(resolve(process.env.HILO ?? "build/hilo"), words, { cwd: folder, encoding: "utf8" });

function handOut(suite: string, files: Record<string, string> = {}): string {
    for (const [name, text] of Object.entries(files)) {
        writeFileSync(join(folder, name), text);
    }
    const { status, stderr } = hilo("test", suite, "--page", `${suite}.html`);
    assert.equal(status, 0, stderr);
    return pathToFileURL(join(folder, `${suite}.html`)).href;
}

const score = (bench: Workbench) => bench.page.locator("#tests-score");

async function runTests(bench: Workbench, expected: string | RegExp): Promise<void> {
    await bench.press("Run tests");
    await shows(score(bench), expected);
}

testPage(
    "it marks as the command does, and debugs a step",
    handOut("suite.yaml"),
    async (bench) => {
        await shows(score(bench), "7 tests, worth 10 points");
        await bench.showsSource(/^# Linked lists. main is finished/);
        const work = read("download/student4_104_9004_lab4.asm");
        await bench.write(work);
        await runTests(bench, "2 of 10 points, 2 of 7 tests");

        writeFileSync(join(folder, "visible.yaml"), hilo("test", "suite.yaml", "--expand").stdout);
        cpSync(join(folder, "download/student4_104_9004_lab4.asm"), join(folder, "mine/list.s"));
        hilo("test", "visible.yaml", "mine", "--report", "report.json");
        const report = JSON.parse(read("report.json")) as {
            submissions: [{ tests: { message: string }[] }];
        };
        const messages = report.submissions[0].tests
            .map(({ message }) => message.replace(/\nto debug it.*/, "").replaceAll("mine/", ""))
            .flatMap((message) => (message ? [`${message}\n`] : []));
        assert.deepEqual(await bench.page.locator("#tests-list pre").allTextContents(), messages);

        const banner = bench.page.locator("#debugged-test");
        await bench.press("Debug push twice, then pop");
        await shows(banner, /push twice, then pop”, step 3/);
        await bench.press("Step");
        await shows(bench.value("$v1"), /7$/);
        await bench.press("Step back");
        await shows(bench.value("$v1"), /0$/);
        await bench.page.getByRole("link", { name: "step 1" }).click();
        await shows(banner, /step 1/);
        await shows(bench.value("$a1"), /5$/);

        await bench.write(read("list.s"));
        await shows(score(bench), /before your edit/);
        await bench.press("Debug whole program: three");
        await bench.runToExit();
        await shows(bench.log, "3 1 2 total 6\n");
        await bench.press("Leave the test");
        await bench.press("Run");
        await shows(bench.status, "Waiting for input");
        await runTests(bench, "10 of 10 points, 7 of 7 tests");
    },
);

const twice = (test: string) => `name: Twice
program: twice.s
starter: [handout/twice.s, handout/notes.txt]
includes: macros.s
files: helper.s
public: true
limits: {steps: 1e15, seconds: 1e6}
tests: [{name: twice, call: twice, ${test}}]
`;
// A loop that changed nothing would be passed over at once.
const STARTER = '.include "macros.s"\ntwice: addiu $t0, $t0, 1\nj twice\n';
const TWICE = {
    "twice.yaml": twice("cases: [{args: 4, expect: {$v0: 9}}, {args: 0}]"),
    "handout/twice.s": STARTER,
    "handout/notes.txt": "old notes",
    "macros.s": ".macro copy(%to, %from)\nmove %to, %from\n.end_macro\n",
    "helper.s": ".globl plus\nplus: addu $v0, $a0, $a1\njr $ra\n",
};

testPage(
    "work outlasts a loop, a reload and a new handout",
    handOut("twice.yaml", TWICE),
    async (bench) => {
        await bench.press("Debug twice");
        await bench.press("Leave the test");
        await shows(bench.status, /^Ready|to mend$/);
        await runTests(bench, "Running test 1 of 1…");
        const work = '.include "macros.s"\ntwice: copy($a1, $a0)\nj plus';
        await bench.write(work);
        await bench.press("Stop");
        await runTests(bench, /^0 of 1 point,/);
        await bench.page.reload();
        await bench.showsSource(work);

        const corrected = handOut("second.yaml", {
            "second.yaml": twice("args: 4, expect: {$v0: 8}"),
            "handout/twice.s": `# Use plus.\n${STARTER}`,
            "handout/notes.txt": "new notes",
        });
        await bench.page.goto(corrected);
        await shows(
            bench.notice,
            /other tests.*Your twice.s is as you left it.*notes.txt.*replaced/,
        );
        await bench.showsSource(work);
        await runTests(bench, /^1 of 1 point,/);
        await bench.page.reload();
        await eventually(
            () => bench.fileNames(),
            ["twice.s", "notes.txt", "macros.s", "twice (2).s"],
        );
        assert.deepEqual(await bench.titles(), ["Twice"]);
        assert.doesNotMatch(await bench.share(), /tests|original|assignment=/);

        const saved = {
            name: "twice (1).s",
            mimeType: "a/b",
            buffer: Buffer.from("twice: jr $ra"),
        };
        await bench.page.locator("#source-picker").setInputFiles(saved);
        await eventually(() => bench.titles(), ["Twice", "Twice (2)"]);
        await runTests(bench, /^0 of 1 point,/);
    },
);

const ADDING = {
    "suite.yaml": "reference: answer.s\ntests: [{call: add2, args: [2, 3], compare: $v0}]",
    "answer.s": "add2: addu $v0, $a0, $a1\njr $ra\n",
    "mine.s": "add2: subu $v0, $a0, $a1\njr $ra\n",
};

testPage("Open takes a suite, its files and the work", PAGE, async (bench) => {
    const { "mine.s": mine, ...teachers } = ADDING;
    await bench.open({ "mine.s": mine, ...teachers });
    assert.deepEqual(await bench.fileNames(), ["mine.s"]);
    await runTests(bench, /^0 of 1 point,/);
    await shows(bench.page.locator("#tests-list pre"), /expected \$v0 = 5, but it is -1/);
    await bench.press("New");
    await eventually(() => bench.page.getByRole("tab", { name: "Tests" }).count(), 0);
});

const named = {
    "suite.yaml": "tests: [{call: add2, args: [2, 3], expect: {$v0: 5}}]",
    "a.s": ADDING["answer.s"],
};
testPage("hilo workbench takes a suite and the work", launcherFor(named), async (bench) => {
    await runTests(bench, /^1 of 1 point,/);
});
