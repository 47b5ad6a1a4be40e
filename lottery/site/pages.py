"""Pages about the installation itself, which belong to no organisation."""

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.errors import Conflict, NotFound
from lottery.people.organisations import require_operator
from lottery.site.autostart.plans import is_wsl
from lottery.site.backups import encryption, routine, shelf
from lottery.site.folder import DataFolder
from lottery.site.health import troubles
from lottery.site.options import applying, wifi
from lottery.web import address
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page


@page("signed_in")
def wifi_help(request: PageRequest) -> HttpResponse:
    # The switch may have been pressed a moment ago, in another process.
    applying.refresh()
    context = {
        "reach": address.public_reach(),
        "address": address.public_url("/"),
        "wifi": wifi.facts(),
        "is_wsl": is_wsl(),
    }
    return render(request, "site/wifi.html", context)


@in_lane(REPORTS, only_writes=True)
@page("signed_in", atomic=False)
def installation(request: PageRequest) -> HttpResponse:
    require_operator(request.user)
    if request.method == "POST":
        if "clock" in request.POST:
            troubles.accept_clock()
        elif problem := routine.back_up("manual"):
            raise Conflict("backup_failed", _("The backup failed: %s.") % problem)
        else:
            messages.success(request, _("Backed up. It is first in the list."))
        return redirect("installation")
    folder = DataFolder.chosen()
    context = {
        "troubles": troubles.current(),
        "backups": shelf.listed(folder.backups),
        "key": encryption.key_in_use(),
        "folder": folder,
        "copy_folder": settings.BACKUP_COPY_DIR,
        "venue": routine.local_venue(),
    }
    return render(request, "site/installation.html", context)


@page("signed_in")
def download(request: PageRequest, name: str) -> FileResponse:
    """A backup holds every organisation's data, so managing one of them isn't enough."""
    require_operator(request.user)
    for backup in shelf.listed(DataFolder.chosen().backups):
        if backup.file.name == name:
            return FileResponse(backup.file.open("rb"), as_attachment=True)
    raise NotFound(_("That backup is no longer kept. Choose a newer one."))
