// The editor: one CodeMirror view, and a state for each file so that each keeps its own undo history.

import * as commands from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import * as views from "@codemirror/view";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Place, Problem } from "../protocol";
import { element, part } from "./dom";
import type { Language } from "./language";
import { breakpointLines, margin, setBreakpoints, setNextLine, toggleBreakpoint } from "./margin";
import type { SourceFile } from "./programs";
import { Tabs } from "./widgets";

export interface EditorListener {
    onTextChange(): void;
    onBreakpointChange(): void;
}

/** The engine counts columns in bytes of UTF-8, and the editor in UTF-16. */
function diagnosticsFor({ place, ...problem }: Problem, file: string, text: Text): Diagnostic[] {
    if (place?.file !== file || !place.line) {
        return [];
    }
    const line = text.line(Math.min(place.line, text.lines));
    const bytes = new TextEncoder().encode(line.text);
    const at = (column: number) =>
        line.from + new TextDecoder().decode(bytes.subarray(0, column - 1)).length;
    const indentation = line.length - line.text.trimStart().length;
    return [
        {
            from: place.column ? at(place.column) : line.from + indentation,
            to: place.column ? at(place.column + place.length) : line.to,
            severity: problem.severity,
            message: [problem, ...problem.notes].map((note) => note.text).join("\n"),
        },
    ];
}

export class Editor {
    private readonly view = new EditorView({ parent: part("editor") });
    private readonly tabs = new Tabs(part("file-tabs"), (tab) => {
        this.showFile(tab.textContent);
    });
    private readonly states = new WeakMap<SourceFile, EditorState>();
    private files: SourceFile[] = [];
    private problems: Problem[] = [];
    private next: Place | undefined;
    file: SourceFile | undefined;

    constructor(
        private readonly language: Language,
        private readonly listener: EditorListener,
    ) {}

    /** The editor keeps the text and breakpoints of these files up to date. */
    setFiles(files: SourceFile[], shown = files[0]?.name): void {
        this.files = files;
        part("file-tabs").replaceChildren(
            ...files.map((file) => element("button", { role: "tab" }, file.name)),
        );
        this.showFile(shown);
    }

    showProblems(problems: Problem[]): void {
        this.problems = problems;
        const { state } = this.view;
        const name = this.file?.name ?? "";
        const diagnostics = problems.flatMap((each) => diagnosticsFor(each, name, state.doc));
        this.view.dispatch(setDiagnostics(state, diagnostics));
    }

    /** Marks the line that runs next, and brings it into sight. */
    showNext(place: Place | undefined): void {
        if (place?.file !== this.next?.file || place?.line !== this.next?.line) {
            this.next = place;
            const position = place && this.turnTo(place);
            this.markNext();
            if (position !== undefined) {
                this.view.dispatch({
                    effects: EditorView.scrollIntoView(position, { yMargin: 60 }),
                });
            }
        }
    }

    moveCursorTo(place: Place): void {
        const anchor = this.turnTo(place);
        if (anchor !== undefined) {
            const effects = EditorView.scrollIntoView(anchor, { y: "center" });
            this.view.dispatch({ selection: { anchor }, effects });
            this.view.focus();
        }
    }

    toggleBreakpoint(place: Place): void {
        const position = this.turnTo(place);
        if (position !== undefined) {
            toggleBreakpoint(this.view, position);
        }
    }

    focus(): void {
        this.view.focus();
    }

    /** Shows the place's file, and returns where its line starts. */
    private turnTo(place: Place): number | undefined {
        this.showFile(place.file);
        const text = this.view.state.doc;
        const line = Math.max(1, Math.min(place.line, text.lines));
        return this.file?.name === place.file ? text.line(line).from : undefined;
    }

    private showFile(name: string | undefined): void {
        const file = this.files.find((each) => each.name === name);
        if (!file) {
            return;
        }
        this.tabs.mark(this.tabs.tabs()[this.files.indexOf(file)]);
        if (file !== this.file) {
            this.file = file;
            this.view.setState(this.states.get(file) ?? this.stateFor(file));
            const { state } = this.view;
            this.view.dispatch({
                effects: EditorView.scrollIntoView(state.selection.main.head, { y: "center" }),
            });
            this.showProblems(this.problems);
            this.markNext();
            this.showHelp(state);
        }
    }

    private markNext(): void {
        const line = this.next?.file === this.file?.name ? this.next?.line : undefined;
        this.view.dispatch({ effects: setNextLine.of(line) });
    }

    private stateFor(file: SourceFile): EditorState {
        const state = EditorState.create({ doc: file.text, extensions: this.extensions(file) });
        return state.update({ effects: setBreakpoints.of(file.breakpoints ?? []) }).state;
    }

    private extensions(file: SourceFile): Extension {
        return [
            margin,
            this.language.extension(),
            commands.history(),
            EditorView.lineWrapping,
            views.highlightSpecialChars(),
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
                this.record(file, update);
            }),
        ];
    }

    private record(file: SourceFile, { state, docChanged, selectionSet }: ViewUpdate): void {
        this.states.set(file, state);
        const lines = breakpointLines(state);
        const haveMoved = lines.join() !== (file.breakpoints ?? []).join();
        file.breakpoints = lines;
        if (docChanged) {
            file.text = state.doc.toString();
            this.next = undefined;
            this.listener.onTextChange();
        } else if (haveMoved) {
            this.listener.onBreakpointChange();
        }
        if (docChanged || selectionSet) {
            this.showHelp(state);
        }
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
