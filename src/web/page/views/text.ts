// The text segment: addresses, machine words, and the instructions that each line became.

import {
    momentOf,
    type Place,
    type Scene,
    type State,
    type TextLine,
    type Wanted,
} from "../../protocol";
import { byId, keepInSight, part } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { classes, headings, type Row, Table } from "../table";
import { hex } from "../values";
import { Navigator } from "./navigator";
import type { View } from "./view";

const WORDS = 256;

export class TextView implements View {
    private readonly table = new Table(byId("text-table", HTMLTableElement));
    private readonly navigator: Navigator;
    private followed = "";
    private breakpoints: Place[] = [];

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {
        this.navigator = new Navigator(session, "text", 4 * WORDS);
    }

    wanted(): Wanted {
        return { text: { address: this.navigator.address, count: WORDS, followed: this.followed } };
    }

    show({ state, text }: Scene): void {
        if (!text) {
            return;
        }
        this.navigator.offerLandmarks();
        const hasMoved = momentOf(state) !== this.followed;
        this.followed = momentOf(state);
        if (hasMoved) {
            this.navigator.address = text.address;
        }
        const { lines } = text;
        this.breakpoints = this.session.program.breakpoints();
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
        const start = source === undefined ? undefined : place;
        const hasBreakpoint = this.breakpoints.some(
            ({ file, line }) => line === start?.line && `/${start.file}`.endsWith(`/${file}`),
        );
        // The editor knows the file's encoding.
        const written = (start && this.editor.lineAt(start)) ?? source;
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
                        written === undefined
                            ? ""
                            : `${place?.line ?? ""}  ${written.replace(/\s+/g, " ").trim()}`,
                    className: "source quiet",
                },
            ],
        };
        return label
            ? [{ cells: [{ text: `${label}:`, scope: "rowgroup", span: 4 }] }, row]
            : [row];
    }
}
