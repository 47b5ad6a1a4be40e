"""Counting a seller's cash, and having a second person sign for it."""

from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import Account, PaidBy, Posting
from lottery.ledger.postings import move, restate
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cash.deposits import require_cash
from tickets.cash.due import ORDER_KINDS, Due, cash_due
from tickets.cash.models import IN_TURN, CashUp, Restatement
from tickets.sales.models import Channel

# What a corrected count takes from the one that it replaces, unless it is given afresh.
_KEPT = (
    *("week", "seller_id", "through", "takings", "restated", "left"),
    *("float_given", "card", "counted", "note", "counted_at"),
)


def visible_cash_ups(lottery: Lottery, to: Actor) -> QuerySet[CashUp]:
    """A seller sees only their own."""
    standing = lottery.cash_ups.filter(undone=False).order_by("-pk")
    standing = standing.select_related("seller", "counted_by", "signed_by")
    return standing.filter(seller=to.user_id) if to.role == Role.SELLER else standing


def find_cash_up(lottery: Lottery, cash_up_id: int, to: Actor) -> CashUp:
    if cash_up := visible_cash_ups(lottery, to).filter(pk=cash_up_id).first():
        return cash_up
    raise NotFound(_("There is no such cash-up, or it has been undone."))


def latest_count(lottery: Lottery, seller: int | None) -> CashUp | None:
    return lottery.cash_ups.filter(seller=seller, undone=False).order_by(*IN_TURN).last()


def last_posting() -> int:
    """Any lottery's will do, and finding one lottery's would mean passing over the others'."""
    return Posting.objects.aggregate(last=Max("pk"))["last"] or 0


def count_cash(
    lottery: Lottery,
    seller: int | None,
    *,
    by: Actor,
    card: int,
    only: int | None = None,
    **figures: object,
) -> CashUp:
    """Call it with the lottery locked, which also keeps its postings in the order of their ids.

    With `only`, it is a count of those takings alone, and the rest stays due.
    """
    due = cash_due(lottery)[seller]
    takings, paper = (due.takings, due.paper) if only is None else (only, only)
    if card > max(paper, 0):
        detail = _("The paper tickets came to only %s.") % formats.money(paper, lottery)
        raise BadInput("card", detail)
    cash_up = lottery.cash_ups.create(
        week=(only is None and _week_taken(lottery, seller, due)) or lottery.latest_week().number,
        seller_id=seller,
        through=last_posting(),
        takings=takings,
        left=due.takings - takings,
        card=card,
        counted_by_id=by.user_id,
        **figures,
    )
    log_count(cash_up, "cash_counted", by)
    return cash_up


def _week_taken(lottery: Lottery, seller: int | None, due: Due) -> int:
    """The week in which the newest of this cash was taken, or 0. It may have been drawn since."""
    channels = [Channel.TILL, Channel.ROLL] if seller else [Channel.ROLL]
    sold = lottery.sales.filter(seller=seller, paid_by=PaidBy.CASH, channel__in=channels)
    paid = lottery.postings.filter(user=seller, kind__in=ORDER_KINDS, lines__account=Account.CASH)
    # Each index is read from its end, since this runs under the lock.
    of_sales = sold.order_by("pk").values_list("week__number", flat=True)
    # A correction is a new sale in an old week, and mustn't hide the sales before it.
    later = lottery.weeks.filter(number__gt=OuterRef("week__number"))
    in_time = of_sales.filter(~Exists(later.filter(opened_at__lt=OuterRef("sold_at"))))
    of_orders = paid.order_by("week").values_list("week", flat=True)
    return max(
        max(of_sales.last() or 0, in_time.last() or 0) if due.till or due.paper else 0,
        (of_orders.last() or 0) if due.orders else 0,
    )


