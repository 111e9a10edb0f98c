// The browser's IndexedDB, as all the page's tabs share it.
//
// Each program's summary and each file is written in a transaction of its own, so one that does not
// fit loses no other. A file is never overwritten. A tab adds a new version, and removes the version
// that its edit started from:
//
//     stored: v1      tab A adds v2 and removes v1      stored: v2
//                     tab B adds v3 and removes v1      stored: v2, v3
//
// So when two tabs edit one file at once, both texts are still there, and program.ts keeps both.

import { fromBase64, toBase64 } from "../../bytes";
import type { Settings } from "../../protocol";
import type { FileContents } from "./files";
import { withStorage } from "./preferences";

export interface Summary {
    id: string;
    title: string;
    settings: Settings;
    createdAt: number;
    /** An example or link that was only looked at is kept for its own tab, but is in no menu. */
    isListed: boolean;
    deletedAt?: number;
}

export interface ProgramFile extends Omit<FileContents, "breakpoints"> {
    /** The same in all of a file's versions. */
    id: string;
    version: string;
    program: string;
    /** Among the program's files. */
    rank: number;
    savedAt: number;
    deletedAt?: number;
}

/** Of the program with this id. They are apart from its files, since they do not change a file. */
export interface Breakpoints {
    id: string;
    linesByFile: Record<string, number[]>;
}

export interface Records {
    summary: Summary;
    files: ProgramFile[];
    breakpoints: Breakpoints;
}

type Write =
    | { store: "summaries"; record: Summary }
    | { store: "breakpoints"; record: Breakpoints }
    | { store: "files"; record: ProgramFile; replaced: string[] };

const NAME = "hilo";
/** "imported" has the id of each program that has been copied from localStorage. */
const STORES = ["summaries", "files", "breakpoints", "imported"];
/** Begins the key in localStorage of a write that had not finished when its tab was closed. */
const UNFINISHED = "hilo.unfinished.";
const LARGEST_UNFINISHED = 2 << 20;

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function resultOf<Result>(request: IDBRequest): Promise<Result> {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => {
            resolve(request.result as Result);
        };
        request.onerror = reject;
    });
}

async function connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () => {
        const { result } = request;
        result.createObjectStore("summaries", { keyPath: "id" });
        result.createObjectStore("breakpoints", { keyPath: "id" });
        result.createObjectStore("files", { keyPath: "version" }).createIndex("program", "program");
        result.createObjectStore("imported");
    };
    return resultOf(request);
}

export class Database {
    /** Is told that another tab has changed a program. */
    onChangeElsewhere?: (program: string) => void;
    /** Is told the names of all that the browser has refused to keep, whenever those change. */
    onRefusal?: (names: string[]) => void;

    private readonly otherTabs = new BroadcastChannel(NAME);
    /** The latest write of each thing, until the browser has it. Reading looks here too. */
    private readonly unfinished = new Map<string, Write>();
    private readonly refused = new Set<string>();
    private retries = Promise.resolve(true);

    /** With no connection, which a browser may forbid, every write is refused. */
    private constructor(private readonly connection: IDBDatabase | undefined) {
        this.otherTabs.onmessage = ({ data }: MessageEvent<string>) => {
            this.onChangeElsewhere?.(data);
        };
        addEventListener("pagehide", () => {
            this.noteUnfinished();
        });
        addEventListener("beforeunload", (event) => {
            const isBusy = [...this.unfinished].some(
                ([key, write]) => !isSmall(write) && !this.refused.has(key),
            );
            if (isBusy || this.refusedNames().length > 0) {
                event.preventDefault();
            }
        });
    }

    static async open(): Promise<Database> {
        const database = new Database(await connect().catch(() => undefined));
        await database.finishWrites();
        return database;
    }

    // ---- Writing ----

    putSummary(record: Summary): void {
        void this.write({ store: "summaries", record });
    }

    putBreakpoints(record: Breakpoints): void {
        void this.write({ store: "breakpoints", record });
    }

