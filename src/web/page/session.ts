// The run of the open program: when to build it, how to move it, and when to redraw.
//
// A run belongs to the text that it was built from. Editing ends it, so nothing on the page can
// answer for an older text.

import { areEqual } from "../bytes";
import {
    type Api,
    type Build,
    hasEnded,
    type Motion,
    type Problem,
    type Scene,
    type Setting,
    type Settings,
    type State,
    type TimingAnswer,
    type Wanted,
} from "../protocol";
import { notify } from "./dom";
import type { Engine } from "./engine";
import { chosenMain, projectsFor, remarksOn } from "./project";
import { encode } from "./programs/encodings";
import type { Library } from "./programs/library";
import type { Cause, Program } from "./programs/program";

/** All the views. While a program runs quickly, most redraws are not `isFull`. */
export interface Screen {
    wanted(isFull: boolean): Wanted;
    /** There is no scene while the program has errors. */
    show(scene: Scene | undefined, isFull: boolean): void;
    /** The user has asked for the program to go on. */
    beforeRun(): void;
    /** What has been half typed was meant for a run that is over. */
    forgetInput(): void;
}

// In milliseconds.
const TYPING_PAUSE = 250;
const FULL_REDRAW_GAP = 200;
const FILE_SAVING_GAP = 1000;

/** Timing this many instructions takes about a second. A longer run is timed only on request. */
export const MOST_TIMED_UNASKED = 5_000_000;
/** Small enough to see whole. With no memory latency they add no cycles. */
const USUAL_CACHES = { icache: "128:16:1", dcache: "256:16:2" };

export class Session {
    screen: Screen | undefined;
    build: Build = { isBuilt: true, problems: [], landmarks: [] };
    remarks: Problem[] = [];
    /** The program has changed, and will be built when the typing pauses. */
    isStale = true;
    /** An edit ended the latest run, and the next has not begun. */
    isAfterEdit = false;
    timingAnswer: TimingAnswer = {};
    /** The latest that was shown. */
    state: State | undefined;
    isSlow = false;
    /** The settings that open one of the program's tests in place of the program itself. */
    test: Settings | undefined;

    /** Timing slows a program, so it is done only for a view that shows it. */
    private wantsTiming = false;
    /** The ids of the files that the user has turned to, the latest last. */
    private shownFiles: string[] = [];
    private loaded: { program: Program; data: unknown[] } | undefined;
    private sources: unknown[] = [];
    private breakpoints = "";
    private edits = 0;
    private queue = Promise.resolve();
    private typingTimer = 0;
    private isRedrawing = false;
    private isRedrawDue = false;
    private endQuiet: (() => void) | undefined;
    private isSaving = false;
    private filesSavedAt = 0;

    constructor(
        readonly engine: Engine,
        private readonly library: Library,
        private readonly table: Setting[],
    ) {
        engine.onFailure = (reason) => {
            notify(`The simulator had to start again, perhaps for lack of memory (${reason}).`);
            this.renewEngine();
        };
    }

    /** Gives up the run, and all that was waiting for the engine. */
    renewEngine(): void {
        this.engine.stop();
        this.queue = Promise.resolve();
        this.isRedrawing = this.isSaving = false;
        this.isStale = true;
        this.breakpoints = "";
        this.sendBreakpoints();
        this.refresh();
    }

    get program(): Program {
        return this.library.program;
    }

    // ---- Following the program's changes ----

    programChanged(cause: Cause | "opened"): void {
        const sources = this.describeSources();
        const isEdited = cause !== "run" && !areSame(sources, this.sources);
        this.sources = sources;
        if (cause === "opened") {
            this.restart();
        } else if (isEdited) {
            this.endRun(cause);
        }
        this.sendBreakpoints();
        clearTimeout(this.typingTimer);
        this.typingTimer = window.setTimeout(() => {
            this.catchUp();
        }, TYPING_PAUSE);
        this.refresh();
    }

    fileShown(id: string): void {
        this.shownFiles = [...this.shownFiles.filter((each) => each !== id), id];
        this.catchUp();
    }

    viewShown(wantsTiming: boolean): void {
        this.wantsTiming = wantsTiming;
        this.catchUp();
        this.refresh();
    }

    /** All that a run cannot outlive. Data files and timing can change under it. */
    private describeSources(): unknown[] {
        const files = this.program.files.filter((file) => file.kind !== "data");
        return [
            JSON.stringify({ ...this.settings(false), bitmap: "" }),
            ...files.flatMap(({ name, kind, bytes }) => [name, kind, bytes]),
        ];
    }

    /** What a run that has begun does without, and the next one takes in. */
    private describeData(): unknown[] {
        const { settings, files } = this.program;
        return [settings.bitmap, chosenMain(files, this.shownFiles), ...files];
    }

