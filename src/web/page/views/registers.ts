// The registers, a group at a time.

import { fromCharacters } from "../../bytes";
import type { Register, Registers, Scene, Wanted } from "../../protocol";
import { byId } from "../dom";
import type { Session } from "../session";
import { type Cell, classes, headings, type Row, Table } from "../table";
import { type Format, formatOptions, formatValue } from "../values";
import type { Inspector } from "./inspector";
import type { View } from "./view";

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

export class RegistersView implements View {
    private readonly element = byId("registers", HTMLTableElement);
    private readonly table = new Table(this.element);
    private readonly groups = byId("register-group", HTMLSelectElement);
    private readonly lanes = byId("lanes", HTMLSelectElement);
    private readonly menu = byId("format", HTMLSelectElement);
    /** Each group keeps its own. */
    private readonly formats: Record<keyof Registers, Format> = {
        general: "hex",
        float: "float",
        vector: "hex",
        control: "hex",
    };

    constructor(
        session: Session,
        private readonly inspector: Inspector,
    ) {
        this.offerFormats();
        this.menu.addEventListener("change", () => {
            this.formats[this.group] = this.menu.value as Format;
            inspector.close();
        });
        for (const menu of [this.groups, this.lanes]) {
            menu.addEventListener("change", () => {
                this.offerFormats();
                session.refresh();
            });
        }
    }

    private get group(): keyof Registers {
        return this.groups.value as keyof Registers;
    }

    private offerFormats(): void {
        const { group } = this;
        const count = { general: 3, float: 5, vector: 4, control: 2 }[group];
        this.menu.replaceChildren(...formatOptions().slice(0, count));
        this.menu.value = this.formats[group];
        this.lanes.hidden = group !== "vector";
    }

    wanted(): Wanted {
        return { registers: true };
    }

    show({ registers }: Scene): void {
        const { group } = this;
        const format = this.formats[group];
        this.element.className = `${group} as-${format}`;
        if (!registers) {
            return;
        }
        if (group === "vector") {
            this.table.show(this.vectorRows(registers.vector));
        } else if (format === "double") {
            this.table.show(inColumns(this.pairs(registers.float), 2));
        } else {
            const entries = registers[group].map(({ name, value }) => [
                heading(name),
                this.inspector.wordCell(name, value, name === "$pc" ? "hex" : format),
            ]);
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
                text: formatValue(lane, this.formats.vector, size).replace("0x", ""),
                className: classes({ value: true, zero: lane === 0, changed }),
            }));
            return { cells: [heading(name), ...cells] };
        });
        const numbers = Array.from({ length: 16 / size }, (_, lane) => String(lane));
        return [headings("Lane", ...numbers), ...rows];
    }
}
