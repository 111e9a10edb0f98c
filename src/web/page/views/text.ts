// The text segment: addresses, machine words, and the instructions that each line became.

import type { State, TextLine } from "../../protocol";
import { byId, keepInSight, part } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { classes, headings, type Row, Table } from "../table";
import { hex } from "../values";
import { Navigator } from "./navigator";

const WORDS = 256;

export class TextView {
    private readonly table = new Table(byId("text-table", HTMLTableElement));
    private readonly navigator: Navigator;
    private followed = "";

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {
        this.navigator = new Navigator(session, "text", 4 * WORDS);
    }

    async redraw(state: State): Promise<void> {
        await this.navigator.learnLandmarks();
        const moment = `${this.session.generation} ${state.now}`;
        const hasMoved = moment !== this.followed;
        this.followed = moment;
        const offset = state.pc - this.navigator.address;
        if (hasMoved && (offset < 0 || offset >= 4 * WORDS)) {
            this.navigator.address = Math.max(0, state.pc - (state.pc % 4) - WORDS);
        }
        const lines = await this.session.engine.call("text", this.navigator.address, WORDS);
        const nothing = { cells: [{ text: "No instructions here", span: 4, className: "quiet" }] };
        this.table.show([
            headings("Address", "Word", "Instruction", "Source"),
            ...(lines.length ? lines.flatMap((line) => this.rowsFor(line, state)) : [nothing]),
        ]);
        if (hasMoved) {
            keepInSight(part("text-pane"), part("text-table").querySelector(".next"));
        }
    }

    private rowsFor(
        { address, word, label, instruction, place, source }: TextLine,
        state: State,
    ): Row[] {
        const start = source === undefined || this.session.isStale ? undefined : place;
        const hasBreakpoint = this.session
            .breakpoints()
            .some(({ file, line }) => file === start?.file && line === start.line);
        const next = address === state.pc && state.phase !== "exited";
        const row: Row = {
            className: classes({ next, "has-breakpoint": hasBreakpoint }),
            cells: [
                {
                    text: hex(address),
                    scope: "row",
                    label: [
                        hex(address),
                        ...(next ? ["next"] : []),
                        ...(hasBreakpoint ? ["breakpoint"] : []),
                    ].join(", "),
                    action:
                        start &&
                        (() => {
                            this.editor.toggleBreakpoint(start);
                        }),
                },
                { text: hex(word).slice(2), className: "quiet" },
                { text: instruction },
                {
                    text:
                        source === undefined
                            ? ""
                            : `${place?.line ?? ""}  ${source.replace(/\s+/g, " ").trim()}`,
                    className: "source quiet",
                },
            ],
        };
        return label
            ? [{ cells: [{ text: `${label}:`, scope: "rowgroup", span: 4 }] }, row]
            : [row];
    }
}
