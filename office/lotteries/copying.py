"""The same game at another venue: a lottery's rules and settings, and none of its history."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.branding.services import copy_logo
from lottery.lifecycle.next_game import own_seed
from lottery.lifecycle.setup import create_like
from lottery.matching import folded
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from lottery.weeks.reach import latest_games
from office.lotteries.next_game import copy_settings, lasting_rules
from public_site.cause.models import Cause
from tickets.orders.models import OrderTerms

# Each would be false on another venue's tickets.
_NOT_COPIED = {"licence_number": "", "place": "", "contact": ""}


@transaction.atomic
def copy_lottery(
    *, lottery: Lottery, by: Actor, name: str, with_look: bool = False, **changes: Any
) -> Lottery:
    """`changes` are as for `create_lottery`. The look is its logo, story, photograph and sponsor.

    Online orders start switched off, since their terms say where buyers send money.
    """
    by.require(Role.MANAGER, lottery.organisation)
    lottery.require_real()
    with held(lottery):
        rules = replace(lasting_rules(lottery), seed=max(own_seed(lottery), 0) or None)
        copy = create_like(lottery, rules, by=by, name=name, **_NOT_COPIED | changes)
        copy_settings([OrderTerms, Cause] if with_look else [OrderTerms], lottery, to=copy)
        if with_look:
            copy_logo(lottery, to=copy)
    record(copy, "copied", by=by, name=lottery.name)
    return copy


def copy_doubts(
    lottery: Lottery, name: str, licence_number: str, **_others: object
) -> Iterator[str]:
    for game in latest_games(lottery.organisation, None):
        if game.has_ended:
            continue
        if folded(game.name) == folded(name):
            doubt = _("“%s” is running already. Buyers and staff won't be able to tell them apart.")
            yield doubt % game.name
        if licence_number and folded(game.licence_number) == folded(licence_number):
            doubt = _("“%s” has that licence number. Each lottery counts only its own prizes.")
            yield doubt % game.name
