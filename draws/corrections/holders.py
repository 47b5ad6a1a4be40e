"""Whose claim and prizes they are, once a ticket or a name has been corrected."""

from draws.ineligible.services import ineligible_match
from draws.night.drawing import claim_deadline
from draws.night.models import Claim
from draws.prizes.awards import dismiss_payees, portions, reckon
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.matching import name_words, names_are_alike
from lottery.weeks.models import WeekState
from tickets.sales.models import Sale


def came_from(claim: Claim, sale: Sale | None) -> bool:
    """Whether the claimant gave this sale's check code, or has its buyer's name."""
    return claim.code_checked or names_are_alike(claim.name, _buyer_of(sale))


def redirect_claim(
    claim: Claim, wrong: Sale | None, right: Sale | None, same_holder: bool | None, by: Actor
) -> None:
    """The claim was made for a ticket of the `wrong` sale. With no answer, its records decide."""
    if same_holder is None:
        is_open = not (claim.name or has_been_paid(claim))
        same_holder = wrong == right or not (is_open or came_from(claim, wrong))
    if wrong and wrong.buyer and claim.contact == wrong.buyer.contact:
        claim.contact = right.buyer.contact if right and right.buyer else ""
    if (wrong and wrong.envelope) or (right and right.envelope):
        claim.envelope = right.envelope if right else None
        claim.second_envelope = right.second_envelope if right else None
    claim.code_checked &= wrong == right
    claim.save()
    buyer = name_words(_buyer_of(right))
    bought_both = buyer and buyer in map(name_words, (claim.name, _buyer_of(wrong)))
    if not (same_holder or bought_both or claim.code_checked):
        _change_holder(claim, right, by)


def has_been_paid(claim: Claim) -> bool:
    prizes = claim.week.prizes.filter(attempt=claim.attempt)
    return any(part.paid for prize in prizes for part in portions(prize) if part.payee.shares)


def reinstate(claim: Claim, by: Actor) -> None:
    """Someone who was paid, lost the ticket by a correction and has it again isn't owed twice."""
    for prize in claim.week.prizes.filter(attempt=claim.attempt):
        former = (part.payee for part in portions(prize) if part.paid and not part.payee.shares)
        payee = next((one for one in former if names_are_alike(one.name, claim.name)), None)
        if payee and not any(part.paid for part in portions(prize) if part.payee.shares):
            dismiss_payees(prize, claim.name)
            prize.payees.filter(pk=payee.pk).update(name="", shares=1)
            reckon(prize, by)


def _change_holder(claim: Claim, sale: Sale | None, by: Actor) -> None:
    week, buyer = claim.week, sale.buyer if sale else None
    record(week.lottery, "holder_changed", by=by, week=week.number)
    if week.state == WeekState.CLAIMED and claim.attempt == len(week.numbers):
        # No envelope is picked yet, so the true holder is called and chooses their own.
        claim.delete()
        week.change(state=WeekState.DRAWN, claim_by=claim_deadline(week, clock.now()))
        return
    for prize in week.prizes.filter(attempt=claim.attempt):
        dismiss_payees(prize, claim.name)
        prize.payees.create()
        reckon(prize, by)
    claim.name, claim.contact = (buyer.name, buyer.contact) if buyer else ("", "")
    if ineligible_match(week.lottery.organisation_id, claim.name):
        # Whoever names them is then warned.
        claim.name = ""
    claim.proxy, claim.age_proof, claim.may_publish, claim.code_checked = "", "", False, False
    claim.save()
    reinstate(claim, by)


def _buyer_of(sale: Sale | None) -> str:
    return sale.buyer.name if sale and sale.buyer else ""
