// The run of the open program: when to build it, how to move it, and redrawing the views after.

import type { Api, Build, Motion, Place, Project, State } from "../protocol";
import { notify } from "./dom";
import { Engine } from "./engine";
import type { Program } from "./programs";

/** Something that shows the session. `state` is undefined until a program has been loaded. */
export type Redraw = (state: State | undefined) => Promise<unknown>;

const TYPING_PAUSE = 250;
/** Small enough to see whole. With no memory latency they add no cycles. */
const USUAL_CACHES = { icache: "128:16:1", dcache: "256:16:2" };

export const hasEnded = (state: State) => state.phase === "exited" || state.phase === "failed";

export class Session {
    readonly engine = new Engine((reason) => {
        notify(`The simulator had to start again, perhaps for lack of memory (${reason}).`);
        this.queue = Promise.resolve();
        this.isRedrawing = this.isLoaded = false;
        this.isStale = true;
        this.refresh();
    });
    /** Of the editor's text. */
    build: Build = { isBuilt: true, problems: [] };
    /** The editor no longer holds the program that is loaded. */
    isStale = true;
    /** Counts the programs that have been loaded. */
    generation = 0;
    /** Timing slows a program, so it is loaded with the model only while a view shows that. */
    wantsTiming = false;

    private isLoaded = false;
    private isTimed = false;
    private hasAssigned = false;
    private edits = 0;
    private typedAhead = "";
    private queue = Promise.resolve();
    private checkTimer = 0;
    private isRedrawing = false;
    private isRedrawDue = false;

    constructor(
        public program: Program,
        private readonly redraw: Redraw,
    ) {}

    open(program: Program): void {
        this.program = program;
        this.typedAhead = "";
        this.isStale = true;
        this.inTurn(async () => {
            await this.engine.call("pause");
            this.isLoaded = false;
            this.generation++;
            await this.load();
        });
    }

    /** Builds as the user types. A run that has begun stays until the next motion. */
    edited(): void {
        this.isStale = true;
        this.edits++;
        clearTimeout(this.checkTimer);
        this.checkTimer = window.setTimeout(() => {
            this.inTurn(async (state) => {
                if (this.isStale && !state?.furthest) {
                    await this.load();
                } else if (this.isStale) {
                    this.build = await this.engine.call("check", this.project());
                }
            });
        }, TYPING_PAUSE);
    }

    breakpointsChanged(): void {
        this.inTurn(() => (this.isStale ? Promise.resolve() : this.sendBreakpoints()));
    }

    breakpoints(): Place[] {
        return this.program.files.flatMap(({ name, breakpoints = [] }) =>
            breakpoints.map((line) => ({ file: name, line })),
        );
    }

    restart(): void {
        this.inTurn(() => this.load());
    }

    /** Runs the program again up to the current step, under the present settings. */
    repeat(): void {
        this.inTurn(async (state) => {
            const isSame = state && !this.isStale;
            if (isSame && this.hasAssigned) {
                notify("The program was repeated to time it, without the values that you had set.");
            }
            if ((await this.load(isSame)) && isSame) {
                await this.move("goto", hasEnded(state) ? Number.MAX_SAFE_INTEGER : state.now);
            }
        });
    }

    async assign(...parameters: Parameters<Api["assign"]>) {
        const answer = await this.engine.call("assign", ...parameters);
        this.hasAssigned ||= answer.problem === undefined;
        this.refresh();
        return answer;
    }

    /** Goes on from here, or from the start if the program has ended or changed. */
    run(): void {
        this.inTurn(async (state) => {
            const isFresh = !state || this.isStale || hasEnded(state);
            if (!isFresh || (await this.load())) {
                const isAtStart = isFresh || (state.furthest === 0 && state.phase === "paused");
                await this.move(isAtStart ? "run" : "continue");
            }
        });
    }

    stepForward(motion: Motion): void {
        this.inTurn(async (state) => {
            const isBusy = state?.phase === "running" && !this.isStale;
            if (!isBusy && (!this.isStale || (await this.load()))) {
                await this.move(motion);
            }
        });
    }

    /** Moves through the run as it was recorded. */
    travel(motion: Motion, count: number): void {
        this.inTurn(async (state) => state && this.move(motion, count));
    }

    pause(): void {
        this.inTurn(() => this.engine.call("pause"));
    }

    /** What is typed with no program to read it waits for the next. */
    type(text: string): void {
        this.inTurn(async (state) => {
            if (!state || hasEnded(state) || (this.isStale && state.furthest === 0)) {
                this.typedAhead += text;
            } else {
                await this.engine.call("type", text);
            }
        });
    }

    endInput(): void {
        this.inTurn(async (state) => state && this.engine.call("endInput"));
    }

    /** Redraws once, and then on each frame for as long as the program runs. */
    refresh(): void {
        this.isRedrawDue = true;
        if (!this.isRedrawing) {
            void this.redrawWhileDue();
        }
    }

    private async redrawWhileDue(): Promise<void> {
        this.isRedrawing = true;
        for (let isRunning = false; this.isRedrawDue || isRunning;) {
            this.isRedrawDue = false;
            const state = await this.state();
            await this.redraw(state);
            isRunning = state?.phase === "running";
            if (isRunning) {
                await new Promise(requestAnimationFrame);
            } else if (state && state.phase !== "waiting" && this.wantsTiming && !this.isTimed) {
                this.isTimed = true;
                this.repeat();
            }
        }
        this.isRedrawing = false;
    }

    private async state(): Promise<State | undefined> {
        return this.isLoaded ? this.engine.call("state") : undefined;
    }

    /** Each command sees the state that the one before it left. */
    private inTurn(command: (state: State | undefined) => Promise<unknown>): void {
        this.queue = this.queue.then(async () => {
            await command(await this.state());
            this.refresh();
        });
    }

    private async move(motion: Motion, count = 1): Promise<void> {
        const { problem } = await this.engine.call("move", motion, count);
        if (problem) {
            notify(`That cannot be done: ${problem}.`);
        }
    }

    private project(): Project {
        const timed = this.wantsTiming ? { timed: "on" } : {};
        const settings = Object.entries({ ...USUAL_CACHES, ...this.program.settings, ...timed });
        const given = settings.filter(
            ([name, value]) => !(name in USUAL_CACHES && value === "none"),
        );
        return { ...this.program, settings: Object.fromEntries<string>(given) };
    }

    private async load(keepsInput = false): Promise<boolean> {
        const { edits, program } = this;
        const project = this.project();
        this.build = await this.engine.call("load", project);
        if (this.build.isBuilt) {
            this.isLoaded = true;
            this.isTimed = "timed" in project.settings;
            this.hasAssigned = false;
            this.isStale = edits !== this.edits || program !== this.program;
            this.generation++;
            if (!keepsInput) {
                await this.engine.call("forgetInput");
            }
            await this.sendBreakpoints();
            await this.engine.call("type", this.typedAhead);
            this.typedAhead = "";
        }
        return this.build.isBuilt;
    }

    private sendBreakpoints(): Promise<void> {
        return this.engine.call("setBreakpoints", this.breakpoints());
    }
}
