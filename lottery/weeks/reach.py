"""The lotteries that a member of staff reaches, and the staff who reach a lottery."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import Reach
from lottery.accounts.models import Membership, Organisation
from lottery.errors import BadInput
from lottery.weeks.models import Lottery


def within(reach: Collection[int] | None) -> Q:
    return Q() if reach is None else Q(pk__in=reach) | Q(first_game__in=reach)


def lotteries_in(organisation: Organisation, reach: Collection[int] | None) -> QuerySet[Lottery]:
    """Every real game, oldest first."""
    return organisation.lotteries.filter(within(reach), practice_of=None).order_by("pk")


def latest_games(organisation: Organisation, reach: Collection[int] | None) -> list[Lottery]:
    """One for each series, by which people know it."""
    latest = {game.series: game for game in lotteries_in(organisation, reach)}
    return sorted(latest.values(), key=lambda game: (game.name.casefold(), game.pk))


def reach_named(organisation: Organisation, slugs: Collection[str] | None) -> Reach:
    """Any game stands for its series."""
    if slugs is None:
        return None
    if not slugs:
        raise BadInput("lotteries", _("Choose at least one lottery."))
    found = {game.slug: game.series for game in lotteries_in(organisation, None)}
    if unknown := set(slugs) - found.keys():
        raise BadInput("lotteries", _("Your organisation has no lottery “%s”.") % min(unknown))
    return frozenset(found[slug] for slug in slugs)


def staff_of(lottery: Lottery) -> QuerySet[Membership]:
    members = Membership.objects.filter(organisation=lottery.organisation_id)
    return members.filter(
        Q(reach=None) | Q(reach__contains=[lottery.series]),
        Q(only_lottery=None) | Q(only_lottery=lottery),
    )
