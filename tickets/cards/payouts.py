"""Stripe's payouts to the bank. One may hold several lotteries' money, and money that is none's."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from django.db.models import Max, QuerySet, Sum
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cards.amounts import from_stripe
from tickets.cards.books import entries_of, restate
from tickets.cards.models import (
    CardAccount,
    CardEntry,
    CardRefund,
    Charge,
    Dispute,
    EntryKind,
    Lead,
    new_token,
)
from tickets.cards.provider import id_of, provider_of

BY_HAND = "by-hand-"


def follow(lead: Lead) -> bool:
    """Whether it is settled. Stripe says what is in an automatic payout, and in no other."""
    account, name = lead.account, lead.stripe_id
    payout, shares = provider_of(account).payout(name), Counter[int]()
    if payout["status"] == "paid" and payout.get("automatic", True):
        if payout.get("reconciliation_status") == "in_progress":
            return False
        shares = _shares(account, name)
    entered = CardEntry.objects.filter(kind=EntryKind.PAYOUT, source=name)
    concerned = {*shares, *entered.values_list("posting__lottery", flat=True)}
    for lottery in account.organisation.lotteries.filter(pk__in=concerned):
        with held(lottery):
            if change := restate(lottery, EntryKind.PAYOUT, name, shares[lottery.pk]):
                kind = "paid" if payout["status"] == "paid" else "failed"
                amount = change if kind == "paid" else -change
                record(lottery, "card_payout", by=SYSTEM, kind=kind, amount=amount, payout=name)
    # A payment, refund or dispute that has yet to be read may be in it.
    made = datetime.fromtimestamp(payout["created"], UTC) + timedelta(minutes=5)
    unread = account.charges.filter(look_at__isnull=False, created_at__lt=made)
    return payout["status"] in ("failed", "canceled") or (
        payout["status"] == "paid" and (lead.tries > 20 or not unread.exists())
    )


def _shares(account: CardAccount, payout: str) -> Counter[int]:
    """By lottery."""
    moves, shares = provider_of(account).movements(payout=payout), Counter[int]()
    sources = [source for each in moves if (source := id_of(each.get("source")))]
    paid = Charge.objects.filter(charge_id__in=sources)
    owners = dict(paid.values_list("charge_id", "order__lottery"))
    for model in (CardRefund, Dispute):
        rows = model.objects.filter(stripe_id__in=sources)
        owners.update(rows.values_list("stripe_id", "charge__order__lottery"))
    lotteries = account.organisation.lotteries.in_bulk(set(owners.values()))
    for each in moves:
        source = id_of(each.get("source"))
        if lottery := lotteries.get(owners.get(source, 0)):
            shares[lottery.pk] += from_stripe(
                each["net"], lottery.currency, each.get("exchange_rate")
            )
        # All that a failed payout held goes out again as one line.
        is_back = each.get("type") in ("payout_failure", "payout_cancel") and source != payout
        if is_back and provider_of(account).payout(source).get("automatic", True):
            shares.update(_shares(account, source))
    return shares


def with_stripe(lottery: Lottery) -> int:
    return balances(lottery, Account.CLEARING)[Account.CLEARING]


def payouts_of(lottery: Lottery) -> QuerySet[CardEntry, dict[str, object]]:
    """Newest first. One that failed or was undone comes to nothing."""
    by_source = entries_of(lottery, EntryKind.PAYOUT).values("source")
    totals = by_source.annotate(total=Sum("amount"), at=Max("posting__at"), last=Max("pk"))
    return totals.order_by("-last")  # type: ignore[return-value]


def record_payout(*, lottery: Lottery, amount: int, by: Actor) -> CardEntry:
    """This lottery's part of a manual payout."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        most = with_stripe(lottery)
        if not 0 < amount <= most:
            detail = _("Give an amount above zero, up to the %s that is with Stripe.")
            raise BadInput("amount", detail % formats.money(most, lottery))
        restate(lottery, EntryKind.PAYOUT, source := BY_HAND + new_token(), amount, by=by)
        record(lottery, "card_payout", by=by, kind="entered", amount=amount)
        return CardEntry.objects.get(source=source)


def find_payout(lottery: Lottery, entry_id: int) -> CardEntry:
    entered = entries_of(lottery, EntryKind.PAYOUT).filter(source__startswith=BY_HAND)
    if entry := entered.filter(pk=entry_id, amount__gt=0).first():
        return entry
    raise NotFound(_("No such payout was entered by hand."))


def undo_payout(*, lottery: Lottery, entry_id: int, reason: str, by: Actor) -> None:
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        entry = find_payout(lottery, entry_id)
        if not restate(lottery, EntryKind.PAYOUT, entry.source, 0, memo=reason, by=by):
            raise Conflict("already_reversed", _("That payout has already been undone."))
        record(lottery, "card_payout_undone", by=by, amount=entry.amount, reason=reason)
