"""Reading the numbers on paper tickets, as people type them."""

import re
import unicodedata

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from lottery.rules.entries import LONGEST_NUMBER, Ticket, series_name
from tickets.rolls.runs import Run, joined

MOST_RUNS = 200


def read_digits(text: str, field: str) -> str:
    digits = "".join(unicodedata.normalize("NFKC", text).split()).removeprefix("#")
    if not re.fullmatch(f"[0-9]{{1,{LONGEST_NUMBER}}}", digits):
        raise BadInput(field, _("Give the ticket's number in digits, such as 004217."))
    return digits


def read_number(text: str, field: str = "number") -> int:
    return int(read_digits(text, field))


def ticket_in(search: str) -> Ticket | None:
    """The ticket that a search such as "red 4217" names. Its series may be empty."""
    found = re.fullmatch(rf"(.*?)[\s#-]*([0-9]{{1,{LONGEST_NUMBER}}})", search)
    return Ticket(series_name(found[1]), int(found[2])) if found else None


def read_run(first: str, last: str) -> Run:
    low, high = read_number(first, "first"), read_number(last, "last")
    if high < low:
        raise BadInput("last", _("The last number is lower than the first."))
    return low, high


def read_runs(text: str, field: str) -> list[Run]:
    """A list such as "4007, 4010-4012". Spaces separate its numbers too."""
    text = re.sub(r"\s*[-–—]\s*", "-", " ".join(text.split()))
    parts = [part.partition("-") for part in re.split(r"[ ,;]+", text) if part]
    if len(parts) > MOST_RUNS:
        raise BadInput(field, _("List at most %d numbers or ranges.") % MOST_RUNS)
    try:
        return joined(read_run(first, last if dash else first) for first, dash, last in parts)
    except BadInput:
        detail = _("List numbers or ranges from low to high, such as 4007, 4010-4012.")
        raise BadInput(field, detail) from None
