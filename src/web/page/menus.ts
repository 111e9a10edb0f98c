// The top bar: choosing, opening, saving and sharing programs.

import { isForTests } from "../marking";
import {
    byId,
    download,
    element,
    notify,
    onClick,
    onFilesChosen,
    onFilesDropped,
    part,
    say,
} from "./dom";
import type { Editor } from "./editor";
import { contentsOfText, isInput } from "./programs/files";
import { asAttemptAt, openHandout, ownHandout } from "./programs/handout";
import { wholeFragment } from "./programs/launcher";
import { FIRST_PROGRAM, type Library } from "./programs/library";
import { linkTo, LONGEST_FRAGMENT, openLink } from "./programs/link";
import { openSuiteAmong } from "./programs/suite_upload";
import { readProgram } from "./programs/upload";

export class Menus {
    private readonly menu = byId("programs", HTMLSelectElement);
    private listed = "";

    constructor(
        private readonly library: Library,
        private readonly editor: Editor,
    ) {
        this.menu.addEventListener("change", () => void library.open(this.menu.value));
        onClick("new", () => {
            library.add(FIRST_PROGRAM);
            editor.focus();
        });
        this.listenToExamples();
        this.listenToFiles();
        this.listenToSharing();
        addEventListener("hashchange", () => void this.openLink());
    }

    listPrograms(): void {
        const { program } = this.library;
        const options = this.library.listed().map(({ title, id }) => [title, id]);
        const listed = JSON.stringify([options, program.id]);
        if (listed !== this.listed) {
            this.listed = listed;
            this.menu.replaceChildren(...options.map(([title, id]) => new Option(title, id)));
            this.menu.value = program.id;
            document.title = `${program.summary.title} · hilo`;
        }
    }

    /** Returns false if neither the page's address nor the page carries a whole program. */
    async openLink(): Promise<boolean> {
        const fragment = (await wholeFragment(location.hash)) || ownHandout();
        const { contents, remark } = openLink(fragment) ?? {};
        const isHandout = contents?.settings.assignment !== undefined;
        const news = isHandout ? await openHandout(this.library, contents) : remark;
        if (contents && !isHandout) {
            this.library.add(contents);
        }
        if (contents) {
            // Without this, a reload would open the link again, in place of the user's changes.
            history.replaceState(null, "", location.href.replace(/#.*/s, ""));
        }
        if (news) {
            notify(news);
        } else if (contents && !isHandout && this.library.listed().length > 1) {
            notify(
                "The link opened as a program of its own. Your work is in the menu at the top left.",
            );
        }
        return contents !== undefined;
    }

    private listenToExamples(): void {
        const examples = byId("examples", HTMLSelectElement);
        examples.append(new Option("Examples…", ""));
        for (const label of new Set(EXAMPLES.map((example) => example.group))) {
            const options = EXAMPLES.flatMap((example, index) =>
                example.group === label ? [new Option(example.title, String(index))] : [],
            );
            examples.append(element("optgroup", { label }, ...options));
        }
        examples.addEventListener("change", () => {
            const example = examples.value ? EXAMPLES[Number(examples.value)] : undefined;
            if (example) {
                this.library.add(contentsOfText(example));
            }
        });
        examples.addEventListener("blur", () => (examples.value = ""));
    }

    private listenToFiles(): void {
        const open = async (chosen: File[]) => {
            if (await openSuiteAmong(this.library, chosen)) {
                return;
            }
            const files = await readProgram(chosen);
            const alone = { title: files.find(isInput)?.name ?? "", files, settings: {} };
            this.library.add(asAttemptAt(this.library.program, files) ?? alone, true);
        };
        onClick("open", () => {
            part("source-picker").click();
        });
        onFilesChosen("source-picker", open);
        onFilesDropped((target) => !part("files").contains(target), open);
        onClick("save", () => {
            const file = this.editor.file ?? this.library.program.files[0];
            if (file) {
                download(file.name, file.bytes);
            }
        });
    }

    private listenToSharing(): void {
        const address = byId("link", HTMLTextAreaElement);
        onClick("share", () => {
            // A suite may have secrets, and a link must not be taken for the reader's own work.
            const { summary, files } = this.library.program;
            const settings = Object.entries(summary.settings).filter(
                ([name]) => name !== "assignment",
            );
            const { fragment, missing } = linkTo({
                ...summary,
                settings: Object.fromEntries(settings),
                files: files.filter((file) => !isForTests(file)),
            });
            const fits = fragment.length <= LONGEST_FRAGMENT;
            const leftOut = missing.length
                ? `A link has no room for ${missing.join(", ")}. Send that separately.`
                : "";
            say(
                "link-problem",
                fits ? leftOut : "This program is too large for a link. Send its files instead.",
            );
            address.value = fits ? location.href.replace(/#.*/s, "") + fragment : "";
            byId("sharing", HTMLDialogElement).showModal();
            address.select();
        });
        onClick("copy-link", async () => {
            try {
                await navigator.clipboard.writeText(address.value);
            } catch {
                notify("The browser would not copy the link. Press Share again, and then Ctrl+C.");
            }
        });
    }
}
