"""Exporting and erasing a person's data. The books and the proof hold none, so they stay whole."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from draws.night.claims import drawn_sale
from draws.night.models import Claim
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import VOLUNTEER_DOMAIN, Organisation, Role, User
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.outbox.mail import erase_mail_to
from lottery.weeks.lock import locked
from lottery.weeks.models import Week, WeekState
from office.bank.models import BankLine
from office.privacy.holdings import Holdings, Spelling, holdings
from tickets.cash.models import CashUp
from tickets.orders.answers import order_body
from tickets.orders.details import details_of
from tickets.orders.models import BuyerDetails, Order, OrderStatus
from tickets.renewals.api import entry_body
from tickets.renewals.models import Because, Renewal
from tickets.renewals.services import renewals, stop_all
from tickets.sales.models import IN_PERSON, Buyer, Sale

Record = dict[str, Any]


def export_person(
    *,
    organisation: Organisation,
    by: Actor,
    name: str = "",
    contact: str = "",
    only: Collection[Spelling] | None = None,
) -> Record:
    """It leaves out receipts' links and check codes, with which a prize could be claimed."""
    by.require(Role.MANAGER, organisation)
    held = holdings(organisation, name=name, contact=contact, only=only)
    record(organisation, "personal_data_exported", by=by)
    return {
        "organisation": organisation.name,
        "exported_at": clock.now(),
        "details": [
            _fields(buyer, "name", "contact", "language") | details_of(buyer)
            for buyer in held.buyers
        ],
        "club_members": [
            _fields(member, "number", "name", "contact", "is_paid_up", "paid_until")
            for member in held.club_members
        ],
        "sales": [
            _where(sale.week, sale.lottery.slug)
            | {"tickets": str(sale), "amount": sale.lottery.currency.text(sale.amount)}
            | _fields(sale, "envelope", "paid_by", "channel", "status", "sold_at")
            for sale in held.sales
        ],
        "orders": [{"lottery": order.lottery.slug} | order_body(order) for order in held.orders],
        "subscriptions": [
            {"lottery": one.lottery.slug} | _fields(one, "email", "language", "confirmed_at")
            for one in held.subscriptions
        ],
        "weekly_entries": [
            {"lottery": one.lottery.slug, "card": one.last4} | entry_body(one)
            for one in _weekly(held)
        ],
        "own_limits": [
            _fields(one, "period", "currency", "until") | {"minor_units": one.amount}
            for one in held.own_limits
        ],
        "mail": [_fields(one, "recipient", "subject", "state", "created_at") for one in held.mail],
        "bank_lines": [
            _fields(line, "day", "description") | {"minor_units": line.amount}
            for line in held.bank_lines
        ],
        "wins": [_win(claim) for claim in held.claims],
        "prize_shares": [
            _where(payee.prize.week) | _fields(payee, "name", "shares") for payee in held.payees
        ],
        "proxy_or_witness": [_where(claim.week) | _fields(claim, "at") for claim in held.mentions],
        "self_exclusions": [
            _fields(one, "name", "contact", "since", "until") for one in held.exclusions
        ],
        "ineligible": [_fields(one, "name", "reason") for one in held.ineligible],
        "as_a_seller": [_selling(seller, organisation) for seller in held.sellers],
        "deck_custody": [
            {"lottery": one.lottery.slug} | _fields(one, "week", "kind", "at")
            for one in held.deck_records
        ],
    }


@transaction.atomic
def erase_person(
    *,
    organisation: Organisation,
    by: Actor,
    name: str = "",
    contact: str = "",
    only: Collection[Spelling] | None = None,
) -> dict[str, dict[str, int]]:
    """The answer counts what was erased, and what is kept for its set time."""
    by.require(Role.MANAGER, organisation)
    held = holdings(organisation, name=name, contact=contact, only=only)
    for lottery in organisation.lotteries.filter(practice_of=None).order_by("pk"):
        # Each lock lasts until the end, so that no draw or payment writes to them meanwhile.
        with locked(lottery, urgent=False):
            _refuse_if_being_called(lottery.latest_week(), held)
    counts = count_holdings(held)
    stop_all(_weekly(held), Because.STAFF, tells=False)
    orders = Order.objects.filter(buyer__in=held.buyers)
    orders.filter(status=OrderStatus.WAITING).update(status=OrderStatus.CANCELLED)
    orders.update(may_move=False, is_queued=False)
    buyers = Buyer.objects.filter(pk__in=[buyer.pk for buyer in held.buyers])
    buyers.update(name="", contact="", keys=[], language="", member=None)
    BuyerDetails.objects.filter(buyer__in=held.buyers).delete()
    organisation.club_members.filter(pk__in=[member.pk for member in held.club_members]).delete()
    held.subscriptions.delete()
    held.own_limits.delete()
    BankLine.objects.filter(pk__in=[line.pk for line in held.bank_lines]).update(description="")
    for address in set(held.mail.values_list("recipient", flat=True)):
        erase_mail_to(address, organisation=organisation)
    Claim.objects.filter(pk__in=[claim.pk for claim in held.claims]).update(may_publish=False)
    record(organisation, "personal_data_erased", by=by)
    return counts


def count_holdings(held: Holdings) -> dict[str, dict[str, int]]:
    return {
        "erased": {
            "sales": held.sales.count(),
            "orders": held.orders.count(),
            "subscriptions": held.subscriptions.count(),
            "mail": held.mail.count(),
            **({"club_members": len(held.club_members)} if held.club_members else {}),
            **({"bank_lines": len(held.bank_lines)} if held.bank_lines else {}),
        },
        "kept": {
            "winners_records": len(held.claims) + len(held.payees) + len(held.mentions),
            "self_exclusions": len(held.exclusions),
            "ineligible": len(held.ineligible),
            "as_a_seller": len(held.sellers),
            "deck_custody": len(held.deck_records),
        },
    }


def _refuse_if_being_called(week: Week, held: Holdings) -> None:
    sale = drawn_sale(week) if week.state == WeekState.DRAWN else None
    if sale and sale.buyer in held.buyers:
        detail = _("This person's ticket has just been drawn. Record its claim or forfeit first.")
        raise Conflict("winner_waiting", detail)


def _weekly(held: Holdings) -> QuerySet[Renewal]:
    return renewals().filter(first__buyer__in=held.buyers)


def _fields(row: object, *names: str) -> Record:
    return {name: getattr(row, name) for name in names}


def _where(week: Week, slug: str = "") -> Record:
    return {"lottery": slug or week.lottery.slug, "week": week.number}


def _selling(seller: User, organisation: Organisation) -> Record:
    ours = {"seller": seller, "lottery__organisation": organisation}
    issues = seller.roll_issues.filter(roll__lottery__organisation=organisation).order_by("pk")
    return {
        "name": seller.name,
        "email": "" if seller.email.endswith(VOLUNTEER_DOMAIN) else seller.email,
        "sales": Sale.objects.filter(IN_PERSON, **ours).count(),
        "cash_ups": CashUp.objects.filter(**ours).count(),
        "ranges": [
            _where(issue.week) | {"tickets": str(issue)}
            for issue in issues.select_related("roll", "week__lottery")
        ],
    }


def _win(claim: Claim) -> Record:
    text = claim.week.lottery.currency.text
    prizes = claim.week.prizes.filter(attempt=claim.attempt, amount__gt=0)
    return (
        _where(claim.week)
        | _fields(claim, "name", "contact", "age_proof", "absent", "may_publish", "at")
        | {"prizes": [_fields(p, "kind", "status") | {"amount": text(p.amount)} for p in prizes]}
    )
