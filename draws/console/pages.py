"""The console: the night's single next step, worked out afresh from the database each time."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.console.forms import STEPS, StepForm
from draws.deck.services import envelopes_unrecorded, why_reseal
from draws.in_use import InUse
from draws.night import relays
from draws.night.absence import jackpot_for, prizes_for
from draws.night.cards import check_card, check_witnesses
from draws.night.claims import drawn_sale
from draws.night.step import current_attempt
from draws.prizes.services import prizes_of
from draws.results.snapshot import recent_weeks
from draws.results.tonight import SUSPENSE
from draws.schedule.changes import draw_stands
from draws.schedule.waiting import held_up_by
from lottery import clock
from lottery.accounts.models import Role
from lottery.errors import Refusal
from lottery.journal import beacon
from lottery.journal.state import WeekRecord
from lottery.journal.store import record_of, sealed_record, shares_of
from lottery.lifecycle.calendar import EARLY_START, postponed_to
from lottery.web.address import public_url
from lottery.web.lanes import NIGHT, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED, Week, WeekState
from tickets import closing

STAGES = {
    WeekState.ON_SALE: gettext_lazy("Close"),
    WeekState.CLOSED: gettext_lazy("Seal"),
    WeekState.SEALED: gettext_lazy("Draw"),
    WeekState.DRAWN: gettext_lazy("Claim"),
    WeekState.CLAIMED: gettext_lazy("Pick"),
    WeekState.PICKED: gettext_lazy("Reveal"),
}


@in_lane(NIGHT)
@page(Role.HOST)
def night(request: PageRequest) -> HttpResponse:
    week, *earlier = recent_weeks(request.lottery.slug, 2)
    postponed = postponed_to(week, beyond=EARLY_START)
    is_too_early = bool(postponed) and week.state == WeekState.SEALED
    steps = {} if is_too_early else STEPS.get(week.state, {})
    forms = {name: form(None, week) for name, form in steps.items()}
    context: dict[str, Any] = {"postponed": postponed, "is_too_early": is_too_early}
    if request.method == "POST":
        name = request.POST.get("step", "")
        if name not in steps or request.POST.get("screen") != _screen(week):
            if name != "dice":
                messages.warning(request, _("The night had moved on, so nothing was changed."))
            return redirect(request.path)
        form = steps[name](request.POST, week)
        if response := _take(request, name, form, context):
            return response
        forms["draw" if name == "set-aside" else name] = form
    context |= _facts(request, week, earlier) | _claim_facts(week)
    usual = next(iter(forms.values()), None)
    return render(request, "draws/console/night.html", context | {"forms": forms, "form": usual})


def _screen(week: Week) -> str:
    screen = f"{week.number}-{current_attempt(week)}-{week.state}"
    # A claim or a forfeit is for the ticket that was shown, which a correction may have replaced.
    is_called = week.state in (WeekState.DRAWN, WeekState.CLAIMED)
    return f"{screen}-{sealed_record(week).attempts[-1].ticket}" if is_called else screen


def _take(
    request: PageRequest, name: str, form: StepForm, context: dict[str, Any]
) -> HttpResponse | None:
    if not form.is_valid() or "change" in request.POST:
        return None
    with errors_on(form):
        try:
            if "card" in form.fields and "confirmed" not in request.POST:
                return _confirm_card(request, form)
            form.take(request.actor)
        except Refusal as refusal:
            context["refused"] = refusal
            raise
        if name == "set-aside":
            messages.success(request, _("The stub is set aside, and the public told. Draw again."))
        return redirect(request.path)
    return None


def _confirm_card(request: PageRequest, form: StepForm) -> HttpResponse:
    week = form.week
    card, facts = check_card(week, form.cleaned_data["card"]), _claim_facts(week)
    context = {
        "screen": _screen(week),
        "card": card,
        "card_pays": prizes_for(week, card, absent=facts["claim"].absent),
        "whole_prize": prizes_for(week, card, absent=False),
        "witnesses": check_witnesses(form.cleaned_data["witnesses"]),
        "rules": week.rules,
    }
    return render(request, "draws/console/confirm.html", context | facts)


def _claim_facts(week: Week) -> dict[str, Any]:
    if week.state not in (WeekState.CLAIMED, WeekState.PICKED):
        return {}
    claim = week.claims.get(attempt=current_attempt(week))
    whole, pays = jackpot_for(week, absent=False), jackpot_for(week, absent=claim.absent)
    return {"claim": claim, "jackpot_pays": pays, "whole_jackpot": whole}


def _facts(request: PageRequest, week: Week, earlier: list[Week]) -> dict[str, Any]:
    lottery, sealed, now = week.lottery, record_of(week), clock.now()
    last = week if week.state == WeekState.SETTLED else next(iter(earlier), None)
    uses, is_untouched = InUse(lottery), week.state == WeekState.ON_SALE and not week.tickets
    facts = {
        "week": week,
        "rules": week.rules,
        "shares": shares_of(week),
        "sealed": sealed,
        "screen": _screen(week),
        "stages": STAGES.items(),
        "stage": list(STAGES).index(WeekState(week.state)) if week.state in STAGES else None,
        "now": now,
        "turns": _turns(week),
        "turning": _turning(week if sealed and sealed.attempts else last, now),
        "uses": uses,
        "last": last,
        "shows_result": last and (last is week or is_untouched),
        "last_turns": _turns(last) if last else [],
        "last_prizes": prizes_of(lottery).filter(week=last),
        "envelopes_unrecorded": envelopes_unrecorded(week),
        "reseal": why_reseal(week),
    }
    if week.state in UNSEALED:
        items = closing.to_deal_with(week)
        blockers = closing.blockers(week) if items and week.state == WeekState.CLOSED else []
        asked = {item.path for item in items}
        is_asked = reverse("week-entry", args=[lottery.slug]) in asked
        return facts | {
            "blockers": blockers,
            "reminders": [(item, closing.role_for(item)) for item in items if item not in blockers],
            "is_held_up": bool(items and held_up_by(week)),
            "offers_paper": not is_asked and (uses.rolls or not week.tickets),
        }
    if sealed is None or sealed.settled:
        return facts
    turn = sealed.attempts[-1] if week.state != WeekState.SEALED else None
    picked = turn if week.state == WeekState.PICKED else None
    seal, round_number = (picked.seal, picked.round) if picked else (sealed.seal, sealed.round)
    # A seal proves a draw by dice or software only if the room saw it before the random value.
    awaits_ticket = week.state == WeekState.SEALED and not sealed.entropy
    method = sealed.card_method if picked else sealed.ticket_method
    relay = next(iter(settings.DRAND_RELAYS), None)
    is_runner_up = turn.runner_up if turn else not sealed.needs_a_card
    if is_runner_up:
        facts["stages"] = list(STAGES.items())[:-2]
    return facts | {
        "is_runner_up": is_runner_up,
        "progress": _progress(sealed, is_runner_up),
        "sealed_flags": closing.flagged_in_seal(week),
        "draw_stands": draw_stands(week),
        "turn": turn,
        "sale": drawn_sale(week) if turn else None,
        "seal": seal,
        "must_show_seal": (picked or awaits_ticket) and not method.is_physical,
        "is_by_drum": sealed.ticket_method.is_physical,
        "seal_url": public_url(f"{reverse('check-draw', args=[lottery.slug])}?seal={seal}"),
        "round": round_number,
        "round_due": round_number and beacon.due(round_number),
        "round_url": relay and round_number and relays.address(round_number, relay),
    }


def _progress(sealed: WeekRecord, is_runner_up: bool) -> str:
    """Empty on a night of one card, or of however many it takes."""
    if is_runner_up:
        counts = {"n": len(sealed.tally.runners_up) + 1, "of": len(sealed.rules.runner_up_lines)}
        return _("Runner-up %(n)d of %(of)d") % counts
    counts = {"n": len(sealed.plays) + 1, "of": sealed.rules.cards_in(sealed.number)}
    return _("Card %(n)d of %(of)d") % counts if counts["of"] > 1 and not sealed.must_go else ""


def _turning(week: Week | None, now: datetime) -> datetime | None:
    """When the TV will turn a card that software has just drawn. The console waits for it."""
    sealed = record_of(week) if week else None
    if not sealed or sealed.card_method.is_physical or not sealed.attempts:
        return None
    revealed_at = sealed.attempts[-1].revealed_at
    # With under a second to go, the page might arrive too late to start its countdown.
    if revealed_at and now + timedelta(seconds=1) < revealed_at + SUSPENSE:
        return revealed_at + SUSPENSE
    return None


def _turns(week: Week) -> list[tuple[Any, str]]:
    sealed = record_of(week)
    return list(zip(sealed.attempts, week.numbers, strict=True)) if sealed else []
