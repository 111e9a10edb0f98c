// Plays the notes of syscalls 31 and 33, with a simple voice for each family of instruments.

import type { Devices, PlayedNote, State } from "../../protocol";
import { byId, part } from "../dom";
import { withStorage } from "../programs/preferences";

/** General MIDI has 16 families of 8 instruments. Those that are struck or plucked die away. */
const FAMILIES: [wave: OscillatorType, diesAway: boolean][] = [
    ["triangle", true], // Pianos
    ["sine", true], // Bells
    ["square", false], // Organs
    ["sawtooth", true], // Guitars
    ["triangle", true], // Basses
    ["sawtooth", false], // Strings
    ["sawtooth", false], // Ensembles
    ["sawtooth", false], // Brass
    ["square", false], // Reeds
    ["sine", false], // Pipes
    ["square", false], // Synthetic leads
    ["triangle", false], // Synthetic pads
    ["triangle", false], // Synthetic effects
    ["sawtooth", true], // Folk instruments
    ["square", true], // Percussion
    ["sawtooth", true], // Sound effects
];

// In seconds. A note reaches the page with the next frame, so all are put off a little, to keep the
// rhythm. One that starts or ends at once would click.
const LATENCY = 0.06;
const RAMP = 0.01;
/** A loop can start notes far faster than they end. */
const MOST_VOICES = 24;
const KEY = "hilo.sound";

export class Sound {
    notesHeard = 0;

    private readonly isOn = byId("sound", HTMLInputElement);
    private readonly voices = new Set<OscillatorNode>();
    private output: DynamicsCompressorNode | undefined;
    private latest: State | undefined;

    constructor() {
        this.isOn.checked = withStorage(() => localStorage.getItem(KEY)) !== "off";
        this.isOn.addEventListener("change", () => {
            this.silence();
            withStorage(() => {
                localStorage.setItem(KEY, this.isOn.checked ? "on" : "off");
            });
        });
    }

    /** A program's last notes ring on after its end, but not after Pause or going back. */
    show({ notes, notesPlayed }: Devices, state: State): void {
        const { latest = state } = this;
        const hasPaused = latest.phase === "running" && state.phase === "paused";
        if (hasPaused || state.now < latest.now || state.future !== latest.future) {
            this.silence();
        }
        this.latest = state;
        this.notesHeard = notesPlayed;
        if (notes.length > 0) {
            part("sound-switch").hidden = false;
        }
        for (const note of this.isOn.checked && !document.hidden ? notes : []) {
            this.play(note);
        }
    }

    private silence(): void {
        for (const voice of this.voices) {
            voice.stop();
        }
        this.voices.clear();
    }

    private play({ time, pitch, milliseconds, instrument, volume }: PlayedNote): void {
        if (this.voices.size >= MOST_VOICES || volume === 0 || milliseconds === 0) {
            return;
        }
        if (!this.output) {
            this.output = new DynamicsCompressorNode(new AudioContext());
            this.output.connect(this.output.context.destination);
        }
        const { context } = this.output;
        const [type, diesAway] = FAMILIES[instrument >> 3] ?? ["sine", false];
        const age = (performance.timeOrigin + performance.now() - time) / 1000;
        const start = context.currentTime + Math.min(LATENCY, Math.max(0, LATENCY - age));
        const end = start + Math.max(milliseconds / 1000, 2 * RAMP);
        const isHarsh = type === "square" || type === "sawtooth";
        const level = (isHarsh ? 0.08 : 0.25) * (volume / 127) ** 2;

        const loudness = new GainNode(context, { gain: 0 });
        loudness.gain.setValueAtTime(0, start).linearRampToValueAtTime(level, start + RAMP);
        if (diesAway) {
            loudness.gain.setTargetAtTime(0, start + RAMP, 0.6);
        }
        loudness.gain.setTargetAtTime(0, end, RAMP);
        const frequency = 440 * 2 ** ((pitch - 69) / 12); // Pitch 69 is the A above middle C.
        const voice = new OscillatorNode(context, { type, frequency });
        voice.connect(loudness).connect(this.output);
        voice.onended = () => this.voices.delete(voice);
        voice.start(start);
        voice.stop(end + 5 * RAMP);
        this.voices.add(voice);
    }
}
