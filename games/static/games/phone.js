// A player's phone: the shared scene, the controls of whichever game this is, and their moves.

import { refresh } from "../lottery/live.js";
import { oldMaidControls } from "./old-maid.js";
import { pubControls } from "./pub.js";
import { drawScene } from "./scene.js";
import { scorekeeperControls } from "./scorekeeper.js";
import { drawSeats } from "./seats.js";
import { byId, follow, show, word } from "./table.js";

const GIVE_UP_MS = 8000;

const game = byId("game");
const around = byId("around");
const controlsOf = { pub: pubControls, old_maid: oldMaidControls, scorekeeper: scorekeeperControls };
let table, controls, sending;

function complain(text) {
  byId("problem").textContent = text;
  byId("problem").hidden = !text;
}

async function send(button, action, extras) {
  if (sending) return;
  sending = new AbortController();
  button.classList.add("sent");
  const timeout = setTimeout(() => sending.abort(), GIVE_UP_MS);
  const fields = [["csrfmiddlewaretoken", game.dataset.csrf], ["step", table.step], ["action", action]];
  try {
    const body = new URLSearchParams([...fields, ...extras]);
    const response = await fetch(game.dataset.move, { method: "POST", body, signal: sending.signal });
    const answer = await response.json();
    if (response.ok) show(answer);
    else if (answer.code !== "stale_move") complain(answer.detail);
  } catch (error) {
    complain(word("unsent"));
  }
  clearTimeout(timeout);
  button.classList.remove("sent");
  sending = null;
}

// The second half of a double tap could land on a new step's button, and must do nothing.
const secondTap = (event) => event.detail > 1 && event.target.closest("[data-action]");

game.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button || secondTap(event)) return;
  const { action, position } = button.dataset;
  send(button, action, position ? [["position", position]] : []);
});

// The server draws the lobby and the buttons between games. In play, moves don't fetch the page.
function keepAroundFresh() {
  const status = table.status + (table.paused ? " paused" : "");
  const behind = around.firstElementChild.dataset.status !== status;
  around.hidden = behind;
  if (behind || table.status !== "playing") around.setAttribute("data-refresh", "");
  else around.removeAttribute("data-refresh");
}
document.addEventListener("live:refreshed", keepAroundFresh);

follow((picture, previous) => {
  table = picture;
  controls = controls || controlsOf[table.game](send);
  const focused = game.contains(document.activeElement) && document.activeElement;
  complain("");
  game.hidden = table.status === "lobby";
  byId("waiting").hidden = table.seats.some(({ id, playing }) => playing && table.you.seats.includes(id));
  const out = table.seats.some(({ id, lives, lost, cutting }) => id === table.you.seat && lives === 0 && !lost && !cutting);
  byId("knocked-out").hidden = !(out && table.game === "pub" && table.status === "playing");
  drawSeats(table, table.game === "scorekeeper");
  drawScene(table, previous, controls(table, previous));
  if (focused && (focused.disabled || !focused.offsetParent)) byId("headline").focus({ preventScroll: true });
  // Whoever was reading the rules in the lobby is brought back to the cards.
  if (previous && previous.status === "lobby" && !game.hidden) {
    byId("headline").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  const ownTurn = table.turn !== null && table.turn === table.you.seat;
  game.classList.toggle("own-turn", ownTurn && !table.paused);
  // eslint-disable-next-line compat/compat -- tested first
  const touched = navigator.userActivation && navigator.userActivation.hasBeenActive;
  if (ownTurn && previous && previous.turn !== table.turn && touched && navigator.vibrate) navigator.vibrate(120);
  keepAroundFresh();
  if (around.hidden) refresh();
});
