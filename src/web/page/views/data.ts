// Memory, four words to a row. Each label stands above the word in which it starts.

import type { DataWord, Scene, Wanted } from "../../protocol";
import { byId } from "../dom";
import type { Session } from "../session";
import { type Cell, headings, type Row, Table } from "../table";
import { hex } from "../values";
import type { Inspector } from "./inspector";
import { Navigator } from "./navigator";
import type { View } from "./view";

const WORDS = 256;
const USUAL_START = 0x10010000;

function labelRow(words: DataWord[]): Row[] {
    const cells = words.map(({ labels }): Cell => {
        const names = labels.map(({ name, offset }) => (offset ? `${name} (+${offset})` : name));
        return { text: names.join(" "), className: names.length ? "names" : "" };
    });
    const hasLabels = cells.some((cell) => cell.text);
    return hasLabels ? [{ className: "labels", cells: [{ text: "" }, ...cells] }] : [];
}

export class DataView implements View {
    readonly navigator: Navigator;

    private readonly table = new Table(byId("data-table", HTMLTableElement));
    private readonly format;
    private firstLabel: number | undefined;

    constructor(
        session: Session,
        private readonly inspector: Inspector,
    ) {
        this.navigator = new Navigator(session, "data", 4 * WORDS);
        this.format = inspector.formatMenu("data-format");
    }

    wanted(): Wanted {
        // Starting the same program again leaves the window where the user put it.
        const firstLabel = this.navigator.offerLandmarks() ?? this.firstLabel ?? USUAL_START;
        if (firstLabel !== this.firstLabel) {
            this.navigator.address = this.firstLabel = firstLabel;
        }
        const { address } = this.navigator;
        return { data: { address: address - (address % 16), count: WORDS } };
    }

    show({ state, data = [] }: Scene): void {
        const rows: Row[] = [headings("Address", "+0", "+4", "+8", "+c")];
        for (let first = 0; first < data.length; first += 4) {
            const words = data.slice(first, first + 4);
            const cells = words.flatMap((word, index) => {
                const isDouble = this.format() === "double";
                const next = isDouble ? words[index + 1] : undefined;
                const cell = () => this.inspector.memoryCell(word, next, this.format(), state);
                return isDouble && index % 2 ? [] : [{ ...cell(), span: isDouble ? 2 : undefined }];
            });
            const heading: Cell = { text: hex(words[0]?.address ?? 0), scope: "row" };
            rows.push(...labelRow(words), { cells: [heading, ...cells] });
        }
        this.table.show(rows);
    }
}
