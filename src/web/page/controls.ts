// The buttons that move the program, their keys, the timeline and the line that says where it is.

import type { State } from "../protocol";
import { byId, onClick, part, setText } from "./dom";
import { hasEnded, type Session } from "./session";
import { counted, grouped, hex } from "./values";

const BUTTONS_BY_KEY: Record<string, string> = {
    "Control+Enter": "run",
    F6: "pause",
    F7: "back",
    F8: "step",
    F10: "over",
    "Shift+F10": "out",
    "Control+s": "save",
};

function describe(state: State): string {
    const where = state.place ? `${state.place.file}:${state.place.line}` : hex(state.pc);
    const checked = state.checkedUpTo ? `; ${grouped(state.checkedUpTo)} checked` : "";
    const findings = state.findings.length ? `; ${counted(state.findings.length, "finding")}` : "";
    const words = {
        running: "Running",
        waiting: "Waiting for input",
        paused: state.furthest ? `Paused at ${where}` : "Ready",
        breakpoint: `Stopped at the breakpoint at ${where}`,
        exited: `Exited with status ${state.exitStatus} after ${counted(state.now, "instruction")}`,
        failed: `Stopped by a fault at ${where}`,
    }[state.phase];
    return words + findings + (state.phase === "exited" ? checked : "");
}

export class Controls {
    private readonly timeline = byId("timeline", HTMLInputElement);
    private readonly speed = byId("speed", HTMLSelectElement);

    constructor(private readonly session: Session) {
        const isByLine = () => byId("step-size", HTMLSelectElement).value === "line";
        const actions = {
            run: () => {
                session.run();
            },
            pause: () => {
                session.pause();
            },
            restart: () => {
                session.restart();
            },
            back: () => {
                session.travel(isByLine() ? "back" : "backInstruction", 1);
            },
            step: () => {
                session.stepForward(isByLine() ? "step" : "stepInstruction");
            },
            over: () => {
                session.stepForward(isByLine() ? "next" : "nextInstruction");
            },
            out: () => {
                session.stepForward("finish");
            },
        };
        for (const [id, action] of Object.entries(actions)) {
            onClick(id, action);
        }
        this.timeline.addEventListener("input", () => {
            session.travel("goto", this.timeline.valueAsNumber);
        });
        this.speed.addEventListener("change", () => {
            void session.engine.call("setSpeed", Number(this.speed.value));
        });
        // These come before the editor's own keys.
        addEventListener("keydown", pressButton, { capture: true });
    }

    /** Whether the eye can follow the running program. */
    isSlow(): boolean {
        return Number(this.speed.value) < 100;
    }

    redraw(state: State | undefined): void {
        const { build, isStale } = this.session;
        const isMoving = state?.phase === "running" || state?.phase === "waiting";
        part("pause").ariaDisabled = String(!isMoving);
        part("back").ariaDisabled = String(!state?.now);
        for (const id of ["step", "over", "out"]) {
            part(id).ariaDisabled = String(state !== undefined && hasEnded(state) && !isStale);
        }

        const { now = 0, furthest = 0 } = state ?? {};
        this.timeline.max = String(furthest);
        if (!this.timeline.matches(":active")) {
            this.timeline.valueAsNumber = now;
        }
        this.timeline.ariaValueText = `instruction ${grouped(now)} of ${grouped(furthest)}`;
        setText(part("count"), `${grouped(now)} of ${grouped(furthest)}`);

        const status = part("status");
        if (!build.isBuilt) {
            const errors = build.problems.filter((problem) => problem.severity === "error");
            status.className = "failed";
            setText(status, `${counted(errors.length, "error")} to mend`);
        } else if (state) {
            const isOutdated = isStale && furthest > 0;
            status.className = state.phase === "breakpoint" ? "breakpoint-reached" : state.phase;
            setText(status, isOutdated ? "Edited: the next step starts again" : describe(state));
        }
    }
}

function pressButton(event: KeyboardEvent): void {
    const modifiers = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}`;
    const id = BUTTONS_BY_KEY[modifiers + event.key];
    if (id && !document.querySelector("dialog[open]")) {
        event.preventDefault();
        event.stopPropagation();
        part(id).click();
    }
}
