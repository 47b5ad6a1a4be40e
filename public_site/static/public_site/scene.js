// What the stage shows. It depends only on the feed and the server's time, so every screen agrees.

const LINGER_MS = 120000;
// However soon a runner-up is drawn, the room gets this long with the card.
const HOLD_MS = 8000;

const last = (list) => list[list.length - 1];
// An imported ticket has no time, and is recorded as "paper" if it had no series.
const ticketOf = ({ series, number, drawn_at }) =>
  number && (drawn_at || series !== "paper") ? `${series} ${number}` : number || "";

export function fill(words, values) {
  return words.replace(/{(\w+)}/g, (_, name) => values[name]);
}

/** `kit` has the words, `suspenseMs`, `money`, `count` and `cardName`. `until` is when the scene ends. */
export function sceneOf(body, now, kit) {
  const week = body.attempts.length ? body : body.previous;
  const turn = week && last(week.attempts.filter(({ card }) => card));
  if (turn) {
    const turnsAt = week.imported ? 0 : Date.parse(turn.revealed_at) + kit.suspenseMs;
    if (now < turnsAt) return { ...faceDown(body, turn, kit), name: "suspense", until: turnsAt };
    const isLast = turn === last(week.attempts);
    const shown = () => faceUp(body, week, turn, kit);
    if (week === body && body.status !== "cancelled") {
      if (isLast || week.state === "settled") return shown();
      if (last(week.attempts).runner_up && now < turnsAt + HOLD_MS) return { ...shown(), until: turnsAt + HOLD_MS };
    } else if (week === body ? isLast : body.state === "on_sale") {
      // A night that went on after its last card ended as the next week opened.
      const until = Math.max(turnsAt, isLast || week.imported ? 0 : Date.parse(body.opened_at)) + LINGER_MS;
      if (now < until) return { ...shown(), until };
    }
  }
  return body.status === "running" ? beforeTheCard(body, now, kit) : halted(body, kit);
}

/** The page itself shows why. This is for those who can't see it. */
function halted({ status, suspended_because }, { words }) {
  return { name: "idle", title: words.halted[status], note: suspended_because };
}

function beforeTheCard(body, now, kit) {
  const { words } = kit;
  const attempt = last(body.attempts);
  const seal = sealOf(body, kit);
  const closesAt = body.closes_at ? Date.parse(body.closes_at) : Infinity;
  if (body.state === "on_sale" && now < closesAt) return { name: "idle", until: closesAt };
  if (!body.seal) return { name: "closed", title: words.closed };
  if (!attempt) {
    const note = fill(words.inTheDraw, { tickets: kit.count(body.tickets) });
    const title = body.dice ? words.rolling : words.sealed;
    return { name: "sealed", title, note, seal, dice: body.dice, clock: beacon(body, kit) };
  }
  const ticket = ticketOf(attempt);
  const next = body.runners_up_next ? words.runnerUpNext : words.again;
  if (attempt.forfeited) {
    return { name: "forfeited", title: kit.forfeits[attempt.forfeited], ticket, note: next, seal };
  }
  const prizes = prizesOf(body, attempt, kit);
  if (attempt.placed) return { name: "placed", title: words.runnerUp, ticket, note: [...prizes, next].join("\n"), seal };
  if (body.state === "drawn") {
    const clock = body.claim_by && { label: words.claimIn, at: body.claim_by, done: words.timeIsUp };
    const title = attempt.runner_up ? words.runnerUp : words.drawn;
    return { name: "drawn", title, ticket, note: attempt.runner_up ? prizes.join("\n") : cardOf(body, kit), clock, seal };
  }
  if (!attempt.envelope) return { name: "claimed", title: words.claimed, ticket, note: words.choosing, seal };
  const pick = attempt.seal && { label: words.cardSeal, hash: attempt.seal };
  return { ...faceDown(body, attempt, kit), name: "picked", seal: pick, dice: body.dice, clock: beacon(attempt, kit) };
}

function cardOf({ attempts, cards_to_turn: cards, must_go }, { words }) {
  const card = attempts.filter((each) => each.card).length + 1;
  return cards > 1 && !must_go ? fill(words.cardOf, { card, cards }) : undefined;
}

const awardsOf = (week, turn) => week.prizes_so_far.filter(({ attempt }) => week.attempts[attempt - 1] === turn);

function prizesOf(week, turn, { words, prizes, money }) {
  return awardsOf(week, turn).map(({ kind, amount }) => fill(words.prize, { prize: prizes[kind], amount: money(amount) }));
}

function sealOf({ seal, week }, { words }) {
  return seal && { label: fill(words.weekSeal, { week }), hash: seal };
}

function beacon({ round_due }, { words }) {
  return round_due && { label: words.beacon, at: round_due };
}

function faceDown(body, turn, kit) {
  const { words } = kit;
  return {
    title: fill(words.envelope, turn),
    note: [fill(words.ticket, { ticket: ticketOf(turn) }), fill(words.isIt, { card: kit.cardName(body.target) })].join("\n"),
    card: { face: null },
  };
}

function faceUp(body, week, turn, kit) {
  const { words } = kit;
  const name = kit.cardName(turn.card);
  const won = week.target_turned;
  const jackpot = awardsOf(week, turn).find(({ kind }) => kind === "jackpot");
  const runnersUp = week.attempts
    .filter(({ placed }) => placed)
    .map((each) => awardsOf(week, each).map(({ amount }) => fill(words.alsoWon, { ticket: ticketOf(each), amount: kit.money(amount) })))
    .reduce((all, lines) => all.concat(lines), []);
  const next = week.state === "settled" ? words.rollsOver : words.again;
  const lines = [
    turn.number && fill(words.ticket, { ticket: ticketOf(turn) }),
    ...prizesOf(week, turn, kit),
    jackpot && turn.absent && Number(week.winner_takes) > Number(jackpot.amount) &&
      fill(words.absent, { amount: kit.money(week.winner_takes) }),
    ...runnersUp,
    week.runners_up_next ? words.runnerUpNext : !won && next,
    !won && !body.cards_gone.length && words.reset,
  ];
  return {
    name: won ? "won" : "turned",
    title: won ? words.won : name[0].toUpperCase() + name.slice(1),
    note: lines.filter(Boolean).join("\n"),
    card: { face: turn.card },
  };
}
