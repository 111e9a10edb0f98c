// What the page and the engine's worker say to each other. The bridge writes these shapes as JSON.

import type { Bytes } from "./bytes";
import type { MarkingApi } from "./marking";

/** Most are named after the option of the command line that means the same. */
export type Settings = Record<string, string>;

/** A row of the engine's table of settings. */
export interface Setting {
    name: string;
    /** How to write its value. A switch has none. */
    form?: string;
    help: string;
    isTiming: boolean;
}

export interface Project {
    /** The inputs are assembled or linked, in this order. The program can open any of the files. */
    files: { name: string; bytes: Bytes; isInput: boolean }[];
    settings: Settings;
}

/** A file that the program has written or, if it has no bytes, removed. */
export interface FileChange {
    name: string;
    bytes?: Bytes;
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
    severity: "error" | "warning" | "note";
    kind?: string;
    notes: Note[];
}

export interface Build {
    isBuilt: boolean;
    problems: Problem[];
    landmarks: Landmark[];
    /** Which case and step of a test were chosen, as `hilo test --debug` says it. */
    news?: string;
}

/** An instruction, directive or register. */
export interface Word {
    name: string;
    operands: string;
    summary: string;
}

/** A part of a line. Its ends count from 0, as a string's indexes do. */
export interface Span extends Place {
    from: number;
    to: number;
}

/** What the assembler and the linker know of the word at a place. */
export interface Meaning {
    /** It is left out if `hover` has nothing to say. */
    word?: Span;
    hover: string;
    definition?: Span;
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

/** While it is "seeking", the machine passes through other steps on its way to the wanted one. */
export type Phase =
    "running" | "seeking" | "waiting" | "paused" | "breakpoint" | "exited" | "failed";

export const hasEnded = (phase?: Phase) => phase === "exited" || phase === "failed";

export interface State {
    phase: Phase;
    /** The program has been moved, or given a value, since it was loaded. */
    hasBegun: boolean;
    /** A new number for each run, and each time that setting a value gives a run a new future. */
    future: number;
    /** How many instructions have run, and the most that ever have. */
    now: number;
    furthest: number;
    pc: number;
    /** Of the pc, or of the call that led into hilo's own code. */
    place?: Place;
    isBigEndian: boolean;
    exitStatus: number;
    /** The program last asked for a key, and not for a line. */
    wantsKeys: boolean;
    /** The start of what has been typed and not yet read, with a character for each byte. */
    unread: string;
    transcriptLength: number;
    hasChangedFiles: boolean;
    /** The settings of the model that is timing the run, as JSON. */
    timedWith?: string;
    /** The fault that ended the program, if one did, and any notes on its run. */
    ending: Problem[];
    findings: Problem[];
    /** How many instructions the checker saw, if it has since stopped looking. */
    checkedUpTo?: number;
    /** Names of registers, and addresses of words, that the latest motion changed. */
    changed: (string | number)[];
}

/** Two states have the same moment if all their values are the same. */
export const momentOf = ({ future, now }: State) => `${future} ${now}`;

/** A stretch of the console's transcript, by its offsets in bytes. */
export interface Stretch {
    future: number;
    start: number;
    end: number;
}

export interface Transcript extends Stretch {
    /** The pieces go after those that the page has, and do not replace them. */
    isContinued: boolean;
    pieces: { isTyped: boolean; bytes: string }[];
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
}

export interface DataWord extends MemoryWord {
    labels: { name: string; offset: number }[];
}

export interface Frame {
    procedure: string;
    place?: Place;
    bottom: number;
    top: number;
    /** How many calls between this one and the one before it are no longer known. */
    skipped: number;
    /** From the lowest address up, with the register saved in each. A large frame has gaps. */
    words: (MemoryWord & { saved?: string })[];
}

export interface Stack {
    frames: Frame[];
    /** How many are left out. */
    outerFrames: number;
    stackPointer: number;
    framePointer: number;
}

export interface Landmark {
    name: string;
    address: number;
    isCode: boolean;
}

export type ValueType = "word" | "float" | "double";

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
    /** A stage's `latch` is the one that follows it. */
    stages: { name: string; latch: string }[];
    columns: { cycle: number; length: number }[];
    rows: ChartRow[];
    /** Only for a dynamically scheduled processor. */
    tables?: CycleTables;
}

/** The book's tables at the end of a cycle, which may be from `earliest` to `final`. */
export interface CycleTables {
    cycle: number;
    earliest: number;
    final: number;
    /** The first row is the heading. One with no title continues the one before it. */
    tables: { title?: string; rows: string[][] }[];
    notes: string[];
}

