// Binds each field that has a data-setting attribute to that setting of the open program. A field
// takes effect as it is typed in. An empty one, or a clear box, leaves the setting at its default.

import type { Setting } from "../protocol";
import { byId, element, onClick, part } from "./dom";
import type { Library } from "./programs/library";

type Field = HTMLInputElement | HTMLSelectElement;

const fields = () => [...document.querySelectorAll<Field>("[data-setting]")];
const isBox = (field: Field): field is HTMLInputElement => field.type === "checkbox";

function valueOf(field: Field): string {
    if (isBox(field)) {
        return field.checked ? "on" : "";
    }
    return field.value.trim();
}

/** Gives a field to each of the engine's settings that the page has not placed elsewhere. */
function addOtherFields(table: Setting[]): void {
    const placed = ["bitmap", ...fields().map((field) => field.dataset.setting)];
    for (const { name, form, help } of table.filter((each) => !placed.includes(each.name))) {
        const field = element("input", {
            "data-setting": name,
            ...(form ? { placeholder: form } : { type: "checkbox" }),
        });
        part("more-settings").append(
            element("label", {}, name, field),
            element("small", { class: "quiet" }, help),
        );
    }
}

export function listenToSettings(library: Library, table: Setting[]): void {
    addOtherFields(table);
    for (const field of fields()) {
        field.addEventListener("input", () => {
            library.program.changeSetting(field.dataset.setting ?? "", valueOf(field));
        });
    }
    const title = byId("title", HTMLInputElement);
    title.addEventListener("input", () => {
        if (title.value.trim()) {
            library.program.changeSummary({ title: title.value.trim() });
        }
    });
    onClick("show-settings", () => {
        title.value = library.program.summary.title;
        byId("settings", HTMLDialogElement).showModal();
    });
}

export function showSettings({ program }: Library): void {
    for (const field of fields()) {
        const value = program.settings[field.dataset.setting ?? ""] ?? "";
        if (isBox(field)) {
            field.checked = value !== "" && value !== "off";
        } else if (valueOf(field) !== value) {
            field.value = value;
            // A menu writes its default as no value, and a link may write it out.
            if (field instanceof HTMLSelectElement && field.selectedIndex < 0) {
                field.selectedIndex = 0;
            }
        }
    }
}
