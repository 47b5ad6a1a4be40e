// Puts a scene on the stage.

import { card } from "../lottery/cards.js";
import { announce, tick } from "../lottery/live.js";
import { fill } from "./scene.js";

const stage = document.getElementById("stage");
const part = (name) => stage.querySelector(`[data-part=${name}]`);
let shown, said;

export function present(scene, kit) {
  if (JSON.stringify(scene) === shown) return;
  shown = JSON.stringify(scene);
  document.body.dataset.scene = scene.name;
  stage.hidden = scene.name === "idle";
  for (const name of ["card", "title", "ticket", "note", "dice", "clock", "seal"]) {
    part(name).hidden = !scene[name];
  }
  part("title").textContent = scene.title || "";
  part("note").textContent = scene.note || "";
  spellOut(part("ticket"), scene.ticket || "");
  spellOut(part("dice"), scene.dice || "");
  showCard(scene.card);
  if (scene.clock) showClock(scene.clock);
  if (scene.seal) showSeal(scene.seal, kit);
  document.dispatchEvent(new Event("stage:changed"));
  say(scene);
}

// A scene is read out once, however its dice and its clock move on.
function say({ title, ticket, note, clock }) {
  const lines = [[title, ticket].filter(Boolean).join(": "), ...(note || "").split("\n")];
  if (String(lines) === said) return;
  said = String(lines);
  if (clock) lines.push(`${clock.label} ${part("clock").lastElementChild.textContent}`);
  announce(lines.filter(Boolean).map((line) => line.replace(/[^.!?]$/, "$&.")).join(" "));
}

// One element for each character, so that the new ones can drop in one at a time.
function spellOut(line, text) {
  if (!text.startsWith(line.textContent) || line.dataset.part === "ticket") {
    if (text !== line.textContent) line.textContent = "";
  }
  for (const character of text.slice(line.textContent.length)) {
    line.appendChild(document.createElement("span")).textContent = character;
  }
  line.setAttribute("role", "img");
  line.setAttribute("aria-label", text);
  line.style.setProperty("--length", Math.max(text.length, 6));
}

function showCard(wanted) {
  const flipper = part("card");
  const face = (wanted && wanted.face) || "";
  if (flipper.dataset.face === face) return;
  flipper.dataset.face = face;
  flipper.textContent = "";
  const back = flipper.appendChild(card(null));
  if (!face) return;
  back.setAttribute("aria-hidden", "true");
  flipper.appendChild(card(face, "face"));
}

function showClock({ label, at, done = "" }) {
  const [words, time] = part("clock").children;
  words.textContent = label;
  time.dateTime = at;
  time.dataset.countdown = done;
  tick();
}

function showSeal({ label, hash }, kit) {
  part("seal").querySelector(".eyebrow").textContent = label;
  part("seal").querySelector(".hash").textContent = hash.replace(/(.{8})(?!$)/g, "$1 ");
  const code = part("seal").querySelector("img");
  if (code) Object.assign(code, { src: fill(kit.sealCode, { seal: hash }), hidden: false });
}
