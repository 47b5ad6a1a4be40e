// The same cards as the `card` template tag. The page must hold `{% card_kit %}`.

const { sprite, names } = JSON.parse(document.getElementById("card-kit").textContent);
const SVG = "http://www.w3.org/2000/svg";

export const cardName = (code) => names[code || "back"];

/** An SVG element for "7H", or for the back of a card if there is no code. */
export function card(code, classes = "") {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `card ${classes}`);
  svg.setAttribute("viewBox", "0 0 100 140");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", cardName(code));
  const has = (name) => svg.classList.contains(name);
  const style = has("tile") ? "tile" : has("bare") && code === "AS" ? "bare" : "card";
  const face = code ? `${style}-${code}` : "back";
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `${sprite}#${face}`);
  return svg;
}
