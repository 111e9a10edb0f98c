// The book's tables for one cycle of a dynamically scheduled processor.

import type { CycleTables, State } from "../../protocol";
import { element, onClick, part, setText } from "../dom";
import type { Session } from "../session";
import { headings, Table } from "../table";
import { grouped } from "../values";

function tableOf({ title, rows: [heading = [], ...rows] }: CycleTables["tables"][number]) {
    const grid = element("table", {}, ...(title ? [element("caption", {}, title)] : []));
    new Table(grid).show([
        headings(...heading),
        ...rows.map((row) => ({ cells: row.map((text) => ({ text })) })),
    ]);
    return grid;
}

export class CycleTablesPane {
    chosen = { cycle: 0, now: -1 };

    private tables: CycleTables | undefined;
    private now = 0;
    private drawn = "";

    constructor(private readonly session: Session) {
        onClick("tables-back", () => {
            this.move(-1);
        });
        onClick("tables-on", () => {
            this.move(1);
        });
    }

    choose(cycle: number): void {
        if (this.tables) {
            const { earliest, final } = this.tables;
            this.chosen = { cycle: Math.min(final, Math.max(earliest, cycle)), now: this.now };
            this.session.refresh();
        }
    }

    show(tables: CycleTables | undefined, { now }: State): void {
        this.tables = tables;
        this.now = now;
        if (now !== this.chosen.now) {
            this.chosen = { cycle: 0, now: -1 };
        }
        part("cycle-tables").hidden = !tables;
        const drawn = JSON.stringify(tables ?? null);
        if (tables && drawn !== this.drawn) {
            setText(part("tables-cycle"), `End of cycle ${grouped(tables.cycle)}`);
            part("tables-back").ariaDisabled = String(tables.cycle <= tables.earliest);
            part("tables-on").ariaDisabled = String(tables.cycle >= tables.final);
            part("table-list").replaceChildren(
                ...tables.tables.map(tableOf),
                ...tables.notes.map((note) => element("p", { class: "figures" }, note)),
            );
        }
        this.drawn = drawn;
    }

    /** It counts from the latest choice, which may not have been drawn yet. */
    private move(distance: number): void {
        this.choose((this.chosen.cycle || (this.tables?.cycle ?? 0)) + distance);
    }
}
