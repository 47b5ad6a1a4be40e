"""`timestamps.json`, checked against a proof that holds."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import datetime, timedelta
from typing import Any

from cryptography import x509

from draws.proof.reading import Unreadable, parse
from draws.proof.report import Report, StampReport
from draws.proof.stamp import FalseStamp, Stamp, read_stamp
from lottery.chain import Event, timestamp
from lottery.journal import beacon

STAMPED = ("sealed", "picked")
# How far a stamp may be from its event's own time, and still be called prompt.
PROMPT = timedelta(minutes=5)
MOST_PROBLEMS = 20


def read_timestamps(text: bytes) -> list[Any]:
    try:
        found = parse(text)
    except Unreadable as error:
        raise Unreadable(f"The timestamps can't be read. {error}") from None
    if not isinstance(found, dict) or not isinstance(listed := found.get("timestamps"), list):
        raise Unreadable("The timestamps can't be read. Their file has a list of “timestamps”.")
    return listed


def read_roots(pem: bytes) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(pem)
    except (ValueError, x509.InvalidVersion):
        raise Unreadable("The authorities to trust must be certificates in PEM.") from None


def verdict(event: Event, stamp: Stamp | None) -> str:
    """With a beacon, before_round or after_round. Otherwise prompt, late or early."""
    if stamp is None:
        return "unstamped"
    if "round" in event:
        return "before_round" if stamp.is_before(beacon.due(event["round"])) else "after_round"
    gap = stamp.at - datetime.fromisoformat(event["at"])
    return "prompt" if abs(gap) <= PROMPT else "late" if gap > PROMPT else "early"


def best(stamps: Sequence[Stamp]) -> Stamp | None:
    """The one that shows the most: whose latest possible time is the earliest."""
    return min(
        stamps, key=lambda each: each.at.timestamp() + each.accuracy.total_seconds(), default=None
    )


def check_timestamps(
    report: Report,
    events: Mapping[str, Event],
    withdrawn: Set[str | None],
    listed: list[Any],
    roots: Sequence[x509.Certificate],
) -> None:
    true: dict[str, list[Stamp]] = defaultdict(list)
    problems = []
    for place, item in enumerate(listed, 1):
        found = _check(item, events, roots)
        if isinstance(found, Stamp):
            true[item["hash"]].append(found)
        else:
            problems.append(f"Timestamp {place} {found}.")
    report.problems += problems[:MOST_PROBLEMS]
    if len(problems) > MOST_PROBLEMS:
        report.problems.append(f"{len(problems) - MOST_PROBLEMS} more timestamps fail.")
    report.false_timestamps = len(problems)
    report.timestamps = [
        _tell(event_hash, event, best(true[event_hash]), event_hash in withdrawn)
        for event_hash, event in events.items()
        if event["type"] in STAMPED or event_hash in true
    ]
    report.unshown = list(_unshown(events, withdrawn, true))


def _unshown(
    events: Mapping[str, Event], withdrawn: Set[str | None], true: Mapping[str, list[Stamp]]
) -> Iterator[str]:
    """Where only the organiser's clock says that a beacon's result wasn't known yet."""
    # A stamp covers every earlier event, so a withdrawal may be shown by the next seal's.
    earliest: dict[int, Stamp | None] = {}
    since: Stamp | None = None
    for event_hash, event in reversed(list(events.items())):
        since = earliest[event["n"]] = best([*true[event_hash], *filter(None, [since])])
    undone = (event for event in events.values() if event["type"] == "unsealed")
    for event_hash, event in events.items():
        step, done = event, "made"
        if event_hash in withdrawn:
            step, done = next(undone), "withdrawn"
        if "round" in event and verdict(event, earliest[step["n"]]) != "before_round":
            what = "seal" if event["type"] == "sealed" else "pick"
            yield (
                f"Week {event['week']}: no timestamp shows that the {what} in event {event['n']}"
                f" was {done} before round {event['round']} was due, and its result could be known."
            )


def _check(
    item: Any, events: Mapping[str, Event], roots: Sequence[x509.Certificate]
) -> Stamp | str:
    try:
        event, answer = events.get(item["hash"]), base64.b64decode(item["reply"], validate=True)
    except (TypeError, KeyError, ValueError):
        return "isn't a “hash” with a “reply” in base64"
    if event is None:
        return (
            f"names the hash {str(item['hash'])[:64]}, which isn't in this chain. Unless the proof"
            " is the older file, the chain has been rebuilt or cut short"
        )
    try:
        stamp = read_stamp(answer, item["hash"])
    except FalseStamp as reason:
        return f"(event {event['n']}) is false: {reason}"
    if not stamp.is_trusted(roots):
        return f"(event {event['n']}) is from “{stamp.signer}”, which isn't a trusted authority"
    return stamp


def _tell(event_hash: str, event: Event, stamp: Stamp | None, withdrawn: bool) -> StampReport:
    what = f"Event {event['n']}"
    if event["type"] == "sealed":
        what = f"Week {event['week']}'s {'withdrawn ' * withdrawn}seal"
    elif event["type"] == "picked":
        what = f"Week {event['week']}'s pick of envelope {event['envelope']}"
    found, number = verdict(event, stamp), event.get("round")
    unshown = f"Nothing outside shows that it was made before round {number} was due."
    if stamp is None:
        words = f"{what} has no timestamp.{f' {unshown}' if number else ''}"
    else:
        ending = {
            "before_round": f", before its round {number} was due.",
            "after_round": f", too late for its round. {unshown}",
            "prompt": ".",
            "late": f", late: it is dated {event['at']}, which the stamp doesn't confirm.",
            "early": f", though it is dated {event['at']}: one of the two clocks was wrong.",
        }[found]
        words = f"{what} was stamped at {timestamp(stamp.at)} by “{stamp.signer}”{ending}"
    return StampReport(
        event=event["n"],
        hash=event_hash,
        week=event.get("week"),
        round=number,
        stamped_at=timestamp(stamp.at) if stamp else None,
        verdict=found,
        words=words,
    )
