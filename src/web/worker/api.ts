// Answers the page's requests, most of them straight from the bridge.

import { fromBase64 } from "../bytes";
import {
    type Api,
    MOTIONS,
    type Picture,
    type Project,
    type Refusable,
    type State,
} from "../protocol";
import type { Bridge } from "./bridge";
import { Pacer } from "./pacer";

/** debug.h's ValueTypes. */
const TYPES = { word: 0, float: 6, double: 7 };

function build(bridge: Bridge, { files, data = {}, settings }: Project, alsoLoad: boolean) {
    const isSource = (name: string) => /\.(s|asm|mips|spim|mar?s)$/i.test(name);
    const hasSource = files.some((file) => isSource(file.name));
    files.forEach(({ name, text }, index) => {
        const bytes = new TextEncoder().encode(text);
        bridge.call("addFile", name, bytes, bytes.length, hasSource ? isSource(name) : index === 0);
    });
    for (const [name, contents] of Object.entries(data)) {
        const bytes = fromBase64(contents);
        bridge.call("addFile", name, bytes, bytes.length, false);
    }
    for (const [name, value] of Object.entries(settings)) {
        bridge.call("set", name, value);
    }
    return bridge.ask("build", alsoLoad);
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
    return {
        width,
        height,
        pixels: new Uint8ClampedArray(bridge.take(address, 4 * width * height)),
    };
}

export function apiOver(bridge: Bridge): Api {
    const pacer = new Pacer(bridge);
    let isContinuing = false;

    function pause(): void {
        pacer.abandon();
        bridge.call("interrupt");
    }

    function wakeIfWaiting(): void {
        if (api.state().phase === "waiting") {
            pacer.begin();
        }
    }

    const api: Api = {
        words: () => bridge.ask("words"),
        entry: (mnemonic) => bridge.ask("entry", mnemonic),
        check: (project) => build(bridge, project, false),
        load(project) {
            pause();
            return build(bridge, project, true);
        },
        forgetInput: () => bridge.call("forgetInput", Math.floor(Math.random() * 2 ** 48)),
        setBreakpoints(places) {
            bridge.call("clearBreakpoints");
            for (const { file, line } of places) {
                bridge.call("addBreakpoint", `${file}:${line}`);
            }
            // The engine looks at its breakpoints as a motion starts.
            if (isContinuing && ["running", "waiting"].includes(api.state().phase)) {
                api.move("continue", 1);
            }
        },
        move(motion, count) {
            pacer.abandon();
            isContinuing = motion === "run" || motion === "continue";
            const answer = bridge.ask("start", MOTIONS.indexOf(motion), count) as Refusable<object>;
            if (answer.problem === undefined) {
                pacer.begin(isContinuing);
            }
            return answer;
        },
        pause,
        setSpeed: (speed) => (pacer.speed = speed),
        type(text) {
            bridge.call("type", text);
            wakeIfWaiting();
        },
        endInput() {
            bridge.call("endInput");
            wakeIfWaiting();
        },
        assign(place, type, value) {
            pause();
            return bridge.ask("assign", place, TYPES[type], value);
        },
        async who(place) {
            pause();
            isContinuing = false;
            const refusal = bridge.ask("startWho", place) as Refusable<object>;
            if (refusal.problem !== undefined) {
                return refusal;
            }
            return new Promise((resolve) => {
                pacer.begin(false, (hasArrived) => {
                    resolve(
                        hasArrived ? bridge.ask("writer") : { problem: "The search was stopped." },
                    );
                });
            });
        },
        evaluate: (expression) => bridge.ask("evaluate", expression),
        word: (place) => bridge.ask("word", place),
        state: (): State => bridge.ask("state"),
        transcript: (start, end) => bridge.ask("transcript", start, end),
        registers: () => bridge.ask("registers"),
        text: (address, count) => bridge.ask("text", address, count),
        memory: (address, count) => bridge.ask("data", address, count),
        landmarks: () => bridge.ask("landmarks"),
        stack: () => bridge.ask("stack"),
        picture: (setting) => picture(bridge, setting),
        writtenFiles: (withBytes) => bridge.ask("writtenFiles", withBytes),
        pipeline: () => bridge.ask("pipeline"),
        caches: () => bridge.ask("caches"),
    };
    return api;
}
