// The registers, a group at a time.

import { fromCharacters } from "../../bytes";
import type { Register, Registers } from "../../protocol";
import { byId } from "../dom";
import type { Session } from "../session";
import { type Cell, classes, headings, type Row, Table } from "../table";
import { formatValue } from "../values";
import type { Inspector } from "./inspector";

const heading = (name: string): Cell => ({ text: name, scope: "row" });

/** Lays the entries out in columns of eight, which keeps $t0-$t7 and $s0-$s7 each in one. */
function inColumns(entries: Cell[][], columns: number): Row[] {
    const rows: Row[] = [];
    entries.forEach((entry, index) => {
        const extra = index - 8 * columns;
        (rows[extra < 0 ? index % 8 : 8 + Math.floor(extra / columns)] ??= {
            cells: [],
        }).cells.push(...entry);
    });
    return rows;
}

export class RegistersView {
    private readonly element = byId("registers", HTMLTableElement);
    private readonly table = new Table(this.element);
    private readonly group = byId("register-group", HTMLSelectElement);
    private readonly lanes = byId("lanes", HTMLSelectElement);

    constructor(
        private readonly session: Session,
        private readonly inspector: Inspector,
    ) {
        for (const menu of [this.group, this.lanes]) {
            menu.addEventListener("change", () => {
                session.refresh();
            });
        }
    }

    async redraw(): Promise<void> {
        const registers = await this.session.engine.call("registers");
        const group = this.group.value as keyof Registers;
        this.element.className = group;
        this.lanes.hidden = group !== "vector";
        if (group === "vector") {
            this.table.show(this.vectorRows(registers.vector));
        } else if (group === "float" && this.inspector.format === "double") {
            this.table.show(inColumns(this.pairs(registers.float), 2));
        } else {
            const entries = registers[group].map(({ name, value }) => {
                // The pc, the condition codes and so on are never floats.
                const isPlain = group === "control" || name === "$pc";
                const cell = this.inspector.wordCell(name, value, isPlain ? "hex" : undefined);
                return [heading(name), cell];
            });
            this.table.show(inColumns(entries, group === "control" ? 2 : 4));
        }
    }

    private pairs(registers: Register[]): Cell[][] {
        return registers.flatMap((low, index) => {
            const high = index % 2 ? undefined : registers[index + 1];
            const cell =
                high && this.inspector.doubleCell([low.name, high.name], [low.value, high.value]);
            return cell ? [[heading(low.name), cell]] : [];
        });
    }

    private vectorRows(vectors: Registers["vector"]): Row[] {
        const size = Number(this.lanes.value);
        const Lanes = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
        const rows = vectors.map(({ name, bytes }) => {
            const changed = this.inspector.hasChanged(name);
            const cells = Array.from(new Lanes(fromCharacters(bytes).buffer), (lane) => ({
                text: formatValue(lane, this.inspector.format, size).replace("0x", ""),
                className: classes({ value: true, zero: lane === 0, changed }),
            }));
            return { cells: [heading(name), ...cells] };
        });
        const numbers = Array.from({ length: 16 / size }, (_, lane) => String(lane));
        return [headings("Lane", ...numbers), ...rows];
    }
}
