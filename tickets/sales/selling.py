"""The one path by which the till, the API and orders sell the app's own tickets."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.utils import translation

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import Refusal
from lottery.ledger.models import PaidBy
from lottery.outbox.mail import queue
from lottery.web import idempotency
from lottery.weeks.lock import hold_latest_week
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.buyers.contacts import contact_keys
from tickets.buyers.excluded import excluded_among, self_excluded
from tickets.sales.mail import receipt_mail
from tickets.sales.models import Buyer, Channel, Sale
from tickets.sales.pricing import if_on_sale, priced
from tickets.sales.records import next_tickets
from tickets.sales.writing import Booking, write_sales


@dataclass(frozen=True, kw_only=True)
class SaleRequest:
    """`week` and `amount` are what the seller's screen showed."""

    by: Actor
    bundle: int
    quantity: int = 1
    paid_by: str = PaidBy.CASH
    name: str = ""
    contact: str = ""
    envelope: int | None = None
    week: int | None = None
    amount: int | None = None
    # An order's buyer, who is owed these tickets for `amount` until `week` is sealed.
    ordered_by: Buyer | None = None
    # With a key, the sale's `answer` is stored in the same commit, and a repeat gets it again.
    key: idempotency.Key | None = None
    answer: Callable[[Sale], object] = str
    # For a refusal, which is worded with other people's.
    language: str | None = field(default_factory=translation.get_language)

    @cached_property
    def contact_keys(self) -> list[str]:
        return contact_keys(self.contact)


class Repeat(NamedTuple):
    """The request's key has been used, and this was the answer."""

    answer: Any


Outcome = Sale | Repeat | Exception


def sell(lottery: Lottery, request: SaleRequest) -> Sale:
    """One sale, with no key."""
    [outcome] = sell_many(lottery, [request])
    if isinstance(outcome, Exception):
        raise outcome
    assert isinstance(outcome, Sale)
    return outcome


def sell_many(lottery: Lottery, requests: Sequence[SaleRequest]) -> list[Outcome]:
    """Sales that arrive together share one lock and one commit. Each gets what it would alone."""
    keys = [request.key.digest for request in requests if request.key]
    if len(set(keys)) == len(keys):
        try:
            with transaction.atomic():
                # Other threads may have the same `lottery`, and selling changes it.
                return _sell_together(copy(lottery), requests)
        except Exception as fault:
            # An outage, or a wait for the lock, is no one sale's doing.
            if len(requests) == 1 or isinstance(fault, OperationalError | InterfaceError):
                return [fault] * len(requests)
    return [outcome for request in requests for outcome in sell_many(lottery, [request])]


def _sell_together(lottery: Lottery, requests: Sequence[SaleRequest]) -> list[Outcome]:
    claimed = idempotency.claim([request.key for request in requests if request.key])
    excluded = excluded_among(lottery, [key for each in requests for key in each.contact_keys])
    week, now = hold_latest_week(lottery)
    outcomes: list[Outcome] = []
    mine = translation.get_language()
    for request in requests:
        try:
            with (
                nullcontext()
                if request.language == mine
                else translation.override(request.language)
            ):
                if request.key and request.key not in claimed:
                    outcomes.append(Repeat(request.key.earlier_answer()))
                else:
                    outcomes.append(_decide(week, now, excluded, request))
        except Refusal as refusal:
            outcomes.append(refusal)
    sold = [(r, sale) for r, sale in zip(requests, outcomes, strict=True) if isinstance(sale, Sale)]
    if sold:
        write_sales(week, [Booking(sale, request.by) for request, sale in sold])
        queue(receipt_mail(sale) for _request, sale in sold)
    idempotency.settle(claimed, {r.key: r.answer(sale) for r, sale in sold if r.key})
    return outcomes


def _decide(week: Week, now: datetime, excluded: set[str], request: SaleRequest) -> Sale:
    """The sale, with its numbers, or a refusal. It writes nothing."""
    request.by.require(Role.SELLER, week.lottery)
    buyer, amount = request.ordered_by, request.amount
    if buyer:
        week.expect(*UNSEALED)
        assert week.number == request.week and amount is not None
    else:
        if_on_sale(week, now)
        amount = priced(
            week, request.bundle, request.quantity, request.envelope, request.week, amount
        )
        if excluded.intersection(request.contact_keys):
            raise self_excluded()
        if request.name or request.contact:
            buyer = Buyer(name=request.name, contact=request.contact, keys=request.contact_keys)
    return next_tickets(
        week,
        request.bundle * request.quantity,
        amount=amount,
        seller_id=request.by.user_id,
        channel=Channel.ONLINE if request.ordered_by else Channel.TILL,
        paid_by=request.paid_by,
        envelope=request.envelope,
        buyer=buyer,
    )