export interface Datapath {
    /** It shows `length` cycles from `cycle`, which is 0 if nothing has run. */
    cycle: number;
    length: number;
    /** The cycles that the latest instruction added. */
    firstNew: number;
    lastNew: number;
    title: string;
    notes: string[];
    svg: string;
    svgWithCaption: string;
}

export interface Cache {
    setCount: number;
    /** The numbers of those that are shown. */
    ways: number[];
    blockSize: number;
    accesses: number;
    misses: number;
    /** Only for a TLB, whose blocks are pages. */
    pages?: { touched: number; faults: number };
    latest?: { address: number; set: number; isHit: boolean; isWrite: boolean };
    /** Those around the wanted one. An empty way is left out. */
    sets: { number: number; lines: { way: number; block: number; isDirty: boolean }[] }[];
}

/** An answer, or why there is none. */
export type Refusable<Answer> = (Answer & { problem?: undefined }) | { problem: string };

export interface Picture {
    width: number;
    height: number;
    pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** As in General MIDI. Its time is in milliseconds since 1970. */
export type PlayedNote = Record<
    "time" | "pitch" | "milliseconds" | "instrument" | "volume",
    number
>;

export interface Devices {
    /** The program has used the Digital Lab Sim, which has these segments lit and this key down. */
    hasLab: boolean;
    digits: number[];
    key?: number;
    /** How many there have ever been, and the latest of those that have not been heard. */
    notesPlayed: number;
    notes: PlayedNote[];
}

/** What the views that are showing need. */
export interface Wanted {
    /** What the console has already. */
    transcript?: Stretch;
    registers?: true;
    /** The window moves to hold the pc, unless it did so at this moment already. */
    text?: { address: number; count: number; followed: string };
    data?: { address: number; count: number };
    stack?: { frames: number; words: number };
    /** A cycle that the user chose at some step. At any other step, the latest is shown. */
    pipeline?: { cycle: number; now: number };
    datapath?: { cycle: number; now: number };
    /** For each cache and TLB, a set to show, or else those around its latest access. */
    caches?: (number | undefined)[];
    bitmap?: string;
    notesHeard?: number;
    /** Registers and words of memory, as the debugger writes them. */
    places?: string[];
}

/** All that the page shows of the machine. Its parts are taken at one moment, so they agree. */
export interface Scene {
    state: State;
    transcript?: Transcript;
    registers?: Registers;
    text?: { address: number; lines: TextLine[] };
    data?: DataWord[];
    stack?: Stack;
    pipeline?: Pipeline;
    /** Null if the processor has no drawing. */
    datapath?: Datapath | null;
    caches?: (Cache | null)[];
    picture?: Refusable<Picture>;
    devices?: Devices;
    places?: Partial<Register>[];
}

export interface TimingAnswer {
    /** What is wrong with the settings. */
    problem?: string;
    /** The program reads the clock, so it had to start again. */
    wasRunAgain?: boolean;
}

export interface Api extends MarkingApi {
    words(): Word[];
    lookUp(project: Project, place: Span): Meaning;
    settings(): Setting[];

    /**
     * Ends the run, and loads the first of the projects that builds. Input that was typed ahead
     * stays if `keepsInput`, and the run had not begun.
     */
    load(projects: Project[], keepsInput: boolean): Build;
    /** These two give nothing unless the latest load worked, and the calls below need that. */
    state(): State | undefined;
    look(wanted: Wanted): Scene | undefined;
    /** Answers once the program has stopped or used its console or a device, since the last look. */
    awaitNews(): Promise<void>;

    setBreakpoints(places: Place[]): void;
    /** Answers when a motion through the past has arrived, and at once for any other. */
    move(motion: Motion, count: number): Promise<Refusable<object>>;
    pause(): void;
    /** In instructions a second. */
    setSpeed(speed: number): void;
    /** Times the run, unless that would mean running more than `mostSteps` again. */
    time(settings: Settings, mostSteps: number): Promise<TimingAnswer>;
    /** Input is dropped once the program has ended, and a key also before it has begun. */
    type(text: Bytes): void;
    press(key: Bytes, isRepeat: boolean): void;
    endInput(): void;
    /** Those since the last call. */
    takeFileChanges(): FileChange[];
    /** `place` is as the debugger writes it; `type` says how to store the value. */
    assign(place: string, type: ValueType, value: string): Refusable<{ note?: string }>;
    who(place: string): Promise<Refusable<Writer>>;
    evaluate(expression: string): Refusable<{ value: number }>;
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
