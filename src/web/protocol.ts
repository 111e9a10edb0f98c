// What the page and the engine's worker say to each other. The bridge writes these shapes as JSON.

/** Most are named after the option of the command line that means the same. */
export type Settings = Record<string, string>;

export interface Project {
    files: { name: string; text: string }[];
    /** Files for the file syscalls, in base64. */
    data?: Record<string, string>;
    settings: Settings;
}

export interface Place {
    file: string;
    line: number;
}

export interface Note {
    /** Columns count bytes from 1; column 0 is the whole line. */
    place?: Place & { column: number; length: number };
    text: string;
}

export interface Problem extends Note {
    severity: "error" | "warning";
    kind?: string;
    notes: Note[];
}

export interface Build {
    isBuilt: boolean;
    problems: Problem[];
}

/** An instruction, directive or register. */
export interface Word {
    name: string;
    operands: string;
    summary: string;
}

/** In the order of debug.h's MotionKind. */
export const MOTIONS = [
    "continue",
    "run",
    "step",
    "next",
    "stepInstruction",
    "nextInstruction",
    "finish",
    "until",
    "goto",
    "back",
    "backInstruction",
    "reverseContinue",
] as const;

export type Motion = (typeof MOTIONS)[number];

export interface State {
    phase: "running" | "waiting" | "paused" | "breakpoint" | "exited" | "failed";
    /** How many instructions have run, and the most that ever have. */
    now: number;
    furthest: number;
    pc: number;
    /** Of the pc, or of the call that led into hilo's own code. */
    place?: Place;
    exitStatus: number;
    wantsKeys: boolean;
    transcriptLength: number;
    /** The one that ended the program, if any. */
    faults: Problem[];
    findings: Problem[];
    /** How many instructions the checker saw, if it has since stopped looking. */
    checkedUpTo?: number;
    /** Names of registers, and addresses of words, that the latest motion changed. */
    changed: (string | number)[];
}

export interface TranscriptPiece {
    isTyped: boolean;
    bytes: string;
}

export interface Register {
    name: string;
    value: number;
}

export interface Registers {
    general: Register[];
    float: Register[];
    control: Register[];
    /** Sixteen bytes each, least significant first. */
    vector: { name: string; bytes: string }[];
}

export interface TextLine {
    address: number;
    word: number;
    label?: string;
    instruction: string;
    place?: Place;
    /** Only on the first of the instructions that a line became. */
    source?: string;
}

export interface MemoryWord {
    address: number;
    /** Absent where the program could not read. */
    value?: number;
    /** The labels of its bytes, or the register that a frame saved there. */
    names: string[];
}

export interface Memory {
    isBigEndian: boolean;
    words: MemoryWord[];
}

export interface Frame {
    procedure: string;
    place?: Place;
    size: number;
    /** From the lowest address up; a large frame is cut short. */
    words: MemoryWord[];
}

export interface Stack {
    isBigEndian: boolean;
    frames: Frame[];
    depth: number;
    stackPointer: number;
    framePointer: number;
}

export interface Landmark {
    name: string;
    address: number;
    isCode: boolean;
}

export interface Writer {
    by: "nobody" | "instruction" | "user";
    time: number;
    address: number;
    place?: Place;
    instruction: string;
}

export interface ChartCell {
    text: string;
    kind: "empty" | "working" | "stalled" | "frozen" | "flushed";
    stage: number;
    isForwardedTo: boolean;
}

export interface ChartRow {
    text: string;
    /** From 1; 0 for one that was flushed. */
    number: number;
    notes: string[];
    cells: ChartCell[];
    /** From the latch after one stage, to another stage. */
    forwards: { register: string; from: number; to: number }[];
}

export interface Pipeline {
    cycles: number;
    instructions: number;
    stalls: Record<string, number>;
    branches: number;
    mispredicted: number;
    columns: { cycle: number; length: number }[];
    rows: ChartRow[];
}

export interface Cache {
    name: string;
    setCount: number;
    /** The numbers of those that are shown. */
    ways: number[];
    blockSize: number;
    accesses: number;
    misses: number;
    latest?: { address: number; set: number; isHit: boolean; isWrite: boolean };
    /** Those around the latest access. An empty way is left out. */
    sets: { number: number; lines: { way: number; block: number; isDirty: boolean }[] }[];
}

/** An answer, or why there is none. */
export type Refusable<Answer> = (Answer & { problem?: undefined }) | { problem: string };

export interface Picture {
    width: number;
    height: number;
    pixels: Uint8ClampedArray<ArrayBuffer>;
}

export interface Api {
    words(): Word[];
    entry(mnemonic: string): string;

    /** Only builds, and leaves the loaded program alone. */
    check(project: Project): Build;
    /** Builds, and if that works loads the result. The calls below need a loaded program. */
    load(project: Project): Build;
    /** Without this, a program that is loaded gets the input and seeds of the one before. */
    forgetInput(): void;
    setBreakpoints(places: Place[]): void;
    move(motion: Motion, count: number): Refusable<object>;
    pause(): void;
    /** In instructions a second. */
    setSpeed(speed: number): void;
    type(text: string): void;
    endInput(): void;
    /** `place` is as the debugger writes it; `type` says how to store the value. */
    assign(place: string, type: "word" | "float" | "double", value: string): Refusable<object>;
    who(place: string): Promise<Refusable<Writer>>;
    evaluate(expression: string): Refusable<{ value: number }>;
    word(place: string): Partial<Register>;

    state(): State;
    transcript(start: number, end: number): TranscriptPiece[];
    registers(): Registers;
    text(address: number, count: number): TextLine[];
    memory(address: number, count: number): Memory;
    landmarks(): Landmark[];
    stack(): Stack;
    picture(bitmap: string): Refusable<Picture>;
    writtenFiles(withBytes: boolean): { name: string; size: number; bytes: string }[];
    /** These two have nothing to give unless the program was loaded with the setting `timed`. */
    pipeline(): Pipeline | null;
    caches(): Cache[] | null;
}

export interface Request {
    id: number;
    name: keyof Api;
    parameters: unknown[];
}

export interface Reply {
    id: number;
    result: unknown;
}
