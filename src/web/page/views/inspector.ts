// Values, wherever they are shown: their format, whether they just changed, and the strip in which
// the chosen one can be edited or traced to the instruction that wrote it.

import type { MemoryWord, State, Writer } from "../../protocol";
import { byId, element, link, onClick, onSubmit, part, setText } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { type Cell, classes } from "../table";
import { type Format, formatDouble, formatValue, grouped, hex } from "../values";

/** A register, or a word of memory by its address. */
type Holder = string | number;

interface Choice {
    holder: Holder;
    type: "word" | "float" | "double";
    cell: Element | null;
}

const placeOf = (holder: Holder) => (typeof holder === "string" ? holder : `*${hex(holder)}`);

export class Inspector {
    private readonly formats = byId("format", HTMLSelectElement);
    private readonly field = byId("inspector-value", HTMLInputElement);
    private changed = new Set<Holder>();
    private choice: Choice | undefined;

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {
        this.formats.addEventListener("change", () => {
            this.close();
        });
        onSubmit("inspector", () => this.assign());
        onClick("who", () => this.askWho());
        onClick("close-inspector", () => {
            this.close();
        });
        part("inspector").addEventListener("keydown", (event) => {
            if (event.key === "Escape") {
                this.close();
            }
        });
    }

    get format(): Format {
        return this.formats.value as Format;
    }

    /** Call this before the views are drawn. */
    begin(state: State | undefined): void {
        this.changed = new Set(state?.changed);
    }

    hasChanged(holder: Holder): boolean {
        return this.changed.has(holder);
    }

    wordCell(holder: Holder, value: number, format = this.format, highFirst = true): Cell {
        const type = format === "float" ? format : "word";
        const text = formatValue(value, format, 4, highFirst);
        const editable = format === "characters" ? hex(value) : text;
        return this.cell([holder], text, value === 0, () => {
            this.choose(holder, type, editable);
        });
    }

    /** `holders` and `values` have the less significant half first. */
    doubleCell(holders: [Holder, Holder], values: [number, number], start = holders[0]): Cell {
        const text = formatDouble(...values);
        return this.cell(holders, text, text === "0.0", () => {
            this.choose(start, "double", text);
        });
    }

    memoryCell({ address, value }: MemoryWord, isBigEndian: boolean): Cell {
        return value === undefined
            ? { text: "·", className: "value zero", label: "not in use" }
            : this.wordCell(address, value, this.format, isBigEndian);
    }

    async redraw(): Promise<void> {
        if (this.choice) {
            const { value = 0 } = await this.session.engine.call(
                "word",
                placeOf(this.choice.holder),
            );
            const binary = value
                .toString(2)
                .padStart(32, "0")
                .replace(/\B(?=(.{8})+$)/g, " ");
            const forms = [
                hex(value),
                value | 0,
                ...(value >> 31 ? [`${value} unsigned`] : []),
                binary,
            ];
            setText(part("inspector-forms"), forms.join("   "));
        }
    }

    close(): void {
        if (part("inspector").contains(document.activeElement)) {
            (this.choice?.cell as HTMLElement | null)?.focus();
        }
        this.choice = undefined;
        part("inspector").hidden = true;
        this.session.refresh();
    }

    private cell(holders: Holder[], text: string, isZero: boolean, action: () => void): Cell {
        const changed = holders.some((holder) => this.hasChanged(holder));
        const selected = holders.some((holder) => holder === this.choice?.holder);
        return {
            text,
            className: classes({ value: true, zero: isZero, changed, selected }),
            label: `${placeOf(holders[0] ?? "")} = ${text}${changed ? ", just changed" : ""}`,
            action,
        };
    }

    private choose(holder: Holder, type: Choice["type"], text: string): void {
        this.choice = { holder, type, cell: document.activeElement };
        part("inspector").hidden = false;
        setText(part("inspector-name"), `${placeOf(holder)} =`);
        part("inspector-answer").replaceChildren();
        this.field.value = text;
        this.field.focus();
        this.field.select();
        this.session.refresh();
    }

    private async assign(): Promise<void> {
        if (this.choice) {
            const { holder, type } = this.choice;
            const { problem } = await this.session.assign(placeOf(holder), type, this.field.value);
            setText(part("inspector-answer"), problem ?? "");
        }
    }

    private async askWho(): Promise<void> {
        if (this.choice) {
            setText(part("inspector-answer"), "Looking back…");
            const answer = await this.session.engine.call("who", placeOf(this.choice.holder));
            const words = answer.problem === undefined ? this.describe(answer) : [answer.problem];
            part("inspector-answer").replaceChildren(...words);
            this.session.refresh();
        }
    }

    private describe({ by, time, place, address, instruction }: Writer): (Node | string)[] {
        if (by !== "instruction") {
            return [
                by === "user"
                    ? `You did, after instruction ${grouped(time)}.`
                    : "Nothing has written it since the program was loaded.",
            ];
        }
        const line =
            place &&
            link(`${place.file}:${place.line}`, () => {
                this.editor.moveCursorTo(place);
            });
        return [
            element("code", {}, instruction),
            " at ",
            line ?? hex(address),
            ` wrote it, as instruction ${grouped(time + 1)}. `,
            link("Go back to then", () => {
                this.session.travel("goto", time);
            }),
        ];
    }
}