    putFile(record: ProgramFile, replacedVersion?: string): void {
        const earlier = this.unfinished.get(keyOf({ store: "files", record }));
        const replaced = earlier?.store === "files" ? [...earlier.replaced] : [];
        if (replacedVersion) {
            replaced.push(replacedVersion);
        }
        void this.write({ store: "files", record, replaced });
    }

    /** Adds a whole program or none of it, and never twice. Returns whether it did. */
    import({ summary, files, breakpoints }: Records): Promise<boolean> {
        return this.transact(STORES, summary.id, (store) => {
            store("imported").add(true, summary.id);
            store("summaries").add(summary);
            store("breakpoints").add(breakpoints);
            files.forEach((file) => store("files").add(file));
        });
    }

    /** Removes one version of a file or, with none named, a whole program. */
    async erase(program: string, version?: string): Promise<void> {
        const versions = version ? [version] : await this.versionsOf(program);
        for (const [key, write] of this.unfinished) {
            const isFile = write.store === "files" && write.record.version === version;
            if (isFile || (!version && programOf(write) === program)) {
                versions.push(...(write.store === "files" ? write.replaced : []));
                this.finish(key);
            }
        }
        await this.transact(STORES, program, (store) => {
            versions.forEach((each) => store("files").delete(each));
            if (!version) {
                store("summaries").delete(program);
                store("breakpoints").delete(program);
            }
        });
        // There may be room for them now.
        await Promise.all([...this.unfinished.values()].map((write) => this.write(write)));
    }

    private async write(write: Write): Promise<boolean> {
        const key = keyOf(write);
        this.unfinished.set(key, write);
        const attempt = () =>
            this.transact([write.store], programOf(write), (store) => {
                if (write.store === "files") {
                    write.replaced.forEach((version) => store("files").delete(version));
                }
                store(write.store).put(write.record);
            });
        let isKept = await attempt();
        if (!isKept) {
            // A large write takes up room while it fails, so each is tried once more by itself.
            this.retries = this.retries.then(() => this.unfinished.get(key) === write && attempt());
            isKept = await this.retries;
        }
        if (this.unfinished.get(key) === write && isKept) {
            this.finish(key);
        } else if (this.unfinished.get(key) === write) {
            this.refused.add(key);
            this.onRefusal?.(this.refusedNames());
        }
        return isKept;
    }

    private finish(key: string): void {
        this.unfinished.delete(key);
        if (this.refused.delete(key)) {
            this.onRefusal?.(this.refusedNames());
        }
    }

    refusedNames(): string[] {
        return [...this.refused].flatMap((key) => {
            const write = this.unfinished.get(key);
            if (write?.store === "summaries") {
                return [write.record.title];
            }
            return write?.store === "files" && !write.record.deletedAt ? [write.record.name] : [];
        });
    }

    /** Returns whether the browser has kept the changes. */
    private transact(
        stores: string[],
        program: string,
        change: (store: (name: string) => IDBObjectStore) => void,
    ): Promise<boolean> {
        return new Promise((resolve) => {
            let transaction: IDBTransaction | undefined;
            try {
                const open = (transaction = this.connected().transaction(stores, "readwrite"));
                open.oncomplete = () => {
                    this.otherTabs.postMessage(program);
                    resolve(true);
                };
                open.onabort = () => {
                    this.recountRoom(() => {
                        resolve(false);
                    });
                };
                change((name) => open.objectStore(name));
                open.commit();
            } catch {
                transaction?.abort();
                resolve(false);
            }
        });
    }

    /**
     * Chromium may go on counting the room that a failed write took, and so refuse every later one.
     * It counts again only when a transaction succeeds, and an empty one needs no room.
     */
    private recountRoom(then: () => void): void {
        try {
            const empty = this.connected().transaction(STORES, "readwrite");
            empty.oncomplete = empty.onabort = then;
        } catch {
            then(); // The browser has closed the connection.
        }
    }

