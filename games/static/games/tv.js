// The big screen: seats round the table, and a commentary beside it.

import { refresh } from "../lottery/live.js";
import { drawScene } from "./scene.js";
import { drawSeats } from "./seats.js";
import { setMuted, sound } from "./sound.js";
import { byId, element, fill, follow } from "./table.js";

const LOG_LINES = 4;
// Between games, the table and the leaderboard each have the middle for this long.
const TURN_ABOUT_MS = 9000;
const STEPS = 720;
// How many more seats fit across the felt than down it.
const ACROSS = 2.2;

/** Points round a rounded rectangle, clockwise from the bottom, spaced so that seats don't touch. */
function placesRound(count) {
  const squareness = count > 10 ? 4 : 2.7;
  const outline = [{ x: 0, y: 1, along: 0 }];
  for (let step = 1; step <= STEPS; step++) {
    const [angle, before] = [(2 * Math.PI * step) / STEPS, outline[step - 1]];
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    const reach = (Math.abs(sin) ** squareness + Math.abs(cos) ** squareness) ** (-1 / squareness);
    const [x, y] = [-sin * reach, cos * reach];
    const stride = Math.max(Math.abs(x - before.x) * ACROSS, Math.abs(y - before.y));
    outline.push({ x, y, along: before.along + stride });
  }
  const gap = outline[STEPS].along / count;
  const first = count === 2 ? 0.5 : 0;
  const placeOf = (_, seat) => outline.find(({ along }) => along >= (seat + first) * gap);
  return Array.from({ length: count }, placeOf);
}

const sizeFor = (count) => Math.min(1, 2.6 / Math.sqrt(count));

const lines = (texts) => texts.map((text) => element("li", "", text));

let turnAbout;

function showLeaders(on) {
  byId("game").classList.toggle("leading", on && Boolean(byId("leaders").querySelector("table")));
}

// The server draws the leaderboard. In play, moves don't fetch the page.
function takeTurnsWithTheLeaders({ status }) {
  clearInterval(turnAbout);
  showLeaders(false);
  if (status === "playing") return byId("leaders").removeAttribute("data-refresh");
  byId("leaders").setAttribute("data-refresh", "");
  refresh();
  turnAbout = setInterval(() => {
    // Other tables finish games too.
    if (!document.hidden) refresh();
    showLeaders(status === "finished" || !byId("game").classList.contains("leading"));
  }, TURN_ABOUT_MS);
}

follow((table, previous) => {
  setMuted(table.muted);
  // Once one device has all the seats, the code lets nobody else in.
  if (byId("invitation")) byId("invitation").hidden = table.one_device && table.seats.some(({ bot }) => !bot);
  if (previous && table.seats.length > previous.seats.length) sound("joined");
  if (!previous || table.status !== previous.status) takeTurnsWithTheLeaders(table);
  const boxes = drawSeats(table);
  placesRound(boxes.length).forEach(({ x, y }, index) => {
    boxes[index].style.setProperty("--x", x.toFixed(4));
    boxes[index].style.setProperty("--y", y.toFixed(4));
  });
  byId("game").style.setProperty("--size", sizeFor(boxes.length));
  drawScene(table, previous, { sound });
  const log = table.game === "pub" ? table.happenings.slice(-LOG_LINES).map(({ text }) => text) : [];
  fill(byId("log"), log, () => lines(log));
  if (table.game !== "old_maid") fill(byId("terms"), table.terms, () => lines(table.terms));
  byId("terms").hidden = table.status !== "lobby";
});
