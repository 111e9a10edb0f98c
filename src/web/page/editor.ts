// The editor: one CodeMirror view, and a state for each file so that each keeps its own undo history.

import * as commands from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Text, Transaction } from "@codemirror/state";
import * as views from "@codemirror/view";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { areEqual } from "../bytes";
import type { Place, Problem } from "../protocol";
import { element, notify, part } from "./dom";
import type { Engine } from "./engine";
import { FileNote } from "./file_note";
import type { Language } from "./language";
import * as margin from "./margin";
import { lookUp, meanings } from "./meanings";
import { showUnknownBytes } from "./unknown_bytes";
import { Tabs } from "./widgets";
import type { ProgramFile } from "./programs/database";
import { commonEnds, FileText, UNKNOWN } from "./programs/encodings";
import { isInEditor } from "./programs/files";
import type { Library } from "./programs/library";

interface OpenFile {
    text: FileText;
    chosenEncoding: string | undefined;
    state: EditorState;
}

function diagnosticFor(problem: Problem, { text, state: { doc } }: OpenFile): Diagnostic {
    const { line: number = 1, column = 0, length = 0 } = problem.place ?? {};
    const line = doc.line(Math.min(number, doc.lines));
    const at = (bytes: number) => line.from + text.lengthBefore(line.text, bytes);
    const indentation = line.length - line.text.trimStart().length;
    return {
        from: column ? at(column) : line.from + indentation,
        to: column ? at(column + length) : line.to,
        severity: problem.severity === "note" ? "info" : problem.severity,
        message: [problem, ...problem.notes].map((note) => note.text).join("\n"),
    };
}

export class Editor {
    /** Is told when the user turns to a file. */
    onShow?: (id: string) => void;

    private readonly view = new EditorView({ parent: part("editor") });
    private readonly tabs = new Tabs(part("file-tabs"), (tab) => {
        this.choose(tab.dataset.id ?? "");
    });
    private readonly note: FileNote;
    /** By the file's id, so that renaming it, or deleting and restoring it, keeps its history. */
    private readonly openFiles = new Map<string, OpenFile>();
    private shownId: string | undefined;
    private listed = "";
    private problems: Problem[] = [];
    private next: Place | undefined;

    constructor(
        private readonly library: Library,
        private readonly language: Language,
        private readonly engine: Engine,
    ) {
        this.note = new FileNote(library);
    }

    /** The one that is showing. */
    get file(): ProgramFile | undefined {
        return this.library.program.file(this.shownId);
    }

    private get files(): ProgramFile[] {
        return this.library.program.files.filter(isInEditor);
    }

    /** Call this after any change to the program. */
    update(): void {
        const { files } = this;
        const tabs = files.map(({ id, name, kind }) => ({ id, name, kind }));
        if (JSON.stringify(tabs) !== this.listed) {
            this.listed = JSON.stringify(tabs);
            part("file-tabs").replaceChildren(
                ...tabs.map(({ id, name, kind }) =>
                    element(
                        "button",
                        { role: "tab", class: kind, title: name, "data-id": id },
                        name,
                    ),
                ),
            );
        }
        part("editor").hidden = part("edit-file").hidden = files.length === 0;
        part("no-source").hidden = files.length > 0;
        this.showFile((files.find(({ id }) => id === this.shownId) ?? files[0])?.id);
    }

    choose(id: string): void {
        this.showFile(id);
        this.onShow?.(id);
    }

    private showFile(id: string | undefined): void {
        const file = this.library.program.file(id);
        this.shownId = id;
        this.tabs.mark(this.tabs.tabs().find((tab) => tab.dataset.id === id));
        const open = file && this.open(file);
        this.note.show(file, open?.text.encoding);
        if (open && open.state !== this.view.state) {
            this.view.setState(open.state);
            const { head } = open.state.selection.main;
            this.view.dispatch({ effects: EditorView.scrollIntoView(head, { y: "center" }) });
            this.showProblems(this.problems);
            this.markNext();
            this.showHelp(open.state);
        }
    }

    showProblems(problems: Problem[]): void {
        this.problems = problems;
        const open = this.openFiles.get(this.shownId ?? "");
        if (open) {
            const here = problems.filter(
                ({ place }) => place?.line && this.fileAt(place) === this.file,
            );
            const diagnostics = here.map((problem) => diagnosticFor(problem, open));
            this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
        }
    }

