"""The cash that each seller should be holding, read from the running totals."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Max, Q, Sum

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.ledger.models import PaidBy
from lottery.weeks.models import Lottery
from tickets.sales.models import Channel, SaleStatus

# Postings, other than sales, of cash that passes through a seller's hands.
ORDER_KINDS = ("order_payment",)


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
    counted = (Q(owner=seller or 0, since__lt=last) for seller, last in since.items())
    totals = lottery.totals.filter(name__in=vars(Due())).exclude(Q(*counted, _connector=Q.OR))
    dues: dict[int | None, Due] = defaultdict(Due)
    for seller, name, total in totals.values_list("owner", "name").annotate(Sum("amount")):
        setattr(dues[seller or None], name, total)
    mistyped = lottery.sales.filter(
        Q(seller__isnull=False, channel=Channel.TILL) | Q(channel=Channel.ROLL),
        status=SaleStatus.SUPERSEDED,
        paid_by=PaidBy.CASH,
    )
    for seller, channel, amount, posting in mistyped.values_list(
        "seller", "channel", "amount", "withdrawal__posting"
    ):
        if posting and posting > since.get(seller, 0):
            dues[seller].add(channel, -amount)
    return dues


def holders(lottery: Lottery, to: Actor) -> list[tuple[User | None, Due]]:
    """Those with something to account for, by name. A seller is told only of their own."""
    dues = {seller: due for seller, due in cash_due(lottery).items() if due != Due()}
    if to.role == Role.SELLER:
        dues = {seller: due for seller, due in dues.items() if seller == to.user_id}
    users = User.objects.filter(pk__in=[seller for seller in dues if seller]).order_by("name")
    at_the_bar = [(None, dues[None])] if None in dues else []
    return [*((user, dues[user.pk]) for user in users), *at_the_bar]
