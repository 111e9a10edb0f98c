// What is built from the open program: which files, in which order, and with which settings.

import { isForTests } from "../marking";
import type { Problem, Project, Settings, State } from "../protocol";
import type { ProgramFile } from "./programs/database";
import { FileText } from "./programs/encodings";
import { isInput } from "./programs/files";

const hasMain = new WeakMap<ProgramFile, boolean>();

/** The source files that each have a main, if there are several. */
function rivalsAmong(files: ProgramFile[]): ProgramFile[] {
    const sources = files.filter((file) => file.kind === "source");
    for (const file of sources.filter((each) => sources.length > 1 && !hasMain.has(each))) {
        const { lines } = new FileText(file.bytes);
        hasMain.set(
            file,
            lines.some((line) => /^\s*main\s*:/.test(line)),
        );
    }
    const rivals = sources.filter((file) => hasMain.get(file));
    return rivals.length > 1 ? rivals : [];
}

/** Of several files that have a main, the one that was shown last, or else the first. */
export function chosenMain(files: ProgramFile[], shownIds: string[]): ProgramFile | undefined {
    const rank = ({ id }: ProgramFile) => shownIds.indexOf(id);
    return rivalsAmong(files).sort((a, b) => rank(b) - rank(a))[0];
}

/**
 * The ways to build the files, best first. Of several that have a main, `chosen` is the program. The
 * others are left out, unless it needs something that they define.
 */
export function projectsFor(
    files: ProgramFile[],
    settings: Settings,
    chosen: ProgramFile | undefined,
): Project[] {
    const others = rivalsAmong(files).filter((file) => file !== chosen);
    const ordered = [...files.filter((file) => !others.includes(file)), ...others];
    const without = (leftOut: ProgramFile[]): Project => ({
        settings,
        files: ordered.map((file) => ({
            name: file.name,
            bytes: file.bytes,
            isInput: isInput(file) && !leftOut.includes(file),
        })),
    });
    const teachers = files.filter((file) => isForTests(file) && isInput(file));
    if (settings["debugged-test"]) {
        return [without(teachers)]; // The test chooses among the rest, and links its own.
    }
    const choices = others.length > 0 ? [others, []] : [[]];
    return [...choices, ...(teachers.length > 0 ? [[...others, ...teachers]] : [])].map(without);
}

/** Says which files were left out, where the user might not expect it. `start` is the first state. */
export function remarksOn(files: ProgramFile[], start: State | undefined): Problem[] {
    const names = (some: ProgramFile[]) => some.map((file) => file.name).join(", ");
    const note = (text: string): Problem => ({ severity: "note", text, notes: [] });
    const rivals = rivalsAmong(files);
    if (rivals.length > 0 && start?.place) {
        return [
            note(
                `several files have a main (${names(rivals)}). The program starts in ${start.place.file}. To run another, show it before you start.`,
            ),
        ];
    }
    const leftOut = files.filter(
        (file) => file.kind === "text" && /^[^.]*$|\.(s|asm)$/i.test(file.name),
    );
    const hasSource = files.some((file) => file.kind === "source");
    return leftOut.length > 0 && hasSource ? [note(`not assembled: ${names(leftOut)}`)] : [];
}
