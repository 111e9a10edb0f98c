// Starts the extension. It is a thin client: the hilo program does all the work.

import * as vscode from "vscode";
import { debug, offerDebugging } from "./debugging";
import { Hilo } from "./hilo";
import { Language } from "./language";
import { launchOf } from "./launch";
import { runInTerminal } from "./running";
import { offerTests } from "./testing";
import { openWorkbench } from "./workbench";

function start(context: vscode.ExtensionContext): void {
    const hilo = new Hilo(context);
    const language = new Language(hilo);

    /** A button passes the file of its editor. The Command Palette passes nothing. */
    const onProgram = (command: string, action: (files: string[]) => Thenable<unknown>) =>
        vscode.commands.registerCommand(command, async (file?: vscode.Uri) => {
            const files = await language.savedProgram(file);
            return files && action(files);
        });

    context.subscriptions.push(
        language,
        ...offerDebugging(hilo, language),
        offerTests(hilo),
        onProgram("hilo.run", (files) => runInTerminal(hilo, launchOf(files))),
        onProgram("hilo.debug", (files) => debug(launchOf(files))),
        onProgram("hilo.workbench", (files) => openWorkbench(context, hilo, launchOf(files))),
    );
}

/** In a folder that the user does not trust, there is only highlighting, which needs no code. */
export function activate(context: vscode.ExtensionContext): void {
    if (vscode.workspace.isTrusted) {
        start(context);
    } else {
        const waiting = vscode.workspace.onDidGrantWorkspaceTrust(() => {
            start(context);
        });
        context.subscriptions.push(waiting);
    }
}
