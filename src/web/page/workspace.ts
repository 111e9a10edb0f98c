// The open program and its files: where they come from, where they go, and their settings.

import { byId, download, element, notify, onClick, onSubmit, part, setText } from "./dom";
import type { Editor } from "./editor";
import { contentsOf, fragmentFor } from "./link";
import * as store from "./programs";
import type { Contents, Program, SourceFile } from "./programs";
import type { Session } from "./session";

const LARGEST_FILE = 4 << 20;

export const FIRST_PROGRAM: Contents = {
    title: "Untitled",
    settings: {},
    files: [
        {
            name: "main.s",
            text: `# Press Run, or choose an example above.

\t.data
hello:\t.asciiz "Hello, world!\\n"

\t.text
main:\tla   $a0, hello
\tli   $v0, 4\t\t# print a string
\tsyscall

\tli   $v0, 10\t\t# exit
\tsyscall
`,
        },
    ],
};

/** Calls `onChoice` with those of the user's files that are not too large. */
export function onFilesChosen(id: string, onChoice: (files: File[]) => Promise<void>): void {
    const picker = byId(id, HTMLInputElement);
    picker.addEventListener("change", () => {
        const files = [...(picker.files ?? [])];
        const large = files.find((file) => file.size > LARGEST_FILE);
        if (large) {
            notify(
                `${large.name} is larger than ${LARGEST_FILE >> 20} MiB, the most that the page opens.`,
            );
        } else {
            void onChoice(files);
        }
        picker.value = "";
    });
}

async function readSource(file: File): Promise<SourceFile> {
    const reader = new FileReader();
    reader.readAsText(file);
    await new Promise((resolve) => (reader.onloadend = resolve));
    const text = typeof reader.result === "string" ? reader.result : "";
    if (reader.error || /[\0\ufffd]/.test(text)) {
        notify(`${file.name} is not all UTF-8 text, so some of its characters have been lost.`);
    }
    return { name: file.name, text };
}

