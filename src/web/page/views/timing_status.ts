// What the timed views share: the line that says why they have no figures, and their fields.

import type { Settings, State } from "../../protocol";
import { button, element, part, setText } from "../dom";
import { MOST_TIMED_UNASKED, type Session } from "../session";
import { grouped } from "../values";

/** Shows the fields that matter to the chosen processor. Issue stays while it could be a mistake. */
export function showModelFields(settings: Settings): void {
    const model = (settings.model ?? "").toLowerCase() || "pipeline";
    for (const label of document.querySelectorAll<HTMLElement>("[data-models]")) {
        const mustStay = settings.issue && label.querySelector("[data-setting=issue]");
        label.hidden = !label.dataset.models?.split(" ").includes(model) && !mustStay;
    }
}

export class TimingStatus {
    private readonly line: HTMLElement;
    private readonly words = element("span");
    private readonly starter: HTMLElement;

    constructor(
        private readonly session: Session,
        view: string,
    ) {
        this.line = part(`${view}-status`);
        this.starter = button("Time it", () => {
            session.timeLongRun();
        });
    }

    /** Returns whether the state has figures for the settings that the fields hold. */
    show(state: State): boolean {
        this.line.hidden = this.session.isTimed(state);
        if (this.line.hidden) {
            this.line.replaceChildren();
            return true;
        }
        const { problem } = this.session.timingAnswer;
        const isRunning = state.phase === "running";
        const isLong = state.now > MOST_TIMED_UNASKED;
        if (problem) {
            setText(this.words, problem);
        } else if (isRunning) {
            setText(this.words, "Pause the program to time it.");
        } else if (isLong) {
            setText(
                this.words,
                `To time this run, its ${grouped(state.now)} instructions must run again, slowly.`,
            );
        } else {
            setText(this.words, "Timing…");
        }
        this.line.classList.toggle("problem", problem !== undefined);
        this.line.replaceChildren(
            this.words,
            ...(!problem && !isRunning && isLong ? [" ", this.starter] : []),
        );
        return false;
    }
}
