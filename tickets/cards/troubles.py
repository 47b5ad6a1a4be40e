"""What card payments leave for staff to do, and what stops a seal."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict, NotFound
from lottery.ledger.models import Total
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.cards.disputes import CLOSED, holding
from tickets.cards.models import (
    CardRefund,
    Charge,
    ChargeState,
    Dispute,
    Lead,
    RefundState,
    new_token,
)
from tickets.cards.provider import BadKey, Refused, SwitchedOff, is_off, provider_of
from tickets.orders.terms import terms_of
from tickets.outstanding import Outstanding
from tickets.sales.models import Sale
from tickets.totals import CREDIT


def unanswered(week: Week) -> QuerySet[Charge]:
    return Charge.objects.filter(order__week=week, state=ChargeState.OPEN, is_waived=False)


def awaited_cards(week: Week) -> Iterator[Outstanding]:
    """Any of these may have been paid in time."""
    if not (troubles := list(unanswered(week).values_list("account__trouble", "tries"))):
        return
    detail = ngettext(
        "%d card payment is being checked with Stripe.",
        "%d card payments are being checked with Stripe.",
        len(troubles),
    ) % len(troubles)
    code, why = "cards_unreachable", _("Stripe isn't answering, so the seal waits.")
    page, action = "card-payments", _("See the card payments")
    if is_off():
        why = SwitchedOff().detail
    elif any(trouble == BadKey().code for trouble, _tries in troubles):
        why = _("Stripe doesn't accept the key, so the seal waits.")
    elif not any(trouble or tries for trouble, tries in troubles):
        code, why = "cards_open", _("That takes a few seconds.")
        page, action = "night", _("Check again")
    yield Outstanding(code, f"{detail} {why}", reverse(page, args=[week.lottery.slug]), action)


def go_on_without(*, lottery: Lottery, number: int, reason: str, by: Actor) -> int:
    """Lets the week be sealed. Whoever turns out to have paid after that is refunded."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        week = lottery.week(number)
        week.expect(*UNSEALED)
        if week.is_selling(clock.now()):
            raise Conflict("wrong_state", _("Sales are still open, so no seal is waiting."))
        if count := unanswered(week).update(is_waived=True):
            record(lottery, "cards_waived", by=by, week=number, count=count, reason=reason)
        return count


def wait_again(week: Week) -> None:
    """Once sales go on again, a session that was given up on can be paid in time after all."""
    if week.is_selling(clock.now()):
        Charge.objects.filter(order__week=week, state=ChargeState.OPEN).update(is_waived=False)


def unpaid_tickets(week: Week) -> Iterator[Outstanding]:
    sold = Sale.objects.sold().filter(week=week, buyer=OuterRef("order__buyer"))
    for charge in holding().filter(Exists(sold)).select_related("order"):
        detail = _(
            "The card payment for order %s is disputed or was refunded at Stripe. Its tickets are"
            " in the draw unless a manager voids them."
        )
        path = reverse("one-order", args=[week.lottery.slug, charge.order.reference])
        yield Outstanding("card_taken_back", detail % charge.order, path, _("See the order"))


def failed_refunds(lottery: Lottery) -> QuerySet[CardRefund]:
    """Those that are still owed."""
    in_credit = Total.objects.filter(lottery=lottery, name=CREDIT, amount__gt=0).values("owner")
    failed = CardRefund.objects.filter(state=RefundState.FAILED)
    return failed.filter(charge__order__buyer__in=in_credit).select_related("charge__order")


def disputes_of(lottery: Lottery) -> QuerySet[Dispute]:
    found = Dispute.objects.filter(charge__order__lottery=lottery)
    return found.select_related("charge__order").order_by("-pk")


def strays(lottery: Lottery) -> QuerySet[Lead]:
    return Lead.objects.filter(stray_in=lottery).select_related("account").order_by("pk")


def settle_stray(*, lottery: Lottery, lead_id: int, refund: bool, by: Actor) -> None:
    """It calls Stripe, so use no transaction. The money was never in the books, and stays out."""
    by.require(Role.MANAGER, lottery)
    if (lead := strays(lottery).filter(pk=lead_id).first()) is None:
        raise NotFound(_("That payment has already been dealt with."))
    if refund:
        try:
            # With no amount it is all that is left, so a repeat can't send more.
            provider_of(lead.account).create_refund({"payment_intent": lead.stripe_id}, new_token())
        except Refused as refusal:
            if refusal.reason != "charge_already_refunded":
                raise
    with transaction.atomic():
        if strays(lottery).filter(pk=lead_id).update(stray_in=None):
            kind = "refunded" if refund else "kept"
            record(lottery, "card_stray", by=by, kind=kind, payment=lead.stripe_id)


def card_troubles(lottery: Lottery) -> Iterator[Outstanding]:
    """For a manager's Home."""
    accounts = list(lottery.organisation.card_accounts.all())
    if not accounts:
        return
    path = reverse("card-account", args=[lottery.organisation.slug])
    for account in (each for each in accounts if each.is_current and not each.is_pretend):
        if account.trouble == BadKey().code:
            yield Outstanding("provider_key", BadKey().detail, path, _("Connect Stripe"))
        elif account.lacks_permission:
            detail = _(
                "Stripe says that the key lacks a permission, so refunds, disputes or payouts may"
                " be missed. Allow it in Stripe's dashboard, and then check the key again."
            )
            yield Outstanding("provider_permission", detail, path, _("Connect Stripe"))
        elif not (account.is_live or lottery.has_ended) and terms_of(lottery).by_card:
            detail = _("Stripe is in test mode, so anyone can have tickets with a test card.")
            yield Outstanding("cards_in_test", detail, path, _("Connect Stripe"))
    kinds = {
        "card_refund_failed": (failed_refunds(lottery), _("Refunds to a card that failed: %d.")),
        "card_dispute": (
            disputes_of(lottery).exclude(status__in=CLOSED),
            _("Card payments in dispute: %d. Answer them in Stripe's dashboard."),
        ),
        "card_stray": (strays(lottery), _("Card payments that fit no order: %d.")),
    }
    for code, (rows, detail) in kinds.items():
        if count := rows.count():
            path = reverse("card-payments", args=[lottery.slug])
            yield Outstanding(code, detail % count, path, _("See the card payments"))
