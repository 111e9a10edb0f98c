// Values, wherever they are shown: whether they just changed, and the strip in which the chosen one
// can be edited or traced to the instruction that wrote it.

import {
    type MemoryWord,
    momentOf,
    type Scene,
    type State,
    type Wanted,
    type Writer,
} from "../../protocol";
import { byId, element, link, onClick, onSubmit, part, setText } from "../dom";
import type { Editor } from "../editor";
import type { Session } from "../session";
import { type Cell, classes } from "../table";
import {
    describePlace,
    type Format,
    formatDouble,
    formatOptions,
    formatValue,
    grouped,
    hex,
} from "../values";
import type { View } from "./view";

/** A register, or a word of memory by its address. */
type Holder = string | number;

interface Choice {
    /** The one that names the value. */
    holder: Holder;
    /** All that hold it, the less significant first. */
    parts: Holder[];
    format: Format;
}

const placeOf = (holder: Holder) => (typeof holder === "string" ? holder : `*${hex(holder)}`);

function formsOf([low = 0, high]: number[]): string[] {
    if (high !== undefined) {
        return [formatDouble(low, high), hex(high) + hex(low).slice(2)];
    }
    const binary = low
        .toString(2)
        .padStart(32, "0")
        .replace(/\B(?=(.{8})+$)/g, " ");
    const unsigned = low >> 31 ? [`${low} unsigned`] : [];
    // A small integer, read as a float, is only noise.
    const float = [0, 255].includes((low >> 23) & 255)
        ? []
        : [`${formatValue(low, "float")} as a float`];
    return [hex(low), String(low | 0), ...unsigned, binary, ...float];
}

function editableText([low = 0, high]: number[], format: Format): string {
    if (high !== undefined) {
        return formatDouble(low, high);
    }
    return format === "characters" ? hex(low) : formatValue(low, format);
}

export class Inspector implements View {
    private readonly field = byId("inspector-value", HTMLInputElement);
    private changed = new Set<Holder>();
    private choice: Choice | undefined;
    private chosenCell: Element | null = null;
    /** The field holds what the user has typed, and not the value. */
    private isEdited = false;
    private moment = "";

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {
        this.field.addEventListener("input", () => (this.isEdited = true));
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

    /** Fills a view's own menu of formats, and returns a function that reads it. */
    formatMenu(id: string): () => Format {
        const menu = byId(id, HTMLSelectElement);
        menu.append(...formatOptions());
        menu.addEventListener("change", () => {
            this.close();
        });
        return () => menu.value as Format;
    }

    // ---- Cells ----

    hasChanged(holder: Holder): boolean {
        return this.changed.has(holder);
    }

    wordCell(holder: Holder, value: number, format: Format, highFirst = true): Cell {
        const text = formatValue(value, format, 4, highFirst);
        return this.cell({ holder, parts: [holder], format }, [value], text);
    }

    /** `parts` and `values` have the less significant half first. */
    doubleCell(parts: [Holder, Holder], values: [number, number], holder = parts[0]): Cell {
        return this.cell({ holder, parts, format: "double" }, values, formatDouble(...values));
    }

    /** A double needs the `next` word too. */
    memoryCell(word: MemoryWord, next: MemoryWord | undefined, format: Format, state: State): Cell {
        if (word.value === undefined) {
            return { text: "·", className: "value zero", label: "not in use" };
        }
        if (format !== "double" || next?.value === undefined) {
            return this.wordCell(word.address, word.value, format, state.isBigEndian);
        }
        const [low, high] = state.isBigEndian ? [next, word] : [word, next];
        return this.doubleCell(
            [low.address, high.address],
            [low.value ?? 0, high.value ?? 0],
            word.address,
        );
    }

    private cell(choice: Choice, values: number[], text: string): Cell {
        const changed = choice.parts.some((holder) => this.hasChanged(holder));
        const selected = choice.holder === this.choice?.holder;
        const zero = values.every((value) => value === 0);
        return {
            text,
            className: classes({ value: true, zero, changed, selected }),
            label: `${placeOf(choice.holder)} = ${text}${changed ? ", just changed" : ""}`,
            action: () => {
                this.choose(choice, values);
            },
        };
    }

    // ---- The strip ----

    wanted(): Wanted {
        return { places: this.choice?.parts.map(placeOf) };
    }

    /** Call this before any cell is made. */
    show({ state, places }: Scene): void {
        this.changed = new Set(state.changed);
        if (momentOf(state) !== this.moment) {
            this.moment = momentOf(state);
            part("inspector-answer").replaceChildren();
        }
        const names = places?.map(({ name }) => name).join();
        if (places && names === this.choice?.parts.map(placeOf).join()) {
            this.showValue(places.map(({ value = 0 }) => value));
        }
    }

    close(): void {
        if (part("inspector").contains(document.activeElement)) {
            (this.chosenCell as HTMLElement | null)?.focus();
        }
        this.choice = undefined;
        part("inspector").hidden = true;
        this.session.refresh();
    }

    private choose(choice: Choice, values: number[]): void {
        this.choice = choice;
        this.chosenCell = document.activeElement;
        this.isEdited = false;
        part("inspector").hidden = false;
        setText(part("inspector-name"), `${placeOf(choice.holder)} =`);
        part("inspector-answer").replaceChildren();
        this.showValue(values);
        this.field.focus();
        this.field.select();
        this.session.refresh();
    }

    private showValue(values: number[]): void {
        const text = editableText(values, this.choice?.format ?? "hex");
        setText(part("inspector-forms"), formsOf(values).join("   "));
        if (!this.isEdited && this.field.value !== text) {
            this.field.value = text;
            if (document.activeElement === this.field) {
                this.field.select();
            }
        }
    }

    private async assign(): Promise<void> {
        if (!this.choice || !this.isEdited) {
            return;
        }
        const { holder, parts, format } = this.choice;
        const wordType = format === "float" ? format : "word";
        const type = parts.length === 2 ? "double" : wordType;
        const answer = await this.session.ask("assign", placeOf(holder), type, this.field.value);
        this.isEdited = answer?.problem !== undefined;
        await this.answer([(answer?.problem === undefined ? answer?.note : answer.problem) ?? ""]);
    }

    private async askWho(): Promise<void> {
        const { choice } = this;
        if (choice) {
            setText(part("inspector-answer"), "Looking back…");
            const answer = await this.session.ask("who", placeOf(choice.holder));
            if (answer && choice === this.choice) {
                await this.answer(
                    answer.problem === undefined ? this.describe(answer) : [answer.problem],
                );
            }
        }
    }

    /** The words stay until the program moves from where it now is. */
    private async answer(words: (Node | string)[]): Promise<void> {
        const state = await this.session.engine.call("state");
        this.moment = state ? momentOf(state) : "";
        part("inspector-answer").replaceChildren(...words);
        this.session.refresh();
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
            link(describePlace(place), () => {
                this.editor.moveCursorTo(place);
            });
        return [
            element("code", {}, instruction),
            " at ",
            line ?? hex(address),
            ` wrote it, as instruction ${grouped(time + 1)}. `,
            link("Go back to then", () => {
                this.session.goTo(time);
            }),
        ];
    }
}
