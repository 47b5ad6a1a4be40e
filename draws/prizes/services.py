"""Paying a prize, putting a payment right, splitting a prize, and holding it back."""

import calendar
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from draws.prizes.awards import dismiss_payees, portions, reckon
from draws.prizes.holds import charges_against
from draws.prizes.models import Payee, Payout, Prize, PrizeStatus
from draws.prizes.tax import payment_of, tax_due
from lottery import formats
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import PaidBy
from lottery.ledger.postings import post
from lottery.sweeps import carrying_on
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.buyers.mail import in_language
from tickets.cards.disputes import holding
from tickets.sales.models import Sale

MOST_PAYEES = 100
MOST_SHARES = 1_000_000
MARKS = [choice for choice in PrizeStatus.choices if choice[0] != PrizeStatus.PAID]


def prizes_of(lottery: Lottery) -> QuerySet[Prize]:
    """Newest first, without any that a correction took away before it was paid."""
    paid = Exists(Payout.objects.filter(payee__prize=OuterRef("pk")))
    return (
        Prize.objects.filter(Q(amount__gt=0) | paid, week__lottery=lottery)
        .select_related("week__lottery", "week__rule_set")
        .prefetch_related("payees__payouts", "week__claims")
        .order_by("-week__number", "id")
    )


def find_prize(lottery: Lottery, prize_id: int) -> Prize:
    if prize := prizes_of(lottery).filter(pk=prize_id).first():
        return prize
    raise NotFound(_("This lottery has no such prize."))


def find_payout(prizes: QuerySet[Prize], payout_id: int) -> Payout:
    payouts = Payout.objects.filter(payee__prize__in=prizes, reverses=None)
    if payout := payouts.filter(pk=payout_id).first():
        return payout
    raise NotFound(_("This prize has no such payment."))


def winner_of(prize: Prize) -> str:
    return next((c.name for c in prize.week.claims.all() if c.attempt == prize.attempt), "")


def held_until(prize: Prize) -> date | None:
    """The last day on which an unclaimed prize must still be paid."""
    if (months := prize.week.rules.unclaimed_months) is None:
        return None
    won = prize.week.lottery.day_of(prize.won_at)
    year, month = divmod(won.year * 12 + won.month - 1 + months, 12)
    return date(year, month + 1, min(won.day, calendar.monthrange(year, month + 1)[1]))


def pay_prize(
    *,
    lottery: Lottery,
    prize_id: int,
    paid_by: str,
    by: Actor,
    reference: str = "",
    payee: int | None = None,
    amount: int | None = None,
    day: date | None = None,
    withheld: int | None = None,
) -> Prize:
    """Pay one payee, or all. `amount` is what was really handed over, if not what was owed.

    `withheld` is tax that was kept back besides, if not what the house rules suggest.
    """
    by.require(Role.HOST, lottery)
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        if prize.status in (PrizeStatus.DISPUTED, PrizeStatus.FORFEITED):
            detail = _("This prize is %s. A manager must mark it as owed before it is paid.")
            raise Conflict("prize_held", detail % prize.get_status_display().lower())
        if prize.owed and charges_against(prize).exists():
            raise Conflict("prize_held", f"{_card_disputed()} {_('A manager must decide.')}")
        due = [p for p in portions(prize) if p.owed and payee in (None, p.payee.pk)]
        if not due:
            raise Conflict("already_paid", _("Nothing is owed here: it has already been paid."))
        if amount is not None and (amount == 0 or len(due) > 1):
            raise BadInput("amount", _("Give an amount above zero, for one person at a time."))
        if withheld and len(due) > 1:
            raise BadInput("withheld", _("Give the tax for one person at a time."))
        _check_reference(paid_by, reference)
        if day and not (won := prize.drawn_on or day) <= day <= lottery.today():
            detail = _("Give the day on which it was paid, from %s to today.")
            raise BadInput("day", detail % formats.day(won, lottery))
        for part in due:
            paid, tax = payment_of(prize, part, amount, withheld)
            _hand_over(prize, part.payee, paid, paid_by, reference, by, day=day, withheld=tax)
            _log(prize, "prize_paid", by, paid=paid)
            if tax:
                _log(prize, "tax_withheld", by, kind="withheld", tax=tax)
        return _reckoned(lottery, prize_id, by)


