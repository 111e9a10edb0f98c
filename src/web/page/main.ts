// Puts the workbench together.

import { listenToDeleting } from "./deleted";
import { byId, dismissNotice, notify, onClick, say, withdrawUndo } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { Language } from "./language";
import { Menus } from "./menus";
import { Naming } from "./naming";
import { Views } from "./screen";
import { Session } from "./session";
import { listenToSettings, showSettings } from "./settings";
import { counted } from "./values";
import { makeSplitter } from "./widgets";
import { Library } from "./programs/library";
import { rememberChoice } from "./programs/preferences";

function reportStorage(library: Library): void {
    const { database, uncopied } = library;
    database.onRefusal = (names) => {
        const advice = "Use Save before you leave the page, or make room with Erase under Deleted.";
        say(
            "not-kept",
            names.join() && `This browser is not keeping ${names.join(", ")}. ${advice}`,
        );
    };
    database.onRefusal(database.refusedNames());
    library.onClash = (name, copy) => {
        notify(`Two tabs changed ${name} at once. The earlier text is kept as ${copy}.`);
    };
    if (uncopied) {
        notify(
            `The browser would not copy ${counted(uncopied, "program")} from an earlier hilo. Nothing is lost: make room, and load this page again.`,
        );
    }
}

function reportFailure(reason: unknown): void {
    document.body.hidden = false;
    notify(
        `The workbench could not start (${String(reason)}). It needs a browser from 2024 or later.`,
    );
}

async function start(): Promise<void> {
    const engine = new Engine();
    engine.onFailure = reportFailure;
    const [library, table, words] = await Promise.all([
        Library.load(),
        engine.call("settings"),
        engine.call("words"),
    ]);
    const language = new Language();
    language.learn(words);
    const session = new Session(engine, library, table);
    const editor = new Editor(library, language, engine);
    const views = (session.screen = new Views(session, editor));
    const menus = new Menus(library, editor);
    new Naming(library, editor);
    listenToSettings(library, table);
    listenToDeleting(library);
    reportStorage(library);

    editor.onShow = (id) => {
        session.fileShown(id);
    };
    library.listen((cause) => {
        document.body.hidden = false;
        if (cause === "opened") {
            withdrawUndo();
        }
        const { isListed, deletedAt } = library.program.summary;
        if (cause === "other tab" && isListed && deletedAt) {
            notify("This program was deleted in another tab. Editing it brings it back.", () => {
                library.program.changeSummary({ deletedAt: undefined });
            });
        }
        session.programChanged(cause);
        editor.update();
        menus.listPrograms();
        showSettings(library);
        views.programChanged(cause === "opened");
    });
    if (!(await menus.openLink())) {
        await library.reopen();
    }
    await library.eraseOld();
}

onClick("dismiss", () => {
    dismissNotice();
});
rememberChoice(byId("theme", HTMLSelectElement), (scheme) => {
    document.documentElement.style.colorScheme = scheme;
});
document.querySelectorAll<HTMLElement>("[role=separator]").forEach(makeSplitter);
start().catch(reportFailure);
