// A link carries a program in its fragment, which no server sees. The shortest is #source=BASE64URL.
// One that Share makes has a first and a last field, so that a link that was cut short is known:
//
//     #link=2&title=Lab&source=...&name=main.s&data=...&data-name=in.bin&big-endian=on&end=link

import { fromBase64, toBase64Url } from "../../bytes";
import { ENCODINGS } from "./encodings";
import {
    type Contents,
    type FileContents,
    isInEditor,
    kindsByExtension,
    unusedName,
} from "./files";

/** Firefox opens no longer address. */
export const LONGEST_FRAGMENT = 1_000_000;

const KNOWN_ENCODINGS = Object.values(ENCODINGS).flat();

/** All other fields are settings. */
const OWN_FIELDS = ["link", "title", "end", "missing"].concat(
    ["source", "name", "unassembled", "encoding"],
    ["data", "data-name", "linked"],
);

function fieldsOf({ name, kind, bytes, encoding }: FileContents): string[][] {
    const [contents, naming] =
        kind === "source" || kind === "text" ? ["source", "name"] : ["data", "data-name"];
    return [
        [contents, toBase64Url(bytes)],
        [naming, name],
        ...(kind === "text" ? [["unassembled", name]] : []),
        ...(kind === "object" ? [["linked", name]] : []),
        ...(encoding ? [["encoding", `${encoding}:${name}`]] : []),
    ];
}

/** If they do not all fit, the largest data files are `missing`, and the link says which. */
export function linkTo({ title, files, settings }: Contents): {
    fragment: string;
    missing: string[];
} {
    const missing: string[] = [];
    let length = files.reduce(
        (sum, { name, bytes }) => sum + 1.34 * bytes.length + 9 * name.length + 30,
        0,
    );
    for (const { name, kind, bytes } of files.toSorted((a, b) => b.bytes.length - a.bytes.length)) {
        if (length > 0.99 * LONGEST_FRAGMENT && kind === "data") {
            missing.push(name);
            length -= 1.34 * bytes.length;
        }
    }
    const fields = new URLSearchParams([
        ["link", "2"],
        ["title", title],
        ...files.filter(({ name }) => !missing.includes(name)).flatMap(fieldsOf),
        ...missing.map((name) => ["missing", name]),
        ...Object.entries(settings),
        ["end", "link"],
    ]);
    return { fragment: `#${fields.toString()}`, missing };
}

/** Throws if the text stops in the middle of a byte. */
function bytesOf(field: string): FileContents["bytes"] {
    const text = field.replaceAll(" ", "+");
    const bytes = fromBase64(text);
    const lastDigit = (base64: string) =>
        base64.replace(/=+$/, "").slice(-1).replace("+", "-").replace("/", "_");
    const ending = toBase64Url(bytes.subarray(bytes.length - (bytes.length % 3 || 3)));
    if (lastDigit(ending) !== lastDigit(text.trimEnd())) {
        throw new Error("the base64 has bits left over");
    }
    return bytes;
}

function filesIn(fields: URLSearchParams): FileContents[] {
    const taken: string[] = [];
    const read = (contents: string, naming: string, extension: string) =>
        fields.getAll(contents).map((field, rank) => {
            const wanted = fields.getAll(naming)[rank]?.trim() || `shared${extension}`;
            const name = unusedName(wanted, taken, (number) => `shared${number}${extension}`);
            const encoding = fields.getAll("encoding").find((each) => each.endsWith(`:${name}`));
            taken.push(name);
            return {
                name,
                bytes: bytesOf(field),
                encoding: KNOWN_ENCODINGS.find((each) => encoding?.startsWith(`${each}:`)),
            };
        });
    const names = (field: string, name: string) => fields.getAll(field).includes(name);
    const texts = kindsByExtension(read("source", "name", ".s")).map((file): FileContents => {
        if (names("unassembled", file.name)) {
            return { ...file, kind: "text" };
        }
        return fields.has("link") ? { ...file, kind: "source" } : file;
    });
    const others = read("data", "data-name", ".bin").map((file): FileContents => ({
        ...file,
        kind: names("linked", file.name) ? "object" : "data",
    }));
    return [...texts, ...others];
}

export interface OpenedLink {
    /** Absent if the link is damaged. */
    contents?: Contents;
    /** For the user. */
    remark?: string;
}

/** Undefined if the address has no fragment. */
export function openLink(fragment: string): OpenedLink | undefined {
    const fields = new URLSearchParams(fragment.slice(1));
    const damaged = {
        remark: "The program in this link is damaged, so it was not opened. Perhaps only part of the link was copied.",
    };
    if (fields.size === 0) {
        return undefined;
    }
    let files: FileContents[];
    try {
        files = filesIn(fields);
    } catch {
        return damaged;
    }
    // A chat program may add a full stop or a bracket.
    if (!files[0] || (fields.has("link") && !fields.get("end")?.startsWith("link"))) {
        return damaged;
    }
    const settings = Object.fromEntries([...fields].filter(([name]) => !OWN_FIELDS.includes(name)));
    const contents = { title: fields.get("title") || files[0].name, files, settings };
    return { contents, remark: doubtAbout(fields, files) };
}

function doubtAbout(fields: URLSearchParams, files: FileContents[]): string | undefined {
    if (fields.has("missing")) {
        return `This link had no room for ${fields.getAll("missing").join(", ")}. Ask its sender for that, and add it in the Files view.`;
    }
    // With no last field, this is the only sign.
    const endsInSource = [...fields.keys()].at(-1) === "source";
    const lastByte = files.findLast(isInEditor)?.bytes.at(-1);
    return endsInSource && lastByte !== 0x0a
        ? "This link stops in the middle of a line of its program, so it may have been cut short."
        : undefined;
}
