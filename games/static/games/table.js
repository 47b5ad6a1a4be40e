// Follows one table, for the phone and the TV alike: its picture, its words and its deadlines.

import "../lottery/awake.js";
import { onUpdate, serverNow } from "../lottery/live.js";
import { framesOfTheCut, lastFrames } from "./cut.js";

const NUDGE_AGAIN_MS = 1500;
const NUDGE_STAGGER_MS = 300;

export const byId = (id) => document.getElementById(id);

const kit = byId("kit").dataset;
// `table` is the picture on the screen, which lags the latest while a cut is turned over.
let latest, table, draw, nudging, staging;

/** One of the template's translated strings, with its {blanks} filled in. */
export function word(key, facts = {}) {
  return kit[key].replace(/\{(\w+)\}/g, (blank, name) => facts[name]);
}

export function element(tag, classes, text = "") {
  return Object.assign(document.createElement(tag), { className: classes, textContent: text });
}

export function nameOf(picture, id) {
  const seat = picture.seats.find((each) => each.id === id);
  return seat ? seat.name : "";
}

/** Fills `box` with `make()` only if `key` has changed, so that motion and focus carry on. */
export function fill(box, key, make) {
  if (box.dataset.holds === String(key)) return false;
  box.dataset.holds = key;
  box.textContent = "";
  box.append(...make());
  return true;
}

/** Calls `listener(picture, previous)` now, and whenever the table changes. */
export function follow(listener) {
  draw = listener;
  show(JSON.parse(byId("picture").textContent));
  onUpdate(show);
}

/** A move's answer and the feed race each other, so only a newer picture is drawn. */
export function show(picture) {
  if (latest && picture.version <= latest.version) return;
  const previous = latest;
  latest = inOwnWords(picture);
  if (picture.status === "closed" || (previous && previous.you && !picture.you)) {
    location.replace(location.pathname);
    return;
  }
  const moved = previous && previous.step !== picture.step;
  if (staging && !moved) return;
  const frames = framesOfTheCut(latest, previous || {}, word("lastTie"));
  if (previous) drawInTurn(moved && !previous.result ? frames : []);
  else drawInTurn(lastFrames(frames, Number(kit.cutLeft)));
}

/** A phone speaks to its holder. */
function inOwnWords(picture) {
  const says = picture.you && picture.you.says;
  if (!says) return picture;
  const happenings = picture.happenings.map((each, index) => ({ ...each, text: says.happenings[index] }));
  return { ...picture, ...says, happenings };
}

function drawInTurn([frame, ...rest]) {
  const previous = table;
  clearTimeout(staging);
  staging = frame && setTimeout(() => drawInTurn(rest), frame.stays);
  table = frame || latest;
  draw(table, previous);
  awaitDeadline();
}

// The server would get there by itself within seconds. Screens take turns to prompt it sooner.
function awaitDeadline() {
  clearTimeout(nudging);
  if (!table.due_at) return;
  const people = table.seats.filter((seat) => !seat.bot).map((seat) => seat.id);
  const place = table.you ? people.indexOf(table.you.seats[0]) + 0.5 : 0;
  const left = Math.max(0, Date.parse(table.due_at) - serverNow());
  nudging = setTimeout(nudge, left + 30 + place * NUDGE_STAGGER_MS);
}

function nudge() {
  const listening = !document.hidden && document.documentElement.dataset.feed === "live";
  if (listening) fetch(kit.nudge, { method: "POST" }).catch(() => {});
  nudging = setTimeout(nudge, NUDGE_AGAIN_MS);
}
