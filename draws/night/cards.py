"""Picking an envelope, and turning its card."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from draws.night import entropy
from draws.night.absence import misstated_absence
from draws.night.drawing import forfeit
from draws.night.models import Claim
from draws.night.settling import move_on
from draws.night.step import current_attempt, step, ticket_named
from draws.night.stubs import ruling
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.cards import card_name, parse_card
from lottery.errors import BadInput, Conflict
from lottery.journal import store as journal
from lottery.matching import name_words
from lottery.rules.house import Method
from lottery.weeks.models import Lottery, Week, WeekState


def pick_envelope(
    *,
    lottery: Lottery,
    number: int,
    by: Actor,
    envelope: int | None = None,
    attempt: int | None = None,
) -> Week:
    """With no envelope, the stub's choice and the house rules decide."""
    by.require(Role.HOST, lottery)
    if _card_method(lottery, number) == Method.BEACON:
        entropy.check_clock(lottery)
    with step(lottery, number, by, attempt, WeekState.CLAIMED) as week:
        this, rules = current_attempt(week), week.rules
        claim = week.claims.get(attempt=this)
        ruled, binds, voids = ruling(week, claim)
        if voids and (envelope is None or binds):
            return forfeit(week, "envelope_taken", by)
        if ruled and binds and envelope not in (None, ruled):
            detail = _("The stub and the house rules give envelope %d.") % ruled
            raise Conflict("envelope_pre_chosen", detail, field="envelope")
        if (envelope := envelope or ruled) is None:
            raise BadInput("envelope", _("Ask the winner which envelope they choose."))
        at, by_beacon = journal.event_time(lottery), _card_method(lottery, number) == Method.BEACON
        journal.append(
            lottery,
            "picked",
            by=by,
            at=at,
            week=number,
            attempt=this,
            envelope=envelope,
            absent=True if claim.absent and rules.absence_matters else None,
            round=entropy.round_for(lottery, at) if by_beacon else None,
        )
        week.change(state=WeekState.PICKED)
        record(lottery, "picked", by=by, week=number, envelope=envelope)
        return week


def reveal_card(
    *,
    lottery: Lottery,
    number: int,
    by: Actor,
    attempt: int | None = None,
    card: str = "",
    witnesses: Sequence[str] = (),
    dice: str = "",
    signature: str = "",
) -> Week:
    """It settles the week, unless the rules call for another ticket."""
    by.require(Role.HOST, lottery)
    fetched = signature or entropy.fetch_signature(lottery, number)
    with step(lottery, number, by, attempt, WeekState.PICKED) as week:
        sealed, this, fresh = journal.sealed_record(week), current_attempt(week), None
        method = sealed.card_method
        entropy.refuse_unused(method, card=card, dice=dice, signature=signature)
        if method.is_physical:
            card = check_card(week, card)
            week.claims.filter(attempt=this).update(witnesses=check_witnesses(witnesses))
        else:
            fresh = entropy.gather(lottery, method, sealed.attempts[-1].round, dice, fetched)
            card = sealed.next_card(fresh)
        journal.append(
            lottery, "revealed", by=by, week=number, attempt=this, card=card, entropy=fresh
        )
        record(lottery, "revealed", by=by, week=number, card=card)
        if change := misstated_absence(week, this):
            journal.append(lottery, "corrected", by=by, week=number, restated=[], **change)
            kind = "absent" if change["absent"] else "present"
            facts = {"kind": kind, "ticket": ticket_named(week), "reason": ""}
            record(lottery, "corrected", by=by, week=number, public=True, restated=[], **facts)
        return move_on(week, by)


def check_card(week: Week, text: str) -> str:
    """A card that has already left the deck stops the night."""
    if not text:
        raise BadInput("card", _("Say which card was in the envelope."))
    card, board = parse_card(text), journal.board_of(week)
    if card in (*board.gone, *board.retired):
        turned = week.lottery.turned_cards.filter(superseded=False, card=card).latest("deck_number")
        detail = _(
            "Stop: the %(card)s already left the deck in week %(week)d. Keep the card and its"
            " envelope in view, and check what you typed. If week %(week)d was recorded wrongly,"
            " correct it first. If the deck really holds this card twice, rebuild the deck."
        ) % {"card": card_name(card), "week": turned.week}
        raise Conflict("card_gone", detail, field="card", week=turned.week)
    board.turn(card, None)
    return card


def last_witnesses(lottery: Lottery) -> list[str]:
    """The two who saw the latest envelope opened, in this game or the one before it."""
    claims = Claim.objects.filter(week__lottery__in=[lottery.pk, lottery.previous_id])
    seen = claims.exclude(witnesses=[]).order_by("-pk").values_list("witnesses", flat=True)
    return seen.first() or []


def check_witnesses(names: Sequence[str]) -> list[str]:
    people = set(map(name_words, names))
    if len(people) < max(len(names), 2) or not all(people):
        raise BadInput("witnesses", _("Name two different witnesses."))
    return list(names)


def _card_method(lottery: Lottery, number: int) -> Method | None:
    sealed = journal.state_of(lottery).week(number)
    return sealed.card_method if sealed else None
