// Copies the programs that the first release kept in localStorage. They are never changed or removed
// there, so nothing is lost if copying is cut short, and an old copy of the page still has them.

import { fromBase64 } from "../../bytes";
import type { Settings } from "../../protocol";
import type { Database, Records } from "./database";
import { contentsOfText, type FileContents } from "./files";
import { withStorage } from "./preferences";
import { recordsFor } from "./program";

const PREFIX = "hilo.program.";
const CURRENT = "hilo.current";

interface OldProgram {
    title: string;
    files: { name: string; text: string; breakpoints?: number[] }[];
    settings: Settings;
    /** In base64. */
    data?: Record<string, string>;
}

/** If an old copy of the page changes a program later, that has another id, and is copied too. */
function idFor(key: string, stored: string): string {
    let hash = 0x811c9dc5; // FNV-1a
    for (let index = 0; index < stored.length; index++) {
        hash = Math.imul(hash ^ stored.charCodeAt(index), 0x01000193);
    }
    return `${key}.${stored.length}.${hash >>> 0}`;
}

/** Throws if the text is not a program. */
function convert(key: string, stored: string): Records {
    const old = JSON.parse(stored) as OldProgram;
    const contents = contentsOfText(old);
    const data = Object.entries(old.data ?? {}).map(([name, base64]): FileContents => ({
        name,
        kind: "data",
        bytes: fromBase64(base64),
    }));
    const createdAt = parseInt(key.slice(PREFIX.length)) || 0;
    return recordsFor(
        { ...contents, files: [...contents.files, ...data] },
        { id: idFor(key, stored), createdAt, isListed: true },
    );
}

/** Returns how many could not be copied. Those are tried again on the next visit. */
export async function copyOldPrograms(database: Database): Promise<number> {
    const entries = withStorage(() => Object.entries<string>(localStorage)) ?? [];
    const notCopied = async () => {
        const copied = await database.importedIds();
        return entries.filter(
            ([key, stored]) => key.startsWith(PREFIX) && !copied.includes(idFor(key, stored)),
        );
    };
    const records = (await notCopied()).flatMap(([key, stored]) => {
        try {
            return [convert(key, stored)];
        } catch {
            return [];
        }
    });
    await Promise.all(records.map((each) => database.import(each)));
    const copied = await database.importedIds();
    return records.filter(({ summary }) => !copied.includes(summary.id)).length;
}

/** The new id of the program that the first release had open, by the word of that storage. */
export function oldCurrentId(storage: Storage): string | undefined {
    const key = storage.getItem(CURRENT);
    return key ? idFor(key, localStorage.getItem(key) ?? "") : undefined;
}
