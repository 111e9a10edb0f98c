// Hovers and go to definition. The answers come from the engine, which gives an editor the same.

import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Meaning, Span } from "../protocol";
import { element } from "./dom";
import type { Engine } from "./engine";
import { chosenMain, projectsFor } from "./project";
import type { Program } from "./programs/program";

/** Asks about a place in one of the program's files. If that file has a main, it is the one that counts. */
export async function lookUp(
    engine: Engine,
    program: Program,
    id: string,
    line: number,
    column: number,
): Promise<Meaning> {
    const { files, settings } = program;
    const [project] = projectsFor(files, settings, chosenMain(files, [id]));
    const file = program.file(id)?.name;
    return project && file
        ? engine.call("lookUp", project, { file, line, from: column, to: column })
        : { hover: "" };
}

export function meanings(
    ask: (line: number, column: number) => Promise<Meaning>,
    goTo: (definition: Span) => void,
): Extension {
    const meaningAt = (state: EditorState, position: number) => {
        const line = state.doc.lineAt(position);
        return ask(line.number, position - line.from);
    };
    const goToDefinition = (view: EditorView, position: number) => {
        const { doc } = view.state;
        void meaningAt(view.state, position).then(({ definition }) => {
            // If the user has typed since, the cursor must stay where it is.
            if (definition && view.state.doc === doc) {
                goTo(definition);
            }
        });
        return true;
    };
    return [
        hoverTooltip(
            async ({ state }, position) => {
                const { word, hover } = await meaningAt(state, position);
                const start = state.doc.lineAt(position).from;
                const create = () => ({ dom: element("pre", {}, hover.trimEnd()) });
                return word ? { pos: start + word.from, end: start + word.to, create } : null;
            },
            { hideOnChange: true },
        ),
        keymap.of([
            { key: "F12", run: (view) => goToDefinition(view, view.state.selection.main.head) },
        ]),
        EditorView.domEventHandlers({
            mousedown(event, view) {
                const isAsking = event.button === 0 && (event.ctrlKey || event.metaKey);
                const position = isAsking ? view.posAtCoords(event) : null;
                return position !== null && goToDefinition(view, position);
            },
        }),
    ];
}
