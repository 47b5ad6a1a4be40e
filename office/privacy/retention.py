"""Winners' records and self-exclusions are kept for a set time, and then erased by a sweep."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from draws.deck.models import DeckRecord
from draws.night.models import Claim
from draws.prizes.models import Payee, Prize
from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.sweeps import carrying_on
from lottery.weeks.models import FINISHED, Lottery
from office.bank.models import BankLine
from office.privacy.models import Retention
from public_site.mail.subscriptions import forget_unconfirmed
from tickets.exclusions.services import months_long
from tickets.orders.models import BuyerDetails
from tickets.orders.own_limits import forget_lapsed_limits
from tickets.renewals.models import State
from tickets.sales.models import Buyer, Sale

LONGEST_MONTHS = 600
_NOBODY = {"name": "", "contact": "", "proxy": "", "age_proof": "", "witnesses": []}


def retention_of(organisation: Organisation) -> Retention:
    saved = Retention.objects.filter(organisation=organisation).first()
    return saved or Retention(organisation=organisation)


@transaction.atomic
def set_retention(
    *,
    organisation: Organisation,
    winner_months: int,
    exclusion_months: int,
    by: Actor,
    details_months: int | None = None,
) -> Retention:
    by.require(Role.MANAGER, organisation)
    periods: dict[str, Any] = {"winner_months": winner_months, "exclusion_months": exclusion_months}
    record(organisation, "retention", by=by, **periods)
    if details_months not in (None, retention_of(organisation).details_months):
        periods["details_months"] = details_months
        record(organisation, "details_retention", by=by, months=details_months)
    return Retention.objects.update_or_create(organisation=organisation, defaults=periods)[0]


def end_retention() -> None:
    forget_unconfirmed()
    forget_lapsed_limits()
    _forget_practices()
    for organisation in Organisation.objects.all():
        with carrying_on("Erasing the old records of organisation", organisation.pk):
            _end_retention(organisation)


def _forget_practices() -> None:
    """People rehearse with their own names, and a practice night that is over needs none."""
    over = list(Lottery.objects.filter(practice_ends_at__lte=clock.now()))
    buyers = Buyer.objects.filter(pk__in=Sale.objects.filter(lottery__in=over).values("buyer"))
    nobody = {"name": "", "contact": "", "member": None}
    buyers.exclude(**nobody).update(keys=[], language="", **nobody)
    claims = Claim.objects.filter(week__lottery__in=over).exclude(**_NOBODY)
    claims.update(may_publish=False, **_NOBODY)
    Prize.objects.filter(week__lottery__in=over).exclude(note="").update(note="")
    Payee.objects.filter(prize__week__lottery__in=over).exclude(name="").update(name="")
    custody = DeckRecord.objects.filter(lottery__in=over)
    custody.exclude(witnesses=[], keeper="").update(witnesses=[], keeper="")


@transaction.atomic
def _end_retention(organisation: Organisation) -> None:
    kept, now = retention_of(organisation), clock.now()
    organisation.exclusions.filter(until__lt=now - months_long(kept.exclusion_months)).delete()
    # While a prize of its week is owed, an order may be the winner's. A weekly entry reuses them.
    unpaid = Prize.objects.filter(week=OuterRef("buyer__order__week"), owed__gt=0)
    BuyerDetails.objects.filter(
        ~Exists(unpaid),
        # A weekly entry copies its first order's details for as long as it has a card.
        ~Q(buyer__order__renewal__method_id__gt=""),
        buyer__order__lottery__organisation=organisation,
        buyer__order__week__state__in=FINISHED,
        buyer__order__placed_at__lt=now - months_long(kept.details_months),
    ).exclude(buyer__order__renewal__state__in=[State.ACTIVE, State.PAUSED]).delete()
    before = now - months_long(kept.winner_months)
    # A line with no match still needs its words.
    matched = Q(match__isnull=False, day__lt=(now - months_long(kept.details_months)).date())
    BankLine.objects.filter(
        matched | Q(day__lt=before.date()), account__organisation=organisation
    ).exclude(description="").update(description="")
    ours = {"week__lottery__organisation": organisation, "week__state__in": FINISHED}
    # Someone who is still owed money must stay findable.
    owed = Prize.objects.filter(week=OuterRef("week"), attempt=OuterRef("attempt"), owed__gt=0)
    claims = Claim.objects.filter(~Exists(owed), at__lt=before, **ours).exclude(**_NOBODY)
    erased = claims.update(may_publish=False, **_NOBODY)
    prizes = Prize.objects.filter(owed=0, won_at__lt=before, **ours)
    prizes.exclude(note="").update(note="")
    Payee.objects.filter(prize__in=prizes).exclude(name="").update(name="")
    custody = DeckRecord.objects.filter(lottery__organisation=organisation, at__lt=before)
    custody.exclude(witnesses=[], keeper="").update(witnesses=[], keeper="")
    if erased:
        record(organisation, "retention_ended", by=SYSTEM, count=erased)
