"""The worker stamps each seal and pick after its commit. No step of a draw knows of it."""

import json
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet

from draws.proof.stamps import STAMPED
from draws.timestamps.asking import Answer, ask_all
from draws.timestamps.models import AuthorityFailure, Timestamp
from lottery import clock
from lottery.journal.models import JournalEntry
from lottery.sweeps import alone_at
from lottery.weeks.models import Lottery

# Of one authority in one sweep, so that catching up on years is no flood.
MOST_AT_ONCE = 10
SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=4), timedelta(minutes=5)

# For each authority and lottery, a head up to which all is stamped. It saves reading journals.
_stamped_to: dict[tuple[str, int], str] = {}


def unstamped(authority: str) -> QuerySet[JournalEntry]:
    # An event's keys are sorted, so these two end it.
    ending = rf'"type":"({"|".join(STAMPED)})","week":[0-9]+\}}$'
    events = JournalEntry.objects.filter(lottery__practice_of=None, body__regex=ending)
    return events.exclude(stamps__authority=authority)


def stamp_due() -> None:
    if not settings.TIMESTAMP_AUTHORITIES:
        return
    with alone_at("chase-the-ace timestamps") as alone:
        if not alone:
            return
        heads = dict(Lottery.objects.filter(practice_of=None).values_list("pk", "head"))
        due = {authority: _due(authority, heads) for authority in settings.TIMESTAMP_AUTHORITIES}
        for answer in ask_all({authority: list(bodies) for authority, bodies in due.items()}):
            if answer.reply:
                Timestamp.objects.get_or_create(
                    entry_id=due[answer.authority][answer.message],
                    authority=answer.authority,
                    defaults={"reply": answer.reply},
                )
            note(answer)


def note(answer: Answer) -> None:
    if answer.cause:
        facts = {"at": clock.now(), "cause": answer.cause}
        AuthorityFailure.objects.update_or_create(authority=answer.authority, defaults=facts)
    else:
        AuthorityFailure.objects.filter(authority=answer.authority).delete()


def _due(authority: str, heads: dict[int, str]) -> dict[bytes, int]:
    """Newest first, so that tonight's seal never waits behind old ones."""
    moved = [pk for pk, head in heads.items() if _stamped_to.get((authority, pk)) != head]
    if not moved:
        return {}
    waiting = list(
        unstamped(authority)
        .filter(lottery__in=moved)
        .order_by("-pk")
        .values_list("pk", "lottery_id")
    )
    behind = {lottery for _pk, lottery in waiting}
    _stamped_to.update({(authority, pk): heads[pk] for pk in moved if pk not in behind})
    first = JournalEntry.objects.filter(pk__in=[pk for pk, _lottery in waiting[:MOST_AT_ONCE]])
    bodies = {body.encode(): pk for pk, body in first.order_by("-pk").values_list("pk", "body")}
    return {} if not bodies or _is_resting(authority, next(iter(bodies))) else bodies


def _is_resting(authority: str, newest: bytes) -> bool:
    """After a failure, a fresh seal is tried again within seconds, and an old one in minutes."""
    if (failure := AuthorityFailure.objects.filter(authority=authority).first()) is None:
        return False
    now = clock.now()
    age = now - datetime.fromisoformat(json.loads(newest)["at"])
    return timedelta() <= now - failure.at < min(max(age / 10, SHORTEST_PAUSE), LONGEST_PAUSE)
