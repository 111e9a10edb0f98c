// Tabs and splitters, with the keys that WAI-ARIA gives them.

import { part } from "./dom";

/** A list of tabs, each of which may name the panel that it controls. */
export class Tabs {
    constructor(
        private readonly list: HTMLElement,
        private readonly onChoose: (tab: HTMLElement) => void,
    ) {
        new ResizeObserver(() => {
            this.reveal();
        }).observe(list);
        list.addEventListener("click", (event) => {
            const tab = this.tabs().find((each) => each.contains(event.target as Node));
            if (tab) {
                this.choose(tab);
            }
        });
        list.addEventListener("keydown", (event) => {
            const tabs = this.tabs();
            const at = tabs.indexOf(event.target as HTMLElement);
            const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
            const tab = to === undefined ? undefined : tabs.at(to % tabs.length);
            if (tab) {
                event.preventDefault();
                this.choose(tab);
                tab.focus();
            }
        });
    }

    tabs(): HTMLElement[] {
        return [...this.list.querySelectorAll<HTMLElement>("[role=tab]")];
    }

    mark(chosen: HTMLElement | undefined): void {
        for (const tab of this.tabs()) {
            tab.ariaSelected = String(tab === chosen);
            tab.tabIndex = tab === chosen ? 0 : -1;
            const panel = tab.getAttribute("aria-controls");
            if (panel) {
                part(panel).hidden = tab !== chosen;
            }
        }
        this.reveal();
    }

    private reveal(): void {
        const tab = this.list.querySelector("[aria-selected=true]")?.getBoundingClientRect();
        const list = this.list.getBoundingClientRect();
        if (tab) {
            this.list.scrollBy(
                Math.min(tab.left - list.left, Math.max(0, tab.right - list.right)),
                Math.min(tab.top - list.top, Math.max(0, tab.bottom - list.bottom)),
            );
        }
    }

    choose(tab: HTMLElement): void {
        this.mark(tab);
        this.onChoose(tab);
    }
}

/** Lets a separator set its parent's --split, a percentage, by pointer or by arrow keys. */
export function makeSplitter(separator: HTMLElement): void {
    const parent = separator.parentElement ?? document.body;
    const isUpright = separator.ariaOrientation === "vertical";
    const percentAt = (x: number, y: number) => {
        const box = parent.getBoundingClientRect();
        return 100 * (isUpright ? (x - box.x) / box.width : (y - box.y) / box.height);
    };
    const moveTo = (percent: number) => {
        separator.ariaValueNow = Math.min(85, Math.max(15, percent)).toFixed(1);
        parent.style.setProperty("--split", `${separator.ariaValueNow}%`);
    };
    separator.addEventListener("pointerdown", (event) => {
        event.preventDefault();
        separator.setPointerCapture(event.pointerId);
    });
    separator.addEventListener("pointermove", (event) => {
        if (separator.hasPointerCapture(event.pointerId)) {
            moveTo(percentAt(event.x, event.y));
        }
    });
    separator.addEventListener("keydown", (event) => {
        const change = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[event.key];
        if (change) {
            event.preventDefault();
            const { x, y } = separator.getBoundingClientRect();
            moveTo(percentAt(x, y) + change);
        }
    });
}
