"""Uploading past weeks. The preview carries the file back, so nothing is kept until it is right."""

import hashlib
import json
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.forms import posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from office.history.columns import vocabulary
from office.history.preview import Preview
from office.history.services import check_importable, import_sheets
from office.sheets.choosing import SheetForm, carried, chosen_columns, for_a_page, uploaded
from office.sheets.columns import lay_out
from office.sheets.sheet import LARGEST_FILE, read_sheets

LABELS = {
    "week": _("Week"),
    "date": _("Date"),
    "sales": _("Sales"),
    "tickets": _("Number of tickets sold"),
    "weekly_prize": _("Weekly prize"),
    "pot": _("Running pot, at the draw"),
    "next_pot": _("Pot after the draw"),
    "beneficiary": _("Beneficiary’s share"),
    "ticket": _("Ticket drawn"),
    "series": _("Ticket’s series"),
    "envelope": _("Envelope"),
    "card": _("Card"),
    "suit": _("Card’s suit"),
    "cards_left": _("Cards left"),
}


class UploadForm(SheetForm):
    year = forms.IntegerField(
        label=_("Year of the first week"),
        help_text=_("Only if the dates have none."),
        min_value=1990,
        max_value=2100,
        required=False,
    )


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER, longest_text=2 * LARGEST_FILE)
def import_history(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    form = UploadForm(posted(request), uploaded(request))
    context: dict[str, Any] = {"form": form, "lottery": lottery, "labels": LABELS}
    try:
        check_importable(lottery)
    except Conflict as refusal:
        context["too_late"] = refusal.detail
    if form.is_valid():
        with errors_on(form):
            given, columns = dict(form.cleaned_data), chosen_columns(request)
            sheets, rules = read_sheets(given["file"]), lottery.latest_week().rules
            words = vocabulary(rules, lottery.currency, free=rules.is_free)
            context |= {
                "table": lay_out(sheets, words, columns),
                "previewed": carried(given["file"]),
            }
            reading = {"date_order": given["dates"] or None, "year": given["year"]}
            bring_in = partial(
                import_sheets, lottery, sheets, by=request.actor, columns=columns, **reading
            )
            found, seen = bring_in(dry_run=True), request.POST.get("seen")
            is_confirmed = bool(seen) and "again" not in request.POST
            # The rules or a column may have been changed since the preview.
            if is_confirmed and seen == _fingerprint(found):
                bring_in()
                messages.success(request, _("The earlier weeks are in."))
                return redirect("lottery", lottery.slug)
            context |= {"found": found, "seen": _fingerprint(found), "stale": is_confirmed}
            context |= {"reading": form, "notes": for_a_page(found.notes)}
            return render(request, "office/history/preview.html", context)
    if "table" in context:
        # The file is carried on, so its problems go beside its columns.
        fresh = UploadForm(auto_id="new_%s")
        context |= {"problems": form.problems, "reading": form, "form": fresh}
    return render(request, "office/history/upload.html", context)


def _fingerprint(found: Preview) -> str:
    """Without the notes, since what was inferred comes back as chosen."""
    return hashlib.sha256(json.dumps(found.as_json() | {"notes": []}).encode()).hexdigest()
