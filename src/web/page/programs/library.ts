// All the programs that this browser keeps, and the one that this tab has open. Whatever is opened
// becomes a program with a new id, so it can never take the place of another.

import { Database, newId, type Summary } from "./database";
import { type Contents, contentsOfText, unusedName } from "./files";
import { copyOldPrograms, oldCurrentId } from "./migration";
import { withStorage } from "./preferences";
import { type Cause, type ClashListener, Program, recordsFor } from "./program";

export const DAYS_KEPT = 30;
/** The key of the open program's id: in sessionStorage for this tab, and in localStorage for any. */
const OPEN = "hilo.open";

export const FIRST_PROGRAM = contentsOfText({
    title: "Untitled",
    settings: {},
    files: [
        {
            name: "main.s",
            text: `# Press Run, or choose an example above.

\t.data
hello:\t.asciiz "Hello, world!\\n"

\t.text
main:\tla   $a0, hello
\tli   $v0, 4\t\t# print a string
\tsyscall

\tli   $v0, 10\t\t# exit
\tsyscall
`,
        },
    ],
});

/** The program that this tab, or else any tab, had open last. */
export const lastOpenId = () =>
    withStorage(() => sessionStorage.getItem(OPEN) ?? localStorage.getItem(OPEN));

const isOld = (time?: number) => time !== undefined && Date.now() - time > DAYS_KEPT * 86_400_000;
const isLive = (summary: Summary) => summary.isListed && !summary.deletedAt;

/** Is told of each change to the open program or the list, and when another program is opened. */
type Listener = (cause: Cause | "opened") => void;

export class Library {
    onClash?: ClashListener;
    program: Program;

    private summaries: Summary[] = [];
    private readonly listeners: Listener[] = [];
    /** Tells an opening that a later one has overtaken. */
    private openings = 0;

    private constructor(
        readonly database: Database,
        /** How many of the first release's programs the browser had no room to copy. */
        readonly uncopied: number,
    ) {
        this.program = this.make(FIRST_PROGRAM);
    }

    /** No program is open until `add`, `open` or `reopen` is called. */
    static async load(): Promise<Library> {
        const database = await Database.open();
        const library = new Library(database, await copyOldPrograms(database));
        library.summaries = await database.summaries();
        database.onChangeElsewhere = (id) => void library.readAgain(id);
        // A browser may freeze a tab that is out of sight, and it then hears of nothing.
        document.addEventListener("visibilitychange", () => {
            void library.readAgain(library.program.id);
        });
        return library;
    }

    listen(listener: Listener): void {
        this.listeners.push(listener);
    }

    /** For the menu. No two have the same title. */
    listed(): Summary[] {
        const titles: string[] = [];
        const shown = this.all().filter((each) => isLive(each) || each.id === this.program.id);
        return shown.map((summary) => {
            const title = unusedTitle(summary.title, titles);
            titles.push(title);
            return { ...summary, title };
        });
    }

    deleted(): Summary[] {
        return this.all().filter((summary) => summary.deletedAt);
    }

    private all(): Summary[] {
        const others = this.summaries.filter(({ id }) => id !== this.program.id);
        return [...others, this.program.summary].sort((a, b) => a.createdAt - b.createdAt);
    }

    // ---- Opening ----

    /** One that is not listed joins the menu when it is first changed. */
    add(contents: Contents, isListed = false): void {
        const titles = this.all()
            .filter(isLive)
            .map((summary) => summary.title);
        const program = this.make(
            { ...contents, title: unusedTitle(contents.title, titles) },
            isListed,
        );
        program.storeAll();
        this.openings++;
        this.show(program);
    }

    async open(id: string): Promise<void> {
        const opening = ++this.openings;
        const program = await this.read(id);
        if (program && opening === this.openings) {
            this.show(program);
        }
    }

    /** Opens what this tab had open, or else what any tab opened last, or else the newest. */
    async reopen(): Promise<void> {
        const find = (storage: () => Storage) => {
            const id = withStorage(() => storage().getItem(OPEN) ?? oldCurrentId(storage()));
            return this.summaries.find((summary) => summary.id === id && !summary.deletedAt);
        };
        const own = find(() => sessionStorage);
        const summary = own ?? find(() => localStorage) ?? this.summaries.findLast(isLive);
        const program = summary && (await this.read(summary.id));
        if (program && (own || summary.isListed)) {
            this.show(program);
        } else if (program) {
            // It is still the other tab's own, so this one has a copy.
            const files = program.files.map(({ name, kind, bytes, encoding }) => ({
                name,
                kind,
                bytes,
                encoding,
            }));
            this.add({ ...program.summary, files });
        } else {
            this.add(FIRST_PROGRAM);
        }
    }

    private make(contents: Contents, isListed = false): Program {
        const identity = { id: newId(), createdAt: Date.now(), isListed };
        return new Program(this.database, recordsFor(contents, identity), this.onClash);
    }

    private async read(id: string): Promise<Program | undefined> {
        const summary = (await this.database.summaries()).find((each) => each.id === id);
        const breakpoints = await this.database.breakpoints(id);
        const files = await this.database.files(id);
        return summary && new Program(this.database, { summary, files, breakpoints }, this.onClash);
    }

    private show(program: Program): void {
        this.summaries = this.all();
        this.program.onChange = undefined;
        this.program = program;
        program.onChange = (cause) => {
            this.tell(cause);
        };
        for (const storage of [() => sessionStorage, () => localStorage]) {
            withStorage(() => {
                storage().setItem(OPEN, program.id);
            });
        }
        this.tell("opened");
    }

    private tell(cause: Parameters<Listener>[0]): void {
        this.listeners.forEach((listener) => {
            listener(cause);
        });
    }

    private async readAgain(changedId: string): Promise<void> {
        this.summaries = await this.database.summaries();
        if (changedId === this.program.id) {
            await this.program.readAgain();
        } else {
            this.tell("other tab");
        }
    }

    // ---- Deleting ----

    async deleteOpenProgram(): Promise<void> {
        this.program.changeSummary({ deletedAt: Date.now() });
        this.summaries = this.all();
        await this.reopen();
    }

    async restore(id: string): Promise<void> {
        await this.open(id);
        this.program.changeSummary({ deletedAt: undefined });
    }

    /** For good. */
    async erase(id: string): Promise<void> {
        this.summaries = this.summaries.filter((summary) => summary.id !== id);
        await this.database.erase(id);
    }

    /** Erases what was deleted, or only looked at, long ago. */
    async eraseOld(): Promise<void> {
        for (const { id, isListed, createdAt, deletedAt } of this.all()) {
            if (id !== this.program.id && isOld(isListed ? deletedAt : createdAt)) {
                await this.erase(id);
            }
        }
        for (const file of this.program.deletedFiles.filter(({ deletedAt }) => isOld(deletedAt))) {
            await this.program.eraseFile(file);
        }
    }
}

function unusedTitle(wanted: string, taken: string[]): string {
    return unusedName(wanted, taken, (number) => `${wanted} (${number})`);
}
