// Keeps the Testing view's tree the same as the suites on disk, and marks the mistakes in them.

import { basename, dirname, resolve } from "node:path";
import * as vscode from "vscode";
import type { Hilo } from "./hilo";
import { type Listing, listSuite, looksLikeSuite } from "./suites";

const SUITE_FILES = "**/*.{yaml,yml}";
export const NOT_HIDDEN = new vscode.TestTag("not hidden");

const wholeLine = (line: number | null) =>
    new vscode.Range((line ?? 1) - 1, 0, (line ?? 1) - 1, Number.MAX_SAFE_INTEGER);

/** A suite's id is its path, and a test's id is its number, from 1. */
export class TestTree {
    readonly controller = vscode.tests.createTestController("hilo", "hilo");
    private readonly mistakes = vscode.languages.createDiagnosticCollection("hilo suites");
    private readonly watcher = vscode.workspace.createFileSystemWatcher(SUITE_FILES);
    private latest = Promise.resolve();

    constructor(private readonly hilo: Hilo) {
        this.watcher.onDidCreate((file) => this.update(file));
        this.watcher.onDidChange((file) => this.update(file));
        this.watcher.onDidDelete((file) => this.update(file));
        this.controller.refreshHandler = () => this.findSuites();
        void this.findSuites();
    }

    get suites(): vscode.TestItem[] {
        return Array.from(this.controller.items, ([, suite]) => suite);
    }

    private async findSuites(): Promise<void> {
        const found = await vscode.workspace.findFiles(SUITE_FILES, "**/{node_modules,.*}/**");
        const known = this.suites.map((suite) => vscode.Uri.file(suite.id));
        await Promise.all([...known, ...found].map((file) => this.update(file)));
    }

    /** One suite is read at a time, so an old answer never replaces a newer one. */
    update(file: vscode.Uri): Promise<void> {
        const read = async () => {
            if (await looksLikeSuite(file.fsPath)) {
                this.show(file, await listSuite(this.hilo, file.fsPath));
            } else {
                this.controller.items.delete(file.fsPath);
                this.mistakes.delete(file);
            }
        };
        this.latest = this.latest.then(read, read);
        return this.latest;
    }

    private show(file: vscode.Uri, { tests, mistakes }: Listing): void {
        const label = vscode.workspace.asRelativePath(file);
        const suite =
            this.controller.items.get(file.fsPath) ??
            this.controller.createTestItem(file.fsPath, label, file);
        this.controller.items.add(suite);
        suite.error = mistakes[0]?.message;
        suite.children.replace(tests.map((test, index) => this.itemFor(file, test, index + 1)));
        this.mistakes.set(
            file,
            mistakes.map((mistake) => diagnosticFor(file.fsPath, mistake)),
        );
    }

    private itemFor(file: vscode.Uri, test: Listing["tests"][0], number: number): vscode.TestItem {
        const id = String(number);
        // With no file, nothing in the view leads to the text of a hidden test.
        const item = test.hidden
            ? this.controller.createTestItem(id, `${test.name} (hidden)`)
            : this.controller.createTestItem(id, test.name, file);
        item.sortText = id.padStart(9, "0");
        if (!test.hidden) {
            item.range = wholeLine(test.line);
            item.tags = [NOT_HIDDEN];
        }
        return item;
    }

    dispose(): void {
        this.watcher.dispose();
        this.mistakes.dispose();
        this.controller.dispose();
    }
}

/** A mistake in one of the teacher's other files is shown at the top of the suite. */
function diagnosticFor(suite: string, { file, line, message }: Listing["mistakes"][0]) {
    if (file === null || resolve(dirname(suite), file) === suite) {
        return new vscode.Diagnostic(wholeLine(line), message);
    }
    return new vscode.Diagnostic(wholeLine(1), `${basename(file)}:${line ?? 1}: ${message}`);
}
