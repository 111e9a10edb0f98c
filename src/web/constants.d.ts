// What build.js writes into the bundles.

/** The WebAssembly, gzipped and in base64. */
declare const ENGINE: string;
declare const WORKER_SOURCE: string;
declare const EXAMPLES: import("./page/programs/files").Example[];
