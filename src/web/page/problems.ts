// Build errors, the fault that ended a run, and the checker's findings: listed, and at their lines.

import type { Note, Problem, State } from "../protocol";
import { element, link, part } from "./dom";
import type { Editor } from "./editor";
import type { Session } from "./session";

export class Problems {
    private shown = "";

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {}

    redraw(state: State | undefined): void {
        const { build, isStale, generation } = this.session;
        const { faults = [], findings = [] } = (!isStale && state) || {};
        const warnings = findings.map((finding): Problem => ({ ...finding, severity: "warning" }));
        const problems = [...faults, ...build.problems, ...warnings];
        const description = JSON.stringify([generation, problems]);
        if (description !== this.shown) {
            this.shown = description;
            this.editor.showProblems(problems);
            part("problems").replaceChildren(...problems.map((problem) => this.item(problem)));
            part("problems").hidden = problems.length === 0;
        }
    }

    private item(problem: Problem): HTMLElement {
        const label = element("b", {}, `${problem.kind ?? problem.severity}: `);
        return element(
            "li",
            { class: problem.severity },
            element("p", {}, ...this.placeOf(problem), label, problem.text),
            ...problem.notes.map((note) =>
                element("p", { class: "quiet" }, ...this.placeOf(note), note.text),
            ),
        );
    }

    private placeOf({ place }: Note): HTMLElement[] {
        if (!place) {
            return [];
        }
        const name = place.line ? `${place.file}:${place.line}` : place.file;
        return [
            link(name, () => {
                this.editor.moveCursorTo(place);
            }),
        ];
    }
}
