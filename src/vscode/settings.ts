// Reads the user's choices among hilo's settings. build.js lists those in the manifest.

import * as vscode from "vscode";

interface Manifest {
    contributes: { configuration: { properties: Record<string, { tags?: string[] }> } };
}

const SECTION = "hilo.options";

/** Each is a name and a value, as in a link to the workbench. */
export function chosenSettings(tag?: "assembler"): [string, string][] {
    const manifest = vscode.extensions.getExtension("hilo.hilo")?.packageJSON as Manifest;
    const chosen: [string, string][] = [];
    for (const [key, { tags }] of Object.entries(manifest.contributes.configuration.properties)) {
        const value = vscode.workspace.getConfiguration().get<string | boolean>(key);
        if (key.startsWith(SECTION) && value && (!tag || tags?.includes(tag))) {
            chosen.push([key.slice(SECTION.length + 1), value === true ? "on" : value]);
        }
    }
    return chosen;
}

export function asOptions(settings: [string, string][]): string[] {
    return settings.map(([name, value]) => (value === "on" ? `--${name}` : `--${name}=${value}`));
}
