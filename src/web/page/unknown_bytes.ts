// Shows each byte of a file whose encoding is not known by its number, such as \xe9.

import { Decoration, MatchDecorator, ViewPlugin, WidgetType } from "@codemirror/view";
import { element } from "./dom";
import { UNKNOWN_BYTE } from "./programs/encodings";

const unknownBytes = new MatchDecorator({
    regexp: UNKNOWN_BYTE,
    decoration: ([byte]) =>
        Decoration.replace({ widget: new ByteWidget(byte.charCodeAt(0) & 0xff) }),
});

class ByteWidget extends WidgetType {
    constructor(private readonly byte: number) {
        super();
    }

    override toDOM(): HTMLElement {
        return element("span", { class: "unknown-byte" }, `\\x${this.byte.toString(16)}`);
    }
}

export const showUnknownBytes = ViewPlugin.define(
    (view) => ({
        decorations: unknownBytes.createDeco(view),
        update(update) {
            this.decorations = unknownBytes.updateDeco(update, this.decorations);
        },
    }),
    { decorations: (plugin) => plugin.decorations },
);
