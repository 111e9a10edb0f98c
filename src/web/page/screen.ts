// All the views together. They are drawn from one scene, in one go.

import { momentOf, type Scene, type State, type Wanted } from "../protocol";
import { Console } from "./console";
import { Controls } from "./controls";
import { part } from "./dom";
import type { Editor } from "./editor";
import { Keyboard } from "./keyboard";
import { Problems } from "./problems";
import type { Screen, Session } from "./session";
import { CachesView } from "./views/caches";
import { DataView } from "./views/data";
import { DatapathView } from "./views/datapath";
import { DisplayView } from "./views/display";
import { FilesView } from "./views/files";
import { Inspector } from "./views/inspector";
import { Lab } from "./views/lab";
import { PipelineView } from "./views/pipeline";
import { RegistersView } from "./views/registers";
import { Sound } from "./views/sound";
import { StackView } from "./views/stack";
import { TestsView } from "./views/tests";
import { TextView } from "./views/text";
import { showModelFields } from "./views/timing_status";
import type { View } from "./views/view";
import { Tabs } from "./widgets";

export class Views implements Screen {
    private readonly controls: Controls;
    private readonly keyboard: Keyboard;
    private readonly console: Console;
    private readonly problems: Problems;
    private readonly inspector: Inspector;
    private readonly registers: RegistersView;
    private readonly lab: Lab;
    private readonly sound = new Sound();
    private readonly tabbed;
    private readonly tabs: Tabs;
    private readonly tests: TestsView;
    private followed = "";

    constructor(
        private readonly session: Session,
        private readonly editor: Editor,
    ) {
        this.controls = new Controls(session);
        this.keyboard = new Keyboard(session);
        this.console = new Console(session);
        this.lab = new Lab(session);
        this.problems = new Problems(session, editor);
        const inspector = (this.inspector = new Inspector(session, editor));
        this.registers = new RegistersView(session, inspector);
        const data = new DataView(session, inspector);
        this.tabbed = {
            text: new TextView(session, editor),
            data,
            stack: new StackView(session, editor, inspector, (address) => {
                this.turnTo("data");
                data.navigator.goTo(address);
            }),
            pipeline: new PipelineView(session),
            datapath: new DatapathView(session),
            caches: new CachesView(session),
            display: new DisplayView(session),
            files: new FilesView(session),
        };
        this.tests = new TestsView(session, editor, (view) => {
            this.turnTo(view);
        });
        this.tabs = new Tabs(part("view-tabs"), () => {
            session.viewShown(["pipeline", "datapath", "caches"].some((id) => !part(id).hidden));
        });
        this.tabs.mark(this.tabs.tabs()[0]);
    }

    programChanged(isAnother: boolean): void {
        const { settings } = this.session.program;
        this.tabbed.display.showSetting();
        showModelFields(settings);
        this.tabbed.files.list();
        this.tests.programChanged(isAnother);
        if (!isAnother) {
            return;
        }
        this.inspector.close();
        if (settings.assignment) {
            return;
        }
        if (settings.bitmap) {
            this.turnTo("display");
        } else if (settings.timed) {
            this.turnTo(settings.dcache && !settings.banks ? "caches" : "pipeline");
        }
    }

    wanted(isFull: boolean): Wanted {
        const views = [this.console, ...this.showing(isFull)];
        const { notesHeard } = this.sound;
        return views.reduce<Wanted>((all, view) => ({ ...all, ...view.wanted() }), { notesHeard });
    }

    show(scene: Scene | undefined, isFull: boolean): void {
        const { isStale } = this.session;
        const isSeeking = scene?.state.phase === "seeking";
        if (isFull) {
            part("machine").classList.toggle("is-empty", !scene);
            part("machine").classList.toggle("is-behind", isStale || isSeeking);
            this.controls.show(scene?.state);
        }
        if (isSeeking) {
            return;
        }
        this.console.show(scene);
        if (scene?.devices) {
            this.lab.show(scene.devices, scene.state);
            this.sound.show(scene.devices, scene.state);
        }
        if (isFull) {
            this.problems.show(scene?.state);
            this.showNextLine(isStale ? undefined : scene?.state);
        }
        if (scene && !isStale) {
            this.showing(isFull).forEach((view) => {
                view.show(scene);
            });
            this.keyboard.show(scene.state);
        }
    }

    beforeRun(): void {
        this.keyboard.beforeRun();
    }

    forgetInput(): void {
        this.console.forgetInput();
    }

    /** While a program runs, only its console and display need every frame. */
    private showing(isFull: boolean): View[] {
        const tabbed = Object.entries(this.tabbed)
            .filter(([id]) => !part(id).hidden && (isFull || id === "display"))
            .map(([, view]) => view);
        return isFull ? [this.inspector, this.registers, ...tabbed] : tabbed;
    }

    /** Before the run begins, the user is still writing, so the editor stays where it is. */
    private showNextLine(state: State | undefined): void {
        const isAtLine =
            state?.phase !== "exited" && (state?.phase !== "running" || this.session.isSlow);
        const moment = state?.hasBegun && isAtLine ? momentOf(state) : "";
        this.editor.showNext(
            isAtLine ? state?.place : undefined,
            moment !== "" && moment !== this.followed,
        );
        this.followed = moment;
    }

    private turnTo(id: keyof typeof this.tabbed | "tests"): void {
        const tab = this.tabs.tabs().find((each) => each.getAttribute("aria-controls") === id);
        if (tab) {
            this.tabs.choose(tab);
        }
    }
}
