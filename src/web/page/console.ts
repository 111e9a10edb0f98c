// The console: the transcript as it stood at the current step, and the line for typing.

import { fromCharacters } from "../bytes";
import {
    hasEnded,
    type Scene,
    type State,
    type Stretch,
    type Transcript,
    type Wanted,
} from "../protocol";
import { byId, element, onClick, part, say } from "./dom";
import { takesKeys } from "./keyboard";
import type { Session } from "./session";

const NOTHING: Stretch = { future: 0, start: 0, end: 0 };
/** In pixels. */
const NEAR_END = 30;

function invitation(state: State | undefined): string {
    if (!state || hasEnded(state.phase)) {
        return state ? "The program has ended" : "";
    }
    if (takesKeys(state)) {
        return "Each key goes straight to the program";
    }
    return state.phase === "waiting" ? "Type a line and press Enter" : "Input for the program";
}

export class Console {
    private readonly pane = part("console-pane");
    private readonly log = part("console");
    private readonly input = byId("input", HTMLTextAreaElement);
    private decoder = new TextDecoder();
    private shown = NOTHING;
    /** It keeps the end in sight until the user scrolls up from there. */
    private isFollowing = true;
    private scrolledTo = 0;

    constructor(private readonly session: Session) {
        this.input.addEventListener("keydown", (event) => {
            this.press(event);
        });
        // Text also comes with no key: it may be pasted, or typed on a screen.
        this.input.addEventListener("input", (event) => {
            const { value } = this.input;
            const isKey = takesKeys(session.state) && !(event as InputEvent).isComposing;
            this.send(isKey ? value.length : value.lastIndexOf("\n") + 1);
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
        this.pane.addEventListener("scroll", () => {
            this.noteScrolling();
        });
        new ResizeObserver(() => {
            this.follow();
        }).observe(this.pane);
    }

    wanted(): Wanted {
        const isReadAlike =
            this.decoder.encoding === new TextDecoder(this.session.program.encoding).encoding;
        return { transcript: isReadAlike ? this.shown : NOTHING };
    }

    show(scene: Scene | undefined): void {
        const { isAfterEdit, isStale, program } = this.session;
        const state = isStale ? undefined : scene?.state;
        this.log.ariaBusy = String(state?.phase === "running" && !state.wantsKeys);
        this.input.placeholder = invitation(state);
        if (takesKeys(state) && state?.phase === "waiting") {
            this.send(this.input.value.length);
        }
        const unread = new TextDecoder(program.encoding).decode(
            fromCharacters(state?.unread ?? ""),
        );
        say("unread", unread && `Not read yet: ${unread.replaceAll("\n", "↵")}`);

        // What the last run printed helps with the edit, so it stays, and is marked as old.
        part("console-old").hidden = !isAfterEdit || !this.log.hasChildNodes();
        this.log.classList.toggle("is-stale", isAfterEdit);
        if (!isAfterEdit) {
            this.showTranscript(
                (state && scene?.transcript) ?? { ...NOTHING, isContinued: false, pieces: [] },
            );
        }
        // The output may stop in the middle of a character.
        const rest = hasEnded(state?.phase) ? this.decoder.decode() : "";
        if (rest) {
            this.log.append(rest);
        }
    }

    forgetInput(): void {
        this.input.value = "";
    }

    private showTranscript({ isContinued, pieces, ...stretch }: Transcript): void {
        if (isContinued && pieces.length === 0) {
            return;
        }
        this.noteScrolling();
        if (!isContinued) {
            this.log.replaceChildren();
            this.decoder = new TextDecoder(this.session.program.encoding);
            this.isFollowing = true;
        }
        for (const { bytes, isTyped } of pieces) {
            const text = this.decoder.decode(fromCharacters(bytes), { stream: true });
            this.log.append(isTyped ? element("span", { class: "typed" }, text) : text);
        }
        this.shown = stretch;
        part("console-cut").hidden = stretch.start === 0;
        this.follow();
    }

    /** The pane also shrinks when a problem is listed, which is no reason to stop following. */
    private noteScrolling(): void {
        const { scrollHeight, scrollTop, clientHeight } = this.pane;
        const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
        this.isFollowing = isAtEnd || (this.isFollowing && scrollTop >= this.scrolledTo);
        this.scrolledTo = scrollTop;
    }

    private follow(): void {
        if (this.isFollowing) {
            this.pane.scrollTop = this.pane.scrollHeight;
            this.scrolledTo = this.pane.scrollTop;
        }
    }

    // ---- Typing ----

    private press(event: KeyboardEvent): void {
        if (event.ctrlKey && event.key === "d") {
            event.preventDefault();
            this.endInput();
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
            this.isFollowing = true;
        }
    }

    private endInput(): void {
        this.send(this.input.value.length);
        void this.session.ask("endInput");
    }
}
