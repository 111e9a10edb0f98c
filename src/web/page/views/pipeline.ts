// The pipeline: a chart of the latest instructions by cycle, and the five stages in one of those
// cycles with the forwarding paths that it uses.

import type { ChartCell, ChartRow, Pipeline } from "../../protocol";
import { byId, element, part, setText } from "../dom";
import type { Session } from "../session";
import { type Cell, classes, type Row, Table } from "../table";
import { counted, grouped } from "../values";

const STAGES = ["IF", "ID", "EX", "MEM", "WB"];

function showFigures({ cycles, instructions, stalls, branches, mispredicted }: Pipeline): void {
    const kinds = Object.entries(stalls).filter(([, count]) => count);
    const stalled = kinds.map(([kind, count]) => `${grouped(count)} ${kind}`).join(", ");
    part("pipeline-figures").replaceChildren(
        element("b", {}, counted(cycles, "cycle")),
        " · CPI ",
        element("b", {}, (cycles / instructions).toFixed(2)),
        ` · stalls: ${stalled || "none"}`,
        branches
            ? ` · ${grouped(mispredicted)} of ${counted(branches, "branch", "branches")} mispredicted`
            : "",
    );
}

export class PipelineView {
    private readonly table = new Table(byId("chart", HTMLTableElement));

    constructor(private readonly session: Session) {}

    async redraw(): Promise<void> {
        const pipeline = await this.session.engine.call("pipeline");
        const hasChart = pipeline !== null && pipeline.rows.length > 0;
        part("chart").hidden = part("datapath").hidden = !hasChart;
        if (!hasChart) {
            setText(
                part("pipeline-figures"),
                pipeline
                    ? "Step or run the program to fill the pipeline."
                    : "Pause the program to time it.",
            );
            return;
        }
        showFigures(pipeline);
        // The pipeline is full, as far as is known, until the latest instruction leaves IF.
        const latest = pipeline.rows.findLast((row) => row.number)?.cells ?? [];
        this.showCycle(
            pipeline,
            latest.findLastIndex((cell) => cell.kind !== "empty" && cell.stage === 0),
        );
        const pane = part("chart-pane");
        pane.scrollTo(0, pane.scrollHeight);
    }

    private showCycle(pipeline: Pipeline, shown: number): void {
        const cycles = pipeline.columns.map(({ cycle, length }, column): Cell => ({
            // Only the last digits fit.
            text: `${cycle < 1000 ? cycle : `…${String(cycle).slice(-2)}`}${length > 1 ? "+" : ""}`,
            label: `Cycle ${grouped(cycle)}${length > 1 ? ` to ${grouped(cycle + length - 1)}` : ""}`,
            scope: "col",
            className: classes({ cycle: true, shown: column === shown }),
            action: () => {
                this.showCycle(pipeline, column);
            },
        }));
        this.table.show([
            { className: "headings", cells: [{ text: "Cycle", scope: "col" }, ...cycles] },
            ...pipeline.rows.map((row) => chartRow(row, shown)),
        ]);
        showStages(pipeline, shown);
    }
}

function chartRow(row: ChartRow, shown: number): Row {
    const cells = row.cells.map(({ text, kind, isForwardedTo }, column): Cell => ({
        text: kind === "empty" ? "" : text,
        className: classes({
            cycle: true,
            [kind]: true,
            forwarded: isForwardedTo,
            shown: column === shown,
        }),
    }));
    // The notes take the longer of the blank stretches on either side.
    const isBusy = (cell: ChartCell) => cell.kind !== "empty";
    const before = row.cells.findIndex(isBusy);
    const after = cells.length - 1 - row.cells.findLastIndex(isBusy);
    const span = Math.max(before, after);
    const text = row.notes.join("; ");
    if (text) {
        const className = classes({ notes: true, before: before > after });
        cells.splice(before > after ? 0 : cells.length - span, span, {
            text,
            label: text,
            span,
            className,
        });
    }
    return {
        className: classes({ flushed: !row.number }),
        cells: [
            { text: row.number ? `#${row.number} ${row.text}` : row.text, scope: "row" },
            ...cells,
        ],
    };
}

function showStages({ rows, columns }: Pipeline, column: number): void {
    const present = rows.flatMap((row) => {
        const cell = row.cells[column];
        return cell && cell.kind !== "empty" ? [{ row, cell }] : [];
    });
    part("stages").replaceChildren(
        ...STAGES.map((name, stage) => {
            const here = present.find(({ cell }) => cell.stage === stage);
            const kind = here?.cell.kind ?? "empty";
            const title = kind === "working" || kind === "empty" ? name : `${name}, ${kind}`;
            return element(
                "li",
                { class: kind },
                element("b", {}, title),
                element("code", {}, here?.row.text ?? "–"),
            );
        }),
    );
    const forwards = present.flatMap(({ row, cell }) =>
        row.forwards.filter((forward) => cell.isForwardedTo && forward.to === cell.stage),
    );
    for (const path of byId("paths", SVGSVGElement).querySelectorAll("path")) {
        path.classList.toggle(
            "active",
            forwards.some(({ from, to }) => path.dataset.path === `${from}-${to}`),
        );
    }
    const described = forwards.map(
        ({ register, from, to }) =>
            `${register} from ${STAGES.slice(from, from + 2).join("/")} to ${STAGES[to] ?? ""}`,
    );
    setText(
        part("stages-caption"),
        `Cycle ${grouped(columns[column]?.cycle ?? 0)} forwards ${described.join(", and ") || "nothing"}`,
    );
}
