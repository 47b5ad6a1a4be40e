// Small comforts for forms and buttons. Every page works without them.

// After this a form may be sent again, in case the first try was stopped. Its key makes that safe.
const BUSY_MS = 8000;
const SLOW_MS = 1500;

const progress = document.getElementById("progress");
let slow;

/** Shows and speaks the words of that name, or clears them. Only staff pages have any. */
function report(name) {
  clearTimeout(slow);
  if (progress) progress.textContent = progress.dataset[name] || "";
}

function release(form) {
  form.removeAttribute("aria-busy");
  form.querySelectorAll(".busy").forEach((button) => button.classList.remove("busy"));
}

// A browser that says it is offline may still reach the server, as a laptop reaches its own.
let isReachable = false;
async function pressIfReachable(button) {
  isReachable = await fetch("/livez", { cache: "no-store" }).then(() => true, () => false);
  report(isReachable ? "" : "offline");
  if (isReachable) button.click();
  isReachable = false;
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  if (progress && submitter && !navigator.onLine && !isReachable) {
    event.preventDefault();
    return pressIfReachable(submitter);
  }
  const question = (submitter && submitter.dataset.confirm) || form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) {
    event.preventDefault();
  } else if (form.getAttribute("method") === "post") {
    // Not `disabled`, which would drop the button's own name and value from the request.
    form.setAttribute("aria-busy", "true");
    if (submitter) submitter.classList.add("busy");
    setTimeout(() => release(form), BUSY_MS);
    // A download leaves the page in place, so nothing would clear the words.
    if (!(submitter && "download" in submitter.dataset)) slow = setTimeout(report, SLOW_MS, "working");
  }
});

addEventListener("pageshow", () => {
  report();
  document.querySelectorAll("form[aria-busy]").forEach(release);
});
if (window.navigation) navigation.addEventListener("navigateerror", () => report());

// An export is written whole before its first byte is sent, and a browser shows nothing meanwhile.
async function download(link) {
  if (link.classList.contains("busy")) return;
  link.classList.add("busy");
  report("preparing");
  try {
    const response = await fetch(link.href);
    if (response.status >= 500) return report(response.headers.has("Retry-After") ? "busy" : "failed");
    const named = /filename="(.+?)"/.exec(response.headers.get("Content-Disposition"));
    // A refusal, or the sign-in page, is for reading.
    if (!named) return location.assign(link.href);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: named[1] }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    report();
  } catch (error) {
    report("failed");
  } finally {
    link.classList.remove("busy");
  }
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard API exists only on HTTPS and localhost, and a hall's Wi-Fi is neither.
  if (!document.execCommand("copy")) await navigator.clipboard.writeText(field.value);
  const label = button.textContent;
  if (label === button.dataset.done) return;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 2000);
}

/** `data-fill="who"` puts `data-0` in the field who_0, and so on. */
function fill({ form, dataset }) {
  for (let place = 0; place in dataset; place++) {
    const field = form.elements[`${dataset.fill}_${place}`];
    field.value = dataset[place];
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu details[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  closeMenus(target);
  const file = progress && target.closest('a[download=""]');
  if (file) {
    event.preventDefault();
    download(file);
  }
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-fill]")) fill(target.closest("[data-fill]"));
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
});
document.addEventListener("focusin", ({ target }) => closeMenus(target));

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  const menu = target.closest(".menu details");
  if (menu) menu.querySelector("summary").focus();
  closeMenus(null);
});

// A field that is wrong must not stay folded away.
function unfold(field) {
  for (let box = field.closest("details"); box; box = box.parentElement.closest("details")) {
    box.open = true;
  }
}
document.addEventListener("invalid", ({ target }) => unfold(target), true);
document.querySelectorAll(".field.invalid").forEach(unfold);

const summary = document.querySelector(".error-summary");
if (summary) summary.focus();
