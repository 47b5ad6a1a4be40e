// All scripted motion. It only decorates: the page is already drawn as it will end up.

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

function move(target, frames, options) {
  if (!target || !target.animate || reduced.matches) return null;
  // eslint-disable-next-line no-restricted-syntax -- tested above
  return target.animate(frames, { easing: "ease-in-out", fill: "backwards", ...options });
}

const through = (transforms) => transforms.map((transform) => ({ transform }));

function offset(target, source) {
  const [to, from] = [target, source].map((box) => box.getBoundingClientRect());
  return [
    from.left + from.width / 2 - to.left - to.width / 2,
    from.top + from.height / 2 - to.top - to.height / 2,
  ];
}

/** `target` arrives from where `source` is, by an arc so that two swapped cards don't collide. */
export function flyFrom(target, source, delay = 0) {
  if (!target || !source) return;
  const [x, y] = offset(target, source);
  const frames = [
    `translate(${x}px, ${y}px)`,
    `translate(${x / 2 - y / 6}px, ${y / 2 + x / 6}px) scale(1.2) rotate(10deg)`,
    "none",
  ];
  move(target, through(frames), { duration: 650, delay });
}

/** `target` sets off for `obstacle`, and is thrown back. */
export function bounceOff(target, obstacle) {
  if (!target || !obstacle) return;
  const [x, y] = offset(target, obstacle);
  const frames = ["none", `translate(${x * 0.7}px, ${y * 0.7}px)`, "rotate(-14deg)", "none"];
  move(target, through(frames), { duration: 800 });
}

export function pop(target, delay = 0) {
  const frames = ["scale(0)", "scale(1.15)", "none"];
  move(target, through(frames), { duration: 400, delay });
}

export function swell(target) {
  const frames = ["none", "scale(1.35)", "none"];
  move(target, through(frames), { duration: 600 });
}

/** Runs a bar down from `share` of its length to nothing. */
export function runDown(bar, share, duration) {
  const frames = through([`scaleX(${share})`, "scaleX(0)"]);
  return move(bar, frames, { duration, easing: "linear" });
}

export function celebrate(stage, delay = 0) {
  if (reduced.matches) return;
  const sky = stage.appendChild(document.createElement("div"));
  sky.className = "confetti";
  sky.setAttribute("aria-hidden", "true");
  for (let piece = 0; piece < 48; piece++) {
    const scrap = sky.appendChild(document.createElement("i"));
    scrap.style.left = `${Math.random() * 100}%`;
    const landed = `translate(${Math.random() * 8 - 4}em, ${stage.clientHeight + 60}px)`;
    const frames = through(["none", `${landed} rotate(${Math.random() * 900}deg)`]);
    const duration = 2200 + Math.random() * 1500;
    move(scrap, frames, { duration, delay: delay + piece * 25, easing: "ease-in" });
  }
  setTimeout(() => sky.remove(), 6500);
}
