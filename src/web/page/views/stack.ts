// The stack, cut into the frames of the procedures that are in progress.

import type { Frame, Stack } from "../../protocol";
import { byId } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { type Row, Table } from "../table";
import { counted, hex } from "../values";
import type { Inspector } from "./inspector";

const remark = (text: string): Row => ({ cells: [{ text, span: 3, className: "quiet" }] });

export class StackView {
    private readonly table = new Table(byId("stack-table", HTMLTableElement));

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
        private readonly inspector: Inspector,
    ) {}

    async redraw(): Promise<void> {
        const stack = await this.session.engine.call("stack");
        const unseen = stack.depth - stack.frames.length;
        this.table.show([
            ...stack.frames.flatMap((frame) => this.rowsFor(frame, stack)),
            ...(unseen > 0 ? [remark(`and ${counted(unseen, "outer frame")}`)] : []),
        ]);
    }

    private rowsFor({ procedure, place, size, words }: Frame, stack: Stack): Row[] {
        const where = place ? ` at ${place.file}:${place.line}` : "";
        const text = `${procedure}${where}, ${counted(size, "byte")}`;
        const action =
            place &&
            (() => {
                this.editor.moveCursorTo(place);
            });
        const unseen = size - 4 * words.length;
        const rows = words.map((word): Row => {
            const names = [
                ...word.names.map((name) => `saved ${name}`),
                ...(word.address === stack.stackPointer ? ["← $sp"] : []),
                ...(word.address === stack.framePointer ? ["← $fp"] : []),
            ];
            return {
                cells: [
                    { text: hex(word.address), scope: "row" },
                    this.inspector.memoryCell(word, stack.isBigEndian),
                    { text: names.join("  "), className: "names" },
                ],
            };
        });
        return [
            { cells: [{ text, scope: "rowgroup", span: 3, action }] },
            ...rows,
            ...(unseen > 0 ? [remark(`and ${counted(unseen, "more byte")}`)] : []),
        ];
    }
}
