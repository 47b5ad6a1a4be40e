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

// Some house rules have a lot to say. The middle of the screen shrinks until it all fits.
function fit() {
  const hero = document.getElementById("hero");
  const top = (element) => Math.round(element.getBoundingClientRect().top);
  for (let percent = 100; percent >= 50; percent -= 4) {
    document.body.style.setProperty("--fit", percent / 100);
    if (top(hero.firstElementChild) >= top(hero)) return;
  }
}
fit();
addEventListener("resize", fit);
["live:refreshed", "stage:changed"].forEach((name) => document.addEventListener(name, fit));

setInterval(() => document.body.dataset.scene === "idle" && refresh(), 60000);
