// Runs a program in a terminal, where it can read lines and single keys.

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Hilo } from "./hilo";
import { folderOf, type Launch, refuseVariables, wordsOf } from "./launch";

const isOurs = ({ task }: vscode.TaskExecution) => task.definition.type === "hilo";

function stop(execution: vscode.TaskExecution): Promise<void> {
    return new Promise((resolve) => {
        const listener = vscode.tasks.onDidEndTask((ended) => {
            if (isOurs(ended.execution)) {
                listener.dispose();
                resolve();
            }
        });
        execution.terminate();
    });
}

/** It is a task, because a task's terminal needs no shell, and stays open when the program ends. */
export async function runInTerminal(hilo: Hilo, launch: Launch): Promise<void> {
    // With no folder open, VS Code starts a task's terminal only in the home folder.
    const cwd = vscode.workspace.workspaceFolders?.length ? launch.cwd : homedir();
    const words = ["run", ...wordsOf({ ...launch, cwd })];
    refuseVariables([cwd, ...words]);
    const task = new vscode.Task(
        { type: "hilo" },
        folderOf(launch.program) ?? vscode.TaskScope.Workspace,
        "run",
        "hilo",
        new vscode.ProcessExecution(hilo.executable, words, { cwd }),
        [],
    );
    task.presentationOptions = { focus: true, clear: true, echo: false };
    await Promise.all(vscode.tasks.taskExecutions.filter(isOurs).map(stop));
    await vscode.tasks.executeTask(task);
}
