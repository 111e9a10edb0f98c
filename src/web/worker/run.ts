// One run of a program: loading it, moving it, and its input and files. Each method that is not
// private is described in protocol.ts.

import type { Bytes } from "../bytes";
import {
    type Build,
    type FileChange,
    hasEnded,
    type Motion,
    MOTIONS,
    type Phase,
    type Place,
    type Project,
    type Refusable,
    type Settings,
    type State,
    type TimingAnswer,
    type ValueType,
    type Writer,
} from "../protocol";
import type { Bridge } from "./bridge";
import { buildDraft, draftTiming } from "./draft";
import { Pacer } from "./pacer";

/** debug.h's ValueTypes. */
const TYPES = { word: 0, float: 6, double: 7 };

const errorsIn = ({ problems }: Build) => problems.filter((p) => p.severity === "error").length;

export class Run {
    readonly pacer: Pacer;

    private project: Project | undefined;
    private hasBegun = false;
    private future = 0;
    private motion: Motion = "continue";
    private breakpoints: Place[] = [];
    private timedWith: string | undefined;
    /** Count reads cycles only in a run that was timed before it began. */
    private countsCycles = false;
    /** The program's files, as the page last heard of them. */
    private fileNames = new Set<string>();
    private newsSeen = 0;
    private onNews: (() => void) | undefined;

    constructor(private readonly bridge: Bridge) {
        // The engine notes what has changed since a motion began, so a slow run is many motions.
        this.pacer = new Pacer(bridge, () => {
            if (this.phase() === "running") {
                this.start("continue");
            }
        });
        this.pacer.afterSlice = () => {
            this.tellNews();
        };
    }

    load(projects: Project[], keepsInput: boolean): Build {
        this.pause();
        if (this.hasBegun || !keepsInput) {
            this.bridge.call("forgetInput", Math.floor(Math.random() * 2 ** 48));
        }
        this.project = this.timedWith = undefined;
        this.hasBegun = this.countsCycles = false;
        const failures: Build[] = [];
        for (const project of projects) {
            const build = buildDraft(this.bridge, project);
            if (build.isBuilt) {
                this.project = project;
                this.fileNames = new Set(project.files.map((file) => file.name));
                this.loadDraft();
                return { ...build, landmarks: this.bridge.ask("landmarks") };
            }
            failures.push(build);
        }
        return failures.reduce((best, next) => (errorsIn(next) <= errorsIn(best) ? next : best));
    }

    state(): State | undefined {
        if (!this.project) {
            return undefined;
        }
        const { hasBegun, future, timedWith } = this;
        const state = this.bridge.ask("state", this.pacer.isSlow) as State;
        return { ...state, hasBegun, future, timedWith };
    }

    noteLook(): void {
        this.newsSeen = this.news();
    }

    awaitNews(): Promise<void> {
        this.onNews?.();
        return new Promise((resolve) => {
            this.onNews = resolve;
            this.tellNews();
        });
    }

    private news(): number {
        return this.project ? this.bridge.call("news") : -1;
    }

    private tellNews(): void {
        if (this.onNews && this.news() !== this.newsSeen) {
            this.onNews();
            this.onNews = undefined;
        }
    }

    private loadDraft(): void {
        this.bridge.call("load");
        this.future++;
        this.setBreakpoints(this.breakpoints);
    }

    private phase(): Phase | undefined {
        return this.project && this.bridge.ask("phase");
    }

    // ---- Moving ----

    setBreakpoints(places: Place[]): void {
        this.breakpoints = places;
        if (!this.project) {
            return;
        }
        const phase = this.phase();
        this.bridge.call("clearBreakpoints");
        for (const { file, line } of places) {
            this.bridge.call("addBreakpoint", `${file}:${line}`);
        }
        // The engine looks at its breakpoints as a motion starts.
        if (this.motion === "continue" && (phase === "running" || phase === "waiting")) {
            void this.move("continue");
        }
    }