export class Workspace {
    private readonly menu = byId("programs", HTMLSelectElement);
    private readonly fileName = byId("file-name", HTMLInputElement);
    /** The file that the naming dialog is about; undefined for a new one. */
    private named: SourceFile | undefined;

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
        private readonly onOpen: (program: Program) => void,
    ) {
        this.listenToMenus();
        this.listenToFiles();
        this.listenToSharing();
        addEventListener("hashchange", () => this.openLink());
        store.watchOtherTabs((program) => {
            if (program.key === this.program.key && program.isChanged) {
                this.show(program);
            }
            this.listPrograms();
        });
    }

    private get program(): Program {
        return this.session.program;
    }

    start(): void {
        if (!this.openLink()) {
            this.open(this.program);
        }
    }

    /** Keeps the open program, after any change to it. */
    changed(): void {
        this.program.isChanged = true;
        store.keep(this.program);
    }

    private open(program: Program): void {
        for (const each of store.keptPrograms().filter((kept) => !kept.isChanged)) {
            store.forget(each);
        }
        store.keep(program);
        this.show(program);
    }

    private show(program: Program): void {
        this.session.open(program);
        this.editor.setFiles(program.files);
        this.listPrograms();
        this.onOpen(program);
    }

    private listPrograms(): void {
        const others = store.keptPrograms().filter((each) => each.key !== this.program.key);
        const programs = [...others, this.program].sort((a, b) => a.key.localeCompare(b.key));
        this.menu.replaceChildren(...programs.map((each) => new Option(each.title, each.key)));
        this.menu.value = this.program.key;
        document.title = `${this.program.title} · hilo`;
    }

    private listenToMenus(): void {
        this.menu.addEventListener("change", () => {
            this.open(
                store.keptPrograms().find((each) => each.key === this.menu.value) ?? this.program,
            );
        });
        const examples = byId("examples", HTMLSelectElement);
        examples.append(new Option("Examples…", ""));
        for (const label of new Set(EXAMPLES.map((example) => example.group))) {
            const options = EXAMPLES.flatMap((example, index) =>
                example.group === label ? [new Option(example.title, String(index))] : [],
            );
            examples.append(element("optgroup", { label }, ...options));
        }
        examples.addEventListener("change", () => {
            const example = examples.value ? EXAMPLES[Number(examples.value)] : undefined;
            if (example) {
                this.open(store.programWith(example));
            }
        });
        examples.addEventListener("blur", () => (examples.value = ""));
        onClick("new", () => {
            this.open(store.programWith(FIRST_PROGRAM));
            this.editor.focus();
        });
        const title = byId("title", HTMLInputElement);
        title.addEventListener("change", () => {
            this.program.title = title.value.trim() || this.program.title;
            this.changed();
            this.listPrograms();
        });
        onClick("show-settings", () => {
            title.value = this.program.title;
            byId("settings", HTMLDialogElement).showModal();
        });
        onClick("delete-program", () => {
            if (confirm(`Delete ${this.program.title} and all its files?`)) {
                store.forget(this.program);
                byId("settings", HTMLDialogElement).close();
                this.open(store.currentProgram() ?? store.programWith(FIRST_PROGRAM));
            }
        });
    }

    // ---- Files ----

    private listenToFiles(): void {
        onClick("open", () => {
            part("source-picker").click();
        });
        onFilesChosen("source-picker", async (chosen) => {
            const files = await Promise.all(chosen.map(readSource));
            if (files[0]) {
                const program = store.programWith({ title: files[0].name, files, settings: {} });
                this.open({ ...program, isChanged: true });
            }
        });
        onClick("save", () => {
            download(this.editor.file?.name ?? "", this.editor.file?.text ?? "");
        });
        onClick("add-file", () => {
            this.askName(undefined);
        });
        onClick("edit-file", () => {
            this.askName(this.editor.file);
        });
        onClick("cancel-naming", () => {
            byId("naming", HTMLDialogElement).close();
        });
        this.fileName.addEventListener("input", () => {
            const name = this.fileName.value.trim();
            const isTaken = this.program.files.some(
                (file) => file !== this.named && file.name === name,
            );
            const problem = isTaken ? "Another file has that name." : "A file needs a name.";
            this.fileName.setCustomValidity(isTaken || !name ? problem : "");
        });
        onSubmit("naming-form", () => {
            const file = { text: "", ...this.named, name: this.fileName.value.trim() };
            const { files } = this.program;
            this.setFiles(
                this.named ? files.with(files.indexOf(this.named), file) : [...files, file],
                file.name,
            );
        });
        onClick("delete-file", () => {
            if (!this.named?.text.trim() || confirm(`Delete ${this.named.name}?`)) {
                this.setFiles(this.program.files.filter((file) => file !== this.named));
            }
        });
    }

    private askName(file: SourceFile | undefined): void {
        const names = this.program.files.map((each) => each.name);
        this.named = file;
        this.fileName.value = file?.name ?? store.unusedName("more.s", names, (n) => `more${n}.s`);
        this.fileName.setCustomValidity("");
        setText(part("naming-title"), file ? `Rename ${file.name}` : "Add a file");
        part("delete-file").hidden = !file || names.length === 1;
        byId("naming", HTMLDialogElement).showModal();
        this.fileName.select();
    }

    private setFiles(files: SourceFile[], shown?: string): void {
        byId("naming", HTMLDialogElement).close();
        this.program.files = files;
        this.changed();
        this.editor.setFiles(files, shown);
        this.editor.focus();
        this.session.edited();
    }

    // ---- Links ----

    private listenToSharing(): void {
        const address = byId("link", HTMLTextAreaElement);
        onClick("share", () => {
            address.value = new URL(fragmentFor(this.program), location.href).href;
            byId("sharing", HTMLDialogElement).showModal();
            address.select();
        });
        onClick("copy-link", async () => {
            try {
                await navigator.clipboard.writeText(address.value);
            } catch {
                notify("The browser would not copy the link. Press Share again, and then Ctrl+C.");
            }
        });
    }

    /** Returns false if the page's address carries no program. */
    private openLink(): boolean {
        let contents;
        try {
            contents = contentsOf(location.hash);
        } catch {
            notify(
                "The program in this link is damaged; perhaps only part of the link was copied.",
            );
        }
        if (contents) {
            // Without this, a reload would bring the link's program back over the user's changes.
            history.replaceState(null, "", location.href.replace(/#.*/s, ""));
            this.open(store.programWith(contents));
            if (store.keptPrograms().length > 1) {
                notify(
                    "The link opened as a program of its own. Your work is in the menu at the top left.",
                );
            }
        }
        return contents !== undefined;
    }
}
