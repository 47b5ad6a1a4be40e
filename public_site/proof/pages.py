"""The page that explains one draw and checks a noted seal, and the verifier's pages."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import zip_longest
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page

from draws.night import relays
from draws.proof.verifier import read_seal
from draws.results.notices import notices_of
from draws.results.tonight import pot_moves
from lottery.accounts.models import Role
from lottery.errors import NotFound
from lottery.journal import beacon
from lottery.journal.sampler import pick
from lottery.journal.state import State, WeekRecord
from lottery.journal.store import state_of
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page
from lottery.weeks.models import Lottery
from public_site.page.results import Result, results_of
from public_site.proof import copies, workings
from public_site.proof.stamps import seals_of, stamps_of

RANGES_SHOWN = 200


@dataclass(frozen=True)
class NotedSeal:
    text: str
    # malformed, unknown, withdrawn or stands.
    verdict: str
    week: int | None = None
    at: datetime | None = None


@page("anyone")
def check_draw(request: PageRequest) -> HttpResponse:
    lottery, typed = request.lottery, request.GET.get("seal", "").strip()
    state = state_of(lottery)
    noted = _look_up(lottery, state, typed) if typed else None
    record = _chosen_week(state, request.GET.get("week", ""), noted)
    context: dict[str, Any] = {"lottery": lottery, "weeks": state.weeks, "noted": noted}
    seal = noted.text if noted and noted.verdict != "malformed" else record and record.seal
    context["verifier"] = copies.link(lottery, seal=seal)
    context["own_verifier"] = copies.link(lottery, own=True, seal=seal)
    if record:
        week = lottery.week(record.number)
        # The night may have moved on between reading the lottery's row and the week's.
        week.numbers = week.numbers[: len(record.attempts)]
        context |= _explained(lottery, results_of([week])[0])
    return render(request, "public_site/proof/check.html", context)


@page("anyone")
@gzip_page
@conditional_page
def verifier(request: PageRequest) -> HttpResponse:
    html, policy = copies.own_copy()
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}
    return HttpResponse(html, headers=headers)


class CopyForm(forms.Form):
    url = forms.CharField(
        label=gettext_lazy("The copy's address"),
        help_text=gettext_lazy("Leave it empty to use this site's own copy."),
        max_length=copies.LONGEST_ADDRESS,
        required=False,
        widget=forms.URLInput,
    )


@page(Role.MANAGER)
def choose_copy(request: PageRequest) -> HttpResponse:
    organisation = request.organisation
    return form_page(
        request,
        CopyForm(posted(request), initial={"url": organisation.verifier_url}),
        partial(copies.choose_copy, organisation=organisation, by=request.actor),
        then=request.path,
        done=_("Saved."),
        template="public_site/proof/choose_copy.html",
        title=_("Outside verifier"),
        intro=_(
            "Buyers can check each draw on their phones, with a verifier that is one web page."
        ),
        button=_("Save"),
        back=reverse("organisation-settings", args=[organisation.slug]),
        is_plain_http=settings.PUBLIC_URL.startswith("http:"),
    )


def _look_up(lottery: Lottery, state: State, typed: str) -> NotedSeal:
    if not re.fullmatch("[0-9a-f]{64}", seal := read_seal(typed)):
        return NotedSeal(typed, "malformed")
    entry = lottery.journal.filter(hash=seal, n__lte=state.n).first()
    if entry is None:
        return NotedSeal(seal, "unknown")
    event = json.loads(entry.body)
    week = state.week(event.get("week", 0))
    withdrawn = event["type"] == "sealed" and (week is None or week.seal != seal)
    at = datetime.fromisoformat(event["at"])
    return NotedSeal(seal, "withdrawn" if withdrawn else "stands", event.get("week"), at)


def _chosen_week(state: State, asked: str, noted: NotedSeal | None) -> WeekRecord | None:
    if not asked:
        return state.week(noted.week) if noted and noted.week else state.latest
    if re.fullmatch("[0-9]{1,9}", asked):
        if week := state.week(int(asked)):
            return week
        if int(asked) == state.live_week:
            return None
    raise NotFound(_("This lottery has no draw for that week."))


def _explained(lottery: Lottery, result: Result) -> dict[str, Any]:
    week = result.record
    positions = workings.ticket_positions(week)
    turns = [
        {"shown": shown, "attempt": turn, "position": position, "cards_left": len(board.cards)}
        | {
            "card_position": turn.entropy
            and pick(f"{turn.seal}:{turn.entropy}", 1, len(board.cards))
        }
        for (shown, position), turn, board in zip(
            zip_longest(result.turns, positions), week.attempts, week.boards, strict=False
        )
    ]
    used = [turn.ticket_method for turn in week.attempts] or [week.ticket_method]
    used += [turn.card_method for turn in week.attempts if turn.card] or [week.card_method]
    seals = seals_of(lottery, week)
    ranges = workings.placed_ranges(week)
    named = [week.round, *(turn.round for turn in week.attempts)]
    return {
        "result": result,
        "week": week,
        "turns": turns,
        "moves": moves if any(moves := pot_moves(week)) else None,
        "ticket_method": used[0],
        "methods": set(used),
        "round_due": week.round and beacon.due(week.round),
        "rounds": [(number, relays.address(number)) for number in named if number],
        "ranges": ranges[:RANGES_SHOWN],
        "more_ranges": len(ranges) > RANGES_SHOWN,
        "stamped": stamps_of(lottery, seals),
        "notices": notices_of(lottery, week=week.number),
        "steps": [] if week.imported else _steps(week, {seal: n for seal, n, _reply in seals}),
    }


def _steps(week: WeekRecord, events: dict[str, int]) -> list[tuple[str, workings.Step]]:
    by_software = [(n, turn) for n, turn in enumerate(week.attempts, 1) if turn.entropy]

    def hashing(title: str, seal: str | None) -> tuple[str, workings.Step]:
        return title, workings.redo_seal(seal or "", events[seal or ""])

    steps = [hashing(_("The seal is the hash of the event that lists the tickets."), week.seal)]
    if week.entropy or by_software:
        title = _("Define the sampler: 1 + SHA-256 of “seed,i”, modulo the total.")
        steps.append((title, workings.Step(workings.PICK, "")))
    if week.entropy:
        title = _("The seal and the random value give each ticket's position in the list.")
        steps.append((title, workings.redo_tickets(week)))
    for n, turn in by_software:
        steps.append(hashing(_("The card's seal is the hash of the envelope's pick."), turn.seal))
        title = _("That seal and the card's random value choose among the cards left.")
        steps.append((title, workings.redo_card(week, n)))
    return steps
