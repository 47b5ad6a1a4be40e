"""Uploading past weeks. The preview carries the file back, so nothing is kept until it is right."""

import base64
import hashlib
import json
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.forms import posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from office.history.preview import Preview
from office.history.services import check_importable, import_file
from office.history.sheet import LARGEST_FILE


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet"),
        help_text=_("CSV or xlsx, up to 1 MB."),
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    dates = forms.ChoiceField(
        label=_("Dates such as 01/02/2024"),
        required=False,
        choices=[
            ("", _("Work it out from the file")),
            ("dmy", _("Day first")),
            ("mdy", _("Month first")),
            ("ymd", _("Year first")),
        ],
    )

    def clean_file(self) -> bytes:
        return bytes(self.cleaned_data["file"].read(LARGEST_FILE + 1))


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER, longest_text=2 * LARGEST_FILE)
def import_history(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    form = UploadForm(posted(request), _files(request))
    context: dict[str, Any] = {"form": form, "lottery": lottery}
    try:
        check_importable(lottery)
    except Conflict as refusal:
        context["too_late"] = refusal.detail
    if form.is_valid():
        with errors_on(form):
            file, order = form.cleaned_data["file"], form.cleaned_data["dates"] or None
            asked = {"lottery": lottery, "file": file, "date_order": order, "by": request.actor}
            found = import_file(**asked, dry_run=True)
            # The rules may have been changed since the preview.
            if request.POST.get("seen") == _fingerprint(found):
                import_file(**asked)
                messages.success(request, _("The earlier weeks are in."))
                return redirect("lottery", lottery.slug)
            context |= {"found": found, "seen": _fingerprint(found), "stale": "seen" in form.data}
            context["previewed"] = base64.urlsafe_b64encode(file).decode()
            return render(request, "office/history/preview.html", context)
    for problem in form.errors.pop("file", []):
        for line in str(problem).splitlines():
            form.add_error("file", line)
    return render(request, "office/history/upload.html", context)


def _files(request: PageRequest) -> Any:
    with suppress(KeyError, ValueError):
        previewed = base64.urlsafe_b64decode(request.POST["previewed"])
        return {"file": SimpleUploadedFile("previewed", previewed)}
    return request.FILES or None


def _fingerprint(found: Preview) -> str:
    return hashlib.sha256(json.dumps(found.as_json()).encode()).hexdigest()
