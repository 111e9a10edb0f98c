// Random edits change only the lines that were edited. This needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FileText } from "../../src/web/page/programs/encodings";

test("an edit keeps the bytes of every other line, whatever their ends", () => {
    let seed = 1;
    const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
    for (let round = 0; round < 500; round++) {
        const ends = ["\n", "\r\n", "\r"].slice(below(3));
        const lines = Array.from({ length: 1 + below(8) }, (_, number) => `é${number}`);
        const saved = lines.map((line) => line + (ends[below(ends.length)] ?? ""));
        const text = new FileText(new TextEncoder().encode(saved.join("")));
        const [start, removed] = [below(lines.length), below(3)];
        const added = Array.from({ length: below(3) }, () => ["new", ""][below(2)] ?? "");
        const edited = [...lines.toSpliced(start, removed, ...added), ""];
        text.write(edited);

        const written = new TextDecoder().decode(text.bytes);
        assert.deepEqual(new FileText(text.bytes).lines, edited);
        assert.ok(written.startsWith(saved.slice(0, start).join("")));
        assert.ok(written.endsWith(saved.slice(start + removed).join("")));
    }
});
