// Everyone's place at the table: cards, name and lives.

import { card } from "../lottery/cards.js";
import { byId, element, fill, word } from "./table.js";

const list = byId("seats");
const MOST_BACKS = 7;
// With more seats than this, cards are small, and need the simpler face.
const CROWD = 8;
const LONG_NAME = 9;

export const seatBox = (id) => list.querySelector(`[data-seat="${id}"]`);
export const handOf = (id) => seatBox(id) && seatBox(id).querySelector(".hand");

function newSeat(id, tappable) {
  const seat = element("li", "seat");
  const place = seat.appendChild(element(tappable ? "button" : "div", "place"));
  const parts = ["hand", "name", "lives", "tag", "shout"];
  place.append(...parts.map((part) => element("span", part)));
  seat.dataset.seat = id;
  return seat;
}

/** Two sides, so that CSS can turn it over. The face is only there once the server sends it. */
export function turningCard() {
  const holder = element("span", "turning");
  holder.append(card(null, "back"), element("span", "face"));
  return holder;
}

export function turn(holder, code, classes) {
  holder.classList.toggle("up", Boolean(code));
  holder.firstChild.setAttribute("aria-hidden", Boolean(code));
  fill(holder.lastChild, code, () => (code ? [card(code, classes)] : []));
}

function faceFor(table) {
  if (table.seats.length > CROWD) return "tile";
  return table.game === "old_maid" ? "bare" : "";
}

function drawHand(hand, seat, table) {
  if (table.game === "old_maid" && !seat.card) {
    const backs = Math.min(seat.cards, MOST_BACKS);
    fill(hand, `backs ${backs}`, () => Array.from({ length: backs }, () => card(null)));
    hand.setAttribute("aria-hidden", "true");
  } else {
    const deal = seat.cards && `${table.number} ${table.round}`;
    fill(hand, deal, () => (seat.cards ? [turningCard()] : []));
    hand.removeAttribute("aria-hidden");
    if (seat.cards) turn(hand.firstChild, seat.card, faceFor(table));
  }
}

function drawLives(box, seat, table) {
  if (seat.lives === null) {
    const counts = [word("held", { count: seat.cards }), word("pairs", { count: seat.laid.length / 2 })];
    fill(box, seat.playing && counts, () => (seat.playing ? counts.map((text) => element("span", "", text)) : []));
    ["role", "aria-label"].forEach((name) => box.removeAttribute(name));
    return;
  }
  fill(box, "hearts", () => Array.from({ length: table.rules.lives }, () => element("i", "")));
  [...box.children].forEach((heart, index) => heart.classList.toggle("spent", index >= seat.lives));
  box.setAttribute("role", "img");
  box.setAttribute("aria-label", word("lives", { count: seat.lives }));
}

function tagFor(seat, table) {
  if (!seat.accepted) return word("notAccepted");
  if (table.status === "lobby") return seat.bot ? word("bot") : "";
  if (!seat.playing) return word("nextGame");
  if (seat.won) return word(table.game === "old_maid" ? "safe" : "winner");
  if (seat.lost && table.game === "old_maid") return word("hasAce");
  if (seat.cutting) return word("cutting");
  if (seat.lives === 0) return word("out");
  if (table.status !== "playing") return "";
  if (seat.id === table.dealer) return word("dealer");
  if (seat.bot) return word("bot");
  return seat.away ? word("away") : "";
}

export function drawSeats(table, tappable = false) {
  const ids = table.seats.map((seat) => seat.id);
  const boxes = ids.map((id) => seatBox(id) || newSeat(id, tappable));
  fill(list, ids, () => boxes);
  table.seats.forEach((seat, index) => {
    const box = boxes[index];
    const part = (name) => box.querySelector(`.${name}`);
    const states = {
      "in-turn": seat.id === table.turn,
      own: Boolean(table.you) && seat.id === table.you.seat,
      lost: seat.lost,
      won: seat.won,
      out: seat.lives === 0 && !seat.lost && !seat.won && !seat.cutting,
    };
    for (const [name, on] of Object.entries(states)) box.classList.toggle(name, on);
    box.style.setProperty("--order", index / ids.length);
    part("name").textContent = seat.name;
    part("name").classList.toggle("long", seat.name.length > LONG_NAME);
    part("tag").textContent = tagFor(seat, table);
    drawHand(part("hand"), seat, table);
    drawLives(part("lives"), seat, table);
  });
  return boxes;
}
