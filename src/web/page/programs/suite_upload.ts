// Opens a suite that the user has chosen, with the files that it names and any work to be tested.

import { TESTS_FOLDER } from "../../marking";
import { Engine } from "../engine";
import { type FileContents, isInput } from "./files";
import { replaceTests } from "./handout";
import type { Library } from "./library";
import { readDataFiles, readProgram } from "./upload";

const isSuite = ({ name, bytes }: FileContents) =>
    /\.ya?ml$/i.test(name) &&
    /\btests"?\s*:/.test(new TextDecoder().decode(bytes).replaceAll("\0", ""));

/** Returns false if there is no suite among them. It throws words for the user. */
export async function openSuiteAmong(library: Library, chosen: File[]): Promise<boolean> {
    const files = chosen.some(({ name }) => /\.ya?ml$/i.test(name))
        ? await readDataFiles(chosen)
        : [];
    const [suite, second] = files.filter(isSuite);
    if (!suite) {
        return false;
    }
    if (second) {
        throw new Error(`Both ${suite.name} and ${second.name} are suites. Choose just one.`);
    }
    const tests = [suite, ...files.filter((file) => file !== suite)].map(
        ({ name, bytes }): FileContents => ({ name: TESTS_FOLDER + name, bytes, kind: "data" }),
    );
    const engine = new Engine();
    const list = await engine.call("openSuite", {
        files: tests.map((file) => ({ ...file, isInput: false })),
        settings: {},
    });
    engine.stop();
    if (list.problem !== undefined) {
        const [first = ""] = list.problem.split("\n");
        throw new Error(`${first}. Choose the suite together with all the files that it names.`);
    }
    const own = chosen.filter(({ name }) => !list.teachersFiles.includes(name));
    if (own.length === 0) {
        replaceTests(library.program, tests);
    } else {
        const work = await readProgram(own);
        const title = work.find(isInput)?.name ?? "";
        library.add({ title, files: [...work, ...tests], settings: {} }, true);
    }
    return true;
}
