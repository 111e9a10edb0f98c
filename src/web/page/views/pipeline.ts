// The pipeline: a chart of the latest instructions by cycle, and the stages in one of those
// cycles with the forwarding paths that it uses. A dynamically scheduled processor has the book's
// tables in place of the stages.

import { type ChartRow, momentOf, type Pipeline, type Scene, type Wanted } from "../../protocol";
import { byId, element, part, setText } from "../dom";
import type { Session } from "../session";
import { type Cell, classes, type Row, Table } from "../table";
import { counted, grouped } from "../values";
import { CycleTablesPane } from "./cycle_tables";
import { TimingStatus } from "./timing_status";
import type { View } from "./view";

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

export class PipelineView implements View {
    private readonly table = new Table(byId("chart", HTMLTableElement));
    private readonly status: TimingStatus;
    private readonly tables: CycleTablesPane;
    /** What is drawn. The user's choice of a cycle, and scrolling, last as long as that does. */
    private drawn = "";

    constructor(session: Session) {
        this.status = new TimingStatus(session, "pipeline");
        this.tables = new CycleTablesPane(session);
    }

    wanted(): Wanted {
        return { pipeline: this.tables.chosen };
    }

    show({ state, pipeline }: Scene): void {
        const shown = this.status.show(state) ? pipeline : undefined;
        const hasChart = shown !== undefined && shown.rows.length > 0;
        part("chart").hidden = !hasChart;
        part("stage-figure").hidden = !hasChart || shown.tables !== undefined;
        this.tables.show(shown?.tables, state);
        const drawn = hasChart ? `${momentOf(state)} ${state.timedWith ?? ""}` : "";
        if (!hasChart) {
            setText(
                part("pipeline-figures"),
                shown ? "Step or run the program to fill the pipeline." : "",
            );
        } else if (drawn !== this.drawn) {
            showFigures(shown);
            // The pipeline is full, as far as is known, until the latest instruction leaves IF.
            const latest = shown.rows.findLast((row) => row.number)?.cells ?? [];
            this.showCycle(
                shown,
                latest.findLastIndex((cell) => cell.kind !== "empty" && cell.stage === 0),
            );
            const pane = part("chart-pane");
            pane.scrollTo(pane.scrollWidth, pane.scrollHeight);
        }
        if (hasChart && shown.tables) {
            const wanted = shown.tables.cycle;
            this.showCycle(
                shown,
                shown.columns.findIndex(
                    ({ cycle, length }) => cycle <= wanted && wanted < cycle + length,
                ),
            );
            part("chart")
                .querySelector("th.shown")
                ?.scrollIntoView({ block: "nearest", inline: "nearest" });
        }
        this.drawn = drawn;
    }

    private showCycle(pipeline: Pipeline, shown: number): void {
        const cycles = pipeline.columns.map(({ cycle, length }, column): Cell => ({
            // Only the last digits fit.
            text: `${cycle < 1000 ? cycle : `…${String(cycle).slice(-2)}`}${length > 1 ? "+" : ""}`,
            label: `Cycle ${grouped(cycle)}${length > 1 ? ` to ${grouped(cycle + length - 1)}` : ""}`,
            scope: "col",
            className: classes({ cycle: true, shown: column === shown }),
            action: () => {
                this.tables.choose(cycle);
                this.showCycle(pipeline, column);
            },
        }));
        this.table.show([
            { className: "headings", cells: [{ text: "Cycle", scope: "col" }, ...cycles] },
            ...pipeline.rows.flatMap((row) => chartRows(row, shown)),
        ]);
        showStages(pipeline, shown);
    }
}

/** An instruction, and under it why it waited. */
function chartRows(row: ChartRow, shown: number): Row[] {
    const cells = row.cells.map(({ text, kind, isForwardedTo }, column): Cell => ({
        text: kind === "empty" ? "" : text,
        className: classes({
            cycle: true,
            [kind]: true,
            forwarded: isForwardedTo,
            shown: column === shown,
        }),
    }));
    const title = row.number ? `#${row.number} ${row.text}` : row.text;
    const notes = { text: row.notes.join("; "), span: 1 + cells.length, isWrapped: true };
    return [
        {
            className: classes({ flushed: !row.number }),
            cells: [{ text: title, scope: "row" }, ...cells],
        },
        ...(notes.text ? [{ className: "notes", cells: [notes] }] : []),
    ];
}

function showStages({ rows, columns, stages }: Pipeline, column: number): void {
    const present = rows.flatMap((row) => {
        const cell = row.cells[column];
        return cell && cell.kind !== "empty" ? [{ row, cell }] : [];
    });
    part("stages").replaceChildren(
        ...stages.map(({ name }, stage) => {
            const here = present.filter(({ cell }) => cell.stage === stage);
            const kind = here[0]?.cell.kind ?? "empty";
            const title = kind === "working" || kind === "empty" ? name : `${name}, ${kind}`;
            return element(
                "li",
                { class: kind },
                element("b", {}, title),
                ...(here.length
                    ? here.map(({ row }) => element("code", { title: row.text }, row.text))
                    : [element("code", {}, "–")]),
            );
        }),
    );
    const forwards = present.flatMap(({ row, cell }) =>
        row.forwards.filter((forward) => cell.isForwardedTo && forward.to === cell.stage),
    );
    part("stage-figure").classList.toggle(
        "has-paths",
        stages.length === 5 && stages[0]?.latch !== "",
    );
    for (const path of byId("paths", SVGSVGElement).querySelectorAll("path")) {
        path.classList.toggle(
            "active",
            forwards.some(({ from, to }) => path.dataset.path === `${from}-${to}`),
        );
    }
    const described = forwards.map(
        ({ register, from, to }) =>
            `${register} from ${stages[from]?.latch ?? ""} to ${stages[to]?.name ?? ""}`,
    );
    setText(
        part("stages-caption"),
        `Cycle ${grouped(columns[column]?.cycle ?? 0)} forwards ${described.join(", and ") || "nothing"}`,
    );
}
