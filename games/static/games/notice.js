// What the table is told besides the moves: who has gone, why the cards changed, who is through.

import { byId, fill } from "./table.js";

// The final's last cards stay up for this long, before the TV names the champion.
const LINGER_MS = 12000;
// A phone holds a new notice in sight for this long.
const FRESH_MS = 8000;
let leaving, settling;

export function drawNotice(table, previous) {
  const notice = byId("notice");
  if (fill(notice, table.notice, () => (table.notice ? [table.notice] : []))) {
    clearTimeout(settling);
    notice.classList.toggle("fresh", Boolean(table.notice));
    settling = setTimeout(() => notice.classList.remove("fresh"), FRESH_MS);
  }
  if (!previous || previous.status === table.status) return;
  clearTimeout(leaving);
  if (table.status !== "playing" && notice.dataset.afterwards) {
    leaving = setTimeout(() => location.assign(notice.dataset.afterwards), LINGER_MS);
  }
}
