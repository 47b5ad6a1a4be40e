// Makes an element match a fresh copy in place, so that focus and typing survive.

const CONTROLS = "form, input:not([type=hidden]), select, textarea";

function identity(node) {
  if (!(node instanceof Element)) return "";
  const own = ["id", "name", "action"].map((name) => node.getAttribute(name) || "").join("");
  if (own || node.matches(CONTROLS)) return node.nodeName + own;
  const control = node.querySelector(CONTROLS);
  return control ? node.nodeName + identity(control) : "";
}

function question(form) {
  const fields = [...form.querySelectorAll("input, select, textarea")];
  return fields
    .filter(({ name }) => name !== "key" && name !== "csrfmiddlewaretoken")
    .map(({ name, type, value }) => (type === "hidden" ? `${name}=${value}` : name))
    .join("&");
}

function mustStay(old, fresh) {
  if (old.hasAttribute("data-keep")) return true;
  if (!(old instanceof HTMLFormElement)) return false;
  // A fresh copy has no errors, but they still apply while the form asks the same thing.
  const unanswered = old.querySelector(".error-summary, .errorlist") && question(old) === question(fresh);
  return old.hasAttribute("aria-busy") || unanswered;
}

export function morph(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (mustStay(old, fresh)) return;
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  let next = old.firstChild;
  const dropUntil = (node) => {
    while (next !== node) {
      const dropped = next;
      next = next.nextSibling;
      dropped.remove();
    }
  };
  for (const child of [...fresh.childNodes]) {
    const wanted = identity(child);
    let match = next;
    while (wanted && match && identity(match) !== wanted) match = match.nextSibling;
    if (match && match.nodeName === child.nodeName && identity(match) === wanted) {
      dropUntil(match);
      morph(match, child);
      next = match.nextSibling;
    } else {
      old.insertBefore(child, next);
    }
  }
  dropUntil(null);
}
