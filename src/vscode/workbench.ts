// Shows the workbench in a panel. It gets the program as a link, as it does in a browser.

import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { Hilo } from "./hilo";
import { type Launch, operandFor } from "./launch";
import { chosenSettings } from "./settings";

/** A panel has no address bar, so a script gives it the link before the page's own script runs. */
function withLink(page: string, fragment: string): string {
    const text = JSON.stringify(fragment).replaceAll("<", "\\u003c");
    return page.replace("<script>", () => `<script>location.hash = ${text};</script><script>`);
}

function withSettings(fragment: string): string {
    const fields = new URLSearchParams([...chosenSettings(), ["end", "link"]]);
    return fragment.replace(/end=link$/, () => fields.toString());
}

export async function openWorkbench(context: vscode.ExtensionContext, hilo: Hilo, launch: Launch) {
    const words = [
        "workbench",
        "--link",
        ...launch.program.map((path) => operandFor(path, launch.cwd)),
    ];
    const { status, stdout, stderr } = await hilo.run(words, launch.cwd);
    if (status !== 0) {
        throw new Error(stderr);
    }
    const page = await readFile(context.asAbsolutePath("bin/workbench/index.html"), "utf8");
    const panel = vscode.window.createWebviewPanel(
        "hilo.workbench",
        `Workbench: ${launch.name}`,
        vscode.ViewColumn.Active,
        { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
    );
    panel.webview.html = withLink(page, withSettings(stdout.trim()));
}
