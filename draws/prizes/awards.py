"""Keeping prizes in step with the journal and with what has been paid."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from draws.prizes.models import Payee, Payout, Prize, PrizeStatus
from lottery.accounts.actor import Actor
from lottery.journal.store import sealed_record
from lottery.ledger.models import Account
from lottery.ledger.postings import move, restate
from lottery.money import allocate
from lottery.weeks.models import FINISHED, Week


@dataclass(frozen=True)
class Portion:
    payee: Payee
    amount: int
    # With any tax that was withheld.
    paid: int

    @property
    def withheld(self) -> int:
        return sum(payout.withheld or 0 for payout in self.payee.payouts.all())

    @property
    def received(self) -> int:
        return self.paid - self.withheld

    @property
    def owed(self) -> int:
        return max(self.amount - self.paid, 0)

    @property
    def overpaid(self) -> int:
        return max(self.paid - self.amount, 0)

    @property
    def standing(self) -> list[Payout]:
        """Without reversals, or what they reversed."""
        payouts = self.payee.payouts.all()
        undone = {payout.reverses_id for payout in payouts}
        return [payout for payout in payouts if not payout.reverses_id and payout.pk not in undone]


def portions(prize: Prize) -> list[Portion]:
    payees = list(prize.payees.all())
    amounts = allocate(prize.amount, [payee.shares for payee in payees])
    return [
        Portion(payee, amount, sum(payout.settles for payout in payee.payouts.all()))
        for payee, amount in zip(payees, amounts, strict=True)
    ]


def award_prizes(week: Week, by: Actor) -> None:
    """Call it with the lottery locked. An imported week's prizes were paid on paper."""
    sealed = sealed_record(week)
    due = {(a.attempt, a.kind.value): a.amount for a in sealed.shares.awards if not sealed.imported}
    prizes = {(prize.attempt, prize.kind): prize for prize in week.prizes.all()}
    for attempt, kind in due | prizes:
        amount = due.get((attempt, kind), 0)
        if (prize := prizes.get((attempt, kind))) is None:
            prize = week.prizes.create(attempt=attempt, kind=kind, amount=amount, owed=amount)
            prize.payees.create()
        elif prize.amount != amount:
            prize.amount = amount
            reckon(prize, by)


def dismiss_payees(prize: Prize, winner: str) -> None:
    """Make way for new ones. Any with a payment on record stay, by name and with no part."""
    prize.payees.filter(payouts=None).delete()
    prize.payees.filter(name="").exclude(shares=0).update(name=winner)
    prize.payees.update(shares=0)


def reckon(prize: Prize, by: Actor) -> None:
    """Work out what is owed, and save it. Anything overpaid becomes the organiser's cost."""
    parts = portions(prize)
    unpaid = sum(part.owed for part in parts)
    lapsed = unpaid if prize.status == PrizeStatus.FORFEITED else 0
    prize.owed = unpaid - lapsed
    prize.overpaid = sum(part.overpaid for part in parts)
    prize.written_off = min(prize.written_off, prize.overpaid)
    if not unpaid:
        prize.status = PrizeStatus.PAID
    elif prize.status == PrizeStatus.PAID:
        prize.status = PrizeStatus.OWED
    prize.save()
    adjustments = {
        "overpayment": move(
            prize.overpaid, debit=Account.ORGANISER_COST, credit=Account.PRIZES_PAID
        ),
        "prize_forfeited": move(lapsed, debit=Account.PRIZES_LAPSED, credit=Account.FORFEITS_DUE),
    }
    for kind, legs in adjustments.items():
        week = prize.week
        restate(week.lottery, kind, legs, by=by, week=week.number, subject=f"prize {prize.pk}")


def overpaid_for_now(prizes: QuerySet[Prize]) -> str:
    """Empty unless a correction has reopened a night, whose prizes are due only once it ends."""
    reopened = prizes.filter(overpaid__gt=0).exclude(week__state__in=FINISHED)
    if (number := reopened.values_list("week__number", flat=True).first()) is None:
        return ""
    detail = _(
        "All that was paid for week %d counts as overpaid until its night is finished. Some may"
        " then be due again, so finish it first."
    )
    return detail % number
