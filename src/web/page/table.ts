// A table that is redrawn by changing only what differs, so that it keeps its focus and costs
// little while a program runs. Cells with an action form a grid for the arrow keys.

import { element } from "./dom";

export interface Cell {
    text: string;
    /** Makes it a heading. */
    scope?: "row" | "col" | "rowgroup";
    className?: string;
    /** What a screen reader says, and a tooltip shows, in place of the text. */
    label?: string;
    span?: number;
    /** Puts the text in an element of its own, for the style sheet to place. */
    isWrapped?: boolean;
    action?: () => void;
}

export interface Row {
    cells: Cell[];
    className?: string;
}

export const headings = (...texts: string[]): Row => ({
    className: "headings",
    cells: texts.map((text) => ({ text, scope: "col" })),
});

/** Joins the class names whose conditions hold. */
export function classes(conditions: Record<string, boolean | undefined>): string {
    return Object.keys(conditions)
        .filter((name) => conditions[name])
        .join(" ");
}

function setAttribute(target: Element, name: string, value: string | undefined): void {
    if (!value) {
        target.removeAttribute(name);
    } else if (target.getAttribute(name) !== value) {
        target.setAttribute(name, value);
    }
}

function trim(parent: Element, count: number): void {
    while (parent.children.length > count) {
        parent.lastElementChild?.remove();
    }
}

export class Table {
    private readonly body: HTMLTableSectionElement;
    private actions = new Map<HTMLElement, () => void>();
    private tabStop: HTMLElement | undefined;

    constructor(table: HTMLTableElement) {
        this.body = table.createTBody();
        table.addEventListener("click", (event) => {
            this.activate((event.target as HTMLElement).closest("td, th") ?? table);
        });
        table.addEventListener("keydown", (event) => {
            this.press(event);
        });
    }

    show(rows: Row[]): void {
        this.actions = new Map();
        trim(this.body, rows.length);
        rows.forEach((row, index) => {
            const shown = this.body.rows[index] ?? this.body.insertRow();
            setAttribute(shown, "class", row.className);
            trim(shown, row.cells.length);
            row.cells.forEach((cell, column) => {
                this.showCell(shown, column, cell);
            });
        });
        const isKept = this.tabStop && this.actions.has(this.tabStop);
        this.setTabStop(isKept ? this.tabStop : this.actions.keys().next().value);
    }

    private showCell(row: HTMLTableRowElement, column: number, cell: Cell): void {
        const tag = cell.scope ? "th" : "td";
        let shown = row.cells[column];
        if (shown?.localName !== tag) {
            const fresh = document.createElement(tag);
            row.insertBefore(fresh, shown ?? null);
            shown?.remove();
            shown = fresh;
        }
        if (
            shown.textContent !== cell.text ||
            shown.childElementCount !== Number(!!cell.isWrapped)
        ) {
            shown.replaceChildren(cell.isWrapped ? element("div", {}, cell.text) : cell.text);
        }
        setAttribute(shown, "scope", cell.scope);
        setAttribute(shown, "class", cell.className);
        setAttribute(shown, "aria-label", cell.label);
        setAttribute(shown, "title", cell.label);
        setAttribute(shown, "colspan", cell.span?.toString());
        setAttribute(shown, "tabindex", cell.action && "-1");
        if (cell.action) {
            this.actions.set(shown, cell.action);
        }
    }

    private setTabStop(cell: HTMLElement | undefined): void {
        if (this.tabStop && this.actions.has(this.tabStop)) {
            this.tabStop.tabIndex = -1;
        }
        this.tabStop = cell;
        if (cell) {
            cell.tabIndex = 0;
        }
    }

    private activate(cell: HTMLElement): void {
        const action = this.actions.get(cell);
        if (action) {
            this.setTabStop(cell);
            action();
        }
    }

    private neighbour(from: HTMLTableCellElement, key: string): HTMLElement | undefined {
        const cells = [...this.actions.keys()] as HTMLTableCellElement[];
        const at = cells.indexOf(from);
        const isInColumn = (cell: HTMLTableCellElement) => cell.cellIndex === from.cellIndex;
        return {
            ArrowLeft: cells[at - 1],
            ArrowRight: cells[at + 1],
            ArrowUp: cells.slice(0, at).findLast(isInColumn),
            ArrowDown: cells.slice(at + 1).find(isInColumn),
        }[key];
    }

    private press(event: KeyboardEvent): void {
        const cell = event.target as HTMLTableCellElement;
        const next = this.neighbour(cell, event.key);
        if (next) {
            event.preventDefault();
            this.setTabStop(next);
            next.focus();
        } else if ((event.key === "Enter" || event.key === " ") && !event.ctrlKey) {
            event.preventDefault();
            this.activate(cell);
        }
    }
}
