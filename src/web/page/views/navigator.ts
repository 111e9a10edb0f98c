// The strip under the text and data views, which says where their window on memory begins.

import type { Landmark } from "../../protocol";
import { byId, onClick, onSubmit, part } from "../dom";
import type { Session } from "../session";

export class Navigator {
    address = 0;
    private offered: Landmark[] = [];

    constructor(
        private readonly session: Session,
        private readonly view: "text" | "data",
        windowBytes: number,
    ) {
        const field = byId(`${view}-address`, HTMLInputElement);
        field.addEventListener("input", () => {
            field.setCustomValidity("");
        });
        onSubmit(`${view}-form`, async () => {
            const answer = (await session.ask("evaluate", field.value)) ?? {
                problem: "Mend the errors first.",
            };
            if (answer.problem === undefined) {
                this.goTo(answer.value);
            } else {
                field.setCustomValidity(answer.problem);
                field.reportValidity();
            }
        });
        onClick(`${view}-earlier`, () => {
            this.goTo(this.address - windowBytes);
        });
        onClick(`${view}-later`, () => {
            this.goTo(this.address + windowBytes);
        });
    }

    /** Offers the program's labels, and returns the address of the first. */
    offerLandmarks(): number | undefined {
        const all = this.session.build.landmarks;
        const landmarks = all.filter((landmark) => landmark.isCode === (this.view === "text"));
        if (all !== this.offered) {
            this.offered = all;
            part(`${this.view}-landmarks`).replaceChildren(
                ...landmarks.map(({ name }) => new Option(name)),
            );
        }
        return landmarks[0]?.address;
    }

    goTo(address: number): void {
        this.address = (address & ~3) >>> 0;
        part(`${this.view}-pane`).scrollTop = 0;
        this.session.refresh();
    }
}
