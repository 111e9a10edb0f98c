// Packs the engine, its worker, the page and the course examples into one HTML file.
// Usage: node src/web/build.js ENGINE.wasm PAGE.html LICENCE...

import { buildSync } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { collectExamples } from "./examples.js";

const LARGEST_PAGE = 2_000_000;
const [enginePath = "", pagePath = "", ...libraryLicences] = process.argv.slice(2);
const here = import.meta.dirname;

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants Those that constants.d.ts declares.
 */
function bundle(entry, constants = {}) {
    const { outputFiles } = buildSync({
        entryPoints: [join(here, entry)],
        bundle: true,
        minify: true,
        write: false,
        define: Object.fromEntries(
            Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
        ),
    });
    // "<!--" would change where HTML thinks that the script ends. esbuild sees to "</script".
    return outputFiles.map((file) => file.text.replaceAll("<!--", "\\x3c!--")).join("");
}

/** The page carries copies of the editor's packages and of libraries, whose licences ask for this. */
function licences() {
    const folder = join(here, "node_modules");
    const packages = ["@codemirror", "@lezer", "@marijn"]
        .flatMap((scope) => readdirSync(join(folder, scope)).map((name) => `${scope}/${name}`))
        .concat("crelt", "style-mod", "w3c-keyname");
    const texts = packages.map((name) => readFileSync(join(folder, name, "LICENSE"), "utf8"));
    texts.push("It also contains libyaml and PCRE2.\n");
    texts.push(...libraryLicences.map((path) => readFileSync(path, "utf8")));
    return `This page contains ${packages.join(", ")}.\n\n${[...new Set(texts)].join("\n")}`;
}

const script = bundle("page/main.ts", {
    WORKER_SOURCE: bundle("worker/worker.ts", {
        ENGINE: gzipSync(readFileSync(enginePath)).toString("base64"),
    }),
    EXAMPLES: collectExamples(),
});
const page = readFileSync(join(here, "page/index.html"), "utf8")
    .replace("<!-- timing -->", () => readFileSync(join(here, "page/views/timing.html"), "utf8"))
    .replace("<!-- dialogs -->", () => readFileSync(join(here, "page/dialogs.html"), "utf8"))
    .replace("<!-- style -->", () => `<style>${bundle("page/style.css")}</style>`)
    .replace("<!-- script -->", () => `<script>${script}</script>\n<!--\n${licences()}-->`);

if (Buffer.byteLength(page) >= LARGEST_PAGE) {
    throw new Error(`the page has ${Buffer.byteLength(page)} bytes; the limit is ${LARGEST_PAGE}`);
}
writeFileSync(pagePath, page);
