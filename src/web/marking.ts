// What the page and the engine say to each other about a program's suite.

import type { Project, Refusable } from "./protocol";

/** Begins the name of each file that belongs to the tests. The first such file is the suite. */
export const TESTS_FOLDER = ".tests/";

/** Under this, a program keeps each file as it was handed out, to tell whether it has changed. */
export const ORIGINALS_FOLDER = ".original/";

/** Such a file is no part of the student's work, and is not shown. */
export const isForTests = ({ name }: { name: string }) =>
    name.startsWith(TESTS_FOLDER) || name.startsWith(ORIGINALS_FOLDER);

export interface TestList {
    tests: { name: string; points: string }[];
    /** Those that the suite reads, and that are no part of a student's work. */
    teachersFiles: string[];
}

export interface Verdict {
    passed: boolean;
    /** So the debugger has something to show. */
    ran: boolean;
    /** As `hilo test` gives it. */
    message: string;
    /** Lines about the whole submission. */
    notes: string;
}

/** These are for an engine that runs no program of its own. */
export interface MarkingApi {
    openSuite(project: Project): Refusable<TestList>;
    /** Marks the project of the latest `openSuite` with one test, counted from 0. */
    mark(test: number): Verdict;
}
