"""The venue's limit on stakes. Until a manager sets one, every game is played for fun."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.engines.rules import Rules
from games.venue.models import DETAILS, Venue
from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.lifecycle.setup import find_currency
from lottery.weeks.models import Lottery


def venue_of(organisation: Organisation) -> Venue:
    """Until it is saved, it has the currency and the help line of the newest lottery."""
    real = Lottery.objects.filter(organisation=organisation, practice_of=None)
    details = real.values(*DETAILS).last()
    if (venue := Venue.objects.filter(organisation=organisation).first()) is None:
        return Venue(organisation=organisation, **(details or {}))
    if details:
        # No page sets these for the games, and the limit may have come before the first lottery.
        venue.time_zone, venue.locale = details["time_zone"], details["locale"]
    return venue


@transaction.atomic
def set_stake_limit(
    *,
    organisation: Organisation,
    stake_limit: str,
    currency: str | None = None,
    help_line: str | None = None,
    by: Actor,
) -> Venue:
    by.require(Role.MANAGER, organisation)
    Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
    venue = venue_of(organisation)
    if currency:
        chosen = find_currency(currency)
        venue.currency_code, venue.minor_digits = chosen.code, chosen.digits
    if help_line is not None:
        venue.help_line = help_line
    venue.stake_limit = venue.currency.parse(stake_limit, "stake_limit")
    if venue.stake_limit and not venue.help_line:
        raise BadInput("help_line", _("Give a gambling help line for tables with stakes to show."))
    venue.save()
    unit = [venue.currency_code, venue.minor_digits]
    record(organisation, "games.stake_limit", by=by, amount=venue.stake_limit, currency=unit)
    return venue


def keep_to_the_limit(rules: Rules, venue: Venue) -> None:
    if rules.most_at_risk <= venue.stake_limit:
        return
    if venue.stake_limit:
        detail = _(
            "A player could lose %(risk)s in this game, and the venue’s limit is %(limit)s."
            " Choose a lower stake."
        ) % {
            "risk": formats.money(rules.most_at_risk, venue),
            "limit": formats.money(venue.stake_limit, venue),
        }
    else:
        detail = _("This venue doesn’t allow stakes. A manager can set a limit for them.")
    raise Conflict("over_stake_limit", detail, field="stake")
