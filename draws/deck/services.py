"""The custody of physical envelopes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from draws.deck.models import DeckRecord
from draws.night.cards import check_witnesses
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.cards import parse_card
from lottery.errors import BadInput, Conflict
from lottery.journal.store import board_of
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, Week

Kind = DeckRecord.Kind


def envelopes_unrecorded(week: Week) -> bool:
    return week.rules.card_method.is_physical and not week.lottery.deck_records.exists()


def record_custody(
    *,
    lottery: Lottery,
    kind: str,
    witnesses: Sequence[str],
    by: Actor,
    keeper: str = "",
    note: str = "",
    found: Sequence[str] = (),
) -> DeckRecord:
    """`found` is the cards in the envelopes that were left when the lottery ended."""
    by.require(Role.MANAGER if kind == Kind.REBUILT else Role.HOST, lottery)
    with locked(lottery):
        week = lottery.latest_week()
        if not week.rules.card_method.is_physical:
            raise Conflict("no_envelopes", _("This lottery's cards are drawn in software."))
        entry = DeckRecord(lottery=lottery, kind=kind, week=week.number, user_id=by.user_id)
        entry.witnesses, entry.keeper, entry.note = check_witnesses(witnesses), keeper, note
        entry.cards = board_of(week).cards
        facts = _left_over(entry, found) if kind == Kind.LEFT_OVER else _in_play(entry)
        entry.save()
        public = kind in (Kind.REBUILT, Kind.LEFT_OVER)
        record(lottery, f"deck_{kind}", by=by, week=week.number, public=public, **facts)
        return entry


def _in_play(entry: DeckRecord) -> dict[str, Any]:
    entry.lottery.require_not_ended()
    if not entry.keeper:
        raise BadInput("keeper", _("Say who keeps the envelopes."))
    if entry.kind != Kind.REBUILT:
        return {}
    if not entry.note:
        raise BadInput("note", _("Say what was wrong with the deck. The public will see it."))
    return {"count": len(entry.cards), "note": entry.note}


def _left_over(entry: DeckRecord, found: Sequence[str]) -> dict[str, Any]:
    if not entry.lottery.has_ended:
        raise Conflict(
            "lottery_running", _("The envelopes stay sealed until the lottery has ended.")
        )
    expected, entry.cards = Counter(entry.cards), [parse_card(card, "found") for card in found]
    entry.missing = list((expected - Counter(entry.cards)).elements())
    entry.unexpected = list((Counter(entry.cards) - expected).elements())
    faults = {"missing": entry.missing or None, "unexpected": entry.unexpected or None}
    kind = "faulty" if any(faults.values()) else "exact"
    return {"kind": kind, "count": len(entry.cards), "note": entry.note, **faults}