    /** Marks the line that runs next, and brings it into sight if `follows`. */
    showNext(place: Place | undefined, follows: boolean): void {
        const isNew = place?.file !== this.next?.file || place?.line !== this.next?.line;
        this.next = place;
        const position = follows && place ? this.turnTo(place) : undefined;
        if (isNew) {
            this.markNext();
        }
        if (position !== undefined) {
            this.view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 60 }) });
        }
    }

    /** `column` counts from 0. */
    moveCursorTo(place: Place, column = 0): void {
        const start = this.turnTo(place);
        if (start !== undefined) {
            const anchor = Math.min(start + column, this.view.state.doc.lineAt(start).to);
            const effects = [
                EditorView.scrollIntoView(anchor, { y: "center" }),
                margin.setFoundLine.of(place.line),
            ];
            this.view.dispatch({ selection: { anchor }, effects });
            this.view.focus();
        }
    }

    toggleBreakpoint(place: Place): void {
        const position = this.turnTo(place);
        if (position !== undefined) {
            margin.toggleBreakpoint(this.view, position);
        }
    }

    lineAt(place: Place): string | undefined {
        const file = this.fileAt(place);
        const text = file && this.open(file).text;
        return text?.encoding === UNKNOWN ? undefined : text?.lines[place.line - 1];
    }

    focus(): void {
        this.view.focus();
    }

    /** An object's line table may give the folder that its source was in. */
    private fileAt({ file: path }: Place): ProgramFile | undefined {
        const { files } = this;
        return (
            files.find(({ name }) => name === path) ??
            files.find(({ name }) => path.endsWith(`/${name}`))
        );
    }

    /** Shows the place's file, and returns where its line starts. */
    private turnTo(place: Place): number | undefined {
        const file = this.fileAt(place);
        if (!file) {
            return undefined;
        }
        this.showFile(file.id);
        const { doc } = this.view.state;
        return doc.line(Math.max(1, Math.min(place.line, doc.lines))).from;
    }

    private markNext(): void {
        const isHere = this.next && this.fileAt(this.next) === this.file;
        this.view.dispatch({
            effects: margin.setNextLine.of(isHere ? this.next?.line : undefined),
        });
    }

    // ---- Between a file's bytes and its state ----

    /** Takes in what another tab, or the program, has written to the file. */
    private open(file: ProgramFile): OpenFile {
        const open = this.openFiles.get(file.id);
        const isReadAlike = open?.chosenEncoding === file.encoding;
        if (
            open &&
            isReadAlike &&
            (open.text.bytes === file.bytes || areEqual(open.text.bytes, file.bytes))
        ) {
            return open;
        }
        const text = new FileText(file.bytes, file.encoding);
        if (open && isReadAlike && text.encoding === open.text.encoding) {
            const [before, after] = [open.state.doc.toString(), text.lines.join("\n")];
            const [head, tail] = commonEnds(before, after);
            const transaction = open.state.update({
                changes: {
                    from: head,
                    to: before.length - tail,
                    insert: after.slice(head, after.length - tail),
                },
                annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
            });
            const isShowing = open.state === this.view.state;
            Object.assign(open, { text, state: transaction.state });
            if (isShowing) {
                this.view.dispatch(transaction);
            }
            return open;
        }
        const fresh = EditorState.create({
            doc: Text.of(text.lines),
            extensions: this.extensions(file.id, text),
        });
        const effects = margin.setBreakpoints.of(this.library.program.breakpointsIn(file.id));
        const opened = {
            text,
            chosenEncoding: file.encoding,
            state: fresh.update({ effects }).state,
        };
        this.openFiles.set(file.id, opened);
        return opened;
    }

    private record(
        id: string,
        { state, docChanged, selectionSet, transactions }: ViewUpdate,
    ): void {
        const open = this.openFiles.get(id);
        if (!open || state !== this.view.state) {
            return;
        }
        open.state = state;
        if (docChanged) {
            this.next = undefined;
        }
        if (docChanged || selectionSet) {
            this.showHelp(state);
        }
        if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote))) {
            this.write(id, open);
        }
        this.library.program.setBreakpoints(id, margin.breakpointLines(state));
    }

    private write(id: string, open: OpenFile): void {
        const { text, state } = open;
        const { encoding } = text;
        text.write(state.doc.toJSON());
        if (text.encoding !== encoding) {
            open.chosenEncoding = undefined;
            notify(`${encoding} has no way to write what you typed, so this file is now UTF-8.`);
        }
        this.library.program.changeFile(id, {
            bytes: text.bytes,
            encoding: open.chosenEncoding,
            isOutput: false,
        });
    }

    private extensions(id: string, { encoding }: FileText): Extension {
        return [
            margin.margin,
            this.language.extension(),
            meanings(
                (line, column) => lookUp(this.engine, this.library.program, id, line, column),
                (definition) => {
                    this.moveCursorTo(definition, definition.from);
                },
            ),
            commands.history(),
            EditorView.lineWrapping,
            views.highlightSpecialChars(),
            encoding === UNKNOWN ? showUnknownBytes : [],
            views.highlightActiveLineGutter(),
            highlightSelectionMatches(),
            indentUnit.of("\t"),
            EditorState.tabSize.of(8),
            EditorView.contentAttributes.of({
                "aria-label": "Source code",
                "aria-describedby": "editor-keys",
            }),
            views.keymap.of([
                { key: "Enter", run: commands.insertNewlineKeepIndent },
                { key: "Tab", run: commands.insertTab, shift: commands.indentLess },
                ...commands.defaultKeymap,
                ...commands.historyKeymap,
                ...searchKeymap,
                ...lintKeymap,
            ]),
            EditorView.updateListener.of((update) => {
                this.record(id, update);
            }),
        ];
    }

    private showHelp(state: EditorState): void {
        const word = this.language.wordAtCursor(state);
        const help = word && [
            element("code", {}, `${word.name} ${word.operands}`),
            ` ${word.summary}`,
        ];
        part("help").replaceChildren(...(help ?? ["Click a line's number to set a breakpoint."]));
    }
}
