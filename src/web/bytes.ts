// Bytes as text: base64, in its plain alphabet or the one for URLs, and one character a byte.

export type Bytes = Uint8Array<ArrayBuffer>;

export function areEqual(first: Uint8Array, second: Uint8Array): boolean {
    let same = 0;
    while (same < first.length && first[same] === second[same]) {
        same++;
    }
    return same === first.length && same === second.length;
}

export function toBase64(bytes: Bytes): string {
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function toBase64Url(bytes: Bytes): string {
    return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the text is in neither alphabet. */
export function fromBase64(text: string): Bytes {
    return fromCharacters(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
}

/** Takes one byte from each character, as atob and the bridge give them. */
export function fromCharacters(characters: string): Bytes {
    return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
}
