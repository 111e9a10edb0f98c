// Gathers all that the page's views want, without letting the program move in between.

import {
    momentOf,
    type Picture,
    type Refusable,
    type Scene,
    type State,
    type Stretch,
    type Transcript,
    type Wanted,
} from "../protocol";
import type { Bridge } from "./bridge";

// In bytes. Laying out more on every frame would make a printing loop slow the page.
const SHOWN_WHILE_RUNNING = 4_000;
const SHOWN_AT_REST = 250_000;

/** Adds to what is shown where it can, so that a screen reader says only what is new. */
function transcript(bridge: Bridge, state: State, shown: Stretch): Transcript {
    const { future, transcriptLength: end } = state;
    const most = state.phase === "running" ? SHOWN_WHILE_RUNNING : SHOWN_AT_REST;
    const start = Math.max(0, end - most);
    const isContinued =
        shown.future === future &&
        shown.start <= start &&
        start <= shown.end &&
        shown.end <= end &&
        (end === shown.end || start - shown.start <= SHOWN_WHILE_RUNNING);
    const from = isContinued ? shown.end : start;
    const pieces = from < end ? bridge.ask("transcript", from, end) : [];
    return { future, start: isContinued ? shown.start : start, end, isContinued, pieces };
}

function text(bridge: Bridge, state: State, wanted: NonNullable<Wanted["text"]>): Scene["text"] {
    const { count, followed } = wanted;
    const offset = state.pc - wanted.address;
    const mustMove = followed !== momentOf(state) && (offset < 0 || offset >= 4 * count);
    const address = mustMove ? Math.max(0, state.pc - (state.pc % 4) - count) : wanted.address;
    return { address, lines: bridge.ask("text", address, count) };
}

function picture(bridge: Bridge, setting: string): Refusable<Picture> {
    const answer = bridge.ask("picture", setting) as Refusable<{
        width: number;
        height: number;
        address: number;
    }>;
    if (answer.problem !== undefined) {
        return answer;
    }
    const { width, height, address } = answer;
    const pixels = new Uint8ClampedArray(bridge.take(address, 4 * width * height));
    return { width, height, pixels };
}

export function sceneFor(bridge: Bridge, state: State, wanted: Wanted): Scene {
    if (state.phase === "seeking") {
        return { state };
    }
    const timed = state.timedWith === undefined ? {} : wanted;
    const cycleOf = ({ cycle, now }: { cycle: number; now: number }) =>
        now === state.now ? cycle : 0;
    return {
        state,
        transcript: wanted.transcript && transcript(bridge, state, wanted.transcript),
        registers: wanted.registers && bridge.ask("registers"),
        text: wanted.text && text(bridge, state, wanted.text),
        data: wanted.data && bridge.ask("data", wanted.data.address, wanted.data.count),
        stack: wanted.stack && bridge.ask("stack", wanted.stack.frames, wanted.stack.words),
        pipeline: timed.pipeline && bridge.ask("pipeline", cycleOf(timed.pipeline)),
        datapath: timed.datapath && bridge.ask("datapath", cycleOf(timed.datapath)),
        caches: timed.caches?.map((set, cache) => bridge.ask("cache", cache, set ?? -1)),
        picture: wanted.bitmap === undefined ? undefined : picture(bridge, wanted.bitmap),
        devices: bridge.ask("devices", wanted.notesHeard ?? 0),
        places: wanted.places?.map((place) => bridge.ask("word", place)),
    };
}
