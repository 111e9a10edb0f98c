// Deleting programs and files, and the dialog that brings them back.

import { button, byId, element, notify, onClick, part, setText } from "./dom";
import type { ProgramFile } from "./programs/database";
import { DAYS_KEPT, type Library } from "./programs/library";
import type { Program } from "./programs/program";

export function deleteFile(program: Program, { id, name }: ProgramFile): void {
    program.deleteFile(id);
    notify(`${name} was deleted.`, () => {
        program.restoreFile(id);
    });
}

interface Deleted {
    name: string;
    deletedAt?: number;
    restore: () => unknown;
    erase: () => Promise<void>;
}

export function listenToDeleting(library: Library): void {
    const dialog = byId("deleted", HTMLDialogElement);

    function item({ name, deletedAt = 0, restore, erase }: Deleted): HTMLElement {
        const when = new Date(deletedAt).toLocaleString([], {
            dateStyle: "medium",
            timeStyle: "short",
        });
        const bringBack = () => {
            dialog.close();
            return restore();
        };
        const eraseIfSure = async () => {
            if (confirm(`Erase ${name} for good? This cannot be undone.`)) {
                await erase();
                list();
            }
        };
        return element(
            "li",
            {},
            element("span", { class: "spring" }, name, element("small", { class: "quiet" }, when)),
            button("Restore", bringBack, `Restore ${name}`),
            button("Erase", eraseIfSure, `Erase ${name}`),
        );
    }

    function list(): void {
        const { program } = library;
        const programs = library.deleted().map(({ id, title, deletedAt }): Deleted => ({
            name: `the program ${title}`,
            deletedAt,
            restore: () => library.restore(id),
            erase: () => library.erase(id),
        }));
        const files = program.deletedFiles.map((file): Deleted => ({
            ...file,
            restore: () => {
                program.restoreFile(file.id);
            },
            erase: () => program.eraseFile(file),
        }));
        const all = [...programs, ...files].sort((a, b) => (b.deletedAt ?? 0) - (a.deletedAt ?? 0));
        const about = `${all.length ? "Each is kept" : "There are none. What you delete is kept"} for ${DAYS_KEPT} days.`;
        setText(part("deleted-about"), about);
        part("deleted-list").replaceChildren(...all.map(item));
    }

    onClick("show-deleted", () => {
        list();
        dialog.showModal();
    });
    onClick("delete-program", async () => {
        const { id, title } = library.program.summary;
        byId("settings", HTMLDialogElement).close();
        await library.deleteOpenProgram();
        notify(`${title} was deleted.`, () => library.restore(id));
    });
}
