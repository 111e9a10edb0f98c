// The open program. Each change to it is stored at once, and changes from other tabs are taken in.

import { areEqual } from "../../bytes";
import type { FileChange, Place, Settings } from "../../protocol";
import { type Database, newId, type ProgramFile, type Records, type Summary } from "./database";
import { type Contents, type FileContents, isInEditor, unusedFileName } from "./files";

export type Cause = "user" | "run" | "other tab";
/** Is told that two tabs wrote one file, and the name under which the earlier text now is. */
export type ClashListener = (name: string, copy: string) => void;

export function recordsFor(
    { title, settings, files }: Contents,
    identity: Pick<Summary, "id" | "createdAt" | "isListed">,
): Records {
    const linesByFile: Record<string, number[]> = {};
    const records = files.map(({ breakpoints = [], ...file }, rank): ProgramFile => {
        const id = newId();
        linesByFile[id] = breakpoints;
        const name = unusedFileName(file.name, files.slice(0, rank));
        return { ...file, name, id, version: id, program: identity.id, rank, savedAt: Date.now() };
    });
    return {
        summary: { ...identity, title, settings: { ...settings } },
        files: records,
        breakpoints: { id: identity.id, linesByFile },
    };
}

/** Live before deleted, and then the latest first. Every tab comes to the same order. */
function byClaim(a: ProgramFile, b: ProgramFile): number {
    const deleted = Number(Boolean(a.deletedAt)) - Number(Boolean(b.deletedAt));
    return deleted || b.savedAt - a.savedAt || a.version.localeCompare(b.version);
}

export class Program {
    onChange?: (cause: Cause) => void;

    summary: Summary;
    private readonly linesByFile: Record<string, number[]>;
    /** Deleted ones too. */
    private all = new Map<string, ProgramFile>();
    /** Another tab has erased it, so the next change must store all of it again. */
    private isErased = false;

    constructor(
        private readonly database: Database,
        { summary, files, breakpoints }: Records,
        private readonly onClash?: ClashListener,
    ) {
        this.summary = summary;
        this.linesByFile = breakpoints.linesByFile;
        this.adopt(files);
    }

    get id(): string {
        return this.summary.id;
    }

    get settings(): Settings {
        return this.summary.settings;
    }

    get files(): ProgramFile[] {
        const live = [...this.all.values()].filter((file) => !file.deletedAt);
        return live.sort((a, b) => a.rank - b.rank || a.id.localeCompare(b.id));
    }

    get deletedFiles(): ProgramFile[] {
        return [...this.all.values()].filter((file) => file.deletedAt);
    }

    /** What its console is read in: the one that was chosen for its source. */
    get encoding(): string {
        return (
            this.files.find((file) => file.kind === "source" && file.encoding)?.encoding ?? "utf-8"
        );
    }

    file(id: string | undefined): ProgramFile | undefined {
        return this.files.find((file) => file.id === id);
    }

    storeAll(): void {
        for (const file of this.all.values()) {
            this.database.putFile(file);
        }
        this.database.putBreakpoints({ id: this.id, linesByFile: this.linesByFile });
        this.database.putSummary(this.summary);
    }

    // ---- Changes ----

    changeSummary(changes: Partial<Summary>): void {
        this.keep();
        this.summary = { ...this.summary, ...changes };
        this.database.putSummary(this.summary);
        this.onChange?.("user");
    }

    /** An empty value leaves the setting at its default. */
    changeSetting(name: string, value: string): void {
        if (value !== (this.settings[name] ?? "")) {
            const settings = Object.entries({ ...this.settings, [name]: value });
            this.changeSummary({ settings: Object.fromEntries(settings.filter(([, v]) => v)) });
        }
    }

    /** A file that had the name already is deleted. Returns the new file's id. */
    addFile(contents: FileContents): string {
        const id = this.add(contents);
        this.onChange?.("user");
        return id;
    }

    changeFile(id: string, changes: Partial<FileContents>): void {
        this.change(id, changes);
        this.onChange?.("user");
    }

    deleteFile(id: string): void {
        this.change(id, { deletedAt: Date.now() });
        this.onChange?.("user");
    }

