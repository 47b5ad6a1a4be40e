"""What one mailbox has bought, in all of an organisation's lotteries."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef

from lottery.journal.store import state_of
from lottery.lifecycle.next_game import later_games
from lottery.weeks.models import Lottery
from public_site.check.findings import Result, judged, merged
from public_site.check.records import run_of
from tickets.buyers.contacts import contact_keys, email_in, is_same_mailbox
from tickets.buyers.excluded import exclusions_of
from tickets.buyers.models import Period
from tickets.orders.models import Order
from tickets.orders.own_limits import own_limits, spent_online
from tickets.orders.terms import terms_of
from tickets.renewals.models import Renewal, State
from tickets.sales.models import Buyer, Sale, SaleStatus

PAGE_SIZE = 20


class Purchase(NamedTuple):
    """An order with its tickets, or a sale at the till."""

    lottery: Lottery
    order: Order | None
    # Each with the result that its holder most needs to hear.
    tickets: list[tuple[Sale, Result]]


class Allowance(NamedTuple):
    period: Period
    spent: int
    organisers: int | None
    own: int | None
    # What the buyer last asked for, and when `own` gives way if that was higher.
    wanted: int | None
    rises_at: datetime | None


@dataclass
class Mailbox:
    lottery: Lottery
    email: str

    @cached_property
    def keys(self) -> list[str]:
        return contact_keys(self.email)

    @cached_property
    def buyers(self) -> list[int]:
        """Newest first."""
        ours = {"buyer": OuterRef("pk"), "lottery__organisation": self.lottery.organisation_id}
        ours["lottery__practice_of"] = None
        has_bought = Exists(Sale.objects.filter(**ours)) | Exists(Order.objects.filter(**ours))
        # Fetched first, or PostgreSQL reads every sale.
        near = Buyer.objects.filter(keys__overlap=self.keys).values_list("pk", "contact")
        theirs = [pk for pk, contact in near if is_same_mailbox(email_in(contact), self.email)]
        found = Buyer.objects.filter(has_bought, pk__in=theirs)
        return list(found.order_by("-pk").values_list("pk", flat=True))

    def purchases(self, number: int | str | None) -> tuple["Page[int]", list[Purchase]]:
        page = Paginator(self.buyers, PAGE_SIZE).get_page(number)
        shown = list(page)
        found = Order.objects.with_money().filter(buyer__in=shown).select_related("lottery", "week")
        orders = {order.buyer_id: order for order in found}
        rows = Sale.objects.filter(buyer__in=shown).exclude(status=SaleStatus.SUPERSEDED)
        sales = list(rows.select_related("lottery", "week").order_by("pk"))
        purchases = []
        for buyer in shown:
            order, own = orders.get(buyer), [sale for sale in sales if sale.buyer_id == buyer]
            if order or own:
                tickets = [(sale, _result(sale)) for sale in own]
                purchases.append(Purchase((order or own[0]).lottery, order, tickets))
        return page, purchases

    @cached_property
    def renewals(self) -> list[Renewal]:
        theirs = Renewal.objects.filter(first__buyer__in=self.buyers).exclude(state=State.STOPPED)
        newest = theirs.select_related("lottery", "first").order_by("-pk")
        return [renewal for renewal in newest if not renewal.lottery.has_ended]

    @cached_property
    def excluded_until(self) -> datetime | None:
        breaks = exclusions_of(self.lottery.organisation_id).filter(keys__overlap=self.keys)
        return max((each.until for each in breaks), default=None)

    @cached_property
    def allowances(self) -> list[Allowance]:
        game = [self.lottery, *later_games(self.lottery)][-1]
        terms, week = terms_of(game), game.latest_week()
        limits, allowances = own_limits(self.lottery, self.keys), []
        for period, most in ((Period.DRAW, terms.week_limit), (Period.MONTH, terms.month_limit)):
            own = [limit for limit in limits if limit.period == period]
            allowances.append(
                Allowance(
                    period,
                    spent=spent_online(week, self.keys, period),
                    organisers=most,
                    own=own[0].amount if own else None,
                    wanted=next((limit.amount for limit in own if not limit.until), None),
                    rises_at=own[0].until if own else None,
                )
            )
        return allowances


def _result(sale: Sale) -> Result:
    return merged(judged(run_of(sale), state_of(sale.lottery)))[0].result
