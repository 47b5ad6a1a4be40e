"""The page behind a new installation's one-time link that restores a backup."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from lottery.accounts.models import Organisation, Purpose
from lottery.health import disk
from lottery.people.links import dead_link, find_link
from lottery.people.organisations import is_set_up
from lottery.people.tokens import digest
from lottery.site.backups import wording
from lottery.site.backups.archive import Unusable
from lottery.site.backups.handover import LARGEST, Handover, Status
from lottery.site.backups.passphrase import UnlockForm
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page

_TEMPLATE = "site/restore.html"


class UploadForm(forms.Form):
    """A request may be only 12 MB, so a script sends the file in pieces."""

    file = forms.FileField(
        label=gettext_lazy("Backup file"),
        help_text=gettext_lazy("The newest .zip on your USB stick, or a download. Up to 2 GB."),
    )
    offset = forms.IntegerField(min_value=0, required=False, widget=forms.HiddenInput)
    size = forms.IntegerField(min_value=0, required=False, widget=forms.HiddenInput)


class RestoreForm(UnlockForm):
    nothing_since = forms.BooleanField(
        label=gettext_lazy(
            "This computer replaces the old one, and nothing was sold or drawn after this backup"
        ),
        help_text=gettext_lazy(
            "Mail, scheduled draws and card payments then start at once, so never tick it for a "
            "trial. Otherwise each lottery waits for a manager to enter what happened since."
        ),
        required=False,
    )
    despite_audit = forms.BooleanField(
        label=gettext_lazy("Restore it though it fails its audit"), required=False
    )
    # Which backup the page showed, since another window may send another.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, status: Status) -> None:
        shown = status.taken_at.isoformat()
        self.is_stale = bool(data) and data.get("shown", shown) != shown
        initial = {"nothing_since": not status.hold, "shown": shown}
        super().__init__(None if self.is_stale else data, initial=initial)
        if not status.key:
            del self.fields["secret"]
        if status.problem != "audit":
            del self.fields["despite_audit"]


@never_cache
@in_lane(REPORTS, only_writes=True)
@page("anyone", atomic=False)
def restore(request: PageRequest, secret: str) -> HttpResponse:
    handover = Handover()
    status = handover.status()
    # With no query, since the database is locked meanwhile, and afterwards has no such link.
    if status and status.has_begun and constant_time_compare(status.link, digest(secret)):
        return _progress(request, status)
    link = find_link(Purpose.SETUP, secret)
    if is_set_up():
        raise dead_link()
    if not (settings.LISTENING_ON and settings.PRIVATE_DATABASE):
        return render(request, _TEMPLATE, {"needs_command": True, "secret": secret})
    with handover.turn():
        status = handover.status()
        if status and status.has_begun:
            return _progress(request, status)
        if "another" in request.POST:
            handover.clear()
            return redirect(request.path)
        if status is None or request.FILES:
            return _upload(request, handover, link.digest, secret)
        return _confirm(request, handover, status, link.digest)


def _upload(request: PageRequest, handover: Handover, link: str, secret: str) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid() and (problem := _take(handover, link, **form.cleaned_data)):
        form.add_error("file", problem)
    if request.POST.get("size"):
        problems = [str(words) for errors in form.errors.values() for words in errors]
        return JsonResponse({"problem": " ".join(problems)})
    if form.is_valid():
        return redirect(request.path)
    return render(request, _TEMPLATE, {"form": form, "secret": secret})


def _take(handover: Handover, link: str, file: Any, offset: int | None, size: int | None) -> str:
    offset, size = offset or 0, size or file.size
    if max(size, offset + file.size) > LARGEST:
        return _("That file is over 2 GB. Restore it with the command “chase-the-ace restore”.")
    if disk.free_megabytes() < (size - offset) / disk.MEGABYTE + disk.LEAST_MEGABYTES:
        return wording.explain("disk")
    if (received := handover.receive(file, offset=offset)) is None:
        return _("The upload was interrupted. Send the file again.")
    if received >= size:
        try:
            handover.finish_upload(name=file.name, link=link)
        except Unusable as error:
            return wording.explain(error.code)
    return ""


def _confirm(request: PageRequest, handover: Handover, status: Status, link: str) -> HttpResponse:
    form = RestoreForm(request.POST or None, status)
    sheet = status.key.sheet if status.key else ""
    if form.is_valid():
        given = form.cleaned_data
        try:
            secret = status.key.unlock(given["secret"]) if status.key else ""
        except Unusable as error:
            form.add_error("secret", wording.explain(error.code, sheet))
        else:
            hold, despite_audit = not given["nothing_since"], given.get("despite_audit", False)
            handover.ask(link=link, secret=secret, hold=hold, despite_audit=despite_audit)
            return redirect(request.path)
    problem = "replaced" if form.is_stale else status.problem
    context = {
        "form": form,
        "status": status,
        "sheet": sheet,
        "problem": problem and wording.explain(problem, sheet),
        "has_samples": Organisation.objects.exists(),
    }
    return render(request, _TEMPLATE, context)


def _progress(request: PageRequest, status: Status) -> HttpResponse:
    words, percent = _step(status)
    return render(request, _TEMPLATE, {"words": words, "percent": percent, "status": status})


def _step(status: Status) -> tuple[str, int]:
    """From the words that the `restore` command prints."""
    if status.stage == "restored":
        return _("Starting again, with the restored data…"), 95
    if rows := re.fullmatch(r"Loading the rows: (\d+)%", status.said):
        return _("Loading the records…"), 30 + int(rows[1]) * 4 // 10
    return {
        "Making the tables.": (_("Preparing the database…"), 15),
        "Checking the links between rows.": (_("Loading the records…"), 70),
        "Upgrading the data to this release.": (_("Upgrading the records to this release…"), 75),
        "Auditing.": (_("Auditing the books and the draws…"), 85),
    }.get(status.said, (_("Checking the backup…"), 5))
