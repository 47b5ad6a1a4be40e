"""The next game starts from the last: its rules, its settings, its subscribers and its reserve."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.branding.services import copy_logo
from lottery.errors import Conflict
from lottery.journal.store import state_of
from lottery.ledger.models import Account
from lottery.ledger.postings import move, post
from lottery.lifecycle.next_game import fresh_seed, reserves_to_carry, this_and_earlier
from lottery.lifecycle.setup import create_like
from lottery.rules.house import Rules
from lottery.rules.prizes import Occasion
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.bank.models import Banking
from office.reports.models import Licence
from public_site.cause.models import Cause
from public_site.mail.subscriptions import carry_subscribers
from tickets.cards.models import CardAccount
from tickets.orders.models import OrderTerms

# Each has one row for a lottery, which the next game gets a copy of.
SETTINGS = (Banking, OrderTerms, Cause, Licence)


def start_next_game(*, lottery: Lottery, by: Actor, name: str = "", slug: str = "") -> Lottery:
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    with ExitStack() as holding:
        # An earlier game's reserve could otherwise be spent between its reading and its move.
        for each in this_and_earlier(lottery):
            holding.enter_context(held(each))
        if not lottery.has_ended:
            raise Conflict("lottery_running", _("The next game starts once this one has ended."))
        if Lottery.objects.filter(previous=lottery).exists():
            raise Conflict("next_game_exists", _("The next game has already been started."))
        reserves = reserves_to_carry(lottery)
        carried = sum(reserves.values())
        rules = replace(lasting_rules(lottery), seed=fresh_seed(lottery) + carried)
        game = create_like(
            lottery, rules, by=by, in_series_of=lottery, slug=slug, name=name or lottery.name
        )
        copy_logo(lottery, to=game)
        game.previous, game.carried_in, game.takes_orders = lottery, carried, lottery.takes_orders
        game.save(update_fields=["previous", "carried_in", "takes_orders"])
        copy_settings(SETTINGS, lottery, to=game)
        carry_subscribers(lottery.subscriptions.all(), to=game)
        for source, amount in reserves.items():
            legs = move(amount, debit=Account.RESERVE_CARRIED, credit=Account.BANK)
            post(source, "reserve_carried", legs, by=by, memo=game.slug)
        legs = move(carried, debit=Account.BANK, credit=Account.FUNDS_PAID_IN)
        post(game, "reserve_carried", legs, by=by, memo=lottery.slug)
        record(lottery, "next_game", by=by, public=True, name=game.name, amount=carried)
        return game


def copy_settings(models: Iterable[Any], lottery: Lottery, *, to: Lottery) -> None:
    for model in models:
        for row in model.objects.filter(lottery=lottery).values():
            model.objects.create(**row | {"id": None, "lottery_id": to.pk})
    if not CardAccount.objects.serving(to):
        # Pretend payments don't pass from the sample lottery to another.
        OrderTerms.objects.filter(lottery=to, by_card=True).update(by_card=False, at_bar=True)


def lasting_rules(lottery: Lottery) -> Rules:
    """A must-go night that was called to end a game is no rule of the next, nor are its prizes."""
    last, published = lottery.latest_week().rules, state_of(lottery).rule_sets
    first = published[0][1] if published else last
    if (rules := replace(last, must_go_week=first.must_go_week)).can_turn_several:
        return rules
    table = tuple(line for line in rules.prize_table if line.occasion != Occasion.LATER_MISS)
    return replace(rules, miss_prize=None, misses_share=False, prize_table=table)
