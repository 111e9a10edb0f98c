// Puts the workbench together.

import type { State } from "../protocol";
import { Console } from "./console";
import { Controls } from "./controls";
import { byId, onClick, part } from "./dom";
import { Editor } from "./editor";
import { Language } from "./language";
import { Problems } from "./problems";
import { currentProgram, programWith, rememberChoice } from "./programs";
import { Session } from "./session";
import { onSettingChange, showSettings } from "./settings";
import { CachesView } from "./views/caches";
import { DataView } from "./views/data";
import { DisplayView } from "./views/display";
import { FilesView } from "./views/files";
import { Inspector } from "./views/inspector";
import { PipelineView } from "./views/pipeline";
import { RegistersView } from "./views/registers";
import { StackView } from "./views/stack";
import { TextView } from "./views/text";
import { makeSplitter, Tabs } from "./widgets";
import { FIRST_PROGRAM, Workspace } from "./workspace";

const FULL_REDRAW_GAP = 200;
let nextFullRedraw = 0;

const session = new Session(currentProgram() ?? programWith(FIRST_PROGRAM), redraw);
const language = new Language((mnemonic) => session.engine.call("entry", mnemonic));
const editor = new Editor(language, { onTextChange: rebuild, onBreakpointChange });
const workspace = new Workspace(session, editor, ({ settings }) => {
    showSettings(settings);
    views.display.showSetting();
    inspector.close();
    if (settings.bitmap) {
        chooseView("display");
    } else if (settings.timed) {
        chooseView(settings.dcache ? "caches" : "pipeline");
    }
});

const controls = new Controls(session);
const programConsole = new Console(session);
const problems = new Problems(session, editor);
const inspector = new Inspector(session, editor);
const registers = new RegistersView(session, inspector);
const views = {
    text: new TextView(session, editor),
    data: new DataView(session, inspector),
    stack: new StackView(session, editor, inspector),
    pipeline: new PipelineView(session),
    caches: new CachesView(session),
    display: new DisplayView(session, changeSetting),
    files: new FilesView(session, rebuild),
};
const viewTabs = new Tabs(part("view-tabs"), (tab) => {
    session.wantsTiming = ["pipeline", "caches"].includes(tab.getAttribute("aria-controls") ?? "");
    session.refresh();
});

/** While a program runs, only its console and display need every frame. */
async function redraw(state: State | undefined): Promise<void> {
    const isRunning = state?.phase === "running";
    if (isRunning && performance.now() < nextFullRedraw) {
        await Promise.all([
            programConsole.redraw(state),
            part("display").hidden || views.display.redraw(),
        ]);
    } else {
        await redrawAll(state);
        nextFullRedraw = isRunning && !controls.isSlow() ? performance.now() + FULL_REDRAW_GAP : 0;
    }
}

async function redrawAll(state: State | undefined): Promise<void> {
    const isAtLine = state?.phase !== "exited" && (state?.phase !== "running" || controls.isSlow());
    editor.showNext(state?.furthest && isAtLine && !session.isStale ? state.place : undefined);
    problems.redraw(state);
    inspector.begin(state);
    part("machine").classList.toggle("is-empty", !state);
    const shown = Object.entries(views).flatMap(([id, view]) => (part(id).hidden ? [] : [view]));
    await Promise.all([
        programConsole.redraw(state),
        ...(state ? [registers, inspector, ...shown].map((view) => view.redraw(state)) : []),
    ]);
    // Last, so that when it says that the program has stopped, all else shows where.
    controls.redraw(state);
}

function chooseView(id: keyof typeof views): void {
    viewTabs
        .tabs()
        .find((tab) => tab.getAttribute("aria-controls") === id)
        ?.click();
}

function rebuild(): void {
    workspace.changed();
    session.edited();
}

function onBreakpointChange(): void {
    workspace.changed();
    session.breakpointsChanged();
}

function changeSetting(name: string, value: string): void {
    const settings = Object.entries({ ...session.program.settings, [name]: value });
    session.program.settings = Object.fromEntries(settings.filter(([, each]) => each));
    workspace.changed();
    session.refresh();
}

onSettingChange((name, value, isTiming) => {
    changeSetting(name, value);
    if (isTiming) {
        session.repeat();
    } else {
        session.edited();
    }
});
onClick("dismiss", () => (part("notice").hidden = true));
rememberChoice(byId("theme", HTMLSelectElement), (scheme) => {
    document.documentElement.style.colorScheme = scheme;
});
document.querySelectorAll<HTMLElement>("[role=separator]").forEach(makeSplitter);
chooseView("text");
workspace.start();
void session.engine.call("words").then((words) => {
    language.learn(words);
});
