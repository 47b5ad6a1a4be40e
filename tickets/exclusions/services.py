"""Self-exclusion. It starts at once, and nobody can cut a confirmed one short."""

import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.web.address import public_url
from lottery.web.limits import Limit
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.excluded import exclusions_of
from tickets.buyers.mail import lines, write_to
from tickets.buyers.models import Exclusion
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus
from tickets.renewals.models import Because
from tickets.renewals.services import renewals, stop_all

LONGEST_MONTHS = 120
REQUESTS = Limit("exclusion_requests", 20, minutes=60)
REQUESTS_EACH = Limit("exclusions_of_one", 3, minutes=24 * 60)


def months_long(months: int) -> timedelta:
    """Never less than that many calendar months."""
    return timedelta(days=months // 12 * 366 + months % 12 * 31)


@transaction.atomic
def exclude_self(*, lottery: Lottery, contact: str, months: int, name: str = "") -> datetime:
    """From the public page. The answer says nothing of any earlier exclusion."""
    lottery.require_real()
    exclusion = _exclude(lottery.organisation, contact, name, months, is_confirmed=False)
    REQUESTS_EACH.spend(lottery.organisation_id, exclusion.keys[0])
    link = public_url(reverse("confirm-exclusion", args=[lottery.slug, exclusion.token]))
    paragraphs = [
        _("We were asked not to sell tickets to this address, and won't until %s.")
        % formats.day(exclusion.until, lottery),
        lines(_("If that was you, confirm it here. Nobody can then end it early:"), link),
        _("If it wasn't you, tell the organiser, who can lift it."),
    ]
    write_to(contact, lottery, _("your break from playing"), paragraphs)
    return exclusion.until


def find_exclusion(lottery: Lottery, token: str) -> Exclusion:
    lottery.require_real()
    if exclusion := exclusions_of(lottery.organisation_id).filter(token=token).first():
        return exclusion
    raise NotFound(_("This link no longer works."))


def confirm_exclusion(*, lottery: Lottery, token: str) -> None:
    Exclusion.objects.filter(pk=find_exclusion(lottery, token).pk).update(is_confirmed=True)


@transaction.atomic
def exclude_buyer(
    *, organisation: Organisation, contact: str, months: int, by: Actor, name: str = ""
) -> Exclusion:
    """For someone who asked in person."""
    by.require(Role.MANAGER, organisation)
    exclusion = _exclude(organisation, contact, name, months, is_confirmed=True)
    record(organisation, "excluded", by=by, exclusion=exclusion.pk)
    return exclusion


@transaction.atomic
def lift_exclusion(*, organisation: Organisation, exclusion_id: int, by: Actor) -> None:
    by.require(Role.MANAGER, organisation)
    exclusion = organisation.exclusions.select_for_update().filter(pk=exclusion_id).first()
    if exclusion is None:
        raise NotFound(_("There is no such self-exclusion."))
    if exclusion.is_confirmed:
        detail = _("The person confirmed this self-exclusion, so it can't be ended early.")
        raise Conflict("exclusion_confirmed", detail)
    exclusion.delete()
    record(organisation, "exclusion_lifted", by=by, exclusion=exclusion_id)


def _exclude(
    organisation: Organisation, contact: str, name: str, months: int, *, is_confirmed: bool
) -> Exclusion:
    if not (keys := contact_keys(contact)):
        raise BadInput("contact", _("Give an email address, a phone number, or both."))
    listed = organisation.club_members.exclude(contact="").values_list("pk", "contact")
    members = [pk for pk, known in listed if not set(keys).isdisjoint(contact_keys(known))]
    theirs = Order.objects.filter(
        Q(buyer__keys__overlap=keys)
        | Q(buyer__details__keys__overlap=keys)
        | Q(buyer__member__in=members),
        lottery__organisation=organisation,
    )
    stop_all(renewals().filter(first__in=theirs.filter(saves_card=True)), Because.EXCLUDED)
    to_play = Q(status=OrderStatus.WAITING) | Q(is_queued=True)
    cancelled = list(theirs.filter(to_play).values_list("pk", flat=True))
    ended = Order.objects.filter(pk__in=cancelled)
    ended.filter(status=OrderStatus.WAITING).update(status=OrderStatus.CANCELLED)
    ended.update(may_move=False, is_queued=False)
    exclusion = organisation.exclusions.create(
        name=name,
        contact=contact,
        keys=keys,
        until=clock.now() + months_long(months),
        is_confirmed=is_confirmed,
        token=secrets.token_urlsafe(16),
    )
    for order in Order.objects.with_money().in_credit().filter(pk__in=cancelled):
        tell_buyer(order)
    return exclusion
