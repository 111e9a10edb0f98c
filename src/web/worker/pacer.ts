// Carries out a motion in slices of a few milliseconds, so that the page is heard between them.

import type { Bridge } from "./bridge";

const SLICE_MILLISECONDS = 6;
/** In instructions. Some take far longer than others, so each slice starts with few and doubles. */
const FIRST_BUDGET = 64;
const LARGEST_BUDGET = 1 << 17;
/** In instructions a second. */
const FASTEST_SLOW_SPEED = 1000;

export class Pacer {
    /** In instructions a second. */
    speed = Infinity;
    afterSlice: (() => void) | undefined;

    private isPaced = false;
    private onStop: ((hasArrived: boolean) => void) | undefined;
    /** Tells a wake-up that is no longer wanted. */
    private turn = 0;
    // A timer, even of no length, would wait four milliseconds.
    private readonly channel = new MessageChannel();

    /** `beforeSlowStep` is called before each few instructions of a run that `isSlow`. */
    constructor(
        private readonly bridge: Bridge,
        private readonly beforeSlowStep: () => void,
    ) {
        this.channel.port1.onmessage = ({ data }) => {
            if (data === this.turn) {
                this.slice();
                this.afterSlice?.();
            }
        };
    }

    /** Whether the eye can follow the motion. */
    get isSlow(): boolean {
        return this.isPaced && this.speed <= FASTEST_SLOW_SPEED;
    }

    /** Goes on with the engine's motion. Only one that `isPaced` heeds the speed, and sleeps. */
    begin(isPaced = this.isPaced, onStop?: (hasArrived: boolean) => void): void {
        this.abandon();
        this.isPaced = isPaced;
        this.onStop = onStop;
        this.slice();
    }

    abandon(): void {
        this.turn++;
        this.finish(false);
    }

    private finish(hasArrived: boolean): void {
        const { onStop } = this;
        this.onStop = undefined;
        onStop?.(hasArrived);
    }

    private slice(): void {
        const start = performance.now();
        const speed = this.isPaced ? this.speed : Infinity;
        const largest = Math.min(LARGEST_BUDGET, Math.ceil(speed / 100));
        let budget = Math.min(FIRST_BUDGET, largest);
        let due = start;
        while (due <= performance.now() && performance.now() < start + SLICE_MILLISECONDS) {
            if (this.isSlow) {
                this.beforeSlowStep();
            }
            const sleep = this.bridge.call("advance", budget);
            if (sleep < 0) {
                this.finish(true);
                return;
            }
            due = this.isPaced && sleep ? performance.now() + sleep : due + (1000 * budget) / speed;
            budget = Math.min(2 * budget, largest);
        }
        const { turn } = this;
        const wake = () => {
            this.channel.port2.postMessage(turn);
        };
        if (due > performance.now()) {
            setTimeout(wake, due - performance.now());
        } else {
            wake();
        }
    }
}