    restoreFile(id: string): void {
        const file = this.all.get(id);
        if (file?.deletedAt) {
            this.change(id, { deletedAt: undefined, name: unusedFileName(file.name, this.files) });
            this.onChange?.("user");
        }
    }

    /** For good. */
    async eraseFile({ id, version }: ProgramFile): Promise<void> {
        this.all.delete(id);
        await this.database.erase(this.id, version);
    }

    /** When the run replaces what the user gave it, that goes among the deleted files. */
    takeOutput(changes: FileChange[]): void {
        for (const { name, bytes } of changes) {
            const file = this.files.find((each) => each.name === name);
            if (file && !bytes) {
                this.change(file.id, { deletedAt: Date.now() });
            } else if (file?.isOutput) {
                this.change(file.id, { bytes });
            } else if (bytes && !(file && areEqual(file.bytes, bytes))) {
                const { kind = "data", encoding } = file ?? {};
                this.add({ name, kind, bytes, encoding, isOutput: true }, file?.rank);
            }
        }
        this.onChange?.("run");
    }

    private add(contents: FileContents, rank = Date.now() + this.all.size): string {
        const namesake = this.files.find((file) => file.name === contents.name);
        if (namesake) {
            this.change(namesake.id, { deletedAt: Date.now() });
        }
        const id = newId();
        this.keep();
        this.store({ ...contents, id, version: id, program: this.id, rank, savedAt: Date.now() });
        return id;
    }

    private change(id: string, changes: Partial<ProgramFile>): void {
        const file = this.all.get(id);
        if (file) {
            this.keep();
            this.store({ ...file, ...changes, version: newId(), savedAt: Date.now() }, file);
        }
    }

    private store(file: ProgramFile, replaced?: ProgramFile): void {
        this.all.set(file.id, file);
        this.database.putFile(file, replaced?.version);
    }

    /** A program that is being changed is wanted, even if another tab has deleted it. */
    private keep(): void {
        if (!this.summary.isListed || this.summary.deletedAt) {
            this.summary = { ...this.summary, isListed: true, deletedAt: undefined };
            this.database.putSummary(this.summary);
        }
        if (this.isErased) {
            this.isErased = false;
            this.storeAll();
        }
    }

    // ---- Breakpoints ----
    // They are read only when the program is opened, so one tab's do not stop another tab's run.

    breakpointsIn(id: string): number[] {
        return this.linesByFile[id] ?? [];
    }

    breakpoints(): Place[] {
        return this.files
            .filter(isInEditor)
            .flatMap(({ id, name }) =>
                this.breakpointsIn(id).map((line) => ({ file: name, line })),
            );
    }

    setBreakpoints(id: string, lines: number[]): void {
        if (lines.join() !== this.breakpointsIn(id).join()) {
            this.keep();
            this.linesByFile[id] = lines;
            this.database.putBreakpoints({ id: this.id, linesByFile: this.linesByFile });
            this.onChange?.("user");
        }
    }

    // ---- Other tabs ----

    async readAgain(): Promise<void> {
        const summary = (await this.database.summaries()).find(({ id }) => id === this.id);
        this.isErased = !summary;
        this.summary = summary ?? { ...this.summary, deletedAt: Date.now() };
        if (summary) {
            this.adopt(await this.database.files(this.id, [...this.all.values()]));
        }
        this.onChange?.("other tab");
    }

    /** Of two versions of a file, or two files with one name, the earlier becomes a copy. */
    private adopt(versions: ProgramFile[]): void {
        this.all = new Map();
        for (const file of versions.sort(byClaim)) {
            const namesake = this.files.find(({ name }) => name === file.name && !file.deletedAt);
            const rival = this.all.get(file.id) ?? namesake;
            if (!rival) {
                this.all.set(file.id, file);
            } else if (areEqual(rival.bytes, file.bytes)) {
                void this.database.erase(this.id, file.version);
            } else {
                const name = unusedFileName(file.name, versions);
                const kind = isInEditor(file) ? "text" : "data";
                const id = `${file.version}+`;
                this.store({ ...file, id, version: id, name, kind }, file);
                this.onClash?.(file.name, name);
            }
        }
    }
}
