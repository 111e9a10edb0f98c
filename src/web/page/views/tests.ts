// The tests of a program that has a suite. They run in an engine of their own, which Stop ends, so
// even a test with a huge limit holds nothing up. A failure opens in the program's own debugger.

import { isForTests, type TestList, type Verdict } from "../../marking";
import { button, element, link, part, setText } from "../dom";
import type { Editor } from "../editor";
import { Engine } from "../engine";
import { isInput } from "../programs/files";
import type { Session } from "../session";
import { counted } from "../values";

const total = (tests: TestList["tests"]) =>
    Number(tests.reduce((sum, { points }) => sum + Number(points), 0).toPrecision(10));

export class TestsView {
    private readonly tab = element("button", { role: "tab", "aria-controls": "tests" }, "Tests");
    private readonly runner = button("Run tests", () => this.run());
    private readonly stopper = button("Stop", () => {
        this.stop("The tests were stopped.");
    });
    private readonly score = element("span", { id: "tests-score", "aria-live": "polite" });
    private readonly notes = element("pre", { id: "tests-notes" });
    private readonly list = element("ol", { id: "tests-list", "aria-label": "Tests" });
    private readonly banner = element("p", { id: "debugged-test", class: "note", hidden: "" });
    private readonly engine = new Engine();

    private tests: TestList["tests"] = [];
    private verdicts: Verdict[] = [];
    private isRunning = false;
    /** Tells an answer of the engine that a later question has overtaken. */
    private questions = 0;
    /** The versions of the suite's files, and of those that the verdicts are about. */
    private listed = "";
    private marked = "";

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
        private readonly turnTo: (view: "tests" | "text") => void,
    ) {
        this.runner.className = "primary";
        part("inspector").before(
            element(
                "div",
                { id: "tests", role: "tabpanel", "aria-label": "Tests", hidden: "" },
                element("div", { class: "strip" }, this.runner, this.stopper, this.score),
                element("div", { class: "scrolls", tabindex: "0" }, this.notes, this.list),
            ),
        );
        part("editor").before(this.banner);
        this.engine.onFailure = (reason) => {
            this.stop(`The tests could not go on, perhaps for lack of memory (${reason}).`);
        };
    }

    programChanged(isAnother: boolean): void {
        const suite = this.versions(isForTests);
        if (suite !== this.listed || isAnother) {
            this.listed = suite;
            this.tests = this.verdicts = [];
            this.stop("");
            if (this.session.test) {
                this.leaveTest();
            }
            this.showTab(suite !== "");
        }
        if (this.verdicts.length > 0 && !this.isRunning) {
            this.showScore();
        }
    }

    private showTab(hasSuite: boolean): void {
        if (hasSuite) {
            part("view-tabs").prepend(this.tab);
            this.turnTo("tests");
            void this.open().then((isOpen) => {
                if (isOpen) {
                    this.showScore();
                }
            });
            return;
        }
        if (!part("tests").hidden) {
            this.turnTo("text");
        }
        this.tab.remove();
    }

    private versions(isWanted: typeof isInput): string {
        return this.session.program.files
            .filter(isWanted)
            .map(({ version }) => version)
            .join();
    }

    private workVersions(): string {
        return this.versions(({ kind }) => kind !== "data");
    }

    // ---- Marking ----

    /** Gives the engine the program as it is now. Returns whether its tests can be run. */
    private async open(): Promise<boolean> {
        const question = ++this.questions;
        const files = this.session.program.files.map((file) => ({
            name: file.name,
            bytes: file.bytes,
            isInput: isInput(file) && !isForTests(file),
        }));
        const answer = await this.engine.call("openSuite", { files, settings: {} });
        if (question !== this.questions) {
            return false;
        }
        if (answer.problem !== undefined) {
            this.stop("The suite has a mistake.");
            setText(this.notes, answer.problem);
            return false;
        }
        this.tests = answer.tests;
        this.showList();
        return true;
    }

    private async run(): Promise<void> {
        if (this.isRunning) {
            return;
        }
        this.verdicts = [];
        this.marked = this.workVersions();
        this.setRunning(true);
        if (!(await this.open())) {
            return;
        }
        for (const index of this.tests.keys()) {
            setText(this.score, `Running test ${index + 1} of ${this.tests.length}…`);
            this.verdicts.push(await this.engine.call("mark", index));
            this.list.children[index]?.replaceWith(this.item(index));
        }
        this.setRunning(false);
        this.showNotes();
        this.showScore();
        this.list.querySelector(".failed")?.scrollIntoView({ block: "nearest" });
    }

    /** The engine's calls in progress never answer, so this ends a `run` too. */
    private stop(reason: string): void {
        this.engine.stop();
        this.setRunning(false);
        this.showList();
        setText(this.score, reason);
    }

    private setRunning(isRunning: boolean): void {
        this.isRunning = isRunning;
        this.runner.ariaDisabled = String(isRunning);
        this.stopper.hidden = !isRunning;
    }

    // ---- Results ----

    private showScore(): void {
        const isOld = this.verdicts.length > 0 && this.marked !== this.workVersions();
        const passed = this.tests.filter((_, index) => this.verdicts[index]?.passed);
        const possible = counted(total(this.tests), "point");
        const tests = counted(this.tests.length, "test");
        const score = `${total(passed)} of ${possible}, ${passed.length} of ${tests}`;
        this.list.classList.toggle("is-old", isOld);
        if (this.verdicts.length === 0) {
            setText(this.score, `${tests}, worth ${possible}`);
        } else {
            setText(this.score, isOld ? `${score}, before your edit` : score);
        }
    }

    private showNotes(): void {
        const lines = this.verdicts.flatMap(({ notes }) => notes.split("\n").filter(Boolean));
        setText(this.notes, [...new Set(lines)].join("\n"));
    }

    private showList(): void {
        this.list.classList.remove("is-old");
        this.list.replaceChildren(...this.tests.map((_, index) => this.item(index)));
        this.showNotes();
    }

    private item(index: number): HTMLElement {
        const { name = "", points = "" } = this.tests[index] ?? {};
        const verdict = this.verdicts[index];
        const outcome = verdict?.passed ? "pass" : "FAIL";
        const heading = element(
            "p",
            {},
            element("b", {}, verdict ? outcome : ""),
            element("span", { class: "spring" }, name),
            element("span", { class: "quiet" }, counted(Number(points), "point")),
        );
        if (verdict?.ran !== false) {
            heading.append(button("Debug", () => this.debug(index), `Debug ${name}`));
        }
        if (!verdict || verdict.passed) {
            return element("li", {}, heading);
        }
        // A program that does not assemble fails every test for one reason, which is shown once.
        const isRepeat = !verdict.ran && verdict.message === this.verdicts[index - 1]?.message;
        const lines = isRepeat ? ["(for the same reason)"] : verdict.message.split("\n");
        const message = element("pre", {}, ...lines.map((line) => this.line(index, line)));
        return element("li", { class: "failed" }, heading, message);
    }

    /** A step at the start of a line opens in the debugger, and a place in the editor. */
    private line(index: number, text: string): HTMLElement {
        const [called, step] = /^step (\d+)(?=.*: called )/.exec(text) ?? [];
        const [place, file = "", line] = /^(\S[^:]*):(\d+)(?::\d+)?(?=: )/.exec(text) ?? [];
        const start: HTMLElement[] = [];
        if (called) {
            start.push(link(called, () => this.debug(index, step)));
        } else if (place && this.session.program.files.some(({ name }) => name === file)) {
            start.push(
                link(place, () => {
                    this.editor.moveCursorTo({ file, line: Number(line) });
                }),
            );
        }
        return element("span", {}, ...start, `${text.slice(start[0]?.textContent.length)}\n`);
    }

    // ---- Debugging ----

    /** With no step, the engine opens the one that fails. */
    private async debug(index: number, step = "0"): Promise<void> {
        const test = { "debugged-test": String(index + 1), "debugged-step": step };
        this.session.test = test;
        this.session.restart();
        const title = `Debugging the test “${this.tests[index]?.name ?? ""}”`;
        this.showBanner(`${title}…`);
        const state = await this.session.ask("state");
        if (this.session.test !== test) {
            return;
        }
        const { news = "" } = this.session.build;
        const [, chosen] = /^this is (step \d+)/m.exec(news) ?? [];
        const [, time, instruction] = /sees at (\S+): goto (\d+)$/m.exec(news) ?? [];
        const goThere = () => {
            this.session.stepForward("stepInstruction"); // The run must have begun.
            this.session.goTo(Number(instruction));
        };
        this.showBanner(
            chosen ? `${title}, ${chosen}` : title,
            time ? [button(`Go to ${time}`, goThere)] : [],
        );
        if (state?.place) {
            this.editor.moveCursorTo(state.place);
        }
    }

    private showBanner(text: string, buttons: HTMLElement[] = []): void {
        const leave = button("Leave the test", () => {
            if (this.session.isStale) {
                this.session.renewEngine(); // It may be in an endless loop, seeking the step that fails.
            }
            this.leaveTest();
        });
        this.banner.replaceChildren(element("span", { class: "spring" }, text), ...buttons, leave);
        this.banner.hidden = false;
    }

    private leaveTest(): void {
        this.banner.hidden = true;
        this.session.test = undefined;
        this.session.restart();
    }
}
