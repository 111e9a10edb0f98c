// The line above the editor that says when a file is not UTF-8, or is not assembled.

import { byId, element, notify, onClick, part, setText } from "./dom";
import type { ProgramFile } from "./programs/database";
import { canRead, ENCODINGS, FileText, UNKNOWN } from "./programs/encodings";
import { isInput } from "./programs/files";
import type { Library } from "./programs/library";

export class FileNote {
    private readonly menu = byId("encoding", HTMLSelectElement);
    private file: ProgramFile | undefined;

    constructor(private readonly library: Library) {
        this.menu.append(new Option("Choose its encoding…", ""));
        for (const [label, names] of Object.entries(ENCODINGS)) {
            this.menu.append(
                element("optgroup", { label }, ...names.map((name) => new Option(name))),
            );
        }
        this.menu.addEventListener("change", () => {
            this.readAs(this.menu.value);
        });
        onClick("to-utf8", () => {
            this.convert();
        });
        onClick("assemble-file", () => {
            library.program.changeFile(this.file?.id ?? "", { kind: "source" });
        });
    }

    /** `encoding` is the one that the editor is reading the file in. */
    show(file: ProgramFile | undefined, encoding = "utf-8"): void {
        this.file = file;
        const isUnicode = encoding.startsWith("utf-");
        const hasInput = this.library.program.files.some(
            (each) => isInput(each) && each.kind === "source",
        );
        const isLeftOut = file?.kind === "text" && hasInput;
        const sentences = [
            ...(encoding === UNKNOWN
                ? ["This file is not UTF-8. Its bytes are kept as they are."]
                : []),
            ...(!isUnicode && encoding !== UNKNOWN ? ["This file is read and saved as"] : []),
        ];
        const leftOut =
            "This file is not assembled, but it can be included, or opened by the program.";
        setText(part("file-note-text"), sentences[0] ?? leftOut);
        part("file-note").hidden = isUnicode && !isLeftOut;
        part("assemble-file").hidden = !isLeftOut;
        part("to-utf8").hidden = isUnicode || encoding === UNKNOWN;
        this.menu.hidden = isUnicode;
        this.menu.value = encoding === UNKNOWN ? "" : encoding;
    }

    private readAs(encoding: string): void {
        const { file } = this;
        if (file && encoding && !canRead(file.bytes, encoding)) {
            notify(
                `${file.name} has bytes that are not ${encoding}, so it must be in another encoding.`,
            );
            this.menu.value = file.encoding ?? "";
        } else if (file) {
            this.library.program.changeFile(file.id, { encoding: encoding || undefined });
        }
    }

    private convert(): void {
        const {
            file,
            library: { program },
        } = this;
        if (file) {
            const text = new FileText(file.bytes, file.encoding);
            text.write(text.lines, "utf-8");
            program.changeFile(file.id, { bytes: text.bytes, encoding: undefined });
            notify(`${file.name} is now UTF-8, so some of its characters take more bytes.`);
        }
    }
}
