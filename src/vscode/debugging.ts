// Connects VS Code's debugger to `hilo dap`, and fills in what launch.json leaves out.

import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import type { Hilo } from "./hilo";
import type { Language } from "./language";
import { type Launch, launchOf, refuseVariables } from "./launch";
import { runInTerminal } from "./running";

/** The keys that package.json describes. With no launch.json there are none. */
interface Written extends vscode.DebugConfiguration {
    program?: string | string[];
    cwd?: string;
    suite?: string;
    noDebug?: boolean;
}

/** Without one, Debug would run the program to its end and show nothing. */
function hasBreakpointIn(isWanted: (path: string) => boolean): boolean {
    return vscode.debug.breakpoints.some(
        (each) =>
            each.enabled &&
            (!(each instanceof vscode.SourceBreakpoint) || isWanted(each.location.uri.fsPath)),
    );
}

/** Paths in launch.json count from its `cwd`, or else from the folder that is open. */
async function complete(
    written: Written,
    top: string,
    language: Language,
): Promise<Launch | undefined> {
    const base = resolve(top, written.cwd ?? "");
    const named = [written.program ?? []].flat().map((path) => resolve(base, path));
    const program = named.length ? named : await language.savedProgram();
    if (!program) {
        return undefined;
    }
    const usual = launchOf(program);
    return {
        ...usual,
        stopOnEntry: !hasBreakpointIn((path) => program.includes(path)),
        ...written,
        name: written.name || usual.name,
        program,
        cwd: written.cwd ? base : usual.cwd,
    };
}

export async function debug(launch: vscode.DebugConfiguration) {
    refuseVariables(Object.values(launch).flat().map(String));
    if (await vscode.debug.startDebugging(undefined, launch)) {
        await vscode.commands.executeCommand("workbench.view.debug");
    }
}

export function offerDebugging(hilo: Hilo, language: Language): vscode.Disposable[] {
    const provider: vscode.DebugConfigurationProvider = {
        // The Debug Console has the program's input and output.
        resolveDebugConfiguration: (_, written) => ({
            internalConsoleOptions: "openOnSessionStart",
            ...written,
            type: "hilo",
            request: "launch",
        }),

        // This comes after VS Code has replaced its ${variables}, so it leaves files' names alone.
        async resolveDebugConfigurationWithSubstitutedVariables(folder, written: Written) {
            const top = folder?.uri.fsPath ?? "";
            if (written.suite) {
                const suite = resolve(top, written.suite);
                const stopOnEntry = !hasBreakpointIn((path) => dirname(path) === dirname(suite));
                return { stopOnEntry, ...written, suite };
            }
            const launch = await complete(written, top, language);
            if (launch && written.noDebug) {
                await runInTerminal(hilo, launch);
                return undefined;
            }
            return launch;
        },
    };
    return [
        vscode.debug.registerDebugConfigurationProvider("hilo", provider),
        vscode.debug.registerDebugAdapterDescriptorFactory("hilo", {
            createDebugAdapterDescriptor: () =>
                new vscode.DebugAdapterExecutable(hilo.executable, ["dap"]),
        }),
    ];
}
