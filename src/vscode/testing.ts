// Runs and debugs the tests that are chosen in the Testing view.

import * as vscode from "vscode";
import { debug } from "./debugging";
import type { Hilo } from "./hilo";
import { runSuite, type Verdict } from "./suites";
import { NOT_HIDDEN, TestTree } from "./test_tree";

const testsOf = (suite: vscode.TestItem) => Array.from(suite.children, ([, test]) => test);

/** By ids, because the items are made anew when a suite is read again. */
function isAmong(items: readonly vscode.TestItem[], test: vscode.TestItem): boolean {
    const suite = test.parent?.id;
    return items.some(({ id, parent }) => id === suite || (id === test.id && parent?.id === suite));
}

/** Saves all edits, and reads the suites again, since that may have changed them. */
async function chosenTests(tree: TestTree, { include, exclude = [] }: vscode.TestRunRequest) {
    const suites = new Set(include?.map((item) => item.parent ?? item) ?? tree.suites);
    if (!(await vscode.workspace.saveAll())) {
        return [];
    }
    await Promise.all(Array.from(suites, (suite) => tree.update(vscode.Uri.file(suite.id))));
    const isChosen = (test: vscode.TestItem) =>
        (!include || isAmong(include, test)) && !isAmong(exclude, test);
    return Array.from(suites, (suite) => ({ suite, tests: testsOf(suite).filter(isChosen) }));
}

function report(run: vscode.TestRun, test: vscode.TestItem, { passed, message }: Verdict): void {
    if (passed) {
        run.passed(test);
        return;
    }
    // The view has a button in place of the command that the feedback ends with.
    const failure = new vscode.TestMessage(message.replace(/\nto debug it: .*$/, ""));
    if (test.uri && test.range) {
        failure.location = new vscode.Location(test.uri, test.range);
    }
    run.failed(test, failure);
}

async function runTests(hilo: Hilo, tree: TestTree, request: vscode.TestRunRequest) {
    const chosen = await chosenTests(tree, request);
    const run = tree.controller.createTestRun(request);
    const stopping = new AbortController();
    run.token.onCancellationRequested(() => {
        stopping.abort();
    });
    try {
        for (const { suite, tests } of chosen) {
            tests.forEach((test) => {
                run.started(test);
            });
            const { text, verdicts } = await runSuite(hilo, suite.id, stopping.signal);
            if (stopping.signal.aborted) {
                return;
            }
            run.appendOutput(text.replace(/\r?\n/g, "\r\n"));
            if (!verdicts) {
                run.errored(suite, new vscode.TestMessage(text));
            }
            for (const test of tests) {
                const verdict = verdicts?.[Number(test.id) - 1];
                if (verdict) {
                    report(run, test, verdict);
                }
            }
        }
    } finally {
        run.end();
    }
}

/** The debugger takes one test, so of several it takes the first. */
async function debugTest(tree: TestTree, request: vscode.TestRunRequest): Promise<void> {
    const chosen = await chosenTests(tree, request);
    const test = chosen.flatMap(({ tests }) => tests).find(({ tags }) => tags.length > 0);
    if (test) {
        await debug({
            type: "hilo",
            request: "launch",
            name: test.label,
            suite: test.parent?.id,
            test: test.id,
        });
    }
}

export function offerTests(hilo: Hilo): TestTree {
    const tree = new TestTree(hilo);
    const { Run, Debug } = vscode.TestRunProfileKind;
    tree.controller.createRunProfile("Run", Run, (asked) => runTests(hilo, tree, asked), true);
    tree.controller.createRunProfile(
        "Debug",
        Debug,
        (asked) => debugTest(tree, asked),
        true,
        NOT_HIDDEN,
    );
    return tree;
}