def reverse_payout(
    *, lottery: Lottery, prize_id: int, payout: int, reason: str, by: Actor
) -> Prize:
    """For a payment, or money back, that didn't happen as it was recorded."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        wrong = find_payout(Prize.objects.filter(pk=prize_id), payout)
        part = next(part for part in portions(prize) if part.payee.pk == wrong.payee_id)
        if wrong not in part.standing:
            raise Conflict("already_reversed", _("This payment has already been reversed."))
        if wrong.amount > part.received:
            detail = _("Some of this payment is recorded as having come back. Reverse that first.")
            raise Conflict("money_came_back", detail)
        if (tax := wrong.withheld or 0) > max(tax_due(lottery), 0):
            detail = _(
                "This payment's tax has been paid to the tax office. Reverse that entry under"
                " Money first, and record it again afterwards."
            )
            raise Conflict("tax_paid_over", detail)
        undone = (-wrong.amount, wrong.paid_by, wrong.reference)
        _hand_over(prize, part.payee, *undone, by, reason, wrong, withheld=-tax)
        if tax:
            _log(prize, "tax_withheld", by, kind="reversed", tax=tax)
        kind = "payment" if wrong.amount > 0 else "recovery"
        _log(prize, "payout_reversed", by, kind=kind, paid=abs(wrong.amount), reason=reason)
        return _reckoned(lottery, prize_id, by)


def recover_overpayment(
    *,
    lottery: Lottery,
    prize_id: int,
    paid_by: str,
    by: Actor,
    reference: str = "",
    payee: int | None = None,
    amount: int | None = None,
) -> Prize:
    """One payee, or all, gave back what they were overpaid. `amount` is for only some of it."""
    by.require(Role.HOST, lottery)
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        over = [p for p in portions(prize) if p.overpaid and payee in (None, p.payee.pk)]
        if not over:
            raise Conflict("not_overpaid", _("Nothing is overpaid here."))
        if amount is not None and (amount == 0 or len(over) > 1):
            raise BadInput("amount", _("Give an amount above zero, for one person at a time."))
        if amount and amount > over[0].overpaid:
            detail = _("Only %s too much was paid.") % formats.money(over[0].overpaid, lottery)
            raise BadInput("amount", detail)
        _check_reference(paid_by, reference)
        for part in over:
            back = amount or part.overpaid
            _hand_over(prize, part.payee, -back, paid_by, reference, by)
            _log(prize, "prize_recovered", by, paid=back)
        return _reckoned(lottery, prize_id, by)


def write_off_overpayment(*, lottery: Lottery, prize_id: int, reason: str, by: Actor) -> Prize:
    """Stop asking for it. It is already the organiser's cost, and may still come back."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        if not prize.to_recover:
            raise Conflict("not_overpaid", _("Nothing is left to write off here."))
        _log(prize, "prize_written_off", by, paid=prize.to_recover, reason=reason)
        prize.written_off = prize.overpaid
        prize.save(update_fields=["written_off"])
        return prize


def split_prize(
    *, lottery: Lottery, prize_id: int, payees: Sequence[tuple[str, int]], by: Actor
) -> Prize:
    """Each payee is a name and a number of shares. The parts add up to the cent."""
    by.require(Role.MANAGER, lottery)
    if not payees:
        raise BadInput("payees", _("Name the people who share this prize."))
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        if any(part.paid for part in portions(prize) if part.payee.shares):
            detail = _("Some of this prize is paid. Reverse that payment before you split it.")
            raise Conflict("already_paid", detail)
        dismiss_payees(prize, winner_of(prize))
        for name, shares in payees:
            prize.payees.create(name=name, shares=shares)
        _log(prize, "prize_split", by, count=len(payees))
        return _reckoned(lottery, prize_id, by)


