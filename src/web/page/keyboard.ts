// Sends keys straight to a program that reads them one at a time, and puts the focus where the
// program's next input should be typed.

import { momentOf, type State } from "../protocol";
import { part } from "./dom";
import type { Session } from "./session";

const SPECIAL_KEYS: Record<string, string> = {
    Enter: "\n",
    Backspace: "\b",
    Delete: "\x7f",
    Escape: "\x1b",
};

export const takesKeys = (state: State | undefined) =>
    state?.wantsKeys === true && (state.phase === "running" || state.phase === "waiting");

function characterOf(event: KeyboardEvent): string | undefined {
    const isCommand = (event.ctrlKey && !event.getModifierState("AltGraph")) || event.metaKey;
    if (isCommand || event.isComposing) {
        return undefined;
    }
    return event.key.length === 1 ? event.key : SPECIAL_KEYS[event.key];
}

/** Whether the element that has the focus needs that key itself. */
function needs(target: Element, character: string): boolean {
    const isField = target.closest("dialog, #editor, #inspector, input:not([type])") !== null;
    const isPressed = target.matches("button:not([role=tab]), a, select, td, th");
    return isField || (isPressed && " \n".includes(character));
}

export class Keyboard {
    /** The request for input that the focus was last moved for. */
    private answered = "";

    constructor(private readonly session: Session) {
        addEventListener(
            "keydown",
            (event) => {
                this.press(event);
            },
            { capture: true },
        );
    }

    /** Without this, a game's first keys could go into its source. */
    beforeRun(): void {
        this.answered = "";
        if (!part("display").hidden) {
            part("bitmap").focus();
        }
    }

    show(state: State): void {
        const keys = takesKeys(state) ? `keys ${state.future}` : "";
        const request = state.phase === "waiting" && !keys ? momentOf(state) : keys;
        if (request && request !== this.answered) {
            this.answered = request;
            part(keys && !part("display").hidden ? "bitmap" : "input").focus();
        }
    }

    private press(event: KeyboardEvent): void {
        const character = characterOf(event);
        const target = event.target as Element;
        const isForProgram = target.id === "bitmap" || takesKeys(this.session.state);
        if (character && isForProgram && !needs(target, character)) {
            event.preventDefault();
            event.stopPropagation();
            this.session.press(character, event.repeat);
        }
    }
}
