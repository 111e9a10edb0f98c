// The dialog that adds, renames or deletes one of the editor's files.

import { deleteFile } from "./deleted";
import { byId, notify, onClick, onSubmit, part, setText } from "./dom";
import type { Editor } from "./editor";
import { isInEditor, kindForName, unusedFileName, unusedName } from "./programs/files";
import type { Library } from "./programs/library";

export class Naming {
    private readonly dialog = byId("naming", HTMLDialogElement);
    private readonly name = byId("file-name", HTMLInputElement);
    private readonly isSource = byId("is-source", HTMLInputElement);
    /** Of the file that the dialog is about, which another tab may change meanwhile. */
    private id: string | undefined;

    constructor(
        private readonly library: Library,
        private readonly editor: Editor,
    ) {
        onClick("add-file", () => {
            this.ask(undefined);
        });
        onClick("edit-file", () => {
            this.ask(editor.file?.id);
        });
        onClick("cancel-naming", () => {
            this.dialog.close();
        });
        this.name.addEventListener("input", () => {
            this.isSource.checked = kindForName(this.name.value.trim()) === "source";
            this.name.setCustomValidity("");
        });
        onSubmit("naming-form", () => {
            this.finish();
        });
        onClick("delete-file", () => {
            const file = library.program.file(this.id);
            this.dialog.close();
            if (file) {
                deleteFile(library.program, file);
            }
        });
    }

    private ask(id: string | undefined): void {
        const { program } = this.library;
        const file = program.file(id);
        const names = program.files.map((each) => each.name);
        this.id = id;
        this.name.value = file?.name ?? unusedName("more.s", names, (n) => `more${n}.s`);
        this.name.setCustomValidity("");
        this.isSource.checked = file?.kind !== "text";
        setText(part("naming-title"), file ? `Rename ${file.name}` : "Add a file");
        part("delete-file").hidden = !file || program.files.filter(isInEditor).length === 1;
        this.dialog.showModal();
        this.name.select();
    }

    private finish(): void {
        const { program } = this.library;
        const name = this.name.value.trim();
        const kind = this.isSource.checked ? "source" : "text";
        const others = () => program.files.filter((file) => file.id !== this.id);
        if (!name || others().some((file) => file.name === name)) {
            this.name.setCustomValidity(
                name ? "Another file has that name." : "A file needs a name.",
            );
            this.name.reportValidity();
            return;
        }
        this.dialog.close();
        const file = program.file(this.id);
        if (this.id === undefined) {
            this.editor.choose(program.addFile({ name, kind, bytes: new Uint8Array() }));
        } else if (!file) {
            notify("That file has been deleted in another tab.");
        } else {
            program.changeFile(file.id, { name, kind });
        }
        if (file && file.name !== name) {
            notify(`${file.name} is now called ${name}.`, () => {
                const rest = program.files.filter(({ id }) => id !== file.id);
                program.changeFile(file.id, {
                    name: unusedFileName(file.name, rest),
                    kind: file.kind,
                });
            });
        }
        this.editor.focus();
    }
}
