"""What a correction would do beyond its own week's figures, found by trying it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from draws.prizes.awards import overpaid_for_now
from draws.prizes.models import Prize
from lottery import formats
from lottery.journal.store import state_of
from lottery.lifecycle.reserve import reserve_of
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.cards.refunding import due_to_cards
from tickets.rolls.doubts import calling_off_doubts


@dataclass(frozen=True)
class _Standing:
    won: bool
    jackpot: int
    latest: Week
    owed: int
    overpaid: int
    for_now: str
    due_to_cards: int
    short: int


def consequences(lottery: Lottery, correct: Callable[[], object]) -> list[str]:
    """It changes nothing. Most corrections have none."""
    with held(lottery):
        before = _standing(lottery)
        uncounted = list(calling_off_doubts(before.latest))
        correct()
        after = _standing(lottery)
        transaction.set_rollback(True)
    lottery.refresh_from_db()
    return [*_told(before, after, lottery), *uncounted * (after.won and not before.won)]


def _standing(lottery: Lottery) -> _Standing:
    state = state_of(lottery)
    prizes = Prize.objects.filter(week__lottery=lottery)
    sums = prizes.aggregate(owed=Sum("owed", default=0), overpaid=Sum("overpaid", default=0))
    sums |= {"for_now": overpaid_for_now(prizes), "short": reserve_of(lottery).short}
    return _Standing(
        state.won, state.jackpot, lottery.latest_week(), due_to_cards=due_to_cards(lottery), **sums
    )


def _told(before: _Standing, after: _Standing, lottery: Lottery) -> Iterator[str]:
    money = partial(formats.money, venue=lottery)
    was, now = money(before.jackpot), money(after.jackpot)
    if after.won and not before.won:
        yield _("This ends the lottery, and this ticket wins the jackpot of %s.") % now
        if before.latest.state in UNSEALED and before.latest.sales:
            yield _(
                "Week %(week)d is called off, and its sales of %(sales)s are owed back to their"
                " buyers. Correcting the card again won't bring those tickets back."
            ) % {"week": before.latest.number, "sales": money(before.latest.sales)}
    elif before.won and not after.won:
        yield _("This takes the jackpot of %s from its winner, and the lottery goes on.") % was
    elif after.won and was != now:
        yield _("The jackpot that was won becomes %(now)s, not %(was)s.") % {"now": now, "was": was}
    if (more := after.due_to_cards - before.due_to_cards) > 0:
        yield _("Up to %s is refunded by card at once, and can't be charged again.") % money(more)
    if (more := after.short - before.short) > 0:
        detail = _("The next game keeps its seed, so the organiser must make up %s of the reserve.")
        yield detail % money(more)
    if after.overpaid > before.overpaid:
        yield _(
            "%(amount)s that has been paid becomes an overpayment: the organiser's cost, unless it"
            " comes back. Winners are then owed %(owed)s in all."
        ) % {"amount": money(after.overpaid - before.overpaid), "owed": money(after.owed)}
        if after.for_now:
            yield after.for_now