    async move(motion: Motion, count = 1): Promise<Refusable<object>> {
        this.pacer.abandon();
        const answer = this.start(motion, count);
        if (answer.problem !== undefined) {
            return answer;
        }
        this.hasBegun ||= this.phase() !== "seeking";
        this.motion = motion === "run" ? "continue" : motion;
        if (this.phase() === "seeking") {
            await this.seek();
        } else if (motion === "run") {
            // It must have its turn to stop at a breakpoint on the first line.
            this.bridge.call("advance", 0);
            this.pacer.begin(true);
        } else {
            this.pacer.begin(motion === "continue");
        }
        return answer;
    }

    pause(): void {
        this.pacer.abandon();
        this.bridge.call("interrupt");
    }

    private start(motion: Motion, count = 1): Refusable<object> {
        return this.bridge.ask("start", MOTIONS.indexOf(motion), count);
    }

    /** Carries out the motion that has been started, and says whether it arrived. */
    private seek(): Promise<boolean> {
        return new Promise((resolve) => {
            this.pacer.begin(false, resolve);
        });
    }

    /** A program that was waiting for input before an interruption waits again after it. */
    private resume(phaseBefore: Phase | undefined): void {
        if (phaseBefore === "waiting") {
            void this.move(this.motion === "goto" ? "continue" : this.motion);
        }
    }

    // ---- Timing ----

    async time(settings: Settings, mostSteps: number): Promise<TimingAnswer> {
        const state = this.state();
        const answer = draftTiming(this.bridge, settings);
        if (!state || !this.project || answer.problem || state.now > mostSteps) {
            return answer;
        }
        this.pause();
        this.countsCycles ||= !this.hasBegun;
        const wasRunAgain =
            this.hasBegun && this.countsCycles && this.bridge.call("usesClock") !== 0;
        if (wasRunAgain) {
            buildDraft(this.bridge, this.project);
            this.loadDraft();
            draftTiming(this.bridge, settings);
        }
        this.timedWith = JSON.stringify(settings);
        this.bridge.call("startTiming", this.countsCycles);
        if (!(await this.seek())) {
            return {};
        }
        if (wasRunAgain && hasEnded(state.phase)) {
            await this.move("continue");
        } else if (wasRunAgain) {
            await this.move("goto", state.now);
        } else {
            this.resume(state.phase);
        }
        return { wasRunAgain };
    }

    // ---- Input and files ----

    type(text: Bytes): void {
        this.giveInput("type", text, text.length);
    }

    press(key: Bytes, isRepeat: boolean): void {
        if (this.hasBegun) {
            this.giveInput("press", key, key.length, isRepeat);
        }
    }

    endInput(): void {
        this.giveInput("endInput");
    }

    private giveInput(...call: Parameters<Bridge["call"]>): void {
        const phase = this.phase();
        if (phase && !hasEnded(phase)) {
            this.bridge.call(...call);
        }
        if (phase === "waiting") {
            this.pacer.begin();
        }
    }

    takeFileChanges(): FileChange[] {
        const written = this.bridge.ask("writtenFiles") as {
            name: string;
            address: number;
            size: number;
        }[];
        const changes = written.map(({ name, address, size }): FileChange => {
            this.fileNames.add(name);
            return { name, bytes: this.bridge.bytesAt(address, size).slice() };
        });
        for (const name of [...this.fileNames].filter(
            (each) => !this.bridge.call("hasFile", each),
        )) {
            this.fileNames.delete(name);
            changes.push({ name });
        }
        return changes;
    }

    // ---- Values ----

    assign(place: string, type: ValueType, value: string): Refusable<{ note?: string }> {
        const phase = this.phase();
        this.pause();
        const answer = this.bridge.ask("assign", place, TYPES[type], value) as Refusable<object>;
        if (answer.problem === undefined) {
            this.hasBegun = true;
            this.future++;
        }
        this.resume(phase);
        return answer;
    }

    async who(place: string): Promise<Refusable<Writer>> {
        const phase = this.phase();
        this.pause();
        const refusal = this.bridge.ask("startWho", place) as Refusable<object>;
        if (refusal.problem === undefined && !(await this.seek())) {
            return { problem: "The search was stopped." };
        }
        const answer = refusal.problem === undefined ? this.bridge.ask("writer") : refusal;
        this.resume(phase);
        return answer;
    }
}
