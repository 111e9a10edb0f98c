// The client of `hilo lsp`, which gives errors, hovers, completion and the rest.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import type { Hilo } from "./hilo";
import { asOptions, chosenSettings } from "./settings";

/** A new file is given a name first. Returns where it is, unless the user cancels or saving fails. */
async function saveEverything(file: vscode.Uri): Promise<vscode.Uri | undefined> {
    const saved = file.scheme === "untitled" ? await vscode.workspace.save(file) : file;
    return saved && (await vscode.workspace.saveAll()) ? saved : undefined;
}

/** The focus may be in a terminal or a suite, with the program still in view. */
function fileInView(): vscode.Uri | undefined {
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    return editors.find((editor) => editor?.document.languageId === "mips")?.document.uri;
}

export class Language {
    private readonly watcher = vscode.workspace.createFileSystemWatcher("**/*.{s,asm,mips,inc}");
    private readonly listener: vscode.Disposable;
    private readonly client: LanguageClient;

    constructor(hilo: Hilo) {
        const words = () => ["lsp", ...asOptions(chosenSettings("assembler"))];
        const server = { command: hilo.executable, args: words() };
        this.client = new LanguageClient("hilo", "hilo", server, {
            documentSelector: [
                { language: "mips", scheme: "file" },
                { language: "mips", scheme: "untitled" },
            ],
            synchronize: { fileEvents: this.watcher },
        });
        // The client itself tells the user if the server does not start.
        this.client.start().catch(() => undefined);
        this.listener = vscode.workspace.onDidChangeConfiguration(async () => {
            if (words().join() !== server.args.join()) {
                server.args = words();
                await this.client.restart();
            }
        });
    }

    /** Saves all edits, and gives the paths of the files that form one program with this file. */
    async savedProgram(file = fileInView()): Promise<string[] | undefined> {
        if (!file) {
            throw new Error("Open a MIPS file first, such as one whose name ends in .s or .asm.");
        }
        const saved = await saveEverything(file);
        if (!saved) {
            return undefined;
        }
        const document = await vscode.workspace.openTextDocument(saved);
        const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
        return this.client.sendRequest<string[]>("hilo/program", { textDocument });
    }

    dispose(): void {
        this.watcher.dispose();
        this.listener.dispose();
        void this.client.dispose();
    }
}
