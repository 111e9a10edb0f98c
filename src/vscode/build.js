// Writes the extension's files that come from others: its manifest, grammar and licences.
// Usage: node src/vscode/build.js VERSION TABLES.txt FOLDER

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeGrammar } from "./grammar.js";
import lock from "./package-lock.json" with { type: "json" };
import manifest from "./package.json" with { type: "json" };

const [version = "", tablesPath = "", folder = ""] = process.argv.slice(2);

/** @param {string} path */
function licenceOf(path) {
    const inside = join(import.meta.dirname, path);
    const name = readdirSync(inside).find((each) => /^licen[cs]e/i.test(each)) ?? "LICENSE";
    return `${path.replace("node_modules/", "")}\n\n${readFileSync(join(inside, name), "utf8")}`;
}

/**
 * @param {string} line
 * @returns {[string, object]} An entry in VS Code's settings, which is off or empty at first.
 */
function describeSetting(line) {
    const [name = "", form = "", description = "", tag] = line.split("\t");
    /** @type {object} */
    let value = { type: "boolean", default: false };
    if (form.includes("|")) {
        value = { type: "string", default: "", enum: ["", ...form.split("|")] };
    } else if (form) {
        value = { type: "string", default: "", description: `${form}: ${description}` };
    }
    return [`hilo.options.${name}`, { description, ...value, scope: "window", tags: [tag] }];
}

// The packages are bundled into one CommonJS script, and their licences ask for this notice.
const bundled = Object.entries(lock.packages).filter(([path, facts]) => path && !("dev" in facts));
const forBuilding = { type: undefined, dependencies: undefined, devDependencies: undefined };
const lines = readFileSync(tablesPath, "utf8").trim().split("\n");
const words = lines.filter((line) => !line.includes("\t"));
const settings = lines.filter((line) => line.includes("\t")).map(describeSetting);
Object.assign(manifest.contributes.configuration.properties, Object.fromEntries(settings));

const files = {
    "package.json": JSON.stringify({ ...manifest, version, ...forBuilding }, null, 4),
    "grammar.json": JSON.stringify(makeGrammar(words), null, 4),
    "third-party.txt": bundled.map(([path]) => licenceOf(path)).join("\n\n"),
};
for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text);
}
