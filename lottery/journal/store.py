"""The journal in the database. Appending an event also posts its money and records its cards."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.chain import FORMAT, NO_HASH, canonical, timestamp
from lottery.errors import Conflict, Refusal
from lottery.journal.apply import apply
from lottery.journal.postings import cancellation, week_postings
from lottery.journal.state import State, WeekRecord
from lottery.ledger.postings import netted, restate
from lottery.rules.board import Board
from lottery.rules.shares import Shares, split
from lottery.rules.spelling import proof_rules
from lottery.weeks.models import Lottery, Week, WeekState

# Each lottery's last few states, newest first. One is used only where its head proves it right.
# There are several because, just after an event, many readers still hold the row from before it.
_folded: dict[int, list[State]] = {}
STATES_KEPT = 6
_EMPTY = State()


def state_of(lottery: Lottery) -> State:
    """The journal's state as it was when the lottery's row was read."""
    earlier = (state for state in _folded.get(lottery.pk, ()) if state.n <= lottery.events)
    known = max(earlier, key=lambda state: state.n, default=_EMPTY)
    if known.head == lottery.head:
        return known
    try:
        state = _fold(lottery, known)
    except Refusal:
        try:
            state = _fold(lottery, _EMPTY)
        except Refusal as refusal:
            detail = _("The journal is damaged. Run “chase-the-ace audit”. %s") % refusal.detail
            raise Conflict("journal_damaged", detail) from None
    _keep(lottery, state)
    return state


def _keep(lottery: Lottery, state: State) -> None:
    others = [other for other in _folded.get(lottery.pk, ()) if other.n != state.n]
    _folded[lottery.pk] = [state, *others][:STATES_KEPT]


def _fold(lottery: Lottery, state: State) -> State:
    entries = lottery.journal.filter(n__gt=state.n, n__lte=lottery.events).order_by("n")
    for body in entries.values_list("body", flat=True):
        state = apply(state, json.loads(body))
    if state.head != lottery.head:
        raise Conflict("journal_damaged", _("It doesn't end at the recorded head."))
    return state


def record_of(week: Week) -> WeekRecord | None:
    return state_of(week.lottery).week(week.number)


def sealed_record(week: Week) -> WeekRecord:
    if record := record_of(week):
        return record
    raise Conflict("wrong_state", _("Week %d hasn't been sealed.") % week.number, state=week.state)


def shares_of(week: Week) -> Shares:
    """A week's money, or before its seal, what its sales so far would give."""
    if record := record_of(week):
        return record.shares
    if week.state == WeekState.CANCELLED:
        return Shares()
    carried = state_of(week.lottery).jackpot
    return split(week.rules, week=week.number, sales=week.sales, carried=carried)


def board_of(week: Week) -> Board:
    """The board as it stands now, under this week's house rules."""
    state = state_of(week.lottery)
    board = state.board if state.n else Board(week.rules)
    return replace(board, rules=week.rules)


def proof_text(lottery: Lottery) -> str:
    """`proof.json`, made of the stored events themselves, one to a line."""
    entries = list(lottery.journal.order_by("n").values_list("body", "hash"))
    head = entries[-1][1] if entries else NO_HASH
    events = ",\n".join(body for body, _hash in entries)
    return f'{{"format":"{FORMAT}","head":"{head}","events":[\n{events}\n]}}\n'


def event_time(lottery: Lottery) -> datetime:
    """Times never decrease, even if the clock jumps back."""
    return max(clock.now().replace(microsecond=0), state_of(lottery).at)


def freeze(lottery: Lottery) -> None:
    """Publish the rules, if they aren't public yet. Call it with the lottery locked."""
    if not lottery.is_frozen:
        rules, currency = lottery.rule_set_for(1).rules, lottery.currency
        append(
            lottery,
            "opened",
            by=SYSTEM,
            lottery=lottery.slug,
            currency=currency.code,
            minor_digits=None if currency.digits == 2 else currency.digits,
            deck=list(rules.deck),
            rules=proof_rules(rules, currency),
        )


def append(
    lottery: Lottery,
    kind: str,
    /,
    *,
    by: Actor,
    memo: str = "",
    at: datetime | None = None,
    **fields: Any,
) -> State:
    """Add an event, leaving out fields that are None. Call it with the lottery locked."""
    if kind != "opened":
        freeze(lottery)
    before = state_of(lottery)
    event = {"n": before.n + 1, "type": kind, "prev": before.head}
    event["at"] = timestamp(max(at, before.at) if at else event_time(lottery))
    event |= {name: value for name, value in fields.items() if value is not None}
    state = apply(before, event)
    lottery.journal.create(n=state.n, body=canonical(event).decode(), hash=state.head)
    lottery.events, lottery.head = state.n, state.head
    lottery.save(update_fields=["events", "head"])
    _keep(lottery, state)
    _post_money(lottery, before, state, by, memo)
    if kind in ("revealed", "corrected", "imported"):
        _record_cards(lottery, state)
    return state


def _post_money(lottery: Lottery, before: State, after: State, by: Actor, memo: str) -> None:
    for number in sorted({week.number for week in before.weeks + after.weeks}):
        old, new = before.week(number), after.week(number)
        if (old and old.shares) != (new and new.shares):
            rules = lottery.rule_set_for(number).rules
            posted = week_postings(old, rules)
            for kind, legs in week_postings(new, rules).items():
                if netted(legs) != netted(posted[kind]):
                    restate(lottery, kind, legs, by=by, week=number, memo=memo)
    if after.cancelled_to:
        legs = cancellation(after, lottery.rule_set_for(after.live_week).rules)
        restate(lottery, "cancellation", legs, by=by, week=after.live_week, memo=memo)


CARD_COLUMNS = ("deck_number", "week", "attempt", "card", "envelope")


def turned_cards(state: State) -> list[tuple[int, int, int, str, int | None]]:
    """In the order of `CARD_COLUMNS`."""
    return [
        (
            board.deck_number,
            week.number,
            n,
            turn.card,
            None if week.rules.reshuffle else turn.envelope,
        )
        for week in state.weeks
        for n, (turn, board) in enumerate(zip(week.attempts, week.boards, strict=False), 1)
        if turn.card
    ]


def _record_cards(lottery: Lottery, state: State) -> None:
    rows = lottery.turned_cards.filter(superseded=False)
    standing = {tuple(row): pk for pk, *row in rows.values_list("pk", *CARD_COLUMNS)}
    turned = turned_cards(state)
    rows.filter(pk__in=[pk for row, pk in standing.items() if row not in turned]).update(
        superseded=True
    )
    for row in turned:
        if row not in standing:
            lottery.turned_cards.create(**dict(zip(CARD_COLUMNS, row, strict=True)))
