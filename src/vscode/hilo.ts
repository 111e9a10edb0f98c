// Finds the hilo program, and runs it. No shell is involved, so a file's name is only ever a name.

import { execFile } from "node:child_process";
import { delimiter, dirname, isAbsolute } from "node:path";
import * as vscode from "vscode";

export interface Outcome {
    /** Undefined if hilo did not start, or was stopped. */
    status: number | undefined;
    stdout: string;
    stderr: string;
}

/** The setting has the scope "machine", so VS Code ignores it in a folder's own settings. */
function findExecutable(context: vscode.ExtensionContext): string {
    const chosen = vscode.workspace.getConfiguration("hilo").get<string>("executable", "");
    if (isAbsolute(chosen)) {
        return chosen;
    }
    if (chosen) {
        // A bare name could be found in the open folder.
        void vscode.window.showWarningMessage(
            "The setting hilo.executable must be a full path. The extension's own hilo is used.",
        );
    }
    return context.asAbsolutePath(process.platform === "win32" ? "bin/hilo.exe" : "bin/hilo");
}

export class Hilo {
    readonly executable: string;

    constructor(context: vscode.ExtensionContext) {
        this.executable = findExecutable(context);
        // So that `hilo sim` and the rest work in VS Code's terminal.
        const variables = context.environmentVariableCollection;
        variables.persistent = false;
        variables.append("PATH", delimiter + dirname(this.executable));
    }

    run(words: string[], cwd: string, signal?: AbortSignal): Promise<Outcome> {
        const options = { cwd, signal, maxBuffer: Infinity, windowsHide: true };
        return new Promise((resolve) => {
            execFile(this.executable, words, options, (error, stdout, stderr) => {
                const code = error ? error.code : 0;
                if (typeof code === "number") {
                    resolve({ status: code, stdout, stderr });
                } else {
                    resolve({ status: undefined, stdout, stderr: error?.message ?? stderr });
                }
            });
        });
    }
}
