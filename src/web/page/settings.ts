// Binds each field that has a data-setting attribute to that setting of the open program. An empty
// field, or a clear box, leaves the setting at its default.

import type { Settings } from "../protocol";

type Field = HTMLInputElement | HTMLSelectElement;

const fields = () => document.querySelectorAll<Field>("[data-setting]");
const isBox = (field: Field): field is HTMLInputElement => field.type === "checkbox";

export function showSettings(settings: Settings): void {
    for (const field of fields()) {
        const value = settings[field.dataset.setting ?? ""] ?? "";
        if (isBox(field)) {
            field.checked = value === "on";
        } else {
            field.value = value;
        }
    }
}

/** `isTiming` is true for a setting of the pipeline or the caches. */
export function onSettingChange(
    listener: (name: string, value: string, isTiming: boolean) => void,
): void {
    for (const field of fields()) {
        field.addEventListener("change", () => {
            const value = isBox(field) ? (field.checked ? "on" : "") : field.value.trim();
            listener(field.dataset.setting ?? "", value, field.closest("dialog") === null);
        });
    }
}
