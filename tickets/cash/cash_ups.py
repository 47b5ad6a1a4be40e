"""Counting a seller's cash, and having a second person sign for it."""

from typing import Any

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import Account, Posting
from lottery.ledger.postings import Leg, move, restate
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cash.due import cash_due
from tickets.cash.models import CashUp


def visible_cash_ups(lottery: Lottery, to: Actor) -> QuerySet[CashUp]:
    """A seller sees only their own."""
    standing = lottery.cash_ups.filter(undone=False).order_by("-pk")
    standing = standing.select_related("seller", "counted_by", "signed_by")
    return standing.filter(seller=to.user_id) if to.role == Role.SELLER else standing


def find_cash_up(lottery: Lottery, cash_up_id: int, to: Actor) -> CashUp:
    if cash_up := visible_cash_ups(lottery, to).filter(pk=cash_up_id).first():
        return cash_up
    raise NotFound(_("There is no such cash-up, or it has been undone."))


def count_cash(
    lottery: Lottery, seller: int | None, *, by: Actor, card: int, **figures: object
) -> CashUp:
    """Call it with the lottery locked, which also keeps its postings in the order of their ids."""
    due = cash_due(lottery)[seller]
    if card > max(due.paper, 0):
        detail = _("The paper tickets came to only %s.") % formats.money(due.paper, lottery)
        raise BadInput("card", detail)
    cash_up = lottery.cash_ups.create(
        week=lottery.latest_week().number,
        seller_id=seller,
        # Any lottery's will do, and finding this one's would mean passing over the others'.
        through=Posting.objects.aggregate(last=Max("pk"))["last"] or 0,
        takings=due.takings,
        card=card,
        counted_by_id=by.user_id,
        **figures,
    )
    _record(cash_up, "cash_counted", by)
    return cash_up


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
        cash_up.signed_by_id, cash_up.signed_at = by.user_id, clock.now()
        cash_up.save(update_fields=["signed_by", "signed_at"])
        legs = move(cash_up.difference, debit=Account.CASH, credit=Account.ORGANISER_COST)
        legs += move(cash_up.card, debit=Account.BANK, credit=Account.CASH)
        _post(cash_up, legs, cash_up.note, by)
        _record(cash_up, "cash_signed", by)
        return cash_up


def undo_cash_up(*, lottery: Lottery, cash_up_id: int, reason: str, by: Actor) -> CashUp:
    """The seller's takings are due again, for a new count. Once signed, this needs a manager."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        cash_up = find_cash_up(lottery, cash_up_id, by)
        if cash_up.signed_at:
            by.require(Role.MANAGER, lottery)
        strike_cash_up(cash_up, reason=reason, by=by)
        return cash_up


def strike_cash_up(cash_up: CashUp, *, reason: str, by: Actor) -> None:
    """Call it with the lottery locked."""
    if cash_up.undone:
        return
    if cash_up.lottery.cash_ups.filter(seller=cash_up.seller_id, undone=False, pk__gt=cash_up.pk):
        raise Conflict("cannot_undo", _("This cash has been counted again since. Undo that first."))
    cash_up.undone = True
    cash_up.save(update_fields=["undone"])
    _post(cash_up, [], reason, by)
    _record(cash_up, "cash_up_undone", by, reason=reason)


def _post(cash_up: CashUp, legs: list[Leg], memo: str, by: Actor) -> None:
    lottery, subject = cash_up.lottery, str(cash_up.pk)
    restate(lottery, "cash_up", legs, by=by, week=cash_up.week, subject=subject, memo=memo)


def _record(cash_up: CashUp, action: str, by: Actor, **facts: Any) -> None:
    facts |= {"expected": cash_up.expected, "counted": cash_up.counted}
    facts |= (
        {"kind": "seller", "seller": cash_up.seller.name} if cash_up.seller else {"kind": "bar"}
    )
    record(cash_up.lottery, action, by=by, week=cash_up.week, **facts)
