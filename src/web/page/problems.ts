// Build errors, the fault that ended a run, and the checker's findings: listed, and at their lines.

import type { Build, Note, Problem, State } from "../protocol";
import { element, link, part } from "./dom";
import type { Editor } from "./editor";
import type { Session } from "./session";
import { describePlace } from "./values";

export class Problems {
    private shown = "";
    private build: Build | undefined;

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {}

    show(state: State | undefined): void {
        const { build, isStale, remarks, timingAnswer } = this.session;
        part("problems").classList.toggle("is-stale", isStale);
        if (isStale) {
            return; // The editor's marks follow the text until it has been built again.
        }
        const { ending = [], findings = [] } = state ?? {};
        const warnings = findings.map((finding): Problem => ({ ...finding, severity: "warning" }));
        const problems = [...ending, ...build.problems, ...warnings, ...remarks];
        if (timingAnswer.problem && this.session.program.settings.timed) {
            const text = `the run is not timed, because ${timingAnswer.problem}`;
            problems.push({ severity: "warning", text, notes: [] });
        }
        const description = JSON.stringify(problems);
        if (description !== this.shown || build !== this.build) {
            this.shown = description;
            this.build = build;
            this.editor.showProblems(problems);
            part("problems").replaceChildren(...problems.map((problem) => this.item(problem)));
            part("problems").hidden = problems.length === 0;
        }
    }

    private item(problem: Problem): HTMLElement {
        const label = element("b", {}, `${problem.kind ?? problem.severity}: `);
        // The command line ends a finding with its kind, which the label has already given.
        const text = problem.text.replace(` [${problem.kind ?? ""}]`, "");
        return element(
            "li",
            { class: problem.severity },
            element("p", {}, ...this.placeOf(problem), label, text),
            ...problem.notes.map((note) =>
                element("p", { class: "quiet" }, ...this.placeOf(note), note.text),
            ),
        );
    }

    private placeOf({ place }: Note): HTMLElement[] {
        if (!place) {
            return [];
        }
        return [
            link(describePlace(place), () => {
                this.editor.moveCursorTo(place);
            }),
        ];
    }
}
