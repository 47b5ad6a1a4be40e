// The scorekeeper's controls: tap who lost, then end the round.

import { seatBox } from "./seats.js";
import { byId, word } from "./table.js";

export function scorekeeperControls(send) {
  const chosen = new Set();
  let table, action;

  function draw() {
    for (const seat of table.seats) {
      const button = seatBox(seat.id).firstChild;
      button.disabled = !(action === "cut" ? seat.lost : action && seat.lives);
      button.setAttribute("aria-pressed", chosen.has(seat.id));
    }
    byId("enter").disabled = !chosen.size;
    byId("enter").textContent = word(action === "cut" ? "endGame" : "endRound");
    byId("undo").disabled = !table.you.actions.includes("undo");
  }

  byId("seats").addEventListener("click", ({ target }) => {
    const button = target.closest("button:enabled");
    if (!button) return;
    const id = Number(button.parentElement.dataset.seat);
    if (action === "cut") chosen.clear();
    if (!chosen.delete(id)) chosen.add(id);
    draw();
  });
  byId("enter").addEventListener("click", ({ target }) => {
    send(target, action, [...chosen].map((id) => ["seats", id]));
  });

  return (picture, previous) => {
    table = picture;
    action = table.you.actions.find((each) => each !== "undo");
    if (!previous || table.step !== previous.step) chosen.clear();
    draw();
    return { headline: action && word(action === "cut" ? "whoCut" : "whoLost") };
  };
}
