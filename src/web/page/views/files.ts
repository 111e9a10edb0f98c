// The files that a program may read, and those that it has written.

import { fromBase64, fromCharacters, toBase64 } from "../../bytes";
import { byId, download, onClick, part } from "../dom";
import type { Session } from "../session";
import { type Cell, type Row, Table } from "../table";
import { counted } from "../values";
import { onFilesChosen } from "../workspace";

function fileRow(name: string, remark: string, actions: Record<string, () => void>): Row {
    const cells = Object.entries(actions).map(([text, action]): Cell => ({
        text,
        label: `${text} ${name}`,
        action,
    }));
    return { cells: [{ text: name }, { text: remark, className: "quiet" }, ...cells] };
}

export class FilesView {
    private readonly table = new Table(byId("files-table", HTMLTableElement));

    constructor(
        private readonly session: Session,
        private readonly onChange: () => void,
    ) {
        onClick("add-data", () => {
            part("data-picker").click();
        });
        onFilesChosen("data-picker", async (files) => {
            for (const file of files) {
                const contents = toBase64(new Uint8Array(await file.arrayBuffer()));
                session.program.data = { ...session.program.data, [file.name]: contents };
            }
            onChange();
        });
    }

    async redraw(): Promise<void> {
        const { engine, program } = this.session;
        const given = Object.entries(program.data ?? {});
        const givenRows = given.map(([name, contents]) =>
            fileRow(name, "given to the program", {
                Download: () => {
                    download(name, fromBase64(contents));
                },
                Remove: () => {
                    program.data = Object.fromEntries(given.filter(([other]) => other !== name));
                    this.onChange();
                },
            }),
        );
        const writtenRows = (await engine.call("writtenFiles", false)).map(({ name, size }) =>
            fileRow(name, `${counted(size, "byte")}, written by the program`, {
                Download: () => {
                    void engine.call("writtenFiles", true).then((files) => {
                        download(
                            name,
                            fromCharacters(files.find((file) => file.name === name)?.bytes ?? ""),
                        );
                    });
                },
            }),
        );
        this.table.show([...givenRows, ...writtenRows]);
    }
}
