// Calls the C functions in ../bridge, passing text and bytes through the WebAssembly's memory.

import type { Bytes } from "../bytes";

type Argument = number | boolean | string | Uint8Array;

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    create(): number;
    allocate(size: number): number;
    release(address: number): void;
}

/** libc refers to a few of WASI's services, which the engine never uses. */
const NO_SERVICES = new Proxy(
    {},
    {
        get: (_, name) => () => {
            throw new Error(`the engine asked for ${String(name)}`);
        },
    },
);

export class Bridge {
    private readonly exports: Exports & Record<string, (...values: number[]) => number>;
    private readonly workbench: number;

    constructor(code: BufferSource) {
        const instance = new WebAssembly.Instance(new WebAssembly.Module(code), {
            page: { now: () => performance.timeOrigin + performance.now() },
            wasi_snapshot_preview1: NO_SERVICES,
        });
        this.exports = instance.exports as typeof this.exports;
        this.exports._initialize();
        this.workbench = this.exports.create();
    }

    call(name: string, ...parameters: Argument[]): number {
        const blocks: number[] = [];
        const values = parameters.map((parameter) => {
            if (typeof parameter === "number" || typeof parameter === "boolean") {
                return Number(parameter);
            }
            const bytes =
                typeof parameter === "string" ? new TextEncoder().encode(parameter) : parameter;
            const address = this.exports.allocate(bytes.length + 1);
            this.bytesAt(address).set(bytes);
            blocks.push(address);
            return address;
        });
        const exported = this.exports[name];
        if (!exported) {
            throw new Error(`the bridge has no function called ${name}`);
        }
        const result = exported(this.workbench, ...values);
        for (const address of blocks) {
            this.exports.release(address);
        }
        return result;
    }

    /** Calls a function that answers in JSON, whose shape the caller knows. */
    ask(name: string, ...parameters: Argument[]): never {
        const bytes = this.bytesAt(this.call(name, ...parameters));
        return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)))) as never;
    }

    /** Copies a block that the bridge allocated, and frees it. */
    take(address: number, length: number): ArrayBuffer {
        const copy = this.bytesAt(address, length).slice();
        this.exports.release(address);
        return copy.buffer;
    }

    /** The view is good until the next call. */
    bytesAt(address: number, length?: number): Bytes {
        return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
    }
}
