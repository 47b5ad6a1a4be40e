"""The page for the folder that gets a copy of each backup."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from django import forms
from django.conf import settings
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.site.autostart.plans import is_wsl
from lottery.site.backups.wording import disk_cause
from lottery.site.folder import DataFolder
from lottery.site.options.forms import OptionsForm
from lottery.site.options.pages import operators_only, options_page
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, page

# Where Linux, macOS and WSL put a drive that is plugged in.
_DRIVES = re.compile(r"/(media|run/media|Volumes|mnt(?!/wsl))/")


def drives() -> list[str]:
    mounts = {part.mountpoint for part in psutil.disk_partitions(all=True)}
    return sorted(m for m in mounts if _DRIVES.match(m) and os.access(m, os.W_OK))


class FolderForm(OptionsForm):
    folder = forms.CharField(
        label=_("Folder"),
        required=False,
        max_length=1000,
        help_text=_("Its full path, on the computer that runs the app. Empty means no copy."),
    )
    names = {"folder": "CHASE_BACKUP_COPY"}

    def __init__(self, data: QueryDict | None) -> None:
        if data and data.get("drive"):
            data = data.copy()
            data["folder"] = str(data["drive"])
        super().__init__(data)

    def clean_folder(self) -> str:
        typed = self.cleaned_data["folder"].strip('"')
        if not typed:
            return ""
        if is_wsl() and re.match(r"[A-Za-z]:", typed):
            typed = f"/mnt/{typed[0].lower()}/" + typed[2:].replace("\\", "/")
        if not (folder := Path(typed)).is_absolute():
            raise forms.ValidationError(_("Give the full path, which begins with /."))
        try:
            if not folder.is_dir():
                missing = _("There is no such folder. Is the USB stick plugged in?")
                raise forms.ValidationError(missing)
            if folder.resolve().is_relative_to(DataFolder.chosen().path):
                own = _("That is the app’s own folder. Choose another drive.")
                raise forms.ValidationError(own)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"\n")
        except OSError as error:
            cause = _("The app can’t write there: %s.") % disk_cause(error.strerror or "")
            raise forms.ValidationError(cause) from None
        return str(folder)

    def what_is_unusual(self) -> Iterator[str]:
        folder, data = self.cleaned_data["folder"], DataFolder.chosen().path
        if not folder and self.saved.get("CHASE_BACKUP_COPY"):
            yield gettext("Backups will be kept only on this computer. Earlier copies stay.")
        if folder and data.exists() and Path(folder).stat().st_dev == data.stat().st_dev:
            yield gettext(
                "That folder is on the same disk as the app, so both could be lost together. It "
                "helps only if something else copies it away."
            )


@page("signed_in", atomic=False)
@operators_only
def second_folder(request: PageRequest) -> HttpResponse:
    form = FolderForm(posted(request))
    return options_page(
        request,
        form,
        doubts=form.what_is_unusual,
        done=gettext("Saved. It applies within a minute."),
        template="site/options/second_folder.html",
        title=_("Second copy"),
        intro=_("Each backup is copied here, so that it outlives this computer."),
        drives=drives(),
        launched=bool(settings.LISTENING_ON),
    )
