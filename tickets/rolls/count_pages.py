"""Counting paper: a range that comes back, and a whole week on one screen."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.models import Role
from lottery.errors import BadInput, Conflict
from lottery.web.doubts import is_sure
from lottery.web.forms import ReasonForm, form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED, Week
from tickets.rolls.bar import bar_starts
from tickets.rolls.counting import Sold, enter_week, find_tally, take_back, undo_tally
from tickets.rolls.doubts import doubts_about, undoing_doubts
from tickets.rolls.forms import NewBookForm, RowForm, TakeBackForm, WeekCashForm, WeekRowForm
from tickets.rolls.issuing import find_issue
from tickets.rolls.lookup import rolls_of, stretches
from tickets.rolls.models import Tally
from tickets.rolls.outstanding import doubtful_paper, is_entered
from tickets.rolls.register import register_roll

SPARE_ROWS = 2


@page(Role.HOST)
def back(request: PageRequest, issue_id: int) -> HttpResponse:
    lottery = request.lottery
    issue = find_issue(lottery, issue_id)
    initial = {"first": issue.roll.printed(issue.first)}
    form = TakeBackForm(posted(request), lottery.week(issue.week.number), initial=initial)
    if form.is_valid():
        with errors_on(form):
            tally = take_back(
                lottery=lottery, issue_id=issue_id, by=request.actor, **form.cleaned_data
            )
            if _is_kept(form, tally):
                _tell(request, tally)
                return redirect("rolls", lottery.slug)
    return render(request, "tickets/rolls/take_back.html", {"form": form, "issue": issue})


@page(Role.HOST)
def week_entry(request: PageRequest) -> HttpResponse:
    lottery, week = request.lottery, request.lottery.latest_week()
    form = WeekCashForm(posted(request), week, initial={"week": week.number})
    rows, spares = _rows(request, week)
    book = NewBookForm(posted(request), prefix="book") if request.actor.can(Role.MANAGER) else None
    every = [*rows, *spares, *([book] if book else [])]
    if all(each.is_valid() for each in [form, *every]) and (tally := _enter(request, form, every)):
        _tell(request, tally)
        return redirect("night", lottery.slug)
    context = {
        "form": form,
        "rows": rows,
        "spares": spares,
        "book": book,
        "every": [*every, form],
        "has_errors": any(each.errors for each in [*every, form]),
        "week": week,
        "is_entered": is_entered(week) and not any(doubtful_paper(week)),
        "is_open": week.state in UNSEALED,
        "entered": week.tallies.filter(issue=None, undone=False).order_by("pk"),
    }
    return render(request, "tickets/rolls/week_entry.html", context)


@page(Role.MANAGER)
def undo(request: PageRequest, tally_id: int) -> HttpResponse:
    tally = find_tally(request.lottery, tally_id)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(undo_tally, lottery=request.lottery, tally_id=tally_id, by=request.actor),
        then=reverse("rolls", args=[request.lottery.slug]),
        done=_("The count is undone. Enter it again before the seal."),
        doubts=lambda reason: undoing_doubts(tally),
        title=_("Undo the count of %s") % (tally.issue or _("the rolls at the bar")),
        intro=_(
            "Its tickets leave the draw and its takings leave the books, until it is entered again."
        ),
        button=_("Undo the count"),
    )


def _rows(request: PageRequest, week: Week) -> tuple[list[WeekRowForm], list[WeekRowForm]]:
    """One for each series on sale, starting where it last stopped, and a few to spare."""
    lottery = request.lottery
    everything = stretches(lottery, rolls_of(lottery))
    free = [stretch for stretch in everything if stretch.is_free]
    names = {stretch.roll.series: stretch.roll.name for stretch in free}
    starts = bar_starts(week, everything)
    initials = [{"series": series, "first": first} for series, first in starts.items()] or [{}]
    # Rows are found by their place, so those that were sent must all be read.
    sent = sum(name.endswith("-last") and name.startswith("row") for name in request.POST)
    padding: list[dict[str, str]] = [{}] * max(SPARE_ROWS, sent - len(initials))
    rows = [
        WeekRowForm(posted(request), names, prefix=f"row{place}", initial=initial)
        for place, initial in enumerate(initials + padding if names or sent else [])
    ]
    return rows[: len(initials)], rows[len(initials) :]


def _enter(request: PageRequest, form: WeekCashForm, rows: Sequence[RowForm]) -> Tally | None:
    """A refusal is shown on the row that caused it."""
    used = [row for row in rows if row.cleaned_data["last"]]
    if bool(used) == ("none" in request.POST):
        form.add_error(None, _("Give the last number sold, or else say that none were sold."))
        return None
    cash = {name: value for name, value in form.cleaned_data.items() if value is not None}
    number = cash.pop("week")
    blamed: Form = form
    try:
        with transaction.atomic():
            sold = []
            for row in used:
                typed = dict(row.cleaned_data)
                if isinstance(row, NewBookForm):
                    blamed = row
                    typed["series"] = _register(request, typed.pop("mark"), typed)
                sold.append(Sold(**typed))
            blamed = form
            tally = enter_week(
                lottery=request.lottery, number=number, sold=sold, by=request.actor, **cash
            )
            return tally if _is_kept(form, tally) else None
    except (BadInput, Conflict) as refusal:
        *path, field = (refusal.field or "").split(".")
        blamed = used[int(path[1])] if path else blamed
        blamed.add_error(field if field in blamed.fields else None, refusal.detail)
        return None


def _is_kept(form: Form, tally: Tally) -> bool:
    """A count is made in order to be judged, and rolled back while its doubts are unanswered."""
    is_kept = is_sure(form, doubts_about(tally))
    transaction.set_rollback(not is_kept)
    return is_kept


def _register(request: PageRequest, mark: str, typed: dict[str, str]) -> str:
    run: dict[str, Any] = {name: typed[name] for name in ("series", "first", "last")}
    return register_roll(lottery=request.lottery, by=request.actor, mark=mark, **run).series


def _tell(request: PageRequest, tally: Tally) -> None:
    lottery = request.lottery
    done = _("Recorded %(tickets)s paper tickets sold, for %(takings)s.") % {
        "tickets": formats.count(tally.tickets, lottery),
        "takings": formats.money(tally.takings, lottery),
    }
    if tally.is_declared:
        done += " " + _("No bundles were entered, so the app can't tell if money is missing.")
    if tally.cash_up:
        done += " " + _("A second person should sign for the cash, on the cash-up page.")
    messages.success(request, done)
