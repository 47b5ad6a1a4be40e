// Small comforts for forms and buttons. Every page works without them.

// A download leaves the page in place, so its form must come back to life.
const BUSY_MS = 8000;

function release(form) {
  form.removeAttribute("aria-busy");
  form.querySelectorAll(".busy").forEach((button) => button.classList.remove("busy"));
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  const question = (submitter && submitter.dataset.confirm) || form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) {
    event.preventDefault();
  } else if (form.getAttribute("method") === "post") {
    // Not `disabled`, which would drop the button's own name and value from the request.
    form.setAttribute("aria-busy", "true");
    if (submitter) submitter.classList.add("busy");
    setTimeout(() => release(form), BUSY_MS);
  }
});

addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach(release));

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

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu details[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.closest("[data-print]")) print();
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
