"""What a ticket says, in the language that is active."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery import formats
from lottery.journal.store import shares_of
from lottery.look.prizes import PrizeWords
from lottery.rules.house import Overflow
from lottery.rules.shares import split
from lottery.weeks.models import Week
from tickets.printing.paper import Line
from tickets.sales.models import Sale

SMALL = 7
# A longer table is left to the house rules.
MOST_PRIZES = 3


def heading(week: Week) -> Iterator[Line]:
    lottery = week.lottery
    yield Line(lottery.name, 11, bold=True)
    if lottery.is_practice:
        yield Line(_("Not a real ticket. It wins nothing."), 9, bold=True)
    yield Line(_("Licensee: %s") % lottery.organisation.name)
    if lottery.licence_number:
        yield Line(_("Licence %s") % lottery.licence_number)


def purchase(week: Week, sale: Sale, *, alone: bool) -> Iterator[Line]:
    """With `alone`, the ticket stands for one number of a sale that has several."""
    price = formats.money(sale.amount, week.lottery) if sale.amount else _("Free")
    words = {"count": sale.count, "price": price}
    if alone:
        yield Line(_("One of %(count)d tickets: %(price)s") % words, 9, bold=True)
    else:
        sold = ngettext("%(count)d ticket: %(price)s", "%(count)d tickets: %(price)s", sale.count)
        yield Line(sold % words, 9, bold=True)
    if sale.buyer:
        yield Line(sale.buyer.name, 10)
    if sale.envelope:
        yield Line(_("Envelope %d") % sale.envelope, 10)
    if sale.second_envelope:
        yield Line(_("Second choice: %d") % sale.second_envelope, 9)
    yield Line(_("Draw for week %d") % week.number, 9, bold=True)
    yield Line(formats.when(week.draws_at, week.lottery) if week.draws_at else "")
    yield Line(week.lottery.place)


def issue(sale: Sale, reprint: int) -> Iterator[Line]:
    if reprint:
        yield Line(_("REPRINT %d") % reprint, 11, bold=True)
    if sale.pk:
        words = {"where": sale.issued_where, "when": formats.when(sale.sold_at, sale.lottery)}
        yield Line(_("Issued: %(where)s, %(when)s") % words, SMALL)


def small_print(week: Week) -> Iterator[Line]:
    yield Line(" ".join(_prizes(week)), SMALL)
    yield Line(" ".join(_conditions(week)), SMALL)
    lottery = week.lottery
    yield Line(
        _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age}, SMALL, True
    )
    if line := lottery.said_help_line:
        yield Line(_("Help with gambling: %(line)s.") % {"line": line}, SMALL, True)


def _prizes(week: Week) -> Iterator[str]:
    rules, said = week.rules, PrizeWords(week.rules, week.lottery)
    money, percent = said.money, said.percent
    if rules.weekly_percent:
        yield _("Weekly prize: %s of the week’s sales.") % percent(rules.weekly_percent)
    # Without this week's sales, so that every ticket of the week says the same.
    carried = shares_of(week).carried
    jackpot = split(rules, week=week.number, sales=0, carried=carried).pot
    words = {"card": said.targets, "amount": money(jackpot)}
    words["share"] = percent(rules.jackpot_percent)
    if rules.pot_lag or not rules.jackpot_percent:
        yield _("Jackpot, for the %(card)s: %(amount)s.") % words
    elif jackpot:
        yield _("Jackpot, for the %(card)s: %(amount)s plus %(share)s of the week’s sales.") % words
    else:
        yield _("Jackpot, for the %(card)s: %(share)s of the week’s sales.") % words
    if rules.cap and rules.cap_overflow != Overflow.MUST_GO:
        yield _("The jackpot stops growing at %s.") % money(rules.cap)
    yield from said.pot()
    if rules.guarantee:
        yield _("The jackpot is guaranteed to be at least %s.") % money(rules.guarantee)
    prizes = [sentence for line, sentence in said.prizes() if not line.cards]
    yield from prizes[:MOST_PRIZES]
    if any(line.cards for line in rules.prize_lines):
        yield _("Some other cards win a prize.")
    if prizes[MOST_PRIZES:]:
        yield _("The house rules list more prizes.")


def _conditions(week: Week) -> Iterator[str]:
    if minutes := week.rules.claim_minutes:
        yield (
            ngettext(
                "Claim within %d minute of the draw.",
                "Claim within %d minutes of the draw.",
                minutes,
            )
            % minutes
        )
    elif minutes == 0:
        yield _("Claim as soon as this ticket is called.")
    yield _("Good for this draw only. The house rules apply.")
    if week.lottery.contact:
        yield _("Contact: %s") % week.lottery.contact
