// What to run and how: the keys of launch.json, and the values that they have when there is none.

import { basename, dirname, relative, resolve, sep } from "node:path";
import * as vscode from "vscode";
import { asOptions, chosenSettings } from "./settings";

export interface Launch extends vscode.DebugConfiguration {
    program: string[];
    args: string[];
    options: string[];
    cwd: string;
}

export function folderOf([first = ""]: string[]): vscode.WorkspaceFolder | undefined {
    return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(first));
}

/** The paths in `program` are absolute. */
export function launchOf(program: string[]): Launch {
    const [first = ""] = program;
    return {
        type: "hilo",
        request: "launch",
        name: basename(first),
        program,
        args: [],
        options: asOptions(chosenSettings()),
        cwd: dirname(first),
    };
}

/** Names a file from `cwd`, to keep hilo's messages short, and never so that it is an option. */
export function operandFor(path: string, cwd: string): string {
    const name = relative(cwd, resolve(cwd, path));
    return name.startsWith("-") ? `.${sep}${name}` : name;
}

/** The words that follow `hilo run`. */
export function wordsOf({ program, options, args, cwd }: Launch): string[] {
    const files = program.map((path) => operandFor(path, cwd));
    return [...files, ...options, ...(args.length ? ["--", ...args] : [])];
}

/** VS Code would replace ${NAME} with a value or with a command's result, and has no escape. */
export function refuseVariables(names: string[]): void {
    const name = names.find((each) => /\$\{.*\}/s.test(each));
    if (name) {
        throw new Error(`VS Code reads \${...} in a name as a variable. Rename ${name}.`);
    }
}
