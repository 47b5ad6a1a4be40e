"""Checks a proof with no database or network, by the same `apply` that the app obeys."""

import re
import unicodedata
from collections.abc import Sequence

from draws.proof.notices import notice
from draws.proof.reading import Unreadable, read_proof
from draws.proof.report import Report
from draws.proof.stamps import check_timestamps, read_roots, read_timestamps
from draws.proof.telling import tell_week
from lottery.errors import Refusal
from lottery.journal.apply import apply
from lottery.journal.state import State
from lottery.rules.entries import Entries, Ticket, series_name
from lottery.rules.typed_tickets import read_tickets


def verify(
    text: bytes,
    seal: str | None = None,
    ticket: str | None = None,
    timestamps: bytes | None = None,
    trust: Sequence[bytes] = (),
) -> Report:
    """`ticket` is written as "red:4017". Whatever the files hold, the answer is a report."""
    try:
        proof = read_proof(text)
        stamps = None if timestamps is None else read_timestamps(timestamps)
        roots = [root for pem in trust for root in read_roots(pem)]
    except Unreadable as error:
        return Report(readable=False, problems=[str(error)])
    report, state = Report(), State()
    hashes: dict[str, str] = {}
    withdrawn = set()
    as_sealed: dict[int, Entries] = {}
    for event in proof["events"]:
        try:
            before, state = state, apply(state, event)
        except Refusal as refusal:
            report.problems.append(_fault(state.n + 1, event, refusal))
            break
        week = f", week {event['week']}" if "week" in event else ""
        hashes[state.head] = f"event {state.n} ({event['type']}{week}), dated {event['at']}"
        if event["type"] == "sealed":
            as_sealed[event["week"]] = state.weeks[-1].entries
        if event["type"] == "unsealed" and before.latest:
            withdrawn.add(before.latest.seal)
        if line := notice(before, event, state):
            report.notices.append(line)
    if report.holds and proof["head"] != state.head:
        report.problems.append(
            "The “head” isn't the hash of the last event: the file was changed or cut short."
        )
    for name in sorted(proof.keys() - {"format", "head", "events"})[:1]:
        report.problems.append(f"The field “{name[:40]}” is unknown here, so it can't be checked.")
    _describe(report, state)
    # A seal or a ticket in a broken chain would be false comfort.
    report.consistent = report.holds
    if report.consistent:
        if seal is not None:
            _check_seal(report, read_seal(seal), hashes, withdrawn)
        if ticket is not None:
            _check_ticket(report, state, ticket, as_sealed)
        if stamps is not None:
            events = dict(zip(hashes, proof["events"], strict=True))
            check_timestamps(report, events, withdrawn, stamps, roots)
    return report


def read_seal(text: str) -> str:
    """Screens show a seal in groups, and people copy it in either case."""
    return re.sub(r"[\s-]", "", text).lower()


def _fault(number: int, event: object, refusal: Refusal) -> str:
    stated = event if isinstance(event, dict) else {}
    kind, week = stated.get("type"), stated.get("week")
    about = [kind[:40]] if isinstance(kind, str) else []
    about += [f"week {week}"] if type(week) is int and week > 0 else []
    rule = f"“{refusal.field}”: " if (refusal.field or "").startswith("rules.") else ""
    which = f" ({', '.join(about)})" if about else ""
    return f"Event {number}{which}: {rule}{refusal.detail} Nothing after it was checked."


def _describe(report: Report, state: State) -> None:
    report.lottery = state.lottery if state.n else None
    report.head, report.events = state.head, state.n
    report.weeks = [tell_week(week, state.currency) for week in state.weeks]
    if report.holds and (week := state.latest) and not week.settled:
        report.notices.append(f"Week {week.number}: unfinished. It is waiting for {week.step}.")


def _check_seal(
    report: Report, seal: str, hashes: dict[str, str], withdrawn: set[str | None]
) -> None:
    if not re.fullmatch("[0-9a-f]{64}", seal):
        report.problems.append("The seal that you gave isn't one: a seal is 64 hex digits.")
    elif seal in withdrawn:
        report.problems.append(f"The seal {seal} was withdrawn, so no draw followed from it.")
    elif seal in hashes:
        report.confirmed.append(f"The seal {seal} is in the chain, as {hashes[seal]}.")
    else:
        report.problems.append(
            f"The seal {seal} isn't in this chain. If it was copied rightly, and this file is"
            " the newer of the two, the chain has been rebuilt or cut short."
        )


def _check_ticket(report: Report, state: State, text: str, as_sealed: dict[int, Entries]) -> None:
    written = re.fullmatch(r"(.+):\s*#?([0-9]{1,30})\s*", unicodedata.normalize("NFKC", text))
    known = {series for week in state.weeks for series in week.entries.series}
    runs = read_tickets(text[:200], known)
    if written:
        ticket = Ticket(series_name(written[1]), int(written[2]))
    elif len(runs) == 1 and runs[0].series and runs[0].first == runs[0].last:
        ticket = Ticket(runs[0].series, runs[0].first)
    else:
        report.problems.append("Write the ticket as its series and number, such as E:17.")
        return
    # An imported week's tickets are held to no list, so a later roll may repeat one.
    for week in sorted(state.weeks, key=lambda week: week.imported):
        turn = next((turn for turn in week.attempts if turn.ticket == ticket), None)
        if turn or ticket in week.entries:
            if turn:
                fate = "was drawn, then forfeited" if turn.forfeit else "was drawn"
            else:
                fate = "wasn't drawn" if week.settled else "hasn't been drawn so far"
            note = ""
            if week.imported:
                note = " It wasn't in a seal: that week was imported."
            elif ticket not in as_sealed[week.number]:
                note = " It wasn't in the seal: a correction added it."
            report.confirmed.append(f"Ticket {ticket} was in week {week.number}, and {fate}.{note}")
            return
    report.problems.append(
        f"Ticket {ticket} wasn't in any draw in this proof. A ticket for a week that is still"
        " on sale appears once that week is sealed."
    )
