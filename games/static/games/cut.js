// The cut for the pot. The server settles it at once, and screens turn it over card by card.

// playing.py has the same times, for the pages that keep the winner back.
const AFTER_REVEAL_MS = 3600;
const AFTER_CARD_MS = 1700;

const isCut = ({ kind }) => kind === "pot_cut";

/** The pictures that lead up to `table`, each with how long it stays. None gives away the winner. */
export function framesOfTheCut(table, before, headline) {
  const cuts = table.happenings.filter(isCut);
  if (!cuts.length) return [];
  const cutters = cuts.map(({ seat }) => seat);
  return [null, ...cuts].map((_, turned) => ({
    ...table,
    cuts,
    stays: turned ? AFTER_CARD_MS : AFTER_REVEAL_MS,
    step: table.step - 1 + (turned + 1) / (cuts.length + 2),
    status: "playing",
    result: "",
    round_result: headline,
    notice: before.notice,
    happenings: table.happenings.slice(0, table.happenings.length - cuts.length + turned),
    seats: table.seats.map((seat) => ({ ...seat, won: false, cutting: cutters.includes(seat.id), lost: false })),
    you: table.you && { ...table.you, standing: before.you && before.you.standing },
  }));
}

/** Those of `frames` that fill the last `ms`, for a screen that comes in part of the way through. */
export function lastFrames(frames, ms) {
  const last = frames[frames.length - 1];
  if (!last || ms <= 0) return [];
  return [...lastFrames(frames.slice(0, -1), ms - last.stays), { ...last, stays: Math.min(ms, last.stays) }];
}

/** Those who are cutting now, each with their card once it is turned. Equal cuts go again. */
export function cutsOnShow(table) {
  const turned = table.happenings.filter(isCut);
  let go = [];
  for (const [index, cut] of (table.cuts || turned).entries()) {
    if (go.some(({ seat }) => seat === cut.seat)) {
      if (index >= turned.length) break;
      go = [];
    }
    go.push(index < turned.length ? { ...cut, card: cut.cards[0] } : { seat: cut.seat });
  }
  return go;
}
