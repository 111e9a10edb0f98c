// MARS's Digital Lab Sim: two seven-segment digits and a keypad. They appear beside the console once
// the program uses them.

import type { Devices, State } from "../../protocol";
import { button, byId, element, part } from "../dom";
import type { Session } from "../session";

/** In the order of their bits. */
const SEGMENTS = ["a", "b", "c", "d", "e", "f", "g", "point"];

function segmentCalled(name: string): HTMLElement {
    const segment = element("span");
    segment.style.gridArea = name;
    return segment;
}

export class Lab {
    private readonly holds = byId("lab-holds", HTMLInputElement);
    private readonly digits = ["Left", "Right"].map((side) => ({
        side,
        digit: element("div", { class: "digit", role: "img" }, ...SEGMENTS.map(segmentCalled)),
    }));
    private readonly keys = Array.from({ length: 16 }, (_, key) =>
        button(key.toString(16), () => {
            this.press(key);
        }),
    );
    private keyDown: number | undefined;

    constructor(private readonly session: Session) {
        part("lab-digits").append(...this.digits.map(({ digit }) => digit));
        part("keypad").append(...this.keys);
        this.holds.addEventListener("change", () => {
            if (!this.holds.checked) {
                session.press("]", false);
            }
        });
    }

    /** It stays while the user goes back to before its first use. */
    show({ hasLab, digits, key }: Devices, state: State): void {
        if (hasLab || !state.hasBegun) {
            part("lab").hidden = !hasLab;
        }
        if (part("lab").hidden) {
            return;
        }
        this.digits.forEach(({ side, digit }, place) => {
            const isLit = (_: unknown, bit: number) => ((digits[place] ?? 0) & (1 << bit)) !== 0;
            [...digit.children].forEach((segment, bit) => {
                segment.classList.toggle("is-lit", isLit(segment, bit));
            });
            digit.ariaLabel = `${side} digit: ${SEGMENTS.filter(isLit).join(" ") || "dark"}`;
        });
        this.keyDown = key;
        this.keys.forEach((each, number) => {
            each.ariaPressed = String(number === key);
        });
    }

    /** The keypad reads the console's input, where brackets press a key and release it. */
    private press(key: number): void {
        const down = `[${key.toString(16)}`;
        if (this.holds.checked) {
            this.session.press(key === this.keyDown ? "]" : down, false);
        } else {
            this.session.press(`${down}]`, false);
        }
    }
}
