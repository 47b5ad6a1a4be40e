"""The operator's settings: one page that says how each stands, and a page to change each."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from lottery.people.organisations import require_operator
from lottery.site.options import applying, store, values
from lottery.site.options.forms import OptionsForm
from lottery.web.doubts import is_sure
from lottery.web.pages import PageRequest, errors_on, page


@page("signed_in")
def overview(request: PageRequest) -> HttpResponse:
    require_operator(request.user)
    # Another process may have saved a moment ago.
    applying.refresh()
    context = {
        "address": settings.PUBLIC_URL,
        "address_fixed_by": values.fixed_by("CHASE_PUBLIC_URL"),
        "copy_folder": settings.BACKUP_COPY_DIR,
        "copy_fixed_by": values.fixed_by("CHASE_BACKUP_COPY"),
    }
    return render(request, "site/options/overview.html", context)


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
    back = reverse("installation-settings")
    if form.is_valid() and is_sure(form, doubts()):
        with errors_on(form):
            store.save(form.changes(), by=request.user)
        if not form.errors:
            applying.refresh()
            messages.success(request, done)
            return redirect(back)
    return render(request, template, {"form": form, "back": back, **context})
