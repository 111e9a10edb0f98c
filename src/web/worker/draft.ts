// Gives the bridge a draft: the files and settings that it builds or times with next.

import type { Build, Problem, Project, Refusable, Settings, TimingAnswer } from "../protocol";
import type { Bridge } from "./bridge";

/** Starts a new draft, and returns the settings that were refused. */
function beginDraft(bridge: Bridge, settings: Settings): { setting: string; problem: string }[] {
    bridge.call("newDraft");
    return Object.entries(settings).flatMap(([setting, value]) => {
        const { problem } = bridge.ask("set", setting, value) as Refusable<object>;
        return problem === undefined ? [] : [{ setting, problem }];
    });
}

export function draftTiming(bridge: Bridge, settings: Settings): TimingAnswer {
    return beginDraft(bridge, settings)[0] ?? bridge.ask("checkTiming");
}

export function buildDraft(bridge: Bridge, { files, settings }: Project): Build {
    // The display says what is wrong with its own setting, and the program can run without it.
    const problems = beginDraft(bridge, settings)
        .filter(({ setting }) => setting !== "bitmap")
        .map(({ setting, problem }): Problem => ({
            severity: "error",
            text: `the setting ${setting} cannot be ${settings[setting] ?? ""}: ${problem}`,
            notes: [],
        }));
    if (problems.length > 0) {
        return { isBuilt: false, problems, landmarks: [] };
    }
    for (const { name, bytes, isInput } of files) {
        bridge.call("addFile", name, bytes, bytes.length, isInput);
    }
    const build = bridge.ask("build") as Build;
    // Linking goes on after a line is refused, and may then miss its instruction.
    const hasBadLine = build.problems.some((each) => each.severity === "error" && each.place?.line);
    const shown = build.problems.filter((each) => !hasBadLine || each.place?.line);
    return { isBuilt: build.isBuilt, problems: shown, landmarks: [] };
}
