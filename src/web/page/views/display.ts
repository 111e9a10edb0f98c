// MARS's bitmap display. While it has the focus, keys go to the memory-mapped keyboard.

import { sendKey } from "../console";
import { byId, part, setText } from "../dom";
import type { Session } from "../session";

/** The parts of the setting WIDTHxHEIGHT:UNIT@BASE, with their defaults. */
const PARTS = { width: "512", height: "256", unit: "1", base: "0x10010000" };

const field = (name: string) => byId(`bitmap-${name}`, HTMLInputElement);

export class DisplayView {
    private readonly canvas = byId("bitmap", HTMLCanvasElement);

    constructor(
        private readonly session: Session,
        changeSetting: (name: string, value: string) => void,
    ) {
        this.canvas.addEventListener("keydown", (event) => {
            sendKey(session, event);
        });
        for (const name of Object.keys(PARTS)) {
            field(name).addEventListener("change", () => {
                changeSetting("bitmap", this.setting());
            });
        }
    }

    showSetting(): void {
        const form = /^(?<width>\d+)x(?<height>\d+)(?::(?<unit>[^@]+))?(?:@(?<base>.+))?$/;
        const given = form.exec(this.session.program.settings.bitmap ?? "")?.groups;
        for (const [name, usual] of Object.entries(PARTS)) {
            field(name).value = given?.[name] ?? usual;
        }
    }

    async redraw(): Promise<void> {
        const picture = await this.session.engine.call("picture", this.setting());
        part("display-problem").hidden = !picture.problem;
        setText(part("display-problem"), picture.problem ?? "");
        if (picture.problem === undefined) {
            const { width, height, pixels } = picture;
            if (this.canvas.width !== width || this.canvas.height !== height) {
                Object.assign(this.canvas, { width, height });
            }
            this.canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
        }
    }

    private setting(): string {
        const value = (name: keyof typeof PARTS) => field(name).value.trim() || PARTS[name];
        return `${value("width")}x${value("height")}:${value("unit")}@${value("base")}`;
    }
}
