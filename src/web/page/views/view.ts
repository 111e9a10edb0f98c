// A view says what it needs, and is then shown a scene. It asks the engine nothing itself, so every
// view shows the same moment.

import type { Scene, Wanted } from "../../protocol";

export interface View {
    wanted(): Wanted;
    /** A scene that was taken just before the view was opened lacks its part. Another follows. */
    show(scene: Scene): void;
}