def mark_prize(*, lottery: Lottery, prize_id: int, status: str, note: str, by: Actor) -> Prize:
    """As owed, unclaimed, disputed or forfeited. A forfeited prize goes to the beneficiary."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        prize = find_prize(lottery, prize_id)
        if prize.status == PrizeStatus.PAID:
            raise Conflict("already_paid", _("This prize has already been paid."))
        until, today = held_until(prize), lottery.today()
        lapsing = status == PrizeStatus.FORFEITED and prize.status != PrizeStatus.DISPUTED
        if lapsing and until and today <= until:
            detail = _("The house rules hold an unclaimed prize until %s.")
            raise Conflict("prize_held", detail % formats.day(until, lottery), field="status")
        Prize.objects.filter(pk=prize_id).update(status=status, note=note)
        if status != PrizeStatus.DISPUTED:
            charges_against(prize).update(holds_prize=False)
        _log(prize, f"prize_{status}", by)
        return _reckoned(lottery, prize_id, by)


def hold_prizes() -> None:
    """The sweep, which marks them for all to see. `pay_prize` doesn't wait for it."""
    _release_prizes()
    if not (buyers := list(holding().values_list("order__buyer", flat=True))):
        return
    weeks = list(Sale.objects.filter(buyer__in=buyers).values_list("week", flat=True))
    payable = Prize.objects.filter(owed__gt=0).exclude(status=PrizeStatus.DISPUTED)
    for prize in payable.filter(week__in=weeks).select_related("week__lottery"):
        lottery = prize.week.lottery
        with carrying_on("Holding prize", prize.pk):
            if charges_against(prize).exists():
                with held(lottery), in_language("", lottery):
                    if payable.filter(pk=prize.pk).exists() and charges_against(prize).exists():
                        mark = {"status": PrizeStatus.DISPUTED, "note": _card_disputed()}
                        mark_prize(lottery=lottery, prize_id=prize.pk, by=SYSTEM, **mark)


def _release_prizes() -> None:
    """Those that the sweep held, once the dispute is won. A manager's own mark stays."""
    marked = Prize.objects.filter(status=PrizeStatus.DISPUTED, owed__gt=0)
    for prize in marked.select_related("week__lottery"):
        lottery = prize.week.lottery
        with carrying_on("Releasing prize", prize.pk), in_language("", lottery):
            if prize.note == _card_disputed() and not charges_against(prize).exists():
                with held(lottery):
                    ours = marked.filter(pk=prize.pk, note=prize.note)
                    if ours.exists() and not charges_against(prize).exists():
                        mark = {"status": PrizeStatus.OWED, "note": ""}
                        mark_prize(lottery=lottery, prize_id=prize.pk, by=SYSTEM, **mark)


def _card_disputed() -> str:
    return _("The card payment for this ticket is disputed, or was taken back.")


def _check_reference(paid_by: str, reference: str) -> None:
    if paid_by != PaidBy.CASH and not reference:
        raise BadInput("reference", _("Give the cheque's number or the payment's reference."))


def _hand_over(
    prize: Prize,
    payee: Payee,
    amount: int,
    paid_by: str,
    reference: str,
    by: Actor,
    memo: str = "",
    reverses: Payout | None = None,
    day: date | None = None,
    withheld: int = 0,
) -> None:
    payout = Payout(
        payee=payee,
        amount=amount,
        withheld=withheld or None,
        paid_by=paid_by,
        reference=reference,
        user_id=by.user_id,
        reverses=reverses,
        paid_on=reverses.paid_on if reverses else day,
    )
    posting = post(
        prize.week.lottery,
        "prize_paid",
        payout.legs,
        by=by,
        week=prize.week.number,
        subject=f"prize {prize.pk}",
        memo=memo,
        is_reversal=bool(reverses),
    )
    assert posting
    payout.posting = posting
    payout.save()


def _reckoned(lottery: Lottery, prize_id: int, by: Actor) -> Prize:
    prize = find_prize(lottery, prize_id)
    reckon(prize, by)
    return prize


def _log(prize: Prize, action: str, by: Actor, **facts: Any) -> None:
    facts |= {"prize": prize.kind, "amount": prize.amount}
    record(prize.week.lottery, action, by=by, week=prize.week.number, **facts)