def sign_off(*, lottery: Lottery, cash_up_id: int, by: Actor) -> CashUp:
    """By a host or manager, or by the seller, but never by whoever made the count."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        cash_up = find_cash_up(lottery, cash_up_id, by)
        if cash_up.signed_at:
            raise Conflict("already_signed", _("%s has signed this off.") % cash_up.signed_by)
        if by.user_id == cash_up.counted_by_id:
            detail = _("You made this count, so someone else must check it and sign it off.")
            raise Conflict("second_person", detail)
        require_cash(lottery, cash_up.cash_change)
        cash_up.signed_by_id, cash_up.signed_at = by.user_id, clock.now()
        cash_up.save(update_fields=["signed_by", "signed_at"])
        post_count(cash_up, cash_up.note, by)
        log_count(cash_up, "cash_signed", by)
        return cash_up


def withdraw_sign_off(*, lottery: Lottery, cash_up_id: int, reason: str, by: Actor) -> CashUp:
    """By whoever signed, or a manager. The count stands, and waits for a second person again."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        cash_up = find_cash_up(lottery, cash_up_id, by)
        if not cash_up.signed_at:
            raise Conflict("not_signed", _("Nobody has signed this off."))
        if by.user_id != cash_up.signed_by_id:
            by.require(Role.MANAGER, lottery)
        require_cash(lottery, -cash_up.cash_change)
        cash_up.signed_by_id = cash_up.signed_at = None
        cash_up.save(update_fields=["signed_by", "signed_at"])
        post_count(cash_up, reason, by)
        log_count(cash_up, "cash_unsigned", by, reason=reason)
        return cash_up


def undo_cash_up(*, lottery: Lottery, cash_up_id: int, reason: str, by: Actor) -> CashUp:
    """The seller's takings are due again, for a new count. Once signed, this needs a manager."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        cash_up = _to_change(lottery, cash_up_id, by)
        strike_cash_up(cash_up, reason=reason, by=by)
        return cash_up


def correct_count(
    *, lottery: Lottery, cash_up_id: int, reason: str, by: Actor, **figures: int
) -> CashUp:
    """For a mistyped `counted`, `float_given` or `card`, whatever has been counted since.

    A new count of the same takings takes its place, and waits for a second person.
    """
    by.require(Role.SELLER, lottery)
    with held(lottery):
        wrong = _to_change(lottery, cash_up_id, by)
        if all(getattr(wrong, name) == figure for name, figure in figures.items()):
            raise BadInput("counted", _("The count already has those figures."))
        if figures.get("card", 0) > max(takings := wrong.takings + wrong.restated, wrong.card):
            detail = _("The takings came to only %s.") % formats.money(takings, lottery)
            raise BadInput("card", detail)
        if wrong.later().filter(through=wrong.through).exists():
            raise _counted_since()
        _strike(wrong, reason, by)
        kept = {name: getattr(wrong, name) for name in _KEPT}
        right = lottery.cash_ups.create(**kept | figures, counted_by_id=by.user_id)
        Restatement.objects.bulk_create(
            Restatement(cash_up=right, posting_id=each.posting_id, amount=each.amount)
            for each in wrong.restatements.all()
        )
        log_count(right, "cash_counted", by)
        return right


def _to_change(lottery: Lottery, cash_up_id: int, by: Actor) -> CashUp:
    cash_up = find_cash_up(lottery, cash_up_id, by)
    if cash_up.signed_at:
        by.require(Role.MANAGER, lottery)
        require_cash(lottery, -cash_up.cash_change)
    return cash_up


def strike_cash_up(cash_up: CashUp, *, reason: str, by: Actor) -> None:
    """Call it with the lottery locked."""
    if cash_up.undone:
        return
    if cash_up.later().exists():
        raise _counted_since()
    _strike(cash_up, reason, by)


def _counted_since() -> Conflict:
    return Conflict("cannot_undo", _("This cash has been counted again since. Undo that first."))


def _strike(cash_up: CashUp, reason: str, by: Actor) -> None:
    cash_up.undone = True
    cash_up.save(update_fields=["undone"])
    post_count(cash_up, reason, by)
    log_count(cash_up, "cash_up_undone", by, reason=reason)


def post_count(cash_up: CashUp, memo: str, by: Actor) -> None:
    """Makes the ledger agree with the count as it now stands."""
    legs = []
    if cash_up.signed_at and not cash_up.undone:
        legs += move(cash_up.difference, debit=Account.CASH, credit=Account.ORGANISER_COST)
        legs += move(cash_up.card, debit=Account.BANK, credit=Account.CASH)
    lottery, subject = cash_up.lottery, str(cash_up.pk)
    restate(lottery, "cash_up", legs, by=by, week=cash_up.week, subject=subject, memo=memo)


def log_count(cash_up: CashUp, action: str, by: Actor, **facts: Any) -> None:
    facts |= {"expected": cash_up.expected, "counted": cash_up.counted}
    facts |= (
        {"kind": "seller", "seller": cash_up.seller.name} if cash_up.seller else {"kind": "bar"}
    )
    record(cash_up.lottery, action, by=by, week=cash_up.week, **facts)
