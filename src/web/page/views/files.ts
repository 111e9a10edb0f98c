// The program's files that are not in the editor: its data, what it has written, and its objects.

import { isForTests } from "../../marking";
import type { Scene, Wanted } from "../../protocol";
import { deleteFile } from "../deleted";
import { byId, download, notify, onClick, onFilesChosen, onFilesDropped, part, say } from "../dom";
import type { Session } from "../session";
import { type Cell, type Row, Table } from "../table";
import { counted, grouped } from "../values";
import type { ProgramFile } from "../programs/database";
import { isInEditor } from "../programs/files";
import { isExecutable, isObject, readDataFiles } from "../programs/upload";
import type { View } from "./view";

function purposeOf({ kind, bytes, isOutput }: ProgramFile): string {
    if (kind === "object") {
        return isExecutable(bytes) ? "the executable that is run" : "linked into the program";
    }
    return isOutput ? "written by the program" : "given to the program";
}

export class FilesView implements View {
    private readonly table = new Table(byId("files-table", HTMLTableElement));

    constructor(private readonly session: Session) {
        onClick("add-data", () => {
            part("data-picker").click();
        });
        onFilesChosen("data-picker", (files) => this.add(files));
        onFilesDropped(
            (target) => part("files").contains(target),
            (files) => this.add(files),
        );
    }

    wanted(): Wanted {
        return {};
    }

    show({ state }: Scene): void {
        const hasOutput = this.session.program.files.some((file) => file.isOutput);
        const remark = `These do not go back in time. They are as instruction ${grouped(state.furthest)} left them.`;
        say("files-time", hasOutput && state.now < state.furthest ? remark : "");
    }

    /** They belong to the program and not to a run, so they are listed even if it has errors. */
    list(): void {
        const files = this.session.program.files.filter(
            (file) => (!isInEditor(file) || file.isOutput) && !isForTests(file),
        );
        this.table.show(files.map((file) => this.rowFor(file)));
    }

    private async add(chosen: File[]): Promise<void> {
        const { program } = this.session;
        for (const file of await readDataFiles(chosen)) {
            const namesake = program.files.find(({ name }) => name === file.name);
            const id = program.addFile(file);
            if (namesake) {
                notify(`${file.name} has replaced the file of that name.`, () => {
                    program.deleteFile(id);
                    program.restoreFile(namesake.id);
                });
            }
        }
    }

    private rowFor(file: ProgramFile): Row {
        const { program } = this.session;
        const { id, name, kind, bytes } = file;
        const actionCell = (text: string, action: () => void): Cell => ({
            text,
            label: `${text} ${name}`,
            action,
        });
        const toggle = actionCell(kind === "object" ? "Unlink" : "Link", () => {
            program.changeFile(id, { kind: kind === "object" ? "data" : "object" });
        });
        return {
            cells: [
                { text: name, className: "file-name" },
                {
                    text: `${counted(bytes.length, "byte")}, ${purposeOf(file)}`,
                    className: "quiet",
                },
                isObject(bytes) ? toggle : { text: "" },
                actionCell("Download", () => {
                    download(name, bytes);
                }),
                actionCell("Remove", () => {
                    deleteFile(program, file);
                }),
            ],
        };
    }
}
