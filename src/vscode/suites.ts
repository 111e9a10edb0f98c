// Asks `hilo test` what is in a suite, and what its results are. Only hilo reads the YAML.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Hilo } from "./hilo";
import { operandFor } from "./launch";

/** What `hilo test --list` prints. A suite that has mistakes has no tests. */
export interface Listing {
    tests: { name: string; hidden: boolean; line: number | null }[];
    mistakes: { file: string | null; line: number | null; message: string }[];
}

export interface Verdict {
    passed: boolean;
    message: string;
}

export interface Results {
    /** All that hilo printed. */
    text: string;
    /** One for each test, unless the suite could not be run. */
    verdicts?: Verdict[];
}

/** A folder may have other YAML files, for other tools. */
export async function looksLikeSuite(path: string): Promise<boolean> {
    const text = await readFile(path, "utf8").catch(() => undefined);
    const isNamedSo = /(^|\.)suite\.ya?ml$/i.test(basename(path));
    return text !== undefined && (isNamedSo || /^\ufeff?["']?tests["']? *:/m.test(text));
}

function runTest(hilo: Hilo, suite: string, options: string[], signal?: AbortSignal) {
    const folder = dirname(suite);
    return hilo.run(["test", operandFor(suite, folder), ...options], folder, signal);
}

export async function listSuite(hilo: Hilo, suite: string): Promise<Listing> {
    const { stdout, stderr } = await runTest(hilo, suite, ["--list"]);
    if (!stdout) {
        return { tests: [], mistakes: [{ file: null, line: null, message: stderr }] };
    }
    return JSON.parse(stdout) as Listing;
}

export async function runSuite(hilo: Hilo, suite: string, signal: AbortSignal): Promise<Results> {
    const folder = await mkdtemp(join(tmpdir(), "hilo-"));
    try {
        const path = join(folder, "report.json");
        const { status, stdout, stderr } = await runTest(hilo, suite, ["--report", path], signal);
        const text = stdout + stderr;
        if (status !== 0 && status !== 1) {
            return { text };
        }
        const report = JSON.parse(await readFile(path, "utf8")) as {
            submissions: [{ tests: Verdict[] }];
        };
        return { text, verdicts: report.submissions[0].tests };
    } finally {
        await rm(folder, { recursive: true, force: true });
    }
}
