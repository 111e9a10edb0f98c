// MARS's bitmap display, and the four fields that make up its setting.

import type { Scene, Wanted } from "../../protocol";
import { byId, say } from "../dom";
import type { Session } from "../session";
import type { View } from "./view";

/** The parts of the setting WIDTHxHEIGHT:UNIT@BASE. */
const PARTS = {
    width: { usual: "512", form: /^\d+$/, advice: "Width takes a number of pixels, such as 256." },
    height: {
        usual: "256",
        form: /^\d+$/,
        advice: "Height takes a number of pixels, such as 256.",
    },
    unit: { usual: "1", form: /^\d+(x\d+)?$/, advice: "Unit takes pixels, such as 8, or 8x4." },
    base: {
        usual: "0x10010000",
        form: /^(0x[\da-f]+|\d+)$/i,
        advice: "Base takes an address, such as 0x10008000, or $gp.",
    },
};

type Part = keyof typeof PARTS;

const NAMES = Object.keys(PARTS) as Part[];
const field = (name: Part) => byId(`bitmap-${name}`, HTMLInputElement);

/** MARS's own menu writes a base as 0x10008000 ($gp), and students copy that. */
function valueOf(name: Part): string {
    const value = field(name).value.replace(/\(.*/, "").replaceAll(" ", "");
    return value === "$gp" ? "0x10008000" : value || PARTS[name].usual;
}

const setting = () =>
    `${valueOf("width")}x${valueOf("height")}:${valueOf("unit")}@${valueOf("base")}`;

export class DisplayView implements View {
    private readonly canvas = byId("bitmap", HTMLCanvasElement);
    private shownSetting: string | undefined;

    constructor(private readonly session: Session) {
        for (const name of NAMES) {
            field(name).addEventListener("input", () => {
                this.shownSetting = setting();
                session.program.changeSetting("bitmap", setting());
                session.refresh();
            });
        }
    }

    showSetting(): void {
        const { bitmap = "" } = this.session.program.settings;
        const form = /^(?<width>\d+)x(?<height>\d+)(?::(?<unit>[^@]+))?(?:@(?<base>.+))?$/;
        for (const name of bitmap === this.shownSetting ? [] : NAMES) {
            field(name).value = form.exec(bitmap)?.groups?.[name] ?? PARTS[name].usual;
        }
        this.shownSetting = bitmap;
    }

    wanted(): Wanted {
        return { bitmap: setting() };
    }

    show({ picture }: Scene): void {
        const wrong = NAMES.find((name) => !PARTS[name].form.test(valueOf(name)));
        say("display-problem", wrong ? PARTS[wrong].advice : picture?.problem);
        if (picture?.problem !== undefined) {
            this.canvas.width = 0;
        } else if (picture) {
            const { width, height, pixels } = picture;
            if (this.canvas.width !== width || this.canvas.height !== height) {
                Object.assign(this.canvas, { width, height });
            }
            this.canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
        }
    }
}
