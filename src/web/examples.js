// Finds the course examples for the page's menu. A file's comments show the command that runs it,
// and that says which files and settings it needs. A file with no such command stands alone.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";

const FOLDER = "examples";
const SWITCHES = ["delay-slots", "big-endian", "bare", "writable-text", "check"];
const WITH_VALUES = ["dialect", "entry", "text-base", "data-base", "bitmap", "handler"].concat(
    ["forwarding", "branch-stage", "predictor", "btb", "return-stack", "latency"],
    ["icache", "dcache", "l2", "l2-latency", "memory-latency", "banks"],
);

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/**
 * The words of the first command in the comments that runs this file from source. Failing that,
 * the sources that the comments' commands build.
 * @param {string} path
 */
function commandOf(path) {
    const name = basename(path);
    const lines = read(path).match(/(?<=^#\s{2,}(\$ )?)\S*hilo .*/gm) ?? [];
    const commands = lines
        .flatMap((line) => line.split(/&&|[|;<>#]/))
        .map((command) =>
            command
                .trim()
                .split(/\s+/)
                .slice(1)
                .map((word) => (word.endsWith(name) ? basename(word) : word)),
        );
    const direct = commands.find(
        (words) => /^(run|sim)$/.test(words[0] ?? "") && words.includes(name),
    );
    return (
        direct ?? [
            "run",
            ...new Set([name, ...commands.flat().filter((word) => word.endsWith(".s"))]),
        ]
    );
}

/**
 * The settings that a command's options come to, and its source files.
 * @param {string[]} command
 */
function understand([verb, ...words]) {
    const end = words.includes("--") ? words.indexOf("--") : words.length;
    const { values, positionals } = parseArgs({
        args: words.slice(0, end),
        strict: false,
        options: Object.fromEntries(WITH_VALUES.map((name) => [name, { type: "string" }])),
    });
    /** @type {import("./protocol").Settings} */
    const settings = verb === "sim" ? { timed: "on" } : {};
    if (values.icache ?? values.dcache) {
        settings.icache = settings.dcache = "none";
    }
    for (const [name, value] of Object.entries(values)) {
        if ([...SWITCHES, ...WITH_VALUES].includes(name) && name !== "handler") {
            settings[name] = typeof value === "string" ? value : "on";
        }
    }
    if (end < words.length) {
        settings.arguments = words.slice(end + 1).join(" ");
    }
    const names = [...positionals, String(values.handler)].filter((word) => word.endsWith(".s"));
    return { settings, names };
}

/**
 * @param {string} path
 * @returns {(import("./page/programs").Example & { paths: string[] })[]}
 */
function exampleAt(path) {
    const { settings, names } = understand(commandOf(path));
    const paths = names.map((name) => join(dirname(path), name)).filter(existsSync);
    const included = paths.flatMap((each) =>
        (read(each).match(/(?<=^\s*\.include\s+")[^"]+/gm) ?? []).map((name) =>
            join(dirname(each), name),
        ),
    );
    const [, group = "", ...rest] = path.split("/");
    const files = [...new Set([...paths, ...included])].map((each) => ({
        name: basename(each),
        text: read(each),
    }));
    const heading = group.charAt(0).toUpperCase() + group.slice(1).replaceAll("-", " ");
    return /^\s*(main|__start):/m.test(read(path))
        ? [{ group: heading, title: rest.join("/") || group, files, settings, paths }]
        : [];
}

/** A folder with a test suite holds an assignment's answers, which are for the grader. */
export function collectExamples() {
    return readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".s"))
        .filter((name) => !existsSync(join(FOLDER, name.split("/")[0] ?? "", "suite.yaml")))
        .sort()
        .flatMap((name) => exampleAt(join(FOLDER, name)));
}
