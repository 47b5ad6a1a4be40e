// What the table is told besides the moves: who has gone, why the cards changed, who is through.

import { onUpdate } from "../lottery/live.js";

// The final's last cards stay up for this long, before the TV names the champion.
const LINGER_MS = 12000;

const notice = document.getElementById("notice");
let status, leaving;

function draw(table) {
  if (notice.textContent !== table.notice) notice.textContent = table.notice;
  if (table.status === "playing") clearTimeout(leaving);
  else if (status === "playing" && notice.dataset.afterwards) {
    leaving = setTimeout(() => location.assign(notice.dataset.afterwards), LINGER_MS);
  }
  status = table.status;
}

// A screen that turns a cut over card by card mustn't name its winner here first.
if (document.getElementById("game")) document.addEventListener("table:drawn", ({ detail }) => draw(detail));
else onUpdate(draw);
