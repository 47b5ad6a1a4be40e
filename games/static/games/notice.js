// What the table is told besides the moves: who has gone, why the cards changed, who is through.

// The final's last cards stay up for this long, before the TV names the champion.
const LINGER_MS = 12000;

const notice = document.getElementById("notice");
let status, leaving;

// It follows the screen and not the feed, which names the winner before a cut is turned over.
document.addEventListener("table:drawn", ({ detail: table }) => {
  if (notice.textContent !== table.notice) notice.textContent = table.notice;
  if (table.status === "playing") clearTimeout(leaving);
  else if (status === "playing" && notice.dataset.afterwards) {
    leaving = setTimeout(() => location.assign(notice.dataset.afterwards), LINGER_MS);
  }
  status = table.status;
});
