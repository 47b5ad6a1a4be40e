"""Public corrections. The journal sets their limits, and reverses and reposts their money."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from draws.corrections import holders
from draws.deck.services import witness_correction
from draws.night.absence import misstated_absence
from draws.night.claims import check_claimant
from draws.night.days import date_night
from draws.night.drawing import as_printed, claim_deadline, read_stub
from draws.night.models import Claim
from draws.night.settling import move_on
from draws.night.step import ticket_named
from draws.prizes.awards import award_prizes
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.cards import parse_card
from lottery.errors import BadInput, Conflict, NotFound
from lottery.journal import store as journal
from lottery.journal.corrections import restated
from lottery.journal.state import Attempt
from lottery.lifecycle.nights import day_held
from lottery.lifecycle.reserve import reserve_of
from lottery.rules.entries import APP_SERIES, SLIP_SERIES, series_name
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, Status, Week
from tickets.cash.restating import redoing_counts
from tickets.orders.payments import check_paid_for
from tickets.rolls.models import LONGEST_SERIES
from tickets.rolls.numbers import read_digits, read_run
from tickets.rolls.stock import require_sellable
from tickets.sales.models import Channel, Sale, SaleStatus
from tickets.sales.records import record_sale, sale_of, tickets_in_draw, withdraw_sale
from tickets.sales.services import find_sale

CLAIM_DETAILS = ("name", "absent", "age_proof", "proxy", "contact", "may_publish")
_KEPT = ("series", "first", "last", "digits", "amount", "paid_by", "channel", "envelope")
_KEPT_TOO = ("second_envelope", "buyer_id", "seller_id", "token")


def correct_ticket(
    *,
    lottery: Lottery,
    number: int,
    attempt: int,
    ticket: str,
    reason: str,
    by: Actor,
    series: str = "",
    same_holder: bool | None = None,
) -> Week:
    """`same_holder` says whether whoever claimed the mistaken ticket holds the right one."""
    with _sealed_week(lottery, number, by) as week:
        mistaken = _attempt(week, attempt).ticket
        stub, numbers = read_stub(journal.sealed_record(week), series, ticket), list(week.numbers)
        was, numbers[attempt - 1] = ticket_named(week, attempt), as_printed(lottery, stub)
        if claim := week.claims.filter(attempt=attempt).first():
            wrong = sale_of(lottery, mistaken) if mistaken else None
            holders.redirect_claim(claim, wrong, sale_of(lottery, stub), same_holder, by)
        # The true holder hasn't been called yet, so their clock starts now.
        claim_by, afresh = week.claim_by, claim_deadline(week, clock.now())
        if claim_by and afresh and attempt == len(numbers):
            # A postponed claim stays postponed.
            claim_by = max(claim_by, afresh)
        week.change(numbers=numbers, claim_by=claim_by)
        change, now = (
            {"attempt": attempt, **stub._asdict()},
            f"{stub.series} {numbers[attempt - 1]}",
        )
        return _publish(week, change, by, kind="ticket", ticket=now, was=was or None, reason=reason)


def correct_card(
    *,
    lottery: Lottery,
    number: int,
    attempt: int,
    card: str,
    witnesses: Sequence[str],
    reason: str,
    by: Actor,
    envelope: int | None = None,
) -> Week:
    with _sealed_week(lottery, number, by) as week:
        was, card = _attempt(week, attempt), parse_card(card)
        witness_correction(week, card=card, witnesses=witnesses, reason=reason, by=by)
        facts = {"card": card, "envelope": envelope or was.envelope}
        facts |= {"was": was.card or card, "was_in": was.envelope}
        change = {"attempt": attempt, "card": card} | ({"envelope": envelope} if envelope else {})
        week = _publish(week, change, by, kind="card", reason=reason, **facts)
        if absence := misstated_absence(week, attempt):
            return _publish_absence(week, absence, reason, by)
        return week


def find_claim(week: Week, attempt: int) -> Claim:
    if claim := week.claims.filter(attempt=attempt).first():
        return claim
    raise NotFound(_("No claim is recorded for this ticket."))


def correct_claim(
    *,
    lottery: Lottery,
    number: int,
    attempt: int,
    by: Actor,
    reason: str = "",
    namesake: bool = False,
    **details: Any,
) -> Week:
    """Add to a claim, or put it right. `details` are any of `CLAIM_DETAILS`.

    It takes a manager to rename someone who has been paid, or to change a prize, which is public.
    """
    by.require(Role.HOST, lottery)
    with locked(lottery):
        week = lottery.week(number)
        claim = find_claim(week, attempt)
        given = {name: details[name] for name in CLAIM_DETAILS if name in details}
        changed = {name: new for name, new in given.items() if new != getattr(claim, name)}
        if not changed:
            return week
        if "name" in changed and claim.name and holders.has_been_paid(claim):
            by.require(Role.MANAGER, lottery)
        name, proxy, absent = (changed.get(key, "") for key in ("name", "proxy", "absent"))
        check_claimant(week, by, name=name, proxy=proxy, absent=bool(absent), namesake=namesake)
        vars(claim).update(changed)
        claim.save()
        holders.reinstate(claim, by)
        ticket = ticket_named(week, attempt)
        record(lottery, "claim_corrected", by=by, week=number, ticket=ticket, what=list(changed))
        if absence := misstated_absence(week, attempt):
            by.require(Role.MANAGER, lottery)
            if not reason:
                raise BadInput("reason", _("This changes a prize, so give the public a reason."))
            return _publish_absence(week, absence, reason, by)
        return week


def correct_day(*, lottery: Lottery, number: int, day: date, reason: str, by: Actor) -> Week:
    """The journal is left as it is: its times say when each step was entered."""
    with _sealed_week(lottery, number, by) as week:
        if not can_be_redated(week):
            detail = _("Only a night drawn from a drum, or brought in, can be given another day.")
            raise Conflict("cannot_correct", detail)
        if day == (was := day_held(week)):
            raise Conflict("cannot_correct", _("This is what the record already says."))
        date_night(week, day)
        facts: dict[str, Any] = {"day": day, "was": was, "reason": reason}
        record(lottery, "corrected", by=by, week=number, public=True, kind="day", **facts)
        return week


def can_be_redated(week: Week) -> bool:
    sealed = journal.sealed_record(week)
    return sealed.attempts[0].ticket_method.is_physical if sealed.attempts else sealed.settled


def correct_imported_sum(
    *, lottery: Lottery, number: int, amount: int, reason: str, by: Actor
) -> Week:
    """An imported week's sales, or the jackpot that the lottery came in with."""
    with _sealed_week(lottery, number, by) as week:
        sealed = journal.sealed_record(week)
        if not sealed.imported:
            detail = _("This week's total comes from its sales. Correct the sale that is wrong.")
            raise Conflict("cannot_correct", detail)
        name, was = (
            ("sales", sealed.sales) if sealed.opening is None else ("opening", sealed.opening)
        )
        if sealed.opening is None:
            week.change(sales=amount)
        change = {name: lottery.currency.text(amount)}
        return _publish(week, change, by, kind="sum", amount=amount, was=was, reason=reason)


