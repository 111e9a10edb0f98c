// The sets and ways of each cache and TLB, with a cache's latest access lit as a hit or a miss.

import { type Cache, momentOf, type Scene, type Wanted } from "../../protocol";
import { element, keepInSight, part } from "../dom";
import type { Session } from "../session";
import { type Cell, headings, type Row, Table } from "../table";
import { counted, grouped, hex } from "../values";
import { TimingStatus } from "./timing_status";
import type { View } from "./view";

/** In the order of timing.h's CacheName, and then its TlbName. */
const TITLES = ["Instruction cache", "Data cache", "Level 2 cache", "Instruction TLB", "TLB"];

function summary(
    title: string,
    { accesses, misses, latest, setCount, blockSize, pages }: Cache,
): (Node | string)[] {
    const rate = accesses ? ` (${((100 * misses) / accesses).toFixed(2)}%)` : "";
    const outcome = latest?.isHit ? "hit" : "miss";
    const access = latest
        ? [
              element("span", { class: outcome }, outcome),
              ` ${latest.isWrite ? "writing" : "reading"} ${hex(latest.address)}, set ${latest.set}`,
          ]
        : ["No access yet"];
    return [
        element("b", {}, title),
        `\n${counted(setCount, "set")}, ${grouped(blockSize)}-byte ${pages ? "pages" : "blocks"}`,
        `\n${counted(accesses - misses, "hit")}, ${counted(misses, "miss", "misses")}${rate}\n`,
        ...(pages
            ? [`${counted(pages.touched, "page")} used, ${counted(pages.faults, "page fault")}`]
            : access),
    ];
}

function rowsOf({ sets, ways, latest, blockSize, setCount, pages }: Cache): Row[] {
    return sets.map(({ number, lines }): Row => {
        const cells = ways.map((way): Cell => {
            const line = lines.find((each) => each.way === way);
            const isLatest = latest && Math.floor(latest.address / blockSize) === line?.block;
            return line
                ? {
                      text: hex(line.block * blockSize) + (line.isDirty ? "*" : ""),
                      label: `${pages ? "page" : "block"} at ${hex(line.block * blockSize)}, tag ${hex(Math.floor(line.block / setCount), 1)}${line.isDirty ? ", dirty" : ""}`,
                      className: isLatest ? (latest.isHit ? "hit" : "miss") : "",
                  }
                : { text: "empty", className: "quiet" };
        });
        return { cells: [{ text: String(number), scope: "row" }, ...cells] };
    });
}

class Panel {
    readonly section: HTMLElement;
    /** The set that the user has turned to. The next step turns back to the latest access. */
    wantedSet: number | undefined;

    private readonly figures = element("p", { class: "figures" });
    private readonly grid = element("table");
    private readonly pane = element("div", { class: "scrolls", tabindex: "0" }, this.grid);
    private readonly table = new Table(this.grid);

    constructor(
        private readonly title: string,
        private readonly session: Session,
    ) {
        this.section = element("section", { "aria-label": title }, this.figures, this.pane);
    }

    show(cache: Cache | undefined, hasMoved: boolean): void {
        this.section.hidden = !cache;
        if (!cache) {
            return;
        }
        const [first = 0, last = 0] = [cache.sets[0]?.number, cache.sets.at(-1)?.number];
        const span = 1 + cache.ways.length;
        this.figures.replaceChildren(...summary(this.title, cache));
        this.table.show([
            headings("Set", ...cache.ways.map((way) => `Way ${way}`)),
            ...(first > 0 ? [this.turner(`Sets below ${first}…`, first - 1, span)] : []),
            ...rowsOf(cache),
            ...(last + 1 < cache.setCount
                ? [this.turner(`Sets above ${last}…`, last + 1, span)]
                : []),
        ]);
        if (hasMoved) {
            keepInSight(this.pane, this.grid.querySelector(".hit, .miss"));
        }
    }

    private turner(text: string, set: number, span: number): Row {
        const action = () => {
            this.wantedSet = set;
            this.pane.scrollTop = 0;
            this.session.refresh();
        };
        return { cells: [{ text, span, action, className: "more" }] };
    }
}

export class CachesView implements View {
    private readonly panels: Panel[];
    private readonly status: TimingStatus;
    private drawn = "";

    constructor(private readonly session: Session) {
        this.panels = TITLES.map((title) => new Panel(title, session));
        this.status = new TimingStatus(session, "caches");
        part("cache-list").append(...this.panels.map((panel) => panel.section));
    }

    wanted(): Wanted {
        return { caches: this.panels.map((panel) => panel.wantedSet) };
    }

    show({ state, caches }: Scene): void {
        const isTimed = this.status.show(state);
        const drawn = `${momentOf(state)} ${state.timedWith ?? ""}`;
        const hasMoved = drawn !== this.drawn;
        this.drawn = drawn;
        this.panels.forEach((panel, index) => {
            panel.show((isTimed && caches?.[index]) || undefined, hasMoved);
            if (hasMoved && panel.wantedSet !== undefined) {
                panel.wantedSet = undefined;
                this.session.refresh();
            }
        });
    }
}
