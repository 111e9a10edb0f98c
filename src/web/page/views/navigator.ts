// The strip under the text and data views, which says where their window on memory begins.

import { byId, onClick, onSubmit, part } from "../dom";
import type { Session } from "../session";

export class Navigator {
    address = 0;
    private generation = 0;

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
            const answer = await session.engine.call("evaluate", field.value);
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

    /** Offers a new program's labels. Returns the first of them if that is news. */
    async learnLandmarks(): Promise<number | undefined> {
        if (this.generation === this.session.generation) {
            return undefined;
        }
        this.generation = this.session.generation;
        const all = await this.session.engine.call("landmarks");
        const landmarks = all.filter((landmark) => landmark.isCode === (this.view === "text"));
        part(`${this.view}-landmarks`).replaceChildren(
            ...landmarks.map(({ name }) => new Option(name)),
        );
        return landmarks[0]?.address;
    }

    private goTo(address: number): void {
        this.address = (address & ~3) >>> 0;
        part(`${this.view}-pane`).scrollTop = 0;
        this.session.refresh();
    }
}
