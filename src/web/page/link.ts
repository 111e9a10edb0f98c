// A link carries a program in its fragment, which no server sees:
// #source=BASE64URL&name=main.s&source=...&name=...&delay-slots=on

import { fromBase64, toBase64Url } from "../bytes";
import { type Contents, type SourceFile, unusedName } from "./programs";

export function fragmentFor({ files, settings }: Contents): string {
    const fields = files.flatMap((file) => [
        ["source", toBase64Url(new TextEncoder().encode(file.text))],
        ["name", file.name],
    ]);
    return `#${new URLSearchParams([...fields, ...Object.entries(settings)]).toString()}`;
}

/** Undefined if the fragment has no program. Throws if it has a damaged one. */
export function contentsOf(fragment: string): Contents | undefined {
    const fields = new URLSearchParams(fragment.slice(1));
    const names = fields.getAll("name");
    const files: SourceFile[] = [];
    for (const source of fields.getAll("source")) {
        const taken = files.map((file) => file.name);
        const wanted = names[files.length]?.trim() || "shared.s";
        files.push({
            name: unusedName(wanted, taken, (number) => `shared${number}.s`),
            text: new TextDecoder().decode(fromBase64(source.replaceAll(" ", "+"))),
        });
    }
    const settings = [...fields].filter(([name]) => name !== "source" && name !== "name");
    return files[0] && { title: files[0].name, files, settings: Object.fromEntries(settings) };
}
