"""The cash that each seller should be holding, read from the ledger."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Max, Q, Sum

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.ledger.models import Account, PaidBy
from lottery.weeks.models import Lottery
from tickets.sales.models import Channel, Sale, SaleStatus

# Postings, other than sales, of cash that passes through a seller's hands.
ORDER_KINDS = ("order_payment",)

_CASH_IN = Sum("posting__lines__amount")


@dataclass
class Due:
    """Since the seller's last cash-up."""

    till: int = 0
    paper: int = 0
    orders: int = 0
    voids: int = 0
    # No part of the cash. It is for checking the terminal's own total.
    card: int = 0

    @property
    def takings(self) -> int:
        return self.till + self.paper + self.orders - self.voids

    def add(self, channel: str, amount: int) -> None:
        name = {Channel.TILL: "till", Channel.ROLL: "paper"}.get(Channel(channel), "orders")
        setattr(self, name, getattr(self, name) + amount)


def cash_due(lottery: Lottery) -> dict[int | None, Due]:
    """By seller. None stands for rolls that were sold at the bar.

    A void is refunded by its seller while they hold the money, and from the cash box once they
    have handed it in. A count that is put right always goes back to its seller, so it cancels the
    shortage or surplus that the mistake gave them.
    """
    standing = lottery.cash_ups.filter(undone=False)
    since = dict(standing.values_list("seller").annotate(Max("through")))

    def after(posting: str, seller: str = "seller") -> Q:
        known = [user for user in since if user is not None]
        never = Q(**{f"{seller}__isnull": False}) & ~Q(**{f"{seller}__in": known})
        windows = ({None: 0} | since).items()
        each = (Q(**{seller: user, f"{posting}__gt": last}) for user, last in windows)
        return Q(never, *each, _connector=Q.OR)

    sales = Sale.objects.filter(Q(seller__isnull=False) | Q(channel=Channel.ROLL), lottery=lottery)
    cash = sales.filter(posting__lines__account=Account.CASH)
    dues: dict[int | None, Due] = defaultdict(Due)
    new = cash.filter(after("posting"))
    for seller, channel, total in new.values_list("seller", "channel").annotate(total=_CASH_IN):
        dues[seller].add(channel, total)
    mistyped = cash.filter(after("withdrawal__posting"), status=SaleStatus.SUPERSEDED)
    for seller, channel, total in mistyped.values_list("seller", "channel").annotate(t=_CASH_IN):
        dues[seller].add(channel, -total)
    for seller, total in (
        new.filter(status=SaleStatus.VOID).values_list("seller").annotate(t=_CASH_IN)
    ):
        dues[seller].voids = total
    by_card = sales.filter(after("posting"), paid_by=PaidBy.CARD, status=SaleStatus.SOLD)
    for seller, total in by_card.values_list("seller").annotate(Sum("amount")):
        dues[seller].card = total
    paid = lottery.lines.filter(
        after("posting", "posting__user"),
        account=Account.CASH,
        posting__kind__in=ORDER_KINDS,
        posting__user__isnull=False,
    )
    for seller, total in paid.values_list("posting__user").annotate(Sum("amount")):
        dues[seller].orders += total
    return dues


def holders(lottery: Lottery, to: Actor) -> list[tuple[User | None, Due]]:
    """Those with something to account for, by name. A seller is told only of their own."""
    dues = {seller: due for seller, due in cash_due(lottery).items() if due != Due()}
    if to.role == Role.SELLER:
        dues = {seller: due for seller, due in dues.items() if seller == to.user_id}
    users = User.objects.filter(pk__in=[seller for seller in dues if seller]).order_by("name")
    at_the_bar = [(None, dues[None])] if None in dues else []
    return [*((user, dues[user.pk]) for user in users), *at_the_bar]
