// The editor's marks: breakpoints in the margin, the line that runs next, and the one that a link
// has led to.

import {
    type EditorState,
    MapMode,
    RangeSet,
    StateEffect,
    StateField,
    type Transaction,
} from "@codemirror/state";
import {
    Decoration,
    EditorView,
    gutter,
    GutterMarker,
    keymap,
    lineNumbers,
} from "@codemirror/view";
import { element } from "./dom";

class Dot extends GutterMarker {
    override toDOM() {
        return element("span", { class: "breakpoint" });
    }
}

const DOT = new Dot();

export const setBreakpoints = StateEffect.define<number[]>();
export const setNextLine = StateEffect.define<number | undefined>();
export const setFoundLine = StateEffect.define<number | undefined>();

function startsOf(state: EditorState, lines: number[]): number[] {
    return lines.filter((line) => line <= state.doc.lines).map((line) => state.doc.line(line).from);
}

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
    create: () => RangeSet.empty as RangeSet<GutterMarker>,
    update(dots, transaction) {
        let lines = transaction.effects.find((effect) => effect.is(setBreakpoints))?.value;
        if (!lines && transaction.docChanged) {
            // A dot follows its line's text, even when Enter is pressed at the very start of it.
            lines = positionsOf(dots).flatMap((from) => {
                const moved = transaction.changes.mapPos(from, 1, MapMode.TrackDel);
                return moved === null ? [] : [transaction.newDoc.lineAt(moved).number];
            });
        }
        const starts = lines && startsOf(transaction.state, [...new Set(lines)]);
        return starts
            ? RangeSet.of(
                  starts.map((from) => DOT.range(from)),
                  true,
              )
            : dots;
    },
});

/** Gives a class to the line that `setter` names, until a transaction that `clears` it. */
function lineMark(
    className: string,
    setter: typeof setNextLine,
    clears: (transaction: Transaction) => boolean,
) {
    const decoration = Decoration.line({ class: className });
    return StateField.define({
        create: () => Decoration.none,
        update(mark, transaction) {
            const effect = transaction.effects.find((each) => each.is(setter));
            if (!effect) {
                return clears(transaction) ? Decoration.none : mark;
            }
            const starts = startsOf(transaction.state, effect.value ? [effect.value] : []);
            return Decoration.set(starts.map((from) => decoration.range(from)));
        },
        provide: (field) => EditorView.decorations.from(field),
    });
}

function positionsOf(dots: RangeSet<GutterMarker>): number[] {
    const positions: number[] = [];
    dots.between(0, Infinity, (from) => {
        positions.push(from);
    });
    return positions;
}

export function breakpointLines(state: EditorState): number[] {
    return positionsOf(state.field(breakpoints)).map((from) => state.doc.lineAt(from).number);
}

export function toggleBreakpoint(view: EditorView, position: number): boolean {
    const line = view.state.doc.lineAt(position).number;
    const lines = new Set(breakpointLines(view.state));
    const wasSet = lines.delete(line);
    view.dispatch({
        effects: [
            setBreakpoints.of(wasSet ? [...lines] : [...lines, line]),
            EditorView.announce.of(`Breakpoint ${wasSet ? "removed" : "set"}, line ${line}`),
        ],
    });
    return true;
}

const domEventHandlers = {
    mousedown: (view: EditorView, line: { from: number }) => toggleBreakpoint(view, line.from),
};

export const margin = [
    breakpoints,
    lineMark("next-line", setNextLine, ({ docChanged }) => docChanged),
    lineMark("found-line", setFoundLine, ({ docChanged, selection }) => docChanged || !!selection),
    gutter({
        class: "breakpoints",
        markers: (view) => view.state.field(breakpoints),
        renderEmptyElements: true,
        domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([
        { key: "F9", run: (view) => toggleBreakpoint(view, view.state.selection.main.head) },
    ]),
];
