// A file's bytes as text for the editor, and the way back. A file is only ever read in a way that
// gives the same bytes when it is written again, so editing one line changes no other.

import { areEqual, type Bytes } from "../../bytes";

/** Until the user names its encoding, each byte above 127 is a character of its own. */
export const UNKNOWN = "x-user-defined";
export const UNKNOWN_BYTE = /[\uf780-\uf7ff]/g;

/** The browser's older encodings, each with the writing that it is for. */
export const ENCODINGS = {
    Western: ["windows-1252", "iso-8859-15", "macintosh"],
    "Central European": ["windows-1250", "iso-8859-2", "iso-8859-16"],
    Cyrillic: ["windows-1251", "koi8-r", "koi8-u", "iso-8859-5", "ibm866", "x-mac-cyrillic"],
    Greek: ["windows-1253", "iso-8859-7"],
    Turkish: ["windows-1254", "iso-8859-3"],
    Hebrew: ["windows-1255", "iso-8859-8"],
    Arabic: ["windows-1256", "iso-8859-6"],
    "Baltic and Nordic": ["windows-1257", "iso-8859-4", "iso-8859-10", "iso-8859-13"],
    Vietnamese: ["windows-1258"],
    Thai: ["windows-874"],
    Chinese: ["gbk", "big5"],
    Japanese: ["shift_jis", "euc-jp"],
    Korean: ["euc-kr"],
};

const BYTE_ORDER_MARK = "\ufeff";
const LINE_END = /\r\n|\r|\n/g;

/** Undefined if the bytes are not text in that encoding. */
function decode(bytes: Bytes, encoding: string): string | undefined {
    try {
        return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
        return undefined;
    }
}

const tables = new Map<string, Map<string, number[]>>();

/** A browser writes only UTF-8, so the others are learnt by reading each code of one or two bytes. */
function tableFor(encoding: string): Map<string, number[]> {
    const table = tables.get(encoding) ?? new Map<string, number[]>();
    const decoder = new TextDecoder(encoding);
    const learn = (...code: number[]) => {
        const character = decoder.decode(new Uint8Array(code));
        const isCode = Array.from(character).length === 1 && character !== "\ufffd";
        if (isCode && !table.has(character)) {
            table.set(character, code);
        }
        return isCode;
    };
    for (let first = 0; first < 256 && !tables.has(encoding); first++) {
        for (let second = learn(first) ? 256 : 0; second < 256; second++) {
            learn(first, second);
        }
    }
    tables.set(encoding, table);
    return table;
}

function encodeUtf16(text: string, isLittleEndian: boolean): Bytes {
    const view = new DataView(new ArrayBuffer(2 * text.length));
    for (let index = 0; index < text.length; index++) {
        view.setUint16(2 * index, text.charCodeAt(index), isLittleEndian);
    }
    return new Uint8Array(view.buffer);
}

/** Undefined if the encoding lacks one of the characters. UNKNOWN takes those as UTF-8. */
export function encode(text: string, encoding: string): Bytes | undefined {
    const utf8 = new TextEncoder();
    if (encoding === "utf-8") {
        return utf8.encode(text);
    }
    if (encoding.startsWith("utf-16")) {
        return encodeUtf16(text, encoding === "utf-16le");
    }
    const table = tableFor(encoding);
    const bytes: number[] = [];
    for (const character of text) {
        const code = table.get(character);
        if (!code && encoding !== UNKNOWN) {
            return undefined;
        }
        bytes.push(...(code ?? utf8.encode(character)));
    }
    return new Uint8Array(bytes);
}

export function canRead(bytes: Bytes, encoding: string): boolean {
    const text = decode(bytes, encoding);
    const again = text === undefined ? undefined : encode(text, encoding);
    return again !== undefined && areEqual(again, bytes);
}

/** As the assembler reads a file: UTF-16 if it begins with that mark, and otherwise its bytes. */
export function encodingOf(bytes: Bytes, chosen?: string): string {
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
    const encoding = chosen ?? marked ?? "utf-8";
    const isText = chosen ? canRead(bytes, chosen) : decode(bytes, encoding) !== undefined;
    return isText ? encoding : UNKNOWN;
}

/** How many items two lists have in common at their starts, and then at their ends. */
export function commonEnds<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): [number, number] {
    const shorter = Math.min(a.length, b.length);
    let [head, tail] = [0, 0];
    while (head < shorter && a[head] === b[head]) {
        head++;
    }
    while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) {
        tail++;
    }
    return [head, tail];
}

/** A file's text, and what the editor does not show of it: its encoding, mark and line ends. */
export class FileText {
    encoding: string;
    lines: string[];
    private mark = "";
    /** Of each line but the last. */
    private ends: string[];
    private readonly usualEnd: string;

    constructor(
        public bytes: Bytes,
        chosen?: string,
    ) {
        this.encoding = encodingOf(bytes, chosen);
        const text = decode(bytes, this.encoding) ?? "";
        if (text.startsWith(BYTE_ORDER_MARK)) {
            this.mark = BYTE_ORDER_MARK;
        }
        this.lines = text.slice(this.mark.length).split(LINE_END);
        this.ends = text.match(LINE_END) ?? [];
        this.usualEnd = this.ends[0] ?? "\n";
    }

    /** Brings `bytes` up to date. If the encoding cannot hold the text, it becomes UTF-8. */
    write(lines: string[], encoding = this.encoding): void {
        const [head, tail] = commonEnds(this.lines, lines);
        const added = lines.length - this.lines.length;
        const ends: string[] = [];
        for (let index = 0; index + 1 < lines.length; index++) {
            const isInTail = index >= lines.length - tail;
            const isKept = index < head || isInTail || added === 0;
            const end = (isKept && this.ends[isInTail ? index - added : index]) || this.usualEnd;
            // A CR and then an LF, with nothing between, would be read as one line end.
            const wouldJoin = end === "\n" && lines[index] === "" && ends.at(-1) === "\r";
            ends.push(wouldJoin ? "\r" : end);
        }
        this.ends = ends;
        this.lines = lines;
        const text =
            this.mark + lines.map((line, index) => line + (this.ends[index] ?? "")).join("");
        const bytes = encode(text, encoding);
        this.encoding = bytes ? encoding : "utf-8";
        this.bytes = bytes ?? new TextEncoder().encode(text);
    }

    /** How many characters of a line come before a column, which the engine counts in bytes. */
    lengthBefore(line: string, column: number): number {
        const encoding = this.encoding.startsWith("utf-16") ? "utf-8" : this.encoding;
        const before = encode(line, encoding)?.subarray(0, column - 1);
        return Math.min(line.length, new TextDecoder(encoding).decode(before).length);
    }
}