    private endRun(cause: Cause): void {
        if (this.state?.hasBegun && !this.isStale) {
            this.isAfterEdit = true;
            this.screen?.forgetInput();
            if (cause === "other tab" && !hasEnded(this.state.phase)) {
                notify("This program was edited in another tab, which ended the run here.");
            }
        }
        this.isStale = true;
        this.edits++;
        void this.engine.call("pause");
    }

    private sendBreakpoints(): void {
        const places = this.program.breakpoints();
        if (JSON.stringify(places) !== this.breakpoints) {
            this.breakpoints = JSON.stringify(places);
            void this.engine.call("setBreakpoints", places);
        }
    }

    // ---- Commands ----

    restart(): void {
        this.isAfterEdit = false;
        this.isStale = true;
        this.screen?.forgetInput();
        void this.engine.call("pause");
        void this.inTurn(async () => this.time(await this.load(false)));
    }

    /** Goes on from here, or from the start if the program has ended. */
    run(): void {
        if (hasEnded(this.state?.phase)) {
            this.screen?.forgetInput();
        }
        this.screen?.beforeRun();
        void this.inTurn(async () => {
            const state = await this.prepare(true);
            return state && this.move(state.hasBegun ? "continue" : "run");
        });
    }

    stepForward(motion: Motion): void {
        void this.inTurn(async () => {
            const state = await this.prepare();
            return state && state.phase !== "running" && this.move(motion);
        });
    }

    stepBack(motion: Motion): void {
        void this.inTurn(async () => (await this.prepare())?.hasBegun && this.move(motion));
    }

    /** Any search that is under way is given up, so dragging the timeline does not pile them up. */
    goTo(time: number): void {
        void this.engine.call("pause");
        void this.inTurn(async () => (await this.prepare())?.hasBegun && this.move("goto", time));
    }

    /** It stops a search at once, and also whatever is waiting for its turn. */
    pause(): void {
        void this.engine.call("pause");
        void this.inTurn(() => this.engine.call("pause"));
    }

    timeLongRun(): void {
        void this.inTurn(async () => this.time(await this.prepare(), Infinity));
    }

    type(text: string): void {
        void this.ask("type", this.bytesOf(text));
    }

    /** A key does not wait for its turn, since a game wants it in its next frame. */
    press(key: string, isRepeat: boolean): void {
        void this.engine.call("press", this.bytesOf(key), isRepeat);
        if (this.state?.phase !== "running") {
            this.refresh();
        }
    }

    /** Gives nothing if the program has errors. */
    ask<Name extends keyof Api>(name: Name, ...parameters: Parameters<Api[Name]>) {
        return this.inTurn(async () => {
            const answer = (await this.prepare()) && this.engine.call(name, ...parameters);
            this.refresh();
            return answer;
        });
    }

    private bytesOf(text: string) {
        return encode(text, this.program.encoding) ?? new TextEncoder().encode(text);
    }

    /** Each command sees the state that the one before it left. */
    private inTurn<Result>(command: () => Promise<Result>): Promise<Result> {
        const result = this.queue.then(command);
        this.queue = result.then(() => {
            this.refresh();
        });
        return result;
    }

    private async move(motion: Motion, count = 1): Promise<void> {
        const answer = this.engine.call("move", motion, count);
        this.isAfterEdit = false;
        this.refresh();
        const { problem } = await answer;
        if (problem) {
            notify(`That cannot be done: ${problem}.`);
        }
        await this.time(await this.engine.call("state"));
    }

    // ---- Loading and timing ----

    private catchUp(): void {
        void this.inTurn(() => this.prepare());
    }

    /** Brings the run up to date with the program. Only a run that has not begun can take in all. */
    private async prepare(restartsIfEnded = false): Promise<State | undefined> {
        let state = await this.engine.call("state");
        const isOutdated =
            !areSame(this.describeData(), this.loaded?.data ?? []) ||
            (state?.timedWith !== undefined && !this.isTimingWanted());
        const mustRestart = restartsIfEnded && hasEnded(state?.phase);
        if (this.isStale || (isOutdated && !state?.hasBegun) || mustRestart) {
            state = await this.load(true);
        }
        await this.time(state);
        return state;
    }

    private async load(keepsInput: boolean): Promise<State | undefined> {
        await this.saveFiles();
        const { edits, program } = this;
        const { files } = program;
        this.loaded = { program, data: this.describeData() };
        const projects = projectsFor(
            files,
            { ...this.settings(false), ...this.test },
            chosenMain(files, this.shownFiles),
        );
        const build = await this.engine.call("load", projects, keepsInput);
        const state = await this.engine.call("state");
        this.build = build;
        this.remarks = this.test ? [] : remarksOn(files, state);
        this.isStale = edits !== this.edits || program !== this.program;
        return state;
    }

