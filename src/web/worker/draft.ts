// Gives the bridge a draft: the files and settings that it builds, times or looks a word up in next.

import type { TestList } from "../marking";
import type {
    Build,
    Meaning,
    Problem,
    Project,
    Refusable,
    Settings,
    Span,
    TimingAnswer,
} from "../protocol";
import type { Bridge } from "./bridge";

/** Starts a new draft, and says what is wrong with each setting that it refuses. */
function beginDraft(bridge: Bridge, settings: Settings): string[] {
    bridge.call("newDraft");
    return Object.entries(settings).flatMap(([name, value]) => {
        const { problem } = bridge.ask("set", name, value) as Refusable<object>;
        // The display says what is wrong with its own setting, and the program can run without it.
        const isFine = problem === undefined || name === "bitmap";
        return isFine ? [] : [`the setting ${name} cannot be ${value}: ${problem}`];
    });
}

function addFiles(bridge: Bridge, files: Project["files"]): void {
    for (const { name, bytes, isInput } of files) {
        bridge.call("addFile", name, bytes, bytes.length, isInput);
    }
}

export function lookUpInDraft(bridge: Bridge, { files, settings }: Project, place: Span): Meaning {
    beginDraft(bridge, settings);
    addFiles(bridge, files);
    return bridge.ask("lookUp", place.file, place.line, place.from);
}

export function openSuiteOfDraft(bridge: Bridge, { files }: Project): Refusable<TestList> {
    beginDraft(bridge, {});
    addFiles(bridge, files);
    return bridge.ask("openSuite");
}

export function draftTiming(bridge: Bridge, settings: Settings): TimingAnswer {
    const [problem] = beginDraft(bridge, settings);
    return problem ? { problem } : bridge.ask("checkTiming");
}

export function buildDraft(bridge: Bridge, { files, settings }: Project): Build {
    const problems = beginDraft(bridge, settings).map((text): Problem => ({
        severity: "error",
        text,
        notes: [],
    }));
    if (problems.length > 0) {
        return { isBuilt: false, problems, landmarks: [] };
    }
    addFiles(bridge, files);
    const build = bridge.ask("build") as Build;
    // Linking goes on after a line is refused, and may then miss its instruction.
    const hasBadLine = build.problems.some((each) => each.severity === "error" && each.place?.line);
    const shown = build.problems.filter((each) => !hasBadLine || each.place?.line);
    return { ...build, problems: shown, landmarks: [] };
}
