// What the editor knows of MIPS assembly: colours, completion and help. The words themselves come
// from the engine's tables.

import { autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Word } from "../protocol";

const LABEL = /[\w.$]+\s*:/;
const LEADING_LABELS = new RegExp(`^\\s*(?:${LABEL.source}\\s*)*`);

function nextToken(stream: StringStream, line: { hasMnemonic: boolean }): string | null {
    if (stream.sol() || stream.eat(";")) {
        line.hasMnemonic = false;
    }
    if (stream.eatSpace() || stream.current()) {
        return null;
    }
    if (stream.match(/^#.*/)) {
        return "comment";
    }
    if (stream.match(/^"(?:\\.|[^"\\])*"?|^'(?:\\.|[^'\\])*'?/)) {
        return "string";
    }
    if (!line.hasMnemonic && stream.match(new RegExp(`^${LABEL.source}`))) {
        return "labelName";
    }
    if (!line.hasMnemonic && stream.match(/^[.a-z_][\w.]*/i)) {
        line.hasMnemonic = true;
        return stream.current().startsWith(".") ? "meta" : "keyword";
    }
    if (stream.match(/^\$\w+/)) {
        return "variableName";
    }
    if (stream.match(/^-?\d[\w.]*/)) {
        return "number";
    }
    stream.match(/^[\w.]+|^[^]/);
    return null;
}

const mips = StreamLanguage.define({
    startState: () => ({ hasMnemonic: false }),
    token: nextToken,
    languageData: { commentTokens: { line: "#" } },
});

const colours = tagHighlighter([
    { tag: tags.comment, class: "syntax-comment" },
    { tag: tags.string, class: "syntax-string" },
    { tag: tags.labelName, class: "syntax-label" },
    { tag: tags.meta, class: "syntax-directive" },
    { tag: tags.keyword, class: "syntax-mnemonic" },
    { tag: tags.variableName, class: "syntax-register" },
    { tag: tags.number, class: "syntax-number" },
]);

/** The instruction or directive on the line that holds `position`, and where it stands. */
function mnemonicAt(state: EditorState, position: number) {
    const line = state.doc.lineAt(position);
    const start = LEADING_LABELS.exec(line.text)?.[0].length ?? 0;
    const name = /^[\w.]*/.exec(line.text.slice(start))?.[0].toLowerCase() ?? "";
    return { name, from: line.from + start };
}

function labelsIn(state: EditorState): Completion[] {
    const labels = state.doc.toString().matchAll(/^[ \t]*([a-z_][\w.]*):/gim);
    return Array.from(labels, (match) => ({ label: match[1] ?? "" }));
}

export class Language {
    private readonly words = new Map<string, Word>();
    private readonly mnemonics: Completion[] = [];
    private readonly registers: Completion[] = [];

    learn(words: Word[]): void {
        for (const word of words) {
            this.words.set(word.name, word);
            const list = word.name.startsWith("$") ? this.registers : this.mnemonics;
            list.push({ label: word.name, detail: word.operands, info: word.summary });
        }
    }

    /** The instruction or directive on the cursor's line. */
    wordAtCursor(state: EditorState): Word | undefined {
        return this.words.get(mnemonicAt(state, state.selection.main.head).name);
    }

    extension(): Extension {
        return [
            mips,
            syntaxHighlighting(colours),
            // With nothing selected at first, Enter after a whole word starts a new line.
            autocompletion({
                override: [(context) => this.complete(context)],
                selectOnOpen: false,
                icons: false,
            }),
        ];
    }

    private complete(context: CompletionContext) {
        const typed = context.matchBefore(/[\w.$]*/);
        const isInText = context.matchBefore(/[#"'].*/) !== null;
        if (!typed || isInText || (!context.explicit && !/^[a-z_.$]/i.test(typed.text))) {
            return null;
        }
        const isMnemonic = typed.from === mnemonicAt(context.state, context.pos).from;
        const operands = () => (typed.text[0] === "$" ? this.registers : labelsIn(context.state));
        const options = isMnemonic ? this.mnemonics : operands();
        return { from: typed.from, options, validFor: /^[\w.$]+$/ };
    }
}
