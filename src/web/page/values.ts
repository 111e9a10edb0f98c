// How numbers and places are written.

import type { Place } from "../protocol";

const FORMATS = {
    hex: "Hexadecimal",
    decimal: "Decimal",
    characters: "Characters",
    float: "Float",
    double: "Double",
};

export type Format = keyof typeof FORMATS;

export const formatOptions = () =>
    Object.entries(FORMATS).map(([format, name]) => new Option(name, format));

export const hex = (value: number, digits = 8) => `0x${value.toString(16).padStart(digits, "0")}`;
export const grouped = (count: number) => count.toLocaleString("en");
export const counted = (count: number, one: string, many = `${one}s`) =>
    `${grouped(count)} ${count === 1 ? one : many}`;

/** A compiler's line table names each file with its whole path, which is too long to show. */
export function describePlace({ file, line }: Place): string {
    const name = file.replace(/^\/.*\//, "");
    return line ? `${name}:${line}` : name;
}

/** The same bits, as a view from which to read them in other ways. */
function bitsOf(low: number, high = 0): DataView {
    return new DataView(new Uint32Array([low, high]).buffer);
}

function character(byte: number): string {
    const escape = { 0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r" }[byte];
    return (escape ?? (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).padStart(2);
}

/** The fewest digits that identify a single-precision number. */
function shortestFloat(value: number): string {
    const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
    return real(candidates.find((each) => Math.fround(each) === value) ?? value);
}

function real(value: number): string {
    return Object.is(value, -0) ? "-0.0" : String(value).replace(/^-?\d+$/, "$&.0");
}

export const formatDouble = (low: number, high: number) =>
    real(bitsOf(low, high).getFloat64(0, true));

/**
 * A value of 1, 2 or 4 bytes. A word that is not part of a pair is too short for a double, and
 * less than a word for a float.
 */
export function formatValue(value: number, format: Format, size = 4, highFirst = true): string {
    if (format === "decimal") {
        return String((value << (32 - 8 * size)) >> (32 - 8 * size));
    }
    if (format === "characters") {
        const bytes = Array.from(new Uint8Array(bitsOf(value).buffer, 0, size), character);
        return (highFirst ? bytes.reverse() : bytes).join("");
    }
    return format === "float" && size === 4
        ? shortestFloat(bitsOf(value).getFloat32(0, true))
        : hex(value, 2 * size);
}
