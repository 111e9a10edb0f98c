// Small helpers over the DOM. Text only ever goes in as text, never as markup.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Record<string, string> = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        made.setAttribute(name, value);
    }
    made.append(...children);
    return made;
}

/** An element of index.html, which must be of that type. */
export function byId<Type extends Element>(id: string, type: new () => Type): Type {
    const found = document.getElementById(id);
    if (!(found instanceof type)) {
        throw new Error(`the page has no ${type.name} called ${id}`);
    }
    return found;
}

export const part = (id: string) => byId(id, HTMLElement);

export function onClick(id: string, action: () => unknown): void {
    part(id).addEventListener("click", () => void action());
}

export function onSubmit(id: string, action: () => unknown): void {
    part(id).addEventListener("submit", (event) => {
        event.preventDefault();
        void action();
    });
}

/** Leaves unchanged text alone, so that a screen reader does not say it again. */
export function setText(target: Element, text: string): void {
    if (target.textContent !== text) {
        target.textContent = text;
    }
}

export function link(text: string, action: () => unknown): HTMLAnchorElement {
    const anchor = element("a", { href: "#" }, text);
    anchor.addEventListener("click", (event) => {
        event.preventDefault();
        void action();
    });
    return anchor;
}

export function download(name: string, contents: BlobPart): void {
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => {
        URL.revokeObjectURL(href);
    }, 60_000);
}

export function button(text: string, action: () => unknown, label = text): HTMLButtonElement {
    const made = element("button", { type: "button", "aria-label": label }, text);
    made.addEventListener("click", () => void action());
    return made;
}

export function dismissNotice(): void {
    part("notice").hidden = true;
    setText(part("notice-text"), "");
}

/** What could be undone was in a program that is no longer open. */
export function withdrawUndo(): void {
    if (!part("undo").hidden) {
        dismissNotice();
    }
}

/** Shows a sentence at the top of the page until it is dismissed. */
export function notify(text: string, undo?: () => unknown): void {
    part("notice").hidden = false;
    setText(part("notice-text"), text);
    part("undo").hidden = !undo;
    part("undo").onclick = () => {
        dismissNotice();
        void undo?.();
    };
}

/** Hides the element if there is nothing to say. */
export function say(id: string, text: string | undefined): void {
    part(id).hidden = !text;
    setText(part(id), text ?? "");
}

/** Calls `onChoice` with the files that the user picks. Any error of its own is for the user. */
export function onFilesChosen(id: string, onChoice: (files: File[]) => Promise<void>): void {
    const picker = byId(id, HTMLInputElement);
    picker.addEventListener("change", () => {
        takeFiles(picker.files, onChoice);
        picker.value = "";
    });
}

/** The same for files that are dropped. `accepts` says whether a drop on that node is for it. */
export function onFilesDropped(
    accepts: (target: Node) => boolean,
    onChoice: (files: File[]) => Promise<void>,
): void {
    const listener = (event: DragEvent) => {
        if (event.dataTransfer?.types.includes("Files") && accepts(event.target as Node)) {
            event.preventDefault();
            event.stopPropagation(); // The editor would paste them.
            takeFiles(event.type === "drop" ? event.dataTransfer.files : null, onChoice);
        }
    };
    addEventListener("dragover", listener, { capture: true });
    addEventListener("drop", listener, { capture: true });
}

function takeFiles(files: FileList | null, onChoice: (files: File[]) => Promise<void>): void {
    if (files?.length) {
        onChoice([...files]).catch((error: unknown) => {
            notify((error as Error).message);
        });
    }
}

/** Scrolls `pane` alone, and only if `target` is out of sight or under its sticky heading. */
export function keepInSight(pane: HTMLElement, target: Element | null | undefined): void {
    if (target) {
        const outer = pane.getBoundingClientRect();
        const inner = target.getBoundingClientRect();
        if (inner.top < outer.top + 1.5 * inner.height || inner.bottom > outer.bottom) {
            pane.scrollTop += inner.top - outer.top - outer.height / 3;
        }
        if (inner.left < outer.left || (inner.right > outer.right && inner.width < outer.width)) {
            pane.scrollLeft += inner.left - outer.left - outer.width / 3;
        }
    }
}
