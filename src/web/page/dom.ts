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

/** Shows a sentence at the top of the page until it is dismissed. */
export function notify(text: string): void {
    part("notice").hidden = false;
    setText(part("notice-text"), text);
}

/** Scrolls `pane` alone, and only if `target` is out of sight or under its sticky heading. */
export function keepInSight(pane: HTMLElement, target: Element | null | undefined): void {
    if (target) {
        const outer = pane.getBoundingClientRect();
        const inner = target.getBoundingClientRect();
        if (inner.top < outer.top + 1.5 * inner.height || inner.bottom > outer.bottom) {
            pane.scrollTop += inner.top - outer.top - outer.height / 3;
        }
    }
}
