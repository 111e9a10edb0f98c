// The page's side of the engine, which runs in a worker so that no program can freeze the page.

import type { Api, Reply, Request } from "../protocol";

export class Engine {
    /** After a failure the calls in progress never answer, and the next starts a new engine. */
    onFailure?: (reason: string) => void;

    private readonly script = URL.createObjectURL(
        new Blob([WORKER_SOURCE], { type: "text/javascript" }),
    );
    private readonly waiting = new Map<number, (result: never) => void>();
    private nextId = 0;
    private worker: Worker | undefined;

    call<Name extends keyof Api>(name: Name, ...parameters: Parameters<Api[Name]>) {
        const request: Request = { id: this.nextId++, name, parameters };
        (this.worker ??= this.start()).postMessage(request);
        return new Promise<Awaited<ReturnType<Api[Name]>>>((resolve) => {
            this.waiting.set(request.id, resolve);
        });
    }

    /** Ends whatever it is doing. The calls in progress never answer. */
    stop(): void {
        this.worker?.terminate();
        this.worker = undefined;
        this.waiting.clear();
    }

    private start(): Worker {
        const worker = new Worker(this.script);
        worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
            this.waiting.get(data.id)?.(data.result as never);
            this.waiting.delete(data.id);
        });
        worker.addEventListener("error", (event) => {
            worker.terminate();
            if (worker === this.worker) {
                this.stop();
                this.onFailure?.(event.message);
            }
        });
        return worker;
    }
}
