"""A week's outside timestamps, for the page that explains its draw."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from draws.proof.stamp import FalseStamp, Stamp, read_stamp
from draws.proof.stamps import verdict
from draws.timestamps.models import Timestamp
from lottery.journal.state import WeekRecord
from lottery.weeks.models import Lottery


@dataclass(frozen=True)
class Stamped:
    # None for the seal itself.
    envelope: int | None
    stamps: list[tuple[Stamp, str]]


def stamps_of(lottery: Lottery, week: WeekRecord) -> list[Stamped]:
    """Empty where timestamps were never switched on, so that the page says nothing of them."""
    seals = [seal for seal in (week.seal, *(turn.seal for turn in week.attempts)) if seal]
    replies = list(
        Timestamp.objects.filter(entry__lottery=lottery, entry__hash__in=seals)
        .order_by("pk")
        .values_list("entry__hash", "reply")
    )
    if not replies and (lottery.is_practice or not settings.TIMESTAMP_AUTHORITIES):
        return []
    entries = lottery.journal.filter(hash__in=seals).order_by("n").values_list("hash", "body")
    events: dict[str, Any] = {seal: json.loads(body) for seal, body in entries}
    shown = {seal: Stamped(event.get("envelope"), []) for seal, event in events.items()}
    for seal, reply in replies:
        # `audit` reports one that has been damaged.
        with suppress(FalseStamp):
            stamp = read_stamp(bytes(reply), seal)
            shown[seal].stamps.append((stamp, verdict(events[seal], stamp)))
    return list(shown.values())
