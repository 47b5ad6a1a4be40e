// The big screen: seats round the table, and a commentary beside it.

import { drawScene } from "./scene.js";
import { drawSeats } from "./seats.js";
import { byId, element, fill, follow } from "./table.js";

const LOG_LINES = 4;
const FELT_SHAPE = 1.55;

/** Evenly spaced points round a rounded rectangle, clockwise from the bottom. */
function placesRound(count) {
  const bulge = (value) => Math.sign(value) * Math.abs(value) ** (count > 10 ? 0.5 : 0.75);
  const outline = [{ x: 0, y: 1, along: 0 }];
  for (let step = 1; step <= 1440; step++) {
    const [angle, before] = [(step * Math.PI) / 720, outline[step - 1]];
    const [x, y] = [-bulge(Math.sin(angle)), bulge(Math.cos(angle))];
    outline.push({ x, y, along: before.along + Math.hypot((x - before.x) * FELT_SHAPE, (y - before.y) * 0.85) });
  }
  const gap = outline[1440].along / count;
  const first = count === 2 ? 0.5 : 0;
  return Array.from({ length: count }, (_, seat) => outline.find(({ along }) => along >= (seat + first) * gap));
}

function sizeFor(count) {
  if (count > 18) return 0.56;
  if (count > 12) return 0.68;
  return count > 8 ? 0.82 : 1;
}

const lines = (texts) => texts.map((text) => element("li", "", text));

follow((table, previous) => {
  const boxes = drawSeats(table);
  placesRound(boxes.length).forEach(({ x, y }, index) => {
    boxes[index].style.setProperty("--x", x.toFixed(4));
    boxes[index].style.setProperty("--y", y.toFixed(4));
  });
  byId("seats").style.setProperty("--size", sizeFor(boxes.length));
  drawScene(table, previous);
  const log = table.game === "pub" ? table.happenings.slice(-LOG_LINES).map(({ text }) => text) : [];
  fill(byId("log"), log, () => lines(log));
  if (table.game !== "old_maid") fill(byId("terms"), table.terms, () => lines(table.terms));
  byId("terms").hidden = table.status !== "lobby";
});
