// The datapath in one cycle. The engine draws it, and this view steps through the cycles.
//
// The machine moves by instructions, and each adds one or more cycles: those up to the end of its
// fetch. Moving past those cycles, either way, steps the machine.

import { type Datapath, hasEnded, type Scene, type State, type Wanted } from "../../protocol";
import { download, element, onClick, part } from "../dom";
import type { Session } from "../session";
import { TimingStatus } from "./timing_status";
import type { View } from "./view";

function captionOf(datapath: Datapath | null, isOver: boolean): (Node | string)[] {
    if (!datapath) {
        return [
            "Only the single-cycle processor, and the pipeline with an Issue of 1, have a drawing. The Pipeline view shows this one.",
        ];
    }
    if (!datapath.cycle) {
        return ["Press Next cycle, or step the program, to fetch its first instruction."];
    }
    return [
        element("b", {}, `${datapath.title}.`),
        ...datapath.notes.map((note) => ` ${note}`),
        isOver ? " The program has ended." : "",
    ];
}

export class DatapathView implements View {
    private readonly status: TimingStatus;
    private chosen = { cycle: 0, now: -1 };
    private shown: { datapath: Datapath; state: State } | undefined;
    private drawn = "";

    constructor(private readonly session: Session) {
        this.status = new TimingStatus(session, "datapath");
        const fields = [...document.querySelectorAll(".in-datapath")];
        part("after-fields").before(...fields.map((field) => field.cloneNode(true)));
        onClick("cycle-back", () => {
            this.goBack();
        });
        onClick("cycle-on", () => {
            this.goOn();
        });
        onClick("save-drawing", () => {
            if (this.shown) {
                download("datapath.svg", this.shown.datapath.svgWithCaption);
            }
        });
    }

    wanted(): Wanted {
        return { datapath: this.chosen };
    }

    show({ state, datapath }: Scene): void {
        const current = this.status.show(state) ? datapath : undefined;
        this.shown = current ? { datapath: current, state } : undefined;
        if (state.now !== this.chosen.now && state.now + 1 !== this.chosen.now) {
            this.chosen = { cycle: 0, now: -1 };
        }
        const isOver =
            !!current && current.cycle + current.length > current.lastNew && hasEnded(state.phase);
        part("cycle-back").ariaDisabled = String(!current?.cycle);
        part("cycle-on").ariaDisabled = String(!current || isOver);
        part("save-drawing").ariaDisabled = String(!current);
        // The console must be in sight when it needs an answer, or has a fault to explain.
        part("datapath").classList.toggle(
            "needs-console",
            state.phase === "waiting" || state.phase === "failed",
        );

        const drawn = current?.svgWithCaption ?? String(current === null);
        if (drawn !== this.drawn) {
            // The engine has escaped all of the user's text in the picture.
            const picture =
                current && new DOMParser().parseFromString(current.svg, "image/svg+xml");
            part("drawing").replaceChildren(picture?.documentElement ?? "");
            part("datapath-notes").replaceChildren(
                ...(current === undefined ? [] : captionOf(current, isOver)),
            );
        }
        this.drawn = drawn;
    }

    private goOn(): void {
        if (!this.shown) {
            return;
        }
        const { datapath, state } = this.shown;
        const cycle = Math.max(1, datapath.cycle + datapath.length);
        if (cycle <= datapath.lastNew) {
            this.chosen = { cycle, now: state.now };
            this.session.refresh();
        } else if (!hasEnded(state.phase)) {
            this.chosen = { cycle, now: state.now + 1 };
            this.session.stepForward("stepInstruction");
        }
    }

    private goBack(): void {
        if (!this.shown?.datapath.cycle) {
            return;
        }
        const { datapath, state } = this.shown;
        if (datapath.cycle > datapath.firstNew) {
            this.chosen = { cycle: datapath.cycle - 1, now: state.now };
            this.session.refresh();
        } else {
            this.session.goTo(state.now - 1);
        }
    }
}
