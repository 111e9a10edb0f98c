// Bytes as text: base64, in its plain alphabet or the one for URLs, and one character a byte.

export function toBase64(bytes: Uint8Array): string {
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function toBase64Url(bytes: Uint8Array): string {
    return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the text is in neither alphabet. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
    return fromCharacters(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
}

/** Takes one byte from each character, as atob and the bridge give them. */
export function fromCharacters(characters: string): Uint8Array<ArrayBuffer> {
    return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
}
