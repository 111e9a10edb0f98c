// Answers the page's requests.

import type { Api } from "../protocol";
import type { Bridge } from "./bridge";
import { lookUpInDraft, openSuiteOfDraft } from "./draft";
import { Run } from "./run";
import { sceneFor } from "./scene";

export function apiOver(bridge: Bridge): Api {
    const run = new Run(bridge);
    return {
        words: () => bridge.ask("words"),
        lookUp: (project, place) => lookUpInDraft(bridge, project, place),
        settings: () => bridge.ask("settings"),
        openSuite: (project) => openSuiteOfDraft(bridge, project),
        mark: (test) => bridge.ask("mark", test),
        load: run.load.bind(run),
        state: run.state.bind(run),
        look(wanted) {
            const state = run.state();
            run.noteLook();
            return state && sceneFor(bridge, state, wanted);
        },
        awaitNews: run.awaitNews.bind(run),
        setBreakpoints: run.setBreakpoints.bind(run),
        move: run.move.bind(run),
        pause: run.pause.bind(run),
        setSpeed: (speed) => (run.pacer.speed = speed),
        time: run.time.bind(run),
        type: run.type.bind(run),
        press: run.press.bind(run),
        endInput: run.endInput.bind(run),
        takeFileChanges: run.takeFileChanges.bind(run),
        assign: run.assign.bind(run),
        who: run.who.bind(run),
        evaluate: (expression) => bridge.ask("evaluate", expression),
    };
}