def correct_sale(
    *,
    lottery: Lottery,
    number: int,
    reason: str,
    by: Actor,
    sale: int | None = None,
    remove: bool = False,
    series: str = "",
    first: str = "",
    last: str = "",
    amount: int | None = None,
) -> Week:
    """Change or remove a sale in a sealed week or, with no `sale`, add paper tickets to it."""
    with correcting_sales(lottery=lottery, number=number, reason=reason, by=by) as week:
        fields: dict[str, Any] = {"channel": Channel.ROLL, "seller_id": None}
        if sale is not None:
            if amount is not None and not remove:
                check_paid_for(find_sale(lottery, sale), amount)
            old = _withdraw(week, sale, remove, reason, by)
            fields = {name: getattr(old, name) for name in _KEPT + _KEPT_TOO}
        if sale is None or not remove:
            fields |= _run_of_tickets(fields, series, first, last)
            if amount is None and sale is None:
                raise BadInput("amount", _("Give what these tickets were sold for."))
            fields |= {} if amount is None else {"amount": amount}
            if fields["series"] not in (APP_SERIES, SLIP_SERIES) and (sale is None or first):
                require_sellable(lottery, fields, by=by)
            record_sale(week, by=by, **fields)
    return week


@contextmanager
def correcting_sales(*, lottery: Lottery, number: int, reason: str, by: Actor) -> Iterator[Week]:
    """Change a sealed week's sales inside this, and the difference is published."""
    with _sealed_week(lottery, number, by) as week:
        sealed = journal.sealed_record(week)
        if sealed.imported:
            raise Conflict("cannot_correct", _("An imported week has no tickets, only a sum."))
        with redoing_counts(week, reason=reason, by=by):
            yield week
        entries, change = tickets_in_draw(week), dict[str, Any]()
        if entries != sealed.entries:
            change["entries"] = entries.as_json()
        if week.sales != sealed.sales:
            change["sales"] = lottery.currency.text(week.sales)
        facts = {"count": entries.total, "amount": week.sales}
        facts |= {"were": sealed.tickets, "was": sealed.sales}
        _publish(week, change, by, kind="sales", reason=reason, **facts)


