"""Uploading the members' list. Nothing is kept until its preview is agreed."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.web.forms import posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from office.files.download import download
from office.members.reading import MOST_MEMBERS, WORDS
from office.members.services import export_members, import_members
from office.sheets.choosing import SheetForm, carried, chosen_columns, uploaded
from office.sheets.columns import lay_out
from office.sheets.sheet import LARGEST_FILE, read_sheets

LABELS = {
    "number": _("Member's number"),
    "name": _("Name"),
    "first_name": _("First name"),
    "last_name": _("Last name"),
    "email": _("Email"),
    "phone": _("Phone"),
    "paid": _("Paid up"),
    "paid_until": _("Paid until"),
}


class UploadForm(SheetForm):
    field_order = ["file", "missing"]

    missing = forms.ChoiceField(
        label=_("Members who aren't in the file"),
        choices=[
            ("keep", _("Leave them as they are")),
            ("unpaid", _("Mark them as not paid up")),
            ("remove", _("Take them off the list")),
        ],
    )


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER, longest_text=2 * LARGEST_FILE)
def upload(request: PageRequest) -> HttpResponse:
    form = UploadForm(posted(request), uploaded(request))
    context: dict[str, Any] = {"form": form, "labels": LABELS, "most": MOST_MEMBERS}
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            sheets = read_sheets(given["file"], WORDS.most_rows)
            table = lay_out(sheets, WORDS, chosen_columns(request))
            context |= {"table": table, "previewed": carried(given["file"])}
            bring_in = partial(
                import_members,
                organisation=request.organisation,
                table=table,
                by=request.actor,
                missing=given["missing"],
                date_order=given["dates"] or None,
            )
            context["update"] = bring_in(dry_run=True)
            if "seen" in request.POST:
                bring_in(seen=request.POST["seen"])
                messages.success(request, _("The members' list is up to date."))
                return redirect("club-members", request.organisation.slug)
    context["problems"] = form.problems
    return render(request, "office/members/upload.html", context)


@in_lane(REPORTS)
@page(Role.MANAGER)
def export(request: PageRequest) -> HttpResponseBase:
    write = partial(export_members, organisation=request.organisation, by=request.actor)
    return download("club-members.csv", write)
