"""The operator's settings: one page that says how each stands, and a page to change each."""

from collections.abc import Callable, Iterable
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.people import operators
from lottery.people.organisations import require_operator
from lottery.site.backups import routine, shelf
from lottery.site.options import applying, store, values, wifi
from lottery.site.options.forms import OptionsForm
from lottery.web.doubts import is_sure
from lottery.web.pages import PageRequest, errors_on, page

View = Callable[[PageRequest], HttpResponse]


def operators_only(view: View) -> View:
    """Goes inside `@page`."""

    @wraps(view)
    def guarded(request: PageRequest) -> HttpResponse:
        require_operator(request.user)
        # Another process may have saved a moment ago.
        applying.refresh()
        return view(request)

    return guarded


@page("signed_in")
@operators_only
def overview(request: PageRequest) -> HttpResponse:
    if wanted := request.POST.get("wifi"):
        wifi.switch(request, on=wanted == "on")
        return redirect("wifi-help")
    if decision := request.POST.get("restored"):
        store.decide_waiting(use=decision == "use", by=request.user)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    copy_folder = settings.BACKUP_COPY_DIR
    context = {
        "waiting": store.waiting(),
        "wifi": wifi.facts(),
        "mail_host": settings.EMAIL_HOST,
        "mail_from": settings.DEFAULT_FROM_EMAIL,
        "mail_fixed_by": values.fixed_by("CHASE_MAIL_HOST"),
        "address": settings.PUBLIC_URL,
        "address_fixed_by": values.fixed_by("CHASE_PUBLIC_URL"),
        "authorities": settings.TIMESTAMP_AUTHORITIES,
        "copy_folder": copy_folder,
        "copy_fixed_by": values.fixed_by("CHASE_BACKUP_COPY"),
        "copies": shelf.listed(copy_folder) if copy_folder else [],
        "venue": routine.local_venue(),
        "operators": operators.current(),
    }
    return render(request, "site/options/overview.html", context)


def save_and_say(request: PageRequest, changes: values.Given, done: str) -> HttpResponse:
    store.save(changes, by=request.user)
    applying.refresh()
    messages.success(request, done)
    return redirect("installation-settings")


def options_page(
    request: PageRequest,
    form: OptionsForm,
    *,
    done: str,
    doubts: Callable[[], Iterable[str]] = tuple,
    template: str = "site/options/form.html",
    **context: object,
) -> HttpResponse:
    """For a view with `atomic=False`. The plain template takes `title` and `intro`."""
    require_operator(request.user)
    if form.is_valid() and is_sure(form, doubts()):
        with errors_on(form, atomic=False):
            return save_and_say(request, form.changes(), done)
    context |= {"form": form, "back": reverse("installation-settings")}
    return render(request, template, context)
