"""A count is a fact about the tin. When a sale under it changes, its over or short is redone.

Call these with the lottery locked.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import QuerySet

from lottery.accounts.actor import Actor
from lottery.ledger.models import PaidBy, Posting
from lottery.weeks.models import Lottery, Week
from tickets.cash.cash_ups import last_posting, latest_count, log_count, post_count
from tickets.cash.due import ORDER_KINDS
from tickets.cash.models import IN_TURN, CashUp, Restatement
from tickets.sales.models import Channel, Sale, SaleStatus


def count_over(lottery: Lottery, seller: int | None, posting: int) -> CashUp | None:
    """The count that covers the money which this seller took in this posting."""
    standing = lottery.cash_ups.filter(undone=False).order_by(*IN_TURN)
    return (
        standing.filter(restatements__posting=posting).first()
        or standing.filter(seller=seller, through__gte=posting).first()
    )


def count_of(sale: Sale) -> CashUp | None:
    """An online sale has none: its money came as its order's payments."""
    in_a_tin = sale.channel == Channel.ROLL or (sale.channel == Channel.TILL and sale.seller_id)
    if in_a_tin and sale.posting_id:
        return count_over(sale.lottery, sale.seller_id, sale.posting_id)
    return None


def explains(count: CashUp, change: int) -> bool:
    """Whether this change to the takings would bring the count nearer to exact."""
    return abs(count.difference - change) < count.gap


def was_refunded(sale: Sale) -> bool | None:
    """Whether a void's money came out of the cash box. None unless a count was made before it."""
    if sale.status != SaleStatus.VOID or not _cash(sale) or not (count := count_of(sale)):
        return None
    voiding = sale.withdrawal.posting_id or 0
    if not (changes := count.restatements.filter(posting=voiding)) and voiding <= count.through:
        return None
    return not sum(change.amount for change in changes)


def restate_count(count: CashUp, changes: dict[int, int], *, reason: str, by: Actor) -> None:
    """`changes` gives, for each posting, what it adds to the count's takings."""
    Restatement.objects.bulk_create(
        Restatement(cash_up=count, posting_id=posting, amount=amount)
        for posting, amount in changes.items()
    )
    if total := sum(changes.values()):
        count.restated += total
        count.save(update_fields=["restated"])
        post_count(count, reason, by)
        log_count(count, "cash_restated", by)


def redo_counts(
    gone: Iterable[Sale],
    new: Sequence[Sale] = (),
    *,
    reason: str,
    by: Actor,
    refunded: bool | None = None,
) -> None:
    """`gone` have just been withdrawn, and `new` take their place.

    A void that was `refunded` came out of the cash box, so its count stays as it was. If nobody
    says, it was refunded unless the count is short of it.
    """
    count, changes = None, dict[int, int]()
    for sale in gone:
        if not (covering := count_of(sale)):
            continue
        if sale.status == SaleStatus.VOID and (
            not explains(covering, -_cash(sale)) if refunded is None else refunded
        ):
            continue
        if count and count != covering:
            restate_count(count, changes, reason=reason, by=by)
            changes = {}
        assert sale.withdrawal.posting_id
        count, changes[sale.withdrawal.posting_id] = covering, -_cash(sale)
    if count:
        restate_count(count, changes | _takings(new), reason=reason, by=by)


def enter_again(lottery: Lottery, undone: Iterable[Sale], new: Sequence[Sale], by: Actor) -> None:
    """Paper tickets that are entered late or afresh, whose money may have been counted already."""
    if not (changes := _takings(new)):
        return
    count = next(filter(None, map(count_of, undone)), None)
    latest = latest_count(lottery, new[0].seller_id)
    if not count and latest and latest.was_made_since(new[0].week):
        count = latest if explains(latest, sum(changes.values())) else None
    if count:
        restate_count(count, changes, reason="", by=by)


def redo_payment(taken: Posting, reversal: Posting, amount: int, by: Actor) -> None:
    """An order's cash has been taken back, because it never arrived."""
    if taken.user_id and (count := count_over(taken.lottery, taken.user_id, taken.pk)):
        restate_count(count, {reversal.pk: -amount}, reason=reversal.memo, by=by)


def restated_for_orders(week: Week) -> QuerySet[Restatement]:
    return Restatement.objects.filter(
        cash_up__lottery=week.lottery,
        cash_up__undone=False,
        posting__kind__in=ORDER_KINDS,
        posting__week=week.number,
    )


def count_holding(week: Week, amount: int) -> CashUp | None:
    """The count that is over by cash which was taken back this week, from the wrong order."""
    of_orders = restated_for_orders(week)
    for each in of_orders.filter(amount=-amount).select_related("cash_up"):
        unclaimed = sum(one.amount for one in of_orders.filter(cash_up=each.cash_up))
        if unclaimed <= -amount and explains(each.cash_up, amount):
            return each.cash_up
    return None


@contextmanager
def redoing_counts(week: Week, *, reason: str, by: Actor) -> Iterator[None]:
    """For whatever sales are withdrawn, replaced or added inside this."""
    lottery, before = week.lottery, last_posting()
    yield
    gone = list(lottery.sales.filter(withdrawal__posting__gt=before).order_by("pk"))
    new = list(lottery.sales.filter(posting__gt=before).exclude(channel=Channel.ONLINE))
    if gone:
        redo_counts(gone, new, reason=reason, by=by)
    else:
        enter_again(lottery, [], new, by)


def _cash(sale: Sale) -> int:
    return sale.amount if sale.paid_by == PaidBy.CASH else 0


def _takings(sales: Iterable[Sale]) -> dict[int, int]:
    return {sale.posting_id: _cash(sale) for sale in sales if sale.posting_id}
