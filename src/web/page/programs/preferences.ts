// Small things that are kept in localStorage and sessionStorage, and whose loss does no harm.

/** Gives nothing if the browser forbids storage, or has no room left. */
export function withStorage<Result>(action: () => Result): Result | undefined {
    try {
        return action();
    } catch {
        return undefined;
    }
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
