// Finds the course examples for the page's menu. A file's comments show the command that runs or
// links it, which says what settings and other files it needs. A main.s needs its whole folder.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";

const FOLDER = "examples";
const SWITCHES = ["delay-slots", "big-endian", "bare", "writable-text", "check"];
const WITH_VALUES = ["dialect", "entry", "text-base", "data-base", "bitmap"].concat(
    ["forwarding", "branch-stage", "predictor", "btb", "return-stack", "latency"],
    ["icache", "dcache", "l2", "l2-latency", "memory-latency", "banks"],
);

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {string} folder */
const sourcesIn = (folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".s"))
        .sort();

/** @param {string} source */
function commandIn(source) {
    const command =
        /^#\s{2,}(?:echo .*\| )?hilo ((?:run|sim|ld) [^&|;<>#\n]*)/m.exec(source)?.[1] ?? "";
    const [before = "", after] = command.trim().split(" -- ");
    const { values, positionals } = parseArgs({
        args: before.split(/\s+/),
        strict: false,
        options: Object.fromEntries(WITH_VALUES.map((name) => [name, { type: "string" }])),
    });
    /** @type {import("./protocol").Settings} */
    const settings = {
        ...(positionals[0] === "sim" && { timed: "on" }),
        ...((values.icache ?? values.dcache) && { icache: "none", dcache: "none" }),
        ...(after && { arguments: after }),
    };
    for (const [name, value] of Object.entries(values)) {
        if ([...SWITCHES, ...WITH_VALUES].includes(name)) {
            settings[name] = typeof value === "string" ? value : "on";
        }
    }
    return {
        settings,
        names: positionals.filter((word) => word.endsWith(".s")),
        isShared: "shared" in values,
    };
}

/**
 * Nothing for a file that is not a program, or that needs what the page lacks.
 * @param {string} path
 * @returns {import("./page/programs").Example[]}
 */
function exampleAt(path) {
    const [group = "", ...rest] = path.split("/");
    const folder = join(FOLDER, dirname(path));
    const source = read(join(FOLDER, path));
    const { settings, names, isShared } = commandIn(source);
    // The assignment's files are a class's answers, for the grader.
    if (group === "assignment" || isShared || !/^\s*(main|__start):/m.test(source)) {
        return [];
    }
    const others = basename(path) === "main.s" ? sourcesIn(folder) : names;
    const files = [...new Set([basename(path), ...others])].map((name) => ({
        name,
        text: read(join(folder, name)),
    }));
    const heading = group.charAt(0).toUpperCase() + group.slice(1).replaceAll("-", " ");
    return [{ group: heading, title: rest.join("/").replace("/main.s", ""), files, settings }];
}

/** The first steps come first. */
export function collectExamples() {
    const isFirst = (/** @type {string} */ path) => Number(path.startsWith("first-steps/"));
    return sourcesIn(FOLDER)
        .sort((a, b) => isFirst(b) - isFirst(a))
        .flatMap(exampleAt);
}
