// A program's files, and what each is for.

import type { Bytes } from "../../bytes";
import type { Settings } from "../../protocol";

/**
 * The editor shows "source", which is assembled, and "text", which is not. The Files view shows
 * "object", which is linked or run, and "data". The program can include or open any of them.
 */
export type FileKind = "source" | "text" | "object" | "data";

export interface FileContents {
    name: string;
    kind: FileKind;
    bytes: Bytes;
    /** The one that the user chose to read it in, because it is not UTF-8. */
    encoding?: string;
    /** The program wrote it. */
    isOutput?: boolean;
    breakpoints?: number[];
}

/** What an example, a link or a choice of files brings. */
export interface Contents {
    title: string;
    files: FileContents[];
    settings: Settings;
}

/** As the page is built with it. */
export interface Example {
    /** Its heading in the menu. */
    group: string;
    title: string;
    files: { name: string; text: string }[];
    settings: Settings;
}

export const isInEditor = ({ kind }: FileContents) => kind === "source" || kind === "text";
export const isInput = ({ kind }: FileContents) => kind === "source" || kind === "object";

const hasSourceExtension = (name: string) => /\.(s|asm|mips|spim|mar?s)$/i.test(name);

/** A name with no extension, such as lab1 or lab1.2, is taken for source too. */
export function kindForName(name: string): FileKind {
    return hasSourceExtension(name) || !/\.[a-z]\w*$/i.test(name) ? "source" : "text";
}

/** For files that come with only their names: those named as source are, or else the first is. */
export function kindsByExtension(files: Omit<FileContents, "kind">[]): FileContents[] {
    const hasSource = files.some((file) => hasSourceExtension(file.name));
    return files.map((file, index) => {
        const isSource = hasSource ? hasSourceExtension(file.name) : index === 0;
        return { ...file, kind: isSource ? "source" : "text" };
    });
}

export function contentsOfText({ title, files, settings }: Omit<Example, "group">): Contents {
    const encoded = files.map(({ text, ...file }) => ({
        ...file,
        bytes: new TextEncoder().encode(text),
    }));
    return { title, settings, files: kindsByExtension(encoded) };
}

export function unusedName(wanted: string, taken: string[], vary: (n: number) => string): string {
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) {
        name = vary(number);
    }
    return name;
}

/** main.s, or else main (2).s, and so on. */
export function unusedFileName(wanted: string, others: { name: string }[]): string {
    const taken = others.map((file) => file.name);
    return unusedName(wanted, taken, (number) => wanted.replace(/(\.\w+)?$/, ` (${number})$&`));
}
