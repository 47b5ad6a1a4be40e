"""Who holds the drawn ticket, and whether they may play."""

from django.utils.translation import gettext as _

from draws.ineligible.services import ineligible_match
from draws.night.models import Claim
from draws.night.settling import move_on
from draws.night.step import current_attempt, step, ticket_named
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.journal.store import append, sealed_record
from lottery.weeks.models import Lottery, Week, WeekState
from tickets.members.finding import is_called, paid_up_member
from tickets.sales.models import Sale, read_code
from tickets.sales.records import sale_of


def claim_ticket(
    *,
    lottery: Lottery,
    number: int,
    by: Actor,
    name: str,
    attempt: int | None = None,
    code: str = "",
    contact: str = "",
    proxy: str = "",
    age_proof: str = "",
    absent: bool = False,
    envelope: int | None = None,
    may_publish: bool = False,
    namesake: bool = False,
    second_envelope: int | None = None,
    member: str = "",
) -> Week:
    """`namesake` says that the claimant only shares a name with someone who may not play."""
    with step(lottery, number, by, attempt, WeekState.DRAWN) as week:
        sale = drawn_sale(week)
        checked = _check_code(sale, code)
        check_claimant(week, by, name=name, proxy=proxy, absent=absent, namesake=namesake)
        _check_member(week, sale, name, member)
        if second_envelope and not week.rules.second_choice:
            raise BadInput("second_envelope", _("These rules allow no second choice of envelope."))
        if sale and sale.envelope:
            envelope, second_envelope = sale.envelope, sale.second_envelope
        Claim.objects.create(
            week=week,
            attempt=current_attempt(week),
            name=name,
            contact=contact or (sale.buyer.contact if sale and sale.buyer else ""),
            proxy=proxy,
            age_proof=age_proof,
            code_checked=checked,
            absent=absent,
            envelope=envelope,
            second_envelope=second_envelope,
            may_publish=may_publish,
            user_id=by.user_id,
        )
        week.change(state=WeekState.CLAIMED, claim_by=None)
        record(lottery, "claimed", by=by, week=number, ticket=ticket_named(week))
        return _place(week, absent, by) if sealed_record(week).attempts[-1].runner_up else week


def _place(week: Week, absent: bool, by: Actor) -> Week:
    """A runner-up turns no card, so the claim ends their turn."""
    lottery, number, this = week.lottery, week.number, current_attempt(week)
    away = (absent and week.rules.absence_matters) or None
    append(lottery, "placed", by=by, week=number, attempt=this, absent=away)
    place = len(sealed_record(week).tally.runners_up)
    record(lottery, "placed", by=by, week=number, ticket=ticket_named(week), place=place)
    return move_on(week, by)


def check_claimant(
    week: Week, by: Actor, *, name: str, proxy: str, absent: bool, namesake: bool
) -> None:
    """A namesake who is let play is logged."""
    if proxy and not week.rules.proxy:
        raise Conflict("proxy_not_allowed", _("These rules don't allow a proxy."), field="proxy")
    if absent and not week.rules.winner_may_be_absent:
        detail = _("Under these rules the winner must be here, or the ticket is forfeited.")
        raise Conflict("must_be_present", detail, field="absent")
    if listed := ineligible_match(week.lottery.organisation_id, name, proxy):
        if not namesake:
            detail = _(
                "%s is on the list of people who may not play. Forfeit the ticket,"
                " or confirm that this is someone else of the same name."
            )
            raise Conflict("ineligible", detail % listed.name, field="name")
        record(week.lottery, "namesake", by=by, week=week.number)


def drawn_sale(week: Week) -> Sale | None:
    ticket = sealed_record(week).attempts[-1].ticket
    return sale_of(week.lottery, ticket) if ticket else None


def _check_member(week: Week, sale: Sale | None, name: str, typed: str) -> None:
    """A ticket that was issued to a member is theirs. A paper one shows its member only now."""
    buyer = sale.buyer if sale else None
    if buyer and buyer.member:
        member = buyer.member
    elif week.rules.members_only:
        if not (typed or name):
            detail = _("These tickets are for members. Give the member's number or name.")
            raise Conflict("members_only", detail, field="member")
        member = paid_up_member(week.lottery, typed or name)
    else:
        return
    if not (is_called(member, name) or (buyer and name == buyer.name)):
        detail = _("The member is %s. Give their name as the winner's.") % member
        raise Conflict("wrong_member", detail, field="name")


def _check_code(sale: Sale | None, code: str) -> bool:
    if not code or sale is None or sale.code is None:
        return False
    if read_code(code) != sale.code:
        # A sale that was entered again after a restore has lost the code on its true receipt.
        if sale.lottery.activity.filter(action="missed_sales", facts__tickets=str(sale)).exists():
            return False
        detail = _("That isn't this ticket's check code. Look at the receipt again.")
        raise Conflict("wrong_code", detail, field="code")
    return True
