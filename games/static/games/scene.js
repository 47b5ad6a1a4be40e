// What the whole room sees: whose turn it is, what just happened, and the motion that shows it.

import { card } from "../lottery/cards.js";
import { announce, serverNow, tick } from "../lottery/live.js";
import { cutsOnShow } from "./cut.js";
import { bounceOff, celebrate, flyFrom, pop, runDown, swell } from "./motion.js";
import { drawNotice } from "./notice.js";
import { handOf, seatBox, turn, turningCard } from "./seats.js";
import { byId, element, fill, nameOf, word } from "./table.js";

// The last move is seen to land before the cards turn over. table.css waits as long.
export const REVEAL_MS = 1300;
let running, said;

const isReveal = (table) => table.game === "pub" && table.status !== "lobby" && table.turn === null;

export const isSameDeal = (table, other) => table.number === other.number && table.round === other.round;

function headlineFor(table) {
  if (table.status === "lobby") return word("lobby");
  if (table.paused) return word("paused");
  if (table.result) return table.result;
  if (table.turn !== null) return word("turn", { name: nameOf(table, table.turn) });
  if (isReveal(table) || table.seats.every((seat) => !seat.lives)) return table.round_result;
  return word("deals", { name: nameOf(table, table.dealer) });
}

function drawTimer(table) {
  const seat = table.seats.find((each) => each.id === table.turn);
  const timed = Boolean(table.due_at && seat && !seat.bot);
  byId("clock").hidden = !timed;
  if (running) running.cancel();
  if (!timed) return;
  byId("clock").dateTime = table.due_at;
  tick();
  const left = Math.max(0, Date.parse(table.due_at) - serverNow());
  running = runDown(byId("timer"), Math.min(1, left / 1000 / table.turn_seconds), left);
}

/** Cards in the middle of the table: a pair, one refused from the pack, or the cuts for the pot. */
function drawMiddle(table, moved) {
  const [box, cuts] = [byId("shown"), cutsOnShow(table)];
  if (cuts.length) {
    const cutters = cuts.map(({ seat }) => seat);
    fill(box, `cut ${cutters}`, () => cutters.map((seat) => cutBy(nameOf(table, seat))));
    cuts.forEach((cut, index) => turn(box.children[index].firstChild, cut.card));
    return;
  }
  const latest = table.happenings.slice(-1).filter(({ kind }) => kind === "refused" || (kind === "took" && !table.result));
  const codes = [].concat(...latest.map(({ cards }) => cards));
  if (fill(box, codes, () => codes.map((code) => card(code))) && moved) pop(box);
}

function cutBy(name) {
  const cut = element("span", "cut");
  cut.append(turningCard(), element("span", "", name));
  return cut;
}

function newsFor(table, headline) {
  if (table.game === "old_maid" && table.result) return table.round_result;
  const cuts = cutsOnShow(table).filter((cut) => cut.card);
  const lines = (cuts.length ? cuts : table.happenings.slice(-1)).map(({ text }) => text);
  if (table.round_result !== headline) lines.splice(cuts.length ? 0 : 1, 0, table.round_result);
  const freshDeal = table.game === "pub" && table.status === "playing" && !table.happenings.length;
  return lines.join(" ").trim() || (freshDeal ? word("aim") : "");
}

function shout(id, kind) {
  const bubble = seatBox(id) && seatBox(id).querySelector(".shout");
  if (!bubble) return;
  bubble.textContent = word(kind);
  bubble.classList.toggle("loud", kind !== "stood");
  pop(bubble);
}

function act({ kind, seat, other }) {
  const [own, theirs, pack] = [handOf(seat), handOf(other), byId("pack") || byId("headline")];
  if (kind === "swapped") {
    flyFrom(own && own.firstChild, theirs);
    flyFrom(theirs && theirs.firstChild, own);
  } else if (kind === "blocked" || kind === "passed") {
    if (kind === "blocked") bounceOff(own && own.firstChild, theirs);
    swell(theirs);
    shout(other, kind);
  } else if (kind === "drew") {
    flyFrom(own && own.firstChild, pack);
  } else if (kind === "took") {
    flyFrom(own && own.lastChild, theirs);
  } else if (kind !== "pot_cut") {
    shout(seat, kind);
  }
}

/** Confetti is for winners. Old Maid has a loser, so there it falls only on the others' own phones. */
function isCheering({ seats, you, game, one_device: shared }) {
  if (you && !shared) return seats.some(({ id, won }) => won && id === you.seat);
  return game !== "old_maid" && seats.some(({ won }) => won);
}

/** The name of the sound for how a round or a game has just ended, if it has. */
function endingOf(table, previous, revealed) {
  if (table.result) return previous.result ? "" : isCheering(table) ? "won" : "over";
  const scored = table.game === "scorekeeper" && table.round_result;
  if (!revealed && !scored) return "";
  if (table.cuts) return "tie";
  return table.seats.some(({ lost, lives }) => lost && !lives) ? "out" : "lost";
}

function animate(table, previous, wait, sound) {
  const sameDeal = isSameDeal(table, previous);
  if (!sameDeal) {
    if (table.seats.some(({ cards }) => cards)) sound("deal");
    const pack = byId("pack") || byId("headline");
    table.seats.forEach(({ id }, index) => {
      flyFrom(handOf(id).firstChild, pack, (index * 500) / table.seats.length);
    });
  }
  const seen = sameDeal && table.game === "pub" ? previous.happenings.length : 0;
  const repeated = table.game === "old_maid" && sameDeal && table.turn === previous.turn;
  for (const happening of repeated ? [] : table.happenings.slice(seen)) {
    act(happening);
    sound(happening.kind);
    if (happening.kind === "took" && happening.cards.length) sound("pair");
  }
  const ending = endingOf(table, previous, wait > 0);
  if (ending) sound(ending, wait);
  if (ending === "won") celebrate(byId("game"), wait);
}

/** Call it after `drawSeats`. `aside` is for this player's screen reader alone, and `sound` the TV's. */
export function drawScene(table, previous, own = {}) {
  const headline = own.headline || headlineFor(table);
  const game = byId("game");
  const moved = Boolean(previous) && table.step !== previous.step;
  const revealed = moved && isReveal(table) && !(isReveal(previous) && isSameDeal(table, previous));
  const wait = revealed ? REVEAL_MS : 0;
  const news = newsFor(table, headline);
  game.dataset.status = table.status;
  game.dataset.step = table.step;
  game.classList.toggle("cutting", cutsOnShow(table).length > 0);
  game.classList.toggle("revealing", isReveal(table));
  byId("round").textContent = table.round ? word("round", table) : "";
  if (fill(byId("headline"), headline, () => [headline]) && previous) pop(byId("headline"), wait);
  if (fill(byId("news"), news, () => [news]) && wait && table.result) pop(byId("news"), wait);
  drawMiddle(table, moved);
  if (wait && table.cuts) pop(byId("shown"), wait);
  if (table.stakes && fill(byId("pot"), table.stakes.pot, () => [table.stakes.pot_text]) && moved) {
    swell(byId("pot"));
  }
  drawTimer(table);
  drawNotice(table, previous);
  if (moved) {
    game.querySelectorAll(".shout").forEach((bubble) => (bubble.textContent = ""));
    if (wait) game.querySelectorAll(".lost .tag, .won .tag").forEach((tag) => pop(tag, wait));
    animate(table, previous, wait, own.sound || (() => {}));
  }
  // Someone joining changes the table, and is no reason to say it all again.
  const fresh = moved || headline !== said;
  if (previous && fresh) announce([news, moved && own.aside, headline].filter(Boolean).join(" "));
  said = headline;
}
