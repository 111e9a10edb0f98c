// The programs that this browser keeps. Each has a storage key of its own, and whatever is opened
// becomes a program of its own, so opening one thing never overwrites another.

import type { Settings } from "../protocol";
import { notify } from "./dom";

export interface SourceFile {
    name: string;
    text: string;
    breakpoints?: number[];
}

/** What an example, a link or a choice of files brings. */
export interface Contents {
    title: string;
    files: SourceFile[];
    settings: Settings;
    /** Files for the file syscalls, in base64. */
    data?: Record<string, string>;
}

export interface Example extends Contents {
    /** Its heading in the menu. */
    group: string;
}

export interface Program extends Contents {
    key: string;
    /** An example or link that was only looked at is not worth keeping once it is left. */
    isChanged: boolean;
}

const PREFIX = "hilo.program.";
const CURRENT = "hilo.current";

function parse(stored: string | null): Program | undefined {
    return stored ? (JSON.parse(stored) as Program) : undefined;
}

/** A browser may refuse storage, or have no room left. */
function withStorage<Result>(action: () => Result): Result | undefined {
    try {
        return action();
    } catch {
        notify("This browser is not keeping your work, so use Save before you leave the page.");
        return undefined;
    }
}

export function keptPrograms(): Program[] {
    const programs = withStorage(() =>
        Object.keys(localStorage)
            .filter((key) => key.startsWith(PREFIX))
            .sort()
            .flatMap((key) => parse(localStorage.getItem(key)) ?? []),
    );
    return programs ?? [];
}

/** What this tab had open, or else what any tab opened last. */
export function currentProgram(): Program | undefined {
    const key = withStorage(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT));
    const programs = keptPrograms();
    return programs.find((program) => program.key === key) ?? programs.at(-1);
}

export function keep(program: Program): void {
    withStorage(() => {
        localStorage.setItem(program.key, JSON.stringify(program));
        localStorage.setItem(CURRENT, program.key);
        sessionStorage.setItem(CURRENT, program.key);
    });
}

export function forget(program: Program): void {
    withStorage(() => {
        localStorage.removeItem(program.key);
    });
}

export function unusedName(wanted: string, taken: string[], vary: (n: number) => string): string {
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) {
        name = vary(number);
    }
    return name;
}

/** The kept program with exactly these contents, or else a new one. */
export function programWith(contents: Contents): Program {
    const essence = ({ files, settings, data }: Contents) =>
        JSON.stringify([files.map((file) => [file.name, file.text]), settings, data]);
    const programs = keptPrograms();
    const titles = programs.filter((each) => each.isChanged).map((each) => each.title);
    return (
        programs.find((program) => essence(program) === essence(contents)) ?? {
            ...structuredClone(contents),
            title: unusedName(contents.title, titles, (n) => `${contents.title} (${n})`),
            key: `${PREFIX}${Date.now()}.${Math.random().toString(36).slice(2)}`,
            isChanged: false,
        }
    );
}

/** Tells of programs that are changed in another tab. */
export function watchOtherTabs(onChange: (program: Program) => void): void {
    addEventListener("storage", (event) => {
        const program = event.key?.startsWith(PREFIX) ? parse(event.newValue) : undefined;
        if (program) {
            onChange(program);
        }
    });
}

/** Keeps a menu's choice from one visit to the next, and applies it now and when it changes. */
export function rememberChoice(menu: HTMLSelectElement, apply: (value: string) => void): void {
    const key = `hilo.${menu.id}`;
    menu.value = withStorage(() => localStorage.getItem(key)) ?? menu.value;
    apply(menu.value);
    menu.addEventListener("change", () => {
        apply(menu.value);
        withStorage(() => {
            localStorage.setItem(key, menu.value);
        });
    });
}
