"""What a weekly entry's buyer is told. Each thing is said once, and nobody is reminded."""

from collections.abc import Callable, Iterable
from datetime import datetime

from django.utils.translation import gettext as _

from lottery import formats
from lottery.weeks.models import Week
from tickets.buyers.mail import fact, in_language, lines, write_to
from tickets.orders.models import Order
from tickets.orders.terms import closes_online_at
from tickets.renewals.models import Because, Renewal, State

Words = tuple[str, Iterable[str]]


def tell(renewal: Renewal, words: Callable[..., Words], *facts: object) -> None:
    """One of the functions below is called in the buyer's language, with the renewal and facts."""
    buyer, lottery = renewal.first.buyer, renewal.lottery
    with in_language(buyer.language, lottery):
        subject, paragraphs = words(renewal, *facts)
        is_over = renewal.standing == State.STOPPED
        link = "" if is_over else lines(_("Your weekly entry:"), renewal.url)
        # These come in their thousands, and must not delay a winner's mail.
        is_bulk = words is restored or renewal.why in (Because.ENDED, Because.PRICE, Because.BUNDLE)
        write_to(buyer.contact, lottery, subject, [*paragraphs, link], is_bulk=is_bulk)


def playing(renewal: Renewal) -> Words:
    week, starts = renewal.lottery.latest_week(), renewal.next_week
    own = week.orders.filter(renewal_token=renewal.token).with_money()
    sits_out = starts > week.number and not any(each.spent or each.is_waiting for each in own)
    return _("you are playing every week"), [
        lines(
            fact(_("Tickets"), renewal.first.tickets),
            fact(_("Each week"), formats.money(renewal.amount, renewal.lottery)),
            fact(_("Card ending in"), renewal.last4),
            fact(_("Next charge"), _("Week %d") % starts),
        ),
        _("This entry has no tickets in week %d's draw.") % week.number if sits_out else "",
        _(
            "We charge your card when each week goes on sale, until the lottery ends. If the price"
            " rises, we ask you first. If a charge fails, we tell you how to pay in time."
        ),
        _("You can pause or stop at any time, at this link."),
    ]


def halted(renewal: Renewal) -> Words:
    is_paused = renewal.standing == State.PAUSED
    subject = _("your weekly entry is paused") if is_paused else _("your weekly entry has stopped")
    return subject, [
        str(renewal.why.label) if renewal.why else "",
        _("We won't charge your card for it again unless you tell us to.")
        if is_paused
        else _("We won't charge your card for it again."),
        "" if renewal.lottery.has_ended else _("Tickets that you already hold stay in their draw."),
    ]


def price_rose(renewal: Renewal, week: Week, amount: int) -> Words:
    lottery, closes_at = renewal.lottery, closes_online_at(week) or week.closes_at
    sums = {"was": renewal.amount, "now": amount}
    return _("the price has gone up"), [
        _(
            "Your tickets now cost %(now)s a week, and you agreed to %(was)s. We haven't charged"
            " you, and your weekly entry is paused unless you agree to the new price."
        )
        % {name: formats.money(each, lottery) for name, each in sums.items()},
        fact(_("To be in the next draw, agree by"), closes_at and formats.when(closes_at, lottery)),
    ]


def declined(renewal: Renewal, order: Order, failure: str) -> Words:
    lottery, closes_at = renewal.lottery, order.week.closes_at
    return _("your weekly entry isn't in week %d's draw yet") % order.week.number, [
        _("Your bank wants you to confirm this week's payment, so nothing was charged.")
        if failure == "authentication_required"
        else _("This week's payment didn't go through, and we won't try it again."),
        lines(
            fact(_("To pay"), formats.money(order.to_pay, lottery)),
            fact(_("Pay by"), closes_at and formats.when(closes_at, lottery)),
        ),
        lines(_("To be in the draw, pay here:"), order.url),
        _("The card that you pay with is saved for the weeks that follow."),
    ]


def missed(renewal: Renewal, week: Week, why: str) -> Words:
    return _("your weekly entry isn't in week %d's draw") % week.number, [
        _("We couldn't place your weekly entry for week %d, and haven't charged you.")
        % week.number,
        why,
    ]


def restored(renewal: Renewal, since: datetime) -> Words:
    return _("please check your weekly entry"), [
        _(
            "The records that we made after %s are lost. If you paused your weekly entry, lowered"
            " a limit or asked for a break after that, please do so again now. You won't be"
            " charged twice for any week. If you get a second receipt for one, it replaces the"
            " first."
        )
        % formats.when(since, renewal.lottery),
        _("Your weekly entry has stopped, since its card is no longer saved.")
        if renewal.state == State.STOPPED
        else "",
    ]
