// The stack, cut into the frames of the procedures that are in progress.

import type { Frame, Scene, Stack, State, Wanted } from "../../protocol";
import { byId } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { type Row, Table } from "../table";
import { counted, describePlace, formatDouble, hex } from "../values";
import type { Inspector } from "./inspector";
import type { View } from "./view";

/** How much is shown at first. Each request for more shows four times as much. */
const AT_FIRST = { frames: 40, words: 64 };
/** The rest of a larger frame is left to the Data view. */
const MOST_WORDS = 4096;

const remark = (text: string, action?: () => void): Row => ({
    cells: [{ text, span: 3, className: action ? "more" : "quiet", action }],
});

export class StackView implements View {
    private readonly table = new Table(byId("stack-table", HTMLTableElement));
    private readonly format;
    private most = { ...AT_FIRST };

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
        private readonly inspector: Inspector,
        private readonly showInData: (address: number) => void,
    ) {
        this.format = inspector.formatMenu("stack-format");
    }

    wanted(): Wanted {
        return { stack: this.most };
    }

    show({ state, stack }: Scene): void {
        if (!state.hasBegun) {
            this.most = { ...AT_FIRST };
        }
        const rows = stack?.frames.flatMap((frame) => this.frameRows(frame, stack, state)) ?? [];
        if (stack?.outerFrames) {
            rows.push(
                remark(`and ${counted(stack.outerFrames, "outer frame")}…`, () => {
                    this.showMore("frames");
                }),
            );
        }
        this.table.show(rows);
    }

    private showMore(what: keyof typeof AT_FIRST): void {
        this.most[what] *= 4;
        this.session.refresh();
    }

    private frameRows(frame: Frame, stack: Stack, state: State): Row[] {
        const { procedure, place, bottom, top, skipped, words } = frame;
        const where = place ? ` at ${describePlace(place)}` : "";
        const calls = skipped ? `, with those of ${counted(skipped, "deeper call")}` : "";
        const text = `${procedure}${where}, ${counted(top - bottom, "byte")}${calls}`;
        const action =
            place &&
            (() => {
                this.editor.moveCursorTo(place);
            });
        const rows: Row[] = [{ cells: [{ text, scope: "rowgroup", span: 3, action }] }];
        words.forEach(({ address }, index) => {
            const gap = (words[index + 1]?.address ?? top) - (address + 4);
            rows.push(this.wordRow(words, index, stack, state));
            if (gap > 0) {
                rows.push(this.gapRow(address + 4, gap));
            }
        });
        return rows;
    }

    private gapRow(address: number, size: number): Row {
        return remark(`and ${counted(size, "more byte")}…`, () => {
            if (this.most.words < MOST_WORDS) {
                this.showMore("words");
            } else {
                this.showInData(address);
            }
        });
    }

    /** A double is shown beside its first word, and may start at any that is not a saved register. */
    private wordRow(words: Frame["words"], index: number, stack: Stack, state: State): Row {
        const [word = { address: 0 }, following] = words.slice(index, index + 2);
        const next = following?.address === word.address + 4 ? following : undefined;
        const [low, high] = state.isBigEndian ? [next, word] : [word, next];
        const isPair = /^\$f\d*[02468]$/.test(low?.saved ?? "") && high?.saved?.startsWith("$f");
        const names = [
            ...(word.saved ? [`saved ${word.saved}`] : []),
            ...(isPair
                ? [`(as a double, ${formatDouble(low?.value ?? 0, high?.value ?? 0)})`]
                : []),
            ...(word.address === stack.stackPointer ? ["← $sp"] : []),
            ...(word.address === stack.framePointer ? ["← $fp"] : []),
        ];
        return {
            cells: [
                { text: hex(word.address), scope: "row" },
                this.inspector.memoryCell(
                    word,
                    word.saved && !isPair ? undefined : next,
                    this.format(),
                    state,
                ),
                { text: names.join("  "), className: "names" },
            ],
        };
    }
}
