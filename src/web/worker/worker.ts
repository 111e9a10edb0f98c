// The engine's thread: unpacks the WebAssembly, and passes it the page's requests in order.

import { fromBase64 } from "../bytes";
import type { Reply, Request } from "../protocol";
import { apiOver } from "./api";
import { Bridge } from "./bridge";

const unpacked = new Blob([fromBase64(ENGINE)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"));
const ready = new Response(unpacked).arrayBuffer().then((code) => apiOver(new Bridge(code)));

async function answer({ id, name, parameters }: Request): Promise<void> {
    const api = await ready;
    const result = await (api[name] as (...values: unknown[]) => unknown).call(api, ...parameters);
    postMessage({ id, result } satisfies Reply);
}

// The page hears of a trap in the engine as the worker's error.
addEventListener("message", ({ data }: MessageEvent<Request>) => {
    answer(data).catch(reportError);
});
