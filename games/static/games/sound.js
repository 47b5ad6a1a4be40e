// The TV's sounds. The browser makes them all, so there is nothing to load.

import { byId, word } from "./table.js";

// eslint-disable-next-line compat/compat -- an older Safari has the second
const Context = window.AudioContext || window.webkitAudioContext;
const audio = Context && new Context();
const button = byId("sound");
let byHost = false;
let here = false;
let loudness, hiss;

const isOn = () => Boolean(audio) && audio.state === "running" && !here;

/** Plays `source` from `at` seconds on, with a sharp start and a fade. */
function strike(source, through, at, seconds, volume) {
  const start = audio.currentTime + at;
  const fade = audio.createGain();
  fade.gain.setValueAtTime(0.001, start);
  fade.gain.exponentialRampToValueAtTime(volume, start + 0.01);
  fade.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  through.connect(fade);
  fade.connect(loudness);
  source.start(start);
  source.stop(start + seconds);
}

/** `pitch` is in semitones from the A above middle C. */
function note(pitch, at, seconds, type = "triangle", volume = 0.5) {
  const tone = audio.createOscillator();
  tone.type = type;
  tone.frequency.value = 440 * 2 ** (pitch / 12);
  strike(tone, tone, at, seconds, volume);
}

/** A card on felt is a short hiss. */
function rustle(hertz, at, seconds, volume = 0.7) {
  const [source, filter] = [audio.createBufferSource(), audio.createBiquadFilter()];
  source.buffer = hiss;
  filter.type = "bandpass";
  filter.frequency.value = hertz;
  source.connect(filter);
  strike(source, filter, at, seconds, volume);
}

const times = (count, play) => [...Array(count).keys()].forEach(play);
const tune = (pitches, at, beat) =>
  pitches.forEach((pitch, index) => note(pitch, at + index * beat, index === pitches.length - 1 ? 0.9 : beat * 2));
const slide = (at) => [1800, 2600].forEach((hertz, index) => rustle(hertz, at + index * 0.22, 0.25));
const clang = (at) => [-14, -7, -1].forEach((pitch) => note(pitch, at, 0.8, "square", 0.12));

const SOUNDS = {
  joined: (at) => tune([3, 10], at, 0.09),
  deal: (at) => times(6, (card) => rustle(3200, at + card * 0.09, 0.07)),
  stood: (at) => times(2, (knock) => note(-19, at + knock * 0.14, 0.09, "triangle", 0.9)),
  swapped: slide,
  drew: slide,
  took: slide,
  blocked: clang,
  refused: clang,
  frozen: clang,
  passed: (at) => tune([7, 12], at, 0.07),
  pair: (at) => tune([7, 10, 15], at + 0.4, 0.09),
  lost: (at) => tune([-2, -5], at, 0.22),
  out: (at) => tune([-2, -3, -4, -9], at, 0.28),
  tie: (at) => times(24, (beat) => rustle(300, at + beat * 0.06, 0.1, 0.4 + beat / 20)),
  pot_cut: (at) => [rustle(3200, at, 0.08), note(-21, at, 0.4, "triangle", 0.9)],
  won: (at) => tune([3, 7, 10, 15, 10, 15], at, 0.14),
  over: (at) => tune([10, 7, 5, 3], at, 0.2),
};

export function sound(name, delayMs = 0) {
  if (isOn() && !byHost) SOUNDS[name](delayMs / 1000);
}

function drawButton() {
  button.hidden = !audio;
  button.disabled = byHost;
  button.textContent = word(byHost ? "hostMuted" : isOn() ? "soundOff" : "soundOn");
  // What is already sounding stops too.
  if (audio) loudness.gain.value = byHost || here ? 0 : 0.6;
}

export function setMuted(muted) {
  byHost = muted;
  drawButton();
}

if (audio) {
  loudness = audio.createGain();
  loudness.connect(audio.destination);
  hiss = audio.createBuffer(1, audio.sampleRate / 2, audio.sampleRate);
  const samples = hiss.getChannelData(0);
  samples.forEach((_, index) => (samples[index] = Math.random() * 2 - 1));
  audio.onstatechange = drawButton;
  // A browser keeps a page silent until someone presses something on it.
  button.addEventListener("click", () => {
    here = isOn();
    drawButton();
    if (!here) audio.resume().then(() => sound("joined"));
  });
}
