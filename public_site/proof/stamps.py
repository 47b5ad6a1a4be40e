"""A week's outside timestamps, for the page that explains its draw."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from draws.proof.stamp import FalseStamp, Stamp, read_stamp
from draws.proof.stamps import verdict
from lottery.journal.state import WeekRecord
from lottery.weeks.models import Lottery

# A seal or pick's hash and number, once for each of its replies, or once with None.
Seal = tuple[str, int, Any]


@dataclass(frozen=True)
class Stamped:
    # None for the seal itself.
    envelope: int | None
    stamps: list[tuple[Stamp, str]]


def seals_of(lottery: Lottery, week: WeekRecord) -> list[Seal]:
    seals = [seal for seal in (week.seal, *(turn.seal for turn in week.attempts)) if seal]
    entries = lottery.journal.filter(hash__in=seals).order_by("stamps__pk")
    return list(entries.values_list("hash", "n", "stamps__reply"))


def stamps_of(lottery: Lottery, seals: list[Seal]) -> list[Stamped]:
    """Empty where timestamps were never switched on, so that the page says nothing of them."""
    replies = [(seal, reply) for seal, _n, reply in seals if reply is not None]
    if not replies and (lottery.is_practice or not settings.TIMESTAMP_AUTHORITIES):
        return []
    entries = lottery.journal.filter(n__in=[n for _seal, n, _reply in seals]).order_by("n")
    events = {seal: json.loads(body) for seal, body in entries.values_list("hash", "body")}
    shown = {seal: Stamped(event.get("envelope"), []) for seal, event in events.items()}
    for seal, reply in replies:
        # `audit` reports one that has been damaged.
        with suppress(FalseStamp):
            stamp = read_stamp(bytes(reply), seal)
            shown[seal].stamps.append((stamp, verdict(events[seal], stamp)))
    for each in shown.values():
        # An authority that was down, or was added later, takes nothing from one that was in time.
        in_time = [pair for pair in each.stamps if pair[1] in ("before_round", "prompt")]
        each.stamps[:] = in_time or each.stamps
    return list(shown.values())
