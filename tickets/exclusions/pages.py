from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from lottery import formats
from lottery.accounts.models import Role
from lottery.web.pages import PageRequest, errors_on, page, posted_number
from tickets.buyers.excluded import exclusions_of
from tickets.exclusions import services as exclusions


class ExclusionForm(forms.Form):
    contact = forms.CharField(
        label=_("Email and phone"),
        max_length=200,
        help_text=_("Every address and number that is used to buy tickets, with commas between."),
    )
    name = forms.CharField(label=_("Name"), max_length=100, required=False)
    months = forms.TypedChoiceField(
        label=_("For how long"),
        coerce=int,
        choices=[(6, _("Six months")), (12, _("One year")), (60, _("Five years"))],
        widget=forms.RadioSelect,
    )


@page("anyone", limit=exclusions.REQUESTS)
def exclude_self(request: PageRequest) -> HttpResponse:
    lottery, form = request.lottery, ExclusionForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            until = exclusions.exclude_self(lottery=lottery, **form.cleaned_data)
            news = _("Done. We won't sell you tickets until %s.") % formats.day(until, lottery)
            messages.success(request, news)
            return redirect(f"{request.path}?done")
    context = {"form": form, "done": "done" in request.GET, "can_mail": settings.MAIL_CONFIGURED}
    return render(request, "tickets/buyers/exclude_self.html", context)


@page("anyone")
def confirm_exclusion(request: PageRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        exclusions.confirm_exclusion(lottery=request.lottery, token=token)
        return redirect(request.path)
    context = {"exclusion": exclusions.find_exclusion(request.lottery, token)}
    return render(request, "tickets/buyers/confirm_exclusion.html", context)


@page(Role.MANAGER)
def excluded(request: PageRequest) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    if lifted := posted_number(request, "lift"):
        exclusions.lift_exclusion(organisation=organisation, exclusion_id=lifted, by=by)
        messages.success(request, _("That self-exclusion is lifted."))
        return redirect(request.path)
    form = ExclusionForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            exclusions.exclude_buyer(organisation=organisation, by=by, **form.cleaned_data)
            messages.success(request, _("Recorded. The till and online orders now refuse them."))
            return redirect(request.path)
    listed = exclusions_of(organisation.pk).order_by("-pk")
    context = {"form": form, "listed": Paginator(listed, 50).get_page(request.GET.get("page"))}
    return render(request, "tickets/buyers/excluded.html", context)
