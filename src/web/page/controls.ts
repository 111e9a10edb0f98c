// The buttons that move the program, their keys, the timeline and the line that says where it is.

import { hasEnded, type State } from "../protocol";
import { byId, onClick, part, setText } from "./dom";
import type { Session } from "./session";
import { counted, describePlace, grouped, hex } from "./values";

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
    const where = state.place ? describePlace(state.place) : hex(state.pc);
    const checked = state.checkedUpTo ? `; ${grouped(state.checkedUpTo)} checked` : "";
    const findings = state.findings.length ? `; ${counted(state.findings.length, "finding")}` : "";
    const words = {
        running: "Running",
        seeking: "Going through the run…",
        waiting: "Waiting for input",
        paused: state.hasBegun ? `Paused at ${where}` : "Ready",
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
                session.stepBack(isByLine() ? "back" : "backInstruction");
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
            session.goTo(this.timeline.valueAsNumber);
        });
        this.speed.addEventListener("change", () => {
            session.isSlow = Number(this.speed.value) < 100;
            void session.engine.call("setSpeed", Number(this.speed.value));
        });
        // These come before the editor's own keys.
        addEventListener("keydown", pressButton, { capture: true });
    }

    /** There is no state while the program has errors. */
    show(state: State | undefined): void {
        const { isStale } = this.session;
        const run = isStale ? undefined : state;
        const isMoving = ["running", "waiting", "seeking"].includes(run?.phase ?? "");
        part("pause").ariaDisabled = String(!isMoving);
        part("back").ariaDisabled = String(!run?.now);
        for (const id of ["step", "over", "out"]) {
            part(id).ariaDisabled = String(hasEnded(run?.phase));
        }

        const { now = 0, furthest = 0 } = run ?? {};
        this.timeline.max = String(furthest);
        if (!this.timeline.matches(":active") && run?.phase !== "seeking") {
            this.timeline.valueAsNumber = now;
        }
        this.timeline.ariaValueText = `instruction ${grouped(now)} of ${grouped(furthest)}`;
        setText(part("count"), `${grouped(now)} of ${grouped(furthest)}`);

        const errors = this.session.build.problems.filter(({ severity }) => severity === "error");
        const status = part("status");
        if (run) {
            status.className = run.phase === "breakpoint" ? "breakpoint-reached" : run.phase;
            setText(status, describe(run));
        } else {
            status.className = isStale ? "" : "failed";
            setText(status, isStale ? "Assembling…" : `${counted(errors.length, "error")} to mend`);
        }
    }
}

function pressButton(event: KeyboardEvent): void {
    const modifiers = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}`;
    const id =
        BUTTONS_BY_KEY[modifiers + (event.key.length === 1 ? event.key.toLowerCase() : event.key)];
    if (id && !document.querySelector("dialog[open]")) {
        event.preventDefault();
        event.stopPropagation();
        part(id).click();
    }
}
