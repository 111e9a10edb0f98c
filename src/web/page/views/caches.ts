// Each cache's sets and ways, with its latest access lit as a hit or a miss.

import type { Cache } from "../../protocol";
import { element, keepInSight, part } from "../dom";
import type { Session } from "../session";
import { type Cell, headings, type Row, Table } from "../table";
import { counted, grouped, hex } from "../values";

const TITLES: Record<string, string> = {
    icache: "Instruction cache",
    dcache: "Data cache",
    l2: "Level 2 cache",
};

function summary({
    name,
    accesses,
    misses,
    latest,
    setCount,
    blockSize,
}: Cache): (Node | string)[] {
    const rate = accesses ? `, ${((100 * misses) / accesses).toFixed(2)}% missed` : "";
    const outcome = latest?.isHit ? "hit" : "miss";
    const access = latest
        ? [
              element("span", { class: outcome }, outcome),
              ` ${latest.isWrite ? "writing" : "reading"} ${hex(latest.address)}, set ${latest.set}`,
          ]
        : ["No access yet"];
    return [
        element("b", {}, TITLES[name] ?? name),
        rate,
        `\n${counted(setCount, "set")}, ${grouped(blockSize)}-byte blocks`,
        `\n${counted(accesses - misses, "hit")}, ${counted(misses, "miss", "misses")}\n`,
        ...access,
    ];
}

function rowsOf({ sets, ways, latest, blockSize, setCount }: Cache): Row[] {
    const rows = sets.map(({ number, lines }): Row => {
        const cells = ways.map((way): Cell => {
            const line = lines.find((each) => each.way === way);
            const isLatest = latest && Math.floor(latest.address / blockSize) === line?.block;
            return line
                ? {
                      text: hex(line.block * blockSize) + (line.isDirty ? "*" : ""),
                      label: `block at ${hex(line.block * blockSize)}, tag ${hex(Math.floor(line.block / setCount), 1)}${line.isDirty ? ", dirty" : ""}`,
                      className: isLatest ? (latest.isHit ? "hit" : "miss") : "",
                  }
                : { text: "empty", className: "quiet" };
        });
        return { cells: [{ text: String(number), scope: "row" }, ...cells] };
    });
    return [headings("Set", ...ways.map((way) => `Way ${way}`)), ...rows];
}

class Panel {
    private readonly figures = element("p", { class: "figures" });
    private readonly grid = element("table");
    private readonly pane = element("div", { class: "scrolls", tabindex: "0" }, this.grid);
    private readonly table = new Table(this.grid);
    readonly section: HTMLElement;

    constructor(readonly name: string) {
        this.section = element(
            "section",
            { "aria-label": TITLES[name] ?? name },
            this.figures,
            this.pane,
        );
    }

    show(cache: Cache | undefined): void {
        this.section.hidden = !cache;
        if (cache) {
            this.figures.replaceChildren(...summary(cache));
            this.table.show(rowsOf(cache));
            keepInSight(this.pane, this.grid.querySelector(".hit, .miss"));
        }
    }
}

export class CachesView {
    private readonly panels = Object.keys(TITLES).map((name) => new Panel(name));

    constructor(private readonly session: Session) {
        part("cache-list").append(...this.panels.map((panel) => panel.section));
    }

    async redraw(): Promise<void> {
        const caches = await this.session.engine.call("caches");
        part("untimed").hidden = caches !== null;
        for (const panel of this.panels) {
            panel.show(caches?.find((cache) => cache.name === panel.name));
        }
    }
}
