// What the table is told besides the moves: who has gone, why the cards changed, who is through.

import { byId, fill } from "./table.js";

// The final's last cards stay up for this long, before the TV names the champion.
const LINGER_MS = 12000;
let leaving;

export function drawNotice(table, previous) {
  const notice = byId("notice");
  fill(notice, table.notice, () => (table.notice ? [table.notice] : []));
  if (table.status === "playing") clearTimeout(leaving);
  else if (previous && previous.status === "playing" && notice.dataset.afterwards) {
    leaving = setTimeout(() => location.assign(notice.dataset.afterwards), LINGER_MS);
  }
}
