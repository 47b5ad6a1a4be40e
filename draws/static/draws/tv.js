// A TV is left alone for days: it stays awake, hides its controls, and picks up a new logo or name.

import { refresh } from "../lottery/live.js";

const button = document.getElementById("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  button.blur();
});

function stayAwake() {
  // Browsers offer this only on HTTPS and localhost, and may refuse it.
  if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request().catch(() => {});
}
stayAwake();
document.addEventListener("visibilitychange", stayAwake);

let resting;
function wake() {
  document.documentElement.classList.remove("resting");
  clearTimeout(resting);
  resting = setTimeout(() => document.documentElement.classList.add("resting"), 5000);
}
wake();
["pointermove", "pointerdown", "keydown"].forEach((name) => addEventListener(name, wake));

setInterval(() => document.body.dataset.scene === "idle" && refresh(), 60000);
