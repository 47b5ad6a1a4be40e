"""What is unusual about a count of paper tickets."""

from collections.abc import Iterator
from fractions import Fraction

from django.utils.translation import gettext as _

from lottery import formats
from lottery.rules.entries import series_name
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.cash.deposits import cash_in_hand
from tickets.rolls.bundles import possible_takings, rough_takings
from tickets.rolls.models import Issue, Tally
from tickets.rolls.numbers import read_run
from tickets.rolls.outstanding import uncounted_paper
from tickets.rolls.runs import common

RECENT_WEEKS = 8
# Fewer say little about how this venue's buyers choose their bundles.
ENOUGH_TICKETS = 20


def doubts_about(tally: Tally) -> Iterator[str]:
    if tally.issue is None:
        yield from _sellers_leftovers(tally)
    if tally.is_declared:
        yield from _unusual_money(tally)
    week = tally.week
    if (most := week.rules.tickets_per_draw) and week.tickets > most:
        yield _(
            "That makes %(tickets)s tickets in a draw that is limited to %(most)s."
            " Every ticket that was really sold must still be entered."
        ) % {
            "tickets": formats.count(week.tickets, week.lottery),
            "most": formats.count(most, week.lottery),
        }


def undoing_doubts(tally: Tally) -> Iterator[str]:
    lottery = tally.week.lottery
    if tally.takings > (cash := cash_in_hand(lottery)) >= 0:
        doubt = _(
            "Some of its %(amount)s has been banked or paid out, leaving %(cash)s. The books may"
            " show less than no cash until you enter it again."
        )
        figures = {"amount": tally.takings, "cash": cash}
        yield doubt % {name: formats.money(each, lottery) for name, each in figures.items()}


def roll_doubts(
    lottery: Lottery, *, series: str, mark: str, first: str, last: str, **_rest: object
) -> Iterator[str]:
    """The last game's half-used roll would otherwise start again at its first number."""
    if lottery.previous is None:
        return
    run = series_name(f"{series} {mark}"), *read_run(first, last)
    if sale := lottery.previous.sales.overlapping(*run).order_by("last").last():
        doubt = _(
            "The last game sold tickets of this roll, up to %s. If it is the same roll, give the"
            " first number that is still on it, or old tickets may be counted into the draw."
        )
        yield doubt % sale.printed(sale.last)


def calling_off_doubts(week: Week) -> Iterator[str]:
    if week.state in UNSEALED and any(uncounted_paper(week)):
        doubt = _(
            "Week %d's paper tickets haven't all been counted in. If any were sold, enter them"
            " first. They can't be entered afterwards, and won't be listed for a refund."
        )
        yield doubt % week.number


def price_doubts(week: Week, tickets: int, amount: int) -> Iterator[str]:
    """For a run of tickets whose numbers and money are both typed."""
    prices, lottery = week.rules.prices, week.lottery
    least, most = rough_takings(prices, tickets)
    if not least <= amount <= most:
        sums = {"least": least, "most": most, "amount": amount}
        words = {name: formats.money(figure, lottery) for name, figure in sums.items()}
        yield (
            _("%(tickets)s tickets come to %(least)s, but the money comes to %(amount)s.")
            if least == most
            else _("%(tickets)s tickets take from %(least)s to %(most)s, not %(amount)s.")
        ) % (words | {"tickets": formats.count(tickets, lottery)})


def _sellers_leftovers(tally: Tally) -> Iterator[str]:
    doubt = _(
        "%s came back unsold from a seller this week. Unless the bar then sold them, list them"
        " as unsold, or they will be in the draw."
    )
    sold = list(tally.sales.all())
    for issue in Issue.objects.filter(week=tally.week).select_related("roll"):
        runs = [(sale.first, sale.last) for sale in sold if sale.series == issue.roll.series]
        for run in common(runs, [(issue.first, issue.last)]):
            yield doubt % issue.roll.spell(*run)


def _unusual_money(tally: Tally) -> Iterator[str]:
    """The money alone sets the takings, so nothing else would show a typo or a shortage."""
    lottery, prices, tickets = tally.week.lottery, tally.week.rules.prices, tally.tickets
    least, most = possible_takings(prices, tickets) or rough_takings(prices, tickets)
    if rate := _usual_rate(tally):
        gap = abs(tally.takings - min(max(round(rate * tickets), least), most))
    else:
        gap = (least + most) // 2 - tally.takings
    if gap > max((most - least) // 3, min(price.price for price in prices) * 2):
        figures = {"amount": tally.takings, "least": least, "most": most}
        yield _(
            "%(amount)s is unusual for %(tickets)s tickets, which take from %(least)s to %(most)s."
            " The prizes would be worked out from %(amount)s. If money is short or over, give how"
            " many of each bundle were sold, and the prizes won't change."
        ) % (
            {name: formats.money(figure, lottery) for name, figure in figures.items()}
            | {"tickets": formats.count(tickets, lottery)}
        )


def _usual_rate(tally: Tally) -> Fraction | None:
    """What a ticket has lately sold for at these prices, leaving this count out."""
    lottery, prices = tally.week.lottery, tally.week.rules.prices
    recent = lottery.weeks.filter(tickets__gt=0).select_related("rule_set").order_by("-number")
    alike: list[Week] = [week for week in recent[:RECENT_WEEKS] if week.rules.prices == prices]
    tickets = sum(week.tickets for week in alike) - tally.tickets
    sales = sum(week.sales for week in alike) - tally.takings
    return Fraction(sales, tickets) if tickets >= ENOUGH_TICKETS else None
