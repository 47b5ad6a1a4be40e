"""A practice night is a lottery of its own, so it needs no exception to any trigger.

It is never deleted. Putting it away ends its time, after which it sells and draws nothing.
"""

from dataclasses import replace
from datetime import timedelta
from itertools import zip_longest

from django.db import transaction

from draws.results.snapshot import recent_weeks
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.branding.services import copy_logo
from lottery.cards import JOKERS
from lottery.journal.store import board_of, record_of, shares_of
from lottery.lifecycle.setup import create_like, practice_name
from lottery.people.members import lock_people
from lottery.people.till_passes import open_passes, volunteers_of
from lottery.rules.board import Board
from lottery.rules.house import Rules
from lottery.slugs import free_slug
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, Week
from office.history.past import PastTurn, PastWeek
from office.history.services import import_weeks
from office.practice.samples import add_samples

# So that a till which is left open on it can't sell on the real night.
LASTS = timedelta(hours=12)


def real_lottery(lottery: Lottery) -> Lottery:
    return lottery.practice_of or lottery


@transaction.atomic
def start_practice(*, lottery: Lottery, by: Actor, afresh: bool = False) -> Lottery:
    """One that is open already is the answer, unless `afresh` puts it away.

    `lottery` is the real one, or any practice of it. The real one is read, and never locked.
    """
    lock_people(lottery.organisation, by, narrowed=True).require(Role.MANAGER, lottery)
    (week,) = recent_weeks(real_lottery(lottery).slug, 1)
    real = week.lottery
    if (practice := real.open_practice()) and not afresh:
        return practice
    real.require_not_ended()
    put_away(lottery=real, by=by)
    practice = _copy(week, by)
    add_samples(practice, real, by)
    return practice


@transaction.atomic
def put_away(*, lottery: Lottery, by: Actor) -> None:
    """Given a real lottery, it is the practice night that is open, if any."""
    lock_people(lottery.organisation, by, narrowed=True).require(Role.MANAGER, lottery)
    if not (practice := lottery if lottery.is_practice else lottery.open_practice()):
        return
    with locked(practice):
        if not practice.is_put_away:
            practice.practice_ends_at = clock.now()
            practice.save(update_fields=["practice_ends_at"])
            open_passes(practice).delete()
            volunteers_of(practice).update(ends_at=practice.practice_ends_at)
            record(practice, "practice_put_away", by=by, public=True)


def _copy(week: Week, by: Actor) -> Lottery:
    """The live week as it stood before its night, with no schedule, licence or online orders."""
    real, sealed = week.lottery, record_of(week)
    board = sealed.board_before if sealed else board_of(week)
    taken = Lottery.objects.values_list("slug", flat=True)
    practice = create_like(
        real,
        _rules_for(board, week.rules),
        by=by,
        in_series_of=real,
        # The proof names its lottery by this, and so does each file that is saved.
        slug=free_slug(f"practice-{real.slug}", taken, otherwise="practice"),
        name=practice_name(real.name, real.locale),
        licence_number="",
        schedule=None,
    )
    copy_logo(real, to=practice)
    practice.practice_of, practice.practice_ends_at = real, clock.now() + LASTS
    practice.save(update_fields=["practice_of", "practice_ends_at"])
    if week.number > 1:
        turns = tuple(
            PastTurn(card=c, envelope=e) for c, e in zip_longest(board.gone, board.opened)
        )
        position = PastWeek(number=week.number - 1, opening=shares_of(week).carried, turns=turns)
        import_weeks(lottery=practice, weeks=[position], by=by)
    practice.next_ticket = practice.first_ticket
    practice.save(update_fields=["next_ticket"])
    return practice


def _rules_for(board: Board, rules: Rules) -> Rules:
    """An opening position can't tell of a joker that left for good, so the deck goes without it."""
    if not (left := set(board.retired)):
        return rules
    table = []
    for line in rules.prize_table:
        if cards := tuple(card for card in line.cards if card not in left):
            table.append(replace(line, occasion=cards))
        elif not line.cards:
            table.append(line)
    can_reset = len(set(JOKERS) & set(board.deck) - set(rules.targets)) >= (rules.reset_jokers or 0)
    return replace(
        rules,
        deck=tuple(board.deck),
        reset_jokers=rules.reset_jokers if can_reset else None,
        jokers_leave=rules.jokers_leave and can_reset,
        card_prizes=tuple(prize for prize in rules.card_prizes if prize[0] not in left),
        prize_table=tuple(table),
    )