@contextmanager
def _sealed_week(lottery: Lottery, number: int, by: Actor) -> Iterator[Week]:
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        yield lottery.week(number)


def _attempt(week: Week, attempt: int) -> Attempt:
    attempts = journal.sealed_record(week).attempts
    if not 1 <= attempt <= len(attempts):
        raise BadInput("attempt", _("This week has drawn %d tickets.") % len(attempts))
    return attempts[attempt - 1]


def _publish_absence(week: Week, change: dict[str, Any], reason: str, by: Actor) -> Week:
    kind = "absent" if change["absent"] else "present"
    ticket = ticket_named(week, change["attempt"])
    return _publish(week, change, by, kind=kind, ticket=ticket, reason=reason)


def _withdraw(week: Week, sale_id: int, remove: bool, reason: str, by: Actor) -> Sale:
    sale = find_sale(week.lottery, sale_id)
    if sale.week_id != week.pk:
        raise BadInput("sale", _("That sale belongs to week %d.") % sale.week.number)
    # The app's own numbers were really issued, so they are never freed.
    void = remove and sale.series == APP_SERIES
    withdraw_sale(
        week, sale, SaleStatus.VOID if void else SaleStatus.SUPERSEDED, reason=reason, by=by
    )
    return sale


def _run_of_tickets(old: dict[str, Any], series: str, first: str, last: str) -> dict[str, Any]:
    if "series" in old and not (series or first or last):
        return {}
    name = series_name(series) or old.get("series", "")
    if not name or len(name) > LONGEST_SERIES or APP_SERIES in (name, old.get("series")):
        raise BadInput("series", _("Name a paper series. The app's own numbers can't be changed."))
    low, high = read_run(first, last)
    return {"series": name, "first": low, "last": high, "digits": len(read_digits(first, "first"))}


def _publish(week: Week, change: dict[str, Any], by: Actor, **facts: Any) -> Week:
    lottery, change, reason = week.lottery, {"week": week.number} | change, facts["reason"]
    amounts = restated(journal.state_of(lottery), change)
    state = journal.append(lottery, "corrected", by=by, memo=reason, restated=amounts, **change)
    if lottery.status == Status.WON and not state.won and hasattr(lottery, "next_game"):
        detail = _("This would reopen the lottery, and its next game has already started.")
        raise Conflict("cannot_correct", detail)
    for changed in amounts:
        award_prizes(lottery.week(changed["week"]), by)
    move_on(lottery.week(state.weeks[-1].number), by)
    weeks = [changed["week"] for changed in amounts]
    record(lottery, "corrected", by=by, week=week.number, public=True, restated=weeks, **facts)
    if short := reserve_of(lottery).short:
        record(lottery, "reserve_short", by=by, amount=short)
    return lottery.week(week.number)
