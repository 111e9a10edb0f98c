// Memory, four words to a row, with the labels that lie in each row.

import type { MemoryWord } from "../../protocol";
import { byId } from "../dom";
import type { Session } from "../session";
import { type Cell, headings, type Row, Table } from "../table";
import { hex } from "../values";
import type { Inspector } from "./inspector";
import { Navigator } from "./navigator";

const WORDS = 256;

export class DataView {
    private readonly table = new Table(byId("data-table", HTMLTableElement));
    private readonly navigator: Navigator;
    private firstLabel: number | undefined;

    constructor(
        private readonly session: Session,
        private readonly inspector: Inspector,
    ) {
        this.navigator = new Navigator(session, "data", 4 * WORDS);
    }

    async redraw(): Promise<void> {
        // Starting the same program again leaves the window where the user put it.
        const firstLabel = (await this.navigator.learnLandmarks()) ?? this.firstLabel ?? 0x10010000;
        if (firstLabel !== this.firstLabel) {
            this.navigator.address = this.firstLabel = firstLabel;
        }
        const start = this.navigator.address - (this.navigator.address % 16);
        const { words, isBigEndian } = await this.session.engine.call("memory", start, WORDS);
        const rows: Row[] = [headings("Address", "+0", "+4", "+8", "+c", "Labels")];
        for (let first = 0; first < words.length; first += 4) {
            const four = words.slice(first, first + 4);
            const labels = four.flatMap((word) => word.names).join(", ");
            rows.push({
                cells: [
                    { text: hex(start + 4 * first), scope: "row" },
                    ...this.cells(four, isBigEndian),
                    { text: labels, className: "names" },
                ],
            });
        }
        this.table.show(rows);
    }

    private cells(words: MemoryWord[], isBigEndian: boolean): Cell[] {
        if (this.inspector.format !== "double" || words[0]?.value === undefined) {
            return words.map((word) => this.inspector.memoryCell(word, isBigEndian));
        }
        return words.flatMap((first, index) => {
            const second = index % 2 ? undefined : words[index + 1];
            if (!second) {
                return [];
            }
            const [low, high] = isBigEndian ? [second, first] : [first, second];
            const cell = this.inspector.doubleCell(
                [low.address, high.address],
                [low.value ?? 0, high.value ?? 0],
                first.address,
            );
            return [{ ...cell, span: 2 }];
        });
    }
}
