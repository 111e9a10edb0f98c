// The console: the transcript as it stood at the current step, and the line for typing.

import { fromCharacters } from "../bytes";
import type { State } from "../protocol";
import { byId, element, onClick, part } from "./dom";
import type { Session } from "./session";

// In bytes. Laying out more on every frame would make a printing loop slow the page.
const SHOWN_WHILE_RUNNING = 4_000;
const SHOWN_AT_REST = 250_000;

const SPECIAL_KEYS: Record<string, string> = { Enter: "\n", Backspace: "\b", Delete: "\x7f" };

/** Sends a key straight to the program, as the memory-mapped keyboard does. */
export function sendKey(session: Session, event: KeyboardEvent): void {
    const text = event.key.length === 1 ? event.key : SPECIAL_KEYS[event.key];
    if (text && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        session.type(text);
    }
}

export class Console {
    private readonly log = part("console");
    private readonly input = byId("input", HTMLTextAreaElement);
    private decoder = new TextDecoder();
    private shown = { generation: 0, start: 0, end: 0 };
    private state: State | undefined;

    constructor(private readonly session: Session) {
        this.input.addEventListener("keydown", (event) => {
            this.press(event);
        });
        // A pasted text may hold several lines.
        this.input.addEventListener("input", () => {
            this.send(this.input.value.lastIndexOf("\n") + 1);
        });
        this.log.addEventListener("keydown", (event) => {
            if (
                (event.key.length === 1 || event.key === "Enter") &&
                !event.ctrlKey &&
                !event.metaKey
            ) {
                this.input.focus();
                this.press(event);
            }
        });
        onClick("end-input", () => {
            this.endInput();
        });
    }

    async redraw(state: State | undefined): Promise<void> {
        const isWaiting = state?.phase === "waiting";
        const takesKeys = this.takesKeys(state);
        const hasJustAsked = isWaiting
            ? this.state?.phase !== "waiting"
            : takesKeys && !this.takesKeys(this.state);
        this.state = state;
        this.log.ariaBusy = String(state?.phase === "running" && !takesKeys);
        this.input.placeholder = takesKeys
            ? "Keys typed here go straight to the program"
            : isWaiting
              ? "The program is waiting: type a line and press Enter"
              : "Input for the program";
        await this.showUpTo(state?.transcriptLength ?? 0, state?.phase === "running");
        if (hasJustAsked) {
            (takesKeys && !part("display").hidden ? part("bitmap") : this.input).focus();
        }
    }

    private takesKeys(state: State | undefined): boolean {
        return state?.phase === "running" && state.wantsKeys;
    }

    private press(event: KeyboardEvent): void {
        if (event.ctrlKey && event.key === "d") {
            event.preventDefault();
            this.endInput();
        } else if (this.takesKeys(this.state)) {
            sendKey(this.session, event);
        } else if (
            event.key === "Enter" &&
            !event.ctrlKey &&
            !event.metaKey &&
            !event.isComposing
        ) {
            event.preventDefault();
            this.input.value += "\n";
            this.send(this.input.value.length);
        }
    }

    private send(length: number): void {
        if (length) {
            this.session.type(this.input.value.slice(0, length));
            this.input.value = this.input.value.slice(length);
        }
    }

    private endInput(): void {
        this.send(this.input.value.length);
        this.session.endInput();
    }

    /** Adds to what is shown where it can, so that a screen reader says only what is new. */
    private async showUpTo(end: number, isRunning: boolean): Promise<void> {
        const { shown, session } = this;
        const { generation } = session;
        const wanted = Math.max(0, end - (isRunning ? SHOWN_WHILE_RUNNING : SHOWN_AT_REST));
        const canAdd =
            shown.generation === generation &&
            shown.start <= wanted &&
            wanted <= shown.end &&
            shown.end <= end &&
            (end === shown.end || wanted - shown.start <= SHOWN_WHILE_RUNNING);
        if (canAdd && end === shown.end) {
            return;
        }
        const from = canAdd ? shown.end : wanted;
        const pieces = from < end ? await session.engine.call("transcript", from, end) : [];
        const pane = part("console-pane");
        const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
        if (!canAdd) {
            this.log.replaceChildren();
            this.decoder = new TextDecoder();
        }
        for (const { bytes, isTyped } of pieces) {
            const text = this.decoder.decode(fromCharacters(bytes), { stream: true });
            this.log.append(isTyped ? element("span", { class: "typed" }, text) : text);
        }
        this.shown = { generation, start: canAdd ? shown.start : wanted, end };
        part("console-cut").hidden = this.shown.start === 0;
        if (wasAtEnd || !canAdd) {
            pane.scrollTop = pane.scrollHeight;
        }
    }
}