    private connected(): IDBDatabase {
        if (!this.connection) {
            throw new Error("the browser has no storage for this page");
        }
        return this.connection;
    }

    // ---- A tab that is closed in the middle of a write ----

    /** localStorage has little room, but it is written at once. */
    private noteUnfinished(): void {
        for (const [key, write] of [...this.unfinished].filter(([, each]) => isSmall(each))) {
            withStorage(() => {
                localStorage.setItem(UNFINISHED + key, toNote(write));
            });
        }
    }

    private async finishWrites(): Promise<void> {
        const notes = withStorage(() => Object.entries<string>(localStorage)) ?? [];
        for (const [key, note] of notes.filter(([name]) => name.startsWith(UNFINISHED))) {
            const write = withStorage(() => fromNote(note));
            if (write && (await this.write(write))) {
                localStorage.removeItem(key);
            }
        }
    }

    // ---- Reading ----

    /** Oldest first. */
    async summaries(): Promise<Summary[]> {
        const stored = await this.read<Summary[]>("summaries", (store) => store.getAll());
        const byId = new Map(stored?.map((summary) => [summary.id, summary]));
        for (const { store, record } of this.unfinished.values()) {
            if (store === "summaries") {
                byId.set(record.id, record);
            }
        }
        return [...byId.values()].sort((a, b) => a.createdAt - b.createdAt);
    }

    async breakpoints(id: string): Promise<Breakpoints> {
        const stored = await this.read<Breakpoints>("breakpoints", (store) => store.get(id));
        const write = this.unfinished.get(keyOf({ store: "breakpoints", record: { id } }));
        return write?.store === "breakpoints" ? write.record : (stored ?? { id, linesByFile: {} });
    }

    /** Every version that is stored. One that is `known` is not read again. */
    async files(program: string, known: ProgramFile[] = []): Promise<ProgramFile[]> {
        const byVersion = new Map(known.map((file) => [file.version, file]));
        const store = this.connection?.transaction("files").objectStore("files");
        const versions = store
            ? await resultOf<string[]>(store.index("program").getAllKeys(program))
            : [];
        const found = versions.map(async (version) => {
            const file = byVersion.get(version);
            return file ?? (store && resultOf<ProgramFile>(store.get(version)));
        });
        let files = (await Promise.all(found)).flatMap((file) => file ?? []);
        for (const write of this.unfinished.values()) {
            if (write.store === "files" && write.record.program === program) {
                const replaced = [...write.replaced, write.record.version];
                files = [...files.filter((file) => !replaced.includes(file.version)), write.record];
            }
        }
        return files;
    }

    async importedIds(): Promise<string[]> {
        return (await this.read<string[]>("imported", (store) => store.getAllKeys())) ?? [];
    }

    private async versionsOf(program: string): Promise<string[]> {
        const ask = (store: IDBObjectStore) => store.index("program").getAllKeys(program);
        return (await this.read<string[]>("files", ask)) ?? [];
    }

    private async read<Result>(name: string, ask: (store: IDBObjectStore) => IDBRequest) {
        const store = this.connection?.transaction(name).objectStore(name);
        return store && resultOf<Result | undefined>(ask(store));
    }
}

const keyOf = ({ store, record }: { store: Write["store"]; record: { id: string } }) =>
    `${store}.${record.id}`;

const programOf = ({ store, record }: Write) => (store === "files" ? record.program : record.id);

const isSmall = ({ store, record }: Write) =>
    store !== "files" || record.bytes.length <= LARGEST_UNFINISHED;

function toNote(write: Write): string {
    const bytes = write.store === "files" ? toBase64(write.record.bytes) : undefined;
    return JSON.stringify({ ...write, record: { ...write.record, bytes } });
}

function fromNote(note: string): Write {
    const write = JSON.parse(note) as Write;
    if (write.store === "files") {
        write.record.bytes = fromBase64(write.record.bytes as unknown as string);
    }
    return write;
}
