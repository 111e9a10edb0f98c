// Reads files that the user has chosen or dropped, and works out what each is for.

import type { Bytes } from "../../bytes";
import { encodingOf } from "./encodings";
import { type FileContents, type FileKind, isInEditor, isInput, kindForName } from "./files";

const LARGEST_SOURCE = 4 << 20;
const LARGEST_FILE = 64 << 20;
/** A larger one is data, and is not shown in the editor. */
const LARGEST_TEXT = 1 << 20;

const startsWith = (bytes: Bytes, mark: string) =>
    String.fromCharCode(...bytes.subarray(0, mark.length)) === mark;

export const isObject = (bytes: Bytes) =>
    startsWith(bytes, "\x7fELF") || startsWith(bytes, "!<arch>\n");

/** The ELF header's e_type is 2, in either byte order. */
export const isExecutable = (bytes: Bytes) =>
    startsWith(bytes, "\x7fELF") && ["2,0", "0,2"].includes(bytes.subarray(16, 18).join());

function kindOf(name: string, bytes: Bytes): FileKind {
    if (isObject(bytes)) {
        return "object";
    }
    const isText = !bytes.includes(0) || encodingOf(bytes).startsWith("utf-16");
    if (kindForName(name) === "source" && (isText || name.includes("."))) {
        return "source";
    }
    return isText && bytes.length <= LARGEST_TEXT ? "text" : "data";
}

function checkSize(name: string, size: number, limit: number, what: string): void {
    if (size > limit) {
        throw new Error(`${name} is larger than ${limit >> 20} MiB, the limit for ${what}.`);
    }
}

async function read(file: File): Promise<FileContents> {
    checkSize(file.name, file.size, LARGEST_FILE, "a file");
    const buffer = await file.arrayBuffer().catch(() => {
        throw new Error(
            `${file.name} could not be read. If it is a folder, choose the files in it.`,
        );
    });
    const bytes = new Uint8Array(buffer);
    return { name: file.name, bytes, kind: kindOf(file.name, bytes) };
}

/** Files to add to a program. Like the next function, it throws words for the user. */
export async function readDataFiles(chosen: File[]): Promise<FileContents[]> {
    const files = await Promise.all(chosen.map(read));
    return files.map((file) => ({
        ...file,
        kind: isObject(file.bytes) && !isExecutable(file.bytes) ? "object" : "data",
    }));
}

/** Files that make a program. */
export async function readProgram(chosen: File[]): Promise<FileContents[]> {
    const files = await Promise.all(chosen.map(read));
    for (const { name, bytes } of files.filter(isInEditor)) {
        checkSize(name, bytes.length, LARGEST_SOURCE, "source");
    }
    // An executable is finished. The other files are its source, its libraries or its data.
    const executable = files.find((file) => isExecutable(file.bytes));
    for (const file of files.filter((each) => executable && each !== executable)) {
        file.kind = isInEditor(file) ? "text" : "data";
    }
    const first = files.find(isInput) ?? files.find(isInEditor);
    if (!first) {
        throw new Error(
            `${chosen[0]?.name ?? ""} is not source, an object or an executable. To give it to this program as data, add it in the Files view.`,
        );
    }
    if (first.kind === "text") {
        first.kind = "source";
    }
    return files;
}
