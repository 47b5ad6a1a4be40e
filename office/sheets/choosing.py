"""The part of a page on which a person sees what each column was taken to mean, and changes it."""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from office.sheets.sheet import LARGEST_FILE


class SheetForm(forms.Form):
    largest = LARGEST_FILE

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
        """With one byte too many, if it has them, so that the reader refuses it."""
        return bytes(self.cleaned_data["file"].read(self.largest + 1))

    @property
    def problems(self) -> list[str]:
        return for_a_page(error for each in self.errors.values() for error in each)


def chosen_columns(request: HttpRequest) -> dict[str, str]:
    """From `office/sheets/columns.html`, which takes a `table` and the `labels` of its meanings."""
    return {
        name.replace("-", " "): meaning
        for name, meaning in request.POST.items()
        if re.fullmatch("column-[0-9]+", name) and meaning and isinstance(meaning, str)
    }


def carried(file: bytes) -> str:
    """For the hidden field `previewed`, so that nothing is kept until it is right."""
    return base64.urlsafe_b64encode(file).decode()


def uploaded(request: HttpRequest) -> Any:
    """A form's files, where `file` is a new upload or the one that the page carried back."""
    with suppress(KeyError, ValueError):
        previewed = base64.urlsafe_b64decode(request.POST["previewed"])
        return {"file": SimpleUploadedFile("previewed", previewed)}
    return request.FILES or None


def for_a_page(messages: Iterable[object]) -> list[str]:
    """One for each line, without the command's options, since a page has fields for those."""
    lines = (line for message in messages for line in str(message).splitlines())
    return [re.sub(r' \(--\w+( ".*")?[^()]*\)', "", line) for line in lines]
