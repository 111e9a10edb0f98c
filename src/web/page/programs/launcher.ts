// Fetches a link that is too long for an address. `hilo workbench` leaves it in a small page on this
// computer, the launcher, and comes here with #link-from=ADDRESS. In a frame, that page posts it.

import { element } from "../dom";

/** After the frame has loaded, a launcher that is still silent is taken to be missing. */
const PATIENCE_MILLISECONDS = 10_000;

/** Not any file that a link names, nor one on another computer. */
const isLauncher = (address: string) =>
    location.protocol === "file:" &&
    /^file:\/\/\/\w[^\\?#\s]*\/hilo-files-\w+\.html$/.test(address);

/** The address's own fragment, unless that names a launcher which has one. */
export function wholeFragment(fragment: string): Promise<string> {
    const src = new URLSearchParams(fragment.slice(1)).get("link-from") ?? "";
    if (!isLauncher(src)) {
        return Promise.resolve(fragment);
    }
    return new Promise((resolve) => {
        const frame = element("iframe", { src, sandbox: "allow-scripts", hidden: "" });
        const finish = (link: string) => {
            removeEventListener("message", receive);
            frame.remove();
            resolve(link);
        };
        const receive = ({ source, data }: MessageEvent<unknown>) => {
            if (source === frame.contentWindow && typeof data === "string") {
                finish(data);
            }
        };
        addEventListener("message", receive);
        frame.addEventListener("load", () => setTimeout(finish, PATIENCE_MILLISECONDS, fragment));
        document.body.append(frame);
    });
}
