// An assignment is a program that has a suite among its files. When its handout is opened again,
// the student's own program takes the handout's tests, and keeps all that the student has written.

import { areEqual } from "../../bytes";
import { isForTests, ORIGINALS_FOLDER, TESTS_FOLDER } from "../../marking";
import { type Contents, type FileContents, unusedFileName } from "./files";
import { lastOpenId, type Library } from "./library";
import type { Program } from "./program";

const originalOf = ({ name, bytes }: FileContents): FileContents => ({
    name: ORIGINALS_FOLDER + name,
    kind: "data",
    bytes,
});

const named = (program: Program, name: string) => program.files.find((file) => file.name === name);

/** The link that `hilo test --page` has put in this page. */
export const ownHandout = () => document.getElementById("handout")?.textContent ?? "";

/** Gives the program these files for its tests, and no others. Returns whether any was new. */
export function replaceTests(program: Program, files: FileContents[]): boolean {
    const old = program.files.filter(({ name }) => name.startsWith(TESTS_FOLDER));
    const areSame = files.every((file, at) => {
        const other = old[at];
        return other?.name === file.name && areEqual(other.bytes, file.bytes);
    });
    if (areSame && old.length === files.length) {
        return false;
    }
    old.forEach((file) => void program.eraseFile(file));
    files.forEach((file) => program.addFile(file));
    return true;
}

/** Returns a sentence for the student, if anything was done. */
function correct(program: Program, file: FileContents): string | undefined {
    const own = named(program, file.name);
    const original = named(program, originalOf(file).name);
    if (original && areEqual(original.bytes, file.bytes)) {
        return undefined;
    }
    if (original) {
        program.changeFile(original.id, { bytes: file.bytes });
    } else {
        program.addFile(originalOf(file));
    }
    if (!own) {
        program.addFile(file);
        return `${file.name} is new.`;
    }
    if (original && areEqual(original.bytes, own.bytes)) {
        program.changeFile(own.id, { bytes: file.bytes });
        return `${file.name}, which you had not changed, was replaced.`;
    }
    if (program.files.some((each) => !isForTests(each) && areEqual(each.bytes, file.bytes))) {
        return undefined;
    }
    const name = unusedFileName(file.name, program.files);
    program.addFile({ ...file, name, kind: file.kind === "source" ? "text" : file.kind });
    return `Your ${file.name} is as you left it, and the handout's new one is in ${name}.`;
}

/** Returns what the student should be told. */
export async function openHandout(library: Library, handout: Contents): Promise<string> {
    const starter = handout.files.filter((file) => !isForTests(file));
    const attempts = library
        .listed()
        .filter(({ settings }) => settings.assignment === handout.settings.assignment);
    const earlier = attempts.find(({ id }) => id === lastOpenId()) ?? attempts.at(-1);
    if (earlier) {
        await library.open(earlier.id);
    }
    const { program } = library;
    if (program.id !== earlier?.id) {
        library.add({ ...handout, files: [...handout.files, ...starter.map(originalOf)] }, true);
        return "";
    }
    const news = starter.flatMap((file) => correct(program, file) ?? []);
    if (replaceTests(program, handout.files.filter(isForTests))) {
        program.changeSummary({ settings: { ...program.settings, ...handout.settings } });
        news.unshift("It has other tests.");
    }
    return news.length > 0 ? ["This handout has changed.", ...news].join(" ") : "";
}

/** Work that was saved from an assignment comes back as a copy of that, with those files in it. */
export function asAttemptAt(program: Program, chosen: FileContents[]): Contents | undefined {
    const renamed = chosen.map((file) => {
        const name = file.name.replace(/ ?\(\d+\)(?=\.\w+$)/, ""); // A browser numbers its downloads.
        return named(program, name) && chosen.length === 1 ? { ...file, name } : file;
    });
    if (!program.files.some(isForTests) || !renamed.some(({ name }) => named(program, name))) {
        return undefined;
    }
    const others = program.files.filter(({ name }) => !renamed.some((file) => file.name === name));
    return { ...program.summary, files: [...renamed, ...others] };
}
