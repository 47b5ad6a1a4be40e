// Old Maid's controls: large backs to take from, your own cards, and passing one device round.

import { card, cardName } from "../lottery/cards.js";
import { pop } from "./motion.js";
import { byId, element, fill, word } from "./table.js";

function backToTake(position) {
  const button = element("button", "back-to-take");
  Object.assign(button.dataset, { action: "take", position });
  button.setAttribute("aria-label", word("position", { number: position + 1 }));
  button.append(card(null));
  return button;
}

export function oldMaidControls() {
  return (table) => {
    const { cards, actions, taken } = table.you;
    const can = (action) => actions.includes(action);
    const from = can("take") && table.seats.find((seat) => seat.id === table.takes_from);
    const next = table.seats.find((seat) => seat.id === table.turn);

    const backs = () => [...Array(from ? from.cards : 0).keys()].map(backToTake);
    fill(byId("offer"), from && table.step, backs);
    const hand = () => cards.map((code) => card(code, code === taken ? "bare taken" : "bare"));
    const changed = fill(byId("own-cards"), [cards, taken], hand);
    if (changed) pop(byId("own-cards").querySelector(".taken"));
    byId("own-hand").hidden = !cards.length;

    byId("look").hidden = !can("look");
    byId("pass").hidden = !can("pass");
    if (next) {
      byId("look").textContent = word("look", next);
      byId("pass").textContent = next.bot ? word("hide") : word("pass", next);
    }
    const aside = changed && taken && word("youTook", { card: cardName(taken) });
    if (can("look")) return { headline: word("pass", next) };
    // Naming the next player now would have the device handed over with these cards showing.
    if (can("pass")) return { headline: word("thenPass"), aside };
    return { headline: from && word("take", from), aside };
  };
}
