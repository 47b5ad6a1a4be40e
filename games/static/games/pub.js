// The pub game's controls: a card that shows while it is pressed, two buttons, and a hint.

import { announce } from "../lottery/live.js";
import { cardName } from "../lottery/cards.js";
import { swell } from "./motion.js";
import { isSameDeal, REVEAL_MS } from "./scene.js";
import { turn, turningCard } from "./seats.js";
import { byId, element, fill, word } from "./table.js";

// A tap shows the card for a moment. A longer press shows it until the finger lifts.
const GLANCE_MS = 2500;
const HOLD_MS = 400;
// “Next round” waits this long after the cards are shown, and after a finger leaves the card.
const SETTLE_MS = 500;

function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch (error) {
    return null;
  }
}

function swapLabel({ seats, dealer, rules, you }) {
  if (dealer === you.seat) return word(rules.dealer_swap);
  const holding = seats.filter(({ cards }) => cards);
  const next = holding[(holding.findIndex(({ id }) => id === you.seat) + 1) % holding.length];
  // If the dealer has left, the last to play has nobody after them.
  return holding.some(({ id }) => id === dealer) ? word("swapWith", next) : word("swap");
}

/** Returns the function that draws the controls, which returns this player's own words. */
export function pubControls() {
  const [peek, hints] = [byId("peek"), byId("hints")];
  const holder = byId("own-card").appendChild(turningCard());
  let table, code, hiding, pressedAt, peeking, changed, arming, pressing;

  function drawCard() {
    const allShown = table.turn === null;
    turn(holder, peeking || allShown ? code : null);
    byId("peek-label").textContent = word(allShown ? "yourCard" : changed ? "changed" : "press");
  }

  function armNextRound(afterMs) {
    clearTimeout(arming);
    byId("next-round").disabled = true;
    if (!pressing) arming = setTimeout(() => (byId("next-round").disabled = false), afterMs);
  }

  function setPressing(on) {
    pressing = on;
    armNextRound(SETTLE_MS);
  }

  function setPeeking(on, forMs) {
    clearTimeout(hiding);
    peeking = on;
    if (on) changed = false;
    if (on) announce(cardName(code));
    if (forMs) hiding = setTimeout(() => setPeeking(false), forMs);
    drawCard();
  }

  function drawHint() {
    const { hint, actions } = table.you;
    const on = Boolean(hints.checked && hint && actions.length);
    const parts = on ? ["text", "chances", "assumes", "usual"].filter((part) => hint[part]) : [];
    byId("hint").hidden = !on;
    fill(byId("hint"), on && table.step, () => parts.map((part) => element("span", part, `${hint[part]} `)));
  }

  peek.addEventListener("pointerdown", ({ timeStamp, pointerId }) => {
    pressedAt = timeStamp;
    // eslint-disable-next-line no-restricted-syntax -- it came with pointer events
    peek.setPointerCapture(pointerId);
    setPressing(true);
    setPeeking(true);
  });
  peek.addEventListener("pointerup", ({ timeStamp }) => {
    if (timeStamp - pressedAt < HOLD_MS) setPeeking(true, GLANCE_MS);
    else setPeeking(false);
  });
  peek.addEventListener("pointercancel", () => setPeeking(false));
  peek.addEventListener("lostpointercapture", () => setPressing(false));
  peek.addEventListener("contextmenu", (event) => event.preventDefault());
  // A click with no pointer is the keyboard's, a screen reader's or an old iPhone's.
  peek.addEventListener("click", ({ detail }) => (detail && "PointerEvent" in window) || setPeeking(true, GLANCE_MS));

  hints.checked = remembered("card-hints") === "true";
  hints.addEventListener("change", () => {
    remembered("card-hints", hints.checked);
    drawHint();
  });

  return (picture, previous) => {
    table = picture;
    const { cards, actions } = table.you;
    const sameDeal = previous && isSameDeal(table, previous);
    const fresh = !sameDeal || cards[0] !== code;
    if (fresh) {
      changed = Boolean(sameDeal && code);
      code = cards[0];
      setPeeking(false);
      if (changed) swell(byId("own-card"));
    }
    // The card keeps its place when all are shown, so that no button moves under a peeking finger.
    byId("mine").hidden = !code;
    byId("choice").hidden = table.turn === null;
    drawCard();
    if (!previous || previous.step !== table.step) armNextRound(REVEAL_MS + SETTLE_MS);
    byId("standing").textContent = table.you.standing || "";
    byId("next-round").hidden = !actions.includes("deal");
    const [stand, swap] = byId("choice").children;
    stand.disabled = swap.disabled = !actions.includes("stand");
    swap.textContent = swapLabel(table);
    drawHint();
    return {
      headline: !stand.disabled && word("yourTurn"),
      aside: fresh && changed && table.turn !== null && word("newCard"),
    };
  };
}
