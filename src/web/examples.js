// Finds the course examples for the page's menu. A file's comments, or else its README, show the
// command that runs or links it, which says what settings and other files it needs.
// A main.s needs its whole folder.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";

const FOLDER = "examples";
const SWITCHES = ["delay-slots", "big-endian", "bare", "writable-text", "check"];
const WITH_VALUES = ["board", "dialect", "entry", "text-base", "data-base", "bitmap"].concat(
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

/**
 * The first `hilo sim` for this file in its folder's README. Of a loop's values, it takes the first.
 * @param {string} path
 */
function commandInReadme(path) {
    const readme = join(dirname(path), "README.md");
    for (const line of existsSync(readme) ? read(readme).split("\n") : []) {
        const [, variable, value = ""] = /^\$ for (\w+) in ([^ ;]+)/.exec(line) ?? [];
        const command = /^\$ (?:.* )?hilo (sim [^&|;<>]*?)(?: 2>| [|]|;|$)/.exec(line)?.[1];
        if (command?.split(" ").includes(basename(path))) {
            return variable ? command.replaceAll(`$${variable}`, value) : command;
        }
    }
    return "";
}

/** @param {string} path */
function commandFor(path) {
    const command =
        /^#\s{2,}(?:echo .*\| )?hilo ((?:run|sim|ld) [^&|;<>#\n]*)/m.exec(read(path))?.[1] ??
        commandInReadme(path);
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
 * @returns {import("./page/programs/files").Example[]}
 */
function exampleAt(path) {
    const [group = "", ...rest] = path.split("/");
    const folder = join(FOLDER, dirname(path));
    const source = read(join(FOLDER, path));
    const { settings, names, isShared } = commandFor(join(FOLDER, path));
    // An assignment's files are answers, for the grader.
    if (
        ["assignment", "linked-list"].includes(group) ||
        isShared ||
        !/^\s*(main|__start):/m.test(source)
    ) {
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