    /** What the run has written becomes part of the program that it was loaded from. */
    private async saveFiles(): Promise<void> {
        this.filesSavedAt = performance.now();
        if ((await this.engine.call("state"))?.hasChangedFiles) {
            this.loaded?.program.takeOutput(await this.engine.call("takeFileChanges"));
        }
    }

    private settings(isTiming: boolean): Settings {
        const names = this.table.filter((each) => each.isTiming).map((each) => each.name);
        const all = Object.entries({ ...USUAL_CACHES, ...this.program.settings });
        return Object.fromEntries(all.filter(([name]) => names.includes(name) === isTiming));
    }

    private isTimingWanted(): boolean {
        return this.wantsTiming || (this.program.settings.timed ?? "off") !== "off";
    }

    /** Whether the state's figures are those of the settings that the fields now hold. */
    isTimed(state: State): boolean {
        return state.timedWith === JSON.stringify(this.settings(true));
    }

    private async time(state: State | undefined, mostSteps = MOST_TIMED_UNASKED): Promise<void> {
        if (!state || this.isTimed(state) || !this.isTimingWanted()) {
            this.timingAnswer = {};
            return;
        }
        const most = state.phase === "running" ? -1 : mostSteps;
        const answer = this.engine.call("time", this.settings(true), most);
        this.refresh();
        this.timingAnswer = await answer;
        if (this.timingAnswer.wasRunAgain) {
            notify(
                "This program reads the Count register, so it was run again under the new timing. It had the same typed lines, but not the keys or the values that you had set.",
            );
        }
    }

    // ---- Redrawing ----

    /** Redraws once, and then on each frame that has something new, while the program moves. */
    refresh(): void {
        this.isRedrawDue = true;
        this.endQuiet?.();
        if (!this.isRedrawing) {
            void this.redrawWhileDue();
        }
    }

    private async redrawWhileDue(): Promise<void> {
        this.isRedrawing = true;
        let nextFullRedraw = 0;
        for (let isMoving = false; this.isRedrawDue || isMoving;) {
            const isFull = this.isRedrawDue || this.isSlow || performance.now() >= nextFullRedraw;
            this.isRedrawDue = false;
            const scene = await this.engine.call("look", this.screen?.wanted(isFull) ?? {});
            const phase = scene?.state.phase;
            isMoving = phase === "running" || phase === "seeking";
            if (isFull || phase === "running") {
                this.show(scene, isFull);
            } else {
                this.isRedrawDue = true;
            }
            if (isFull) {
                nextFullRedraw = performance.now() + FULL_REDRAW_GAP;
            }
            const isAnimated = this.isSlow || !!scene?.picture || !!scene?.devices?.hasLab;
            if (phase === "running" && !isAnimated) {
                await this.keepQuietUntil(nextFullRedraw);
            }
            if (isMoving) {
                await nextFrame();
            }
        }
        this.isRedrawing = false;
    }

    /** Frames in which nothing changes would take a third as much time as the program itself. */
    private keepQuietUntil(time: number): Promise<void> {
        return new Promise((resolve) => {
            this.endQuiet = resolve;
            setTimeout(resolve, this.isRedrawDue ? 0 : time - performance.now());
            void this.engine.call("awaitNews").then(resolve);
        });
    }

    private show(scene: Scene | undefined, isFull: boolean): void {
        const isRunning = scene?.state.phase === "running";
        const hasJustStopped = this.state?.phase === "running" && !isRunning;
        const isSavingDue = !isRunning || performance.now() > this.filesSavedAt + FILE_SAVING_GAP;
        if (scene?.state.hasChangedFiles && isSavingDue && !this.isSaving) {
            this.isSaving = true;
            void this.inTurn(() => this.saveFiles()).then(() => (this.isSaving = false));
        }
        if (hasJustStopped && this.isTimingWanted() && !this.isStale) {
            this.catchUp();
        }
        this.state = scene?.state;
        this.screen?.show(scene, isFull);
    }
}

function areSame(first: unknown[], second: unknown[]): boolean {
    const isSame = (a: unknown, b: unknown) =>
        a === b || (a instanceof Uint8Array && b instanceof Uint8Array && areEqual(a, b));
    return first.length === second.length && first.every((item, at) => isSame(item, second[at]));
}

/** A tab that is out of sight draws no frames, but its program's files must still be saved. */
function nextFrame(): Promise<unknown> {
    return new Promise((resolve) => {
        requestAnimationFrame(resolve);
        setTimeout(resolve, FILE_SAVING_GAP);
    });
}
