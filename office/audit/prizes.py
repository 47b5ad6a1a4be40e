"""What each prize should say, from the journal and its payouts."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from django.utils.translation import gettext as _

from draws.prizes.awards import portions
from draws.prizes.models import Payee, Prize, PrizeStatus
from office.audit.evidence import Evidence, row


class Reckoning(NamedTuple):
    amount: int
    owed: int
    overpaid: int
    lapsed: int
    status: str


def awards(evidence: Evidence) -> dict[tuple[int, int, str], int]:
    """By week, attempt and kind. An imported week's prizes were paid on paper."""
    return {
        (week.number, award.attempt, award.kind.value): award.amount
        for week in evidence.state.weeks
        for award in week.shares.awards
        if not week.imported
    }


def reckonings(evidence: Evidence) -> Iterator[tuple[Prize, Reckoning]]:
    due = awards(evidence)
    prizes = Prize.objects.filter(week__lottery=evidence.lottery).select_related("week")
    for prize in prizes.prefetch_related("payees__payouts").order_by("pk"):
        true = copy(prize)
        true.amount = due.get((prize.week.number, prize.attempt, prize.kind), 0)
        parts = portions(true) if any(payee.shares for payee in prize.payees.all()) else []
        unpaid = sum(part.owed for part in parts) if parts else true.amount
        lapsed = unpaid if prize.status == PrizeStatus.FORFEITED else 0
        held = prize.status in PrizeStatus.values and prize.status != PrizeStatus.PAID
        status = PrizeStatus.PAID if not unpaid else prize.status if held else PrizeStatus.OWED
        overpaid = sum(max(part.paid - part.amount, 0) for part in parts)
        yield prize, Reckoning(true.amount, unpaid - lapsed, overpaid, lapsed, str(status))


def check_prizes(evidence: Evidence) -> Iterator[str]:
    missing = awards(evidence)
    for prize, _due in reckonings(evidence):
        missing.pop((prize.week.number, prize.attempt, prize.kind), None)
        if not any(payee.shares for payee in prize.payees.all()):
            yield _("%(row)s has nobody to pay in %(table)s.") % {
                "row": row(prize),
                "table": Payee._meta.db_table,
            }
    for (week, _attempt, kind), amount in missing.items():
        yield _("Week %(week)d's %(kind)s prize of %(amount)s is missing from %(table)s.") % {
            "week": week,
            "kind": kind,
            "amount": evidence.money(amount),
            "table": Prize._meta.db_table,
        }
