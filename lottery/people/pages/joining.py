"""The ways into an organisation: founding it, or being invited."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from lottery.accounts.models import Organisation, Purpose, Role
from lottery.people import invitations, organisations
from lottery.people.links import find_link
from lottery.people.members import names_in
from lottery.people.pages.forms import FirstOrganisationForm, NewcomerForm, NewOrganisationForm
from lottery.people.pages.once import show_once, shown_once
from lottery.people.pages.sign_in import let_in
from lottery.people.users import find_user
from lottery.web.pages import PageRequest, errors_on, page


def _home_of(organisation: Organisation) -> str:
    return reverse("organisation", args=[organisation.slug])


@never_cache
@page("anyone")
def first_organisation(request: PageRequest, secret: str) -> HttpResponse:
    link = find_link(Purpose.SETUP, secret)
    form = FirstOrganisationForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            member = organisations.create_first_organisation(link=link, **form.cleaned_data)
            return let_in(request, member.user, _home_of(member.organisation))
    return render(request, "lottery/people/first_organisation.html", {"form": form})


@page("signed_in")
def new_organisation(request: PageRequest) -> HttpResponse:
    organisations.require_operator(request.user)
    form = NewOrganisationForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            made, issued = organisations.create_organisation(
                operator=request.user, **form.cleaned_data
            )
            messages.success(request, _("%s is created.") % made.name)
            if issued:
                return show_once(request, url=issued.url, email=issued.link.email)
            return redirect(_home_of(made))
    context = {
        "form": form,
        "invited": shown_once(request),
        "title": _("New organisation"),
        "intro": _(
            "Each organisation has its own people, lotteries and books, and sees no other's."
        ),
        "button": _("Create the organisation"),
        "back": reverse("home"),
    }
    return render(request, "lottery/people/new_organisation.html", context)


@never_cache
@page("anyone")
def invitation(request: PageRequest, secret: str) -> HttpResponse:
    link = find_link(Purpose.INVITATION, secret)
    assert link.organisation
    request.organisation = link.organisation
    account = find_user(link.email)
    is_signed_in = account is not None and account == request.user
    form = NewcomerForm(request.POST or None)
    if account:
        del form.fields["name"]
    if is_signed_in and request.method == "POST":
        invitations.accept_signed_in(invitation=link, user=request.user)
        return redirect(_home_of(link.organisation))
    if form.is_valid():
        with errors_on(form):
            member = invitations.accept_with_password(invitation=link, **form.cleaned_data)
            return let_in(request, member.user, _home_of(link.organisation))
    context = {
        "form": form,
        "email": link.email,
        "role": Role(link.role).label,
        "only": link.reach and names_in(link.organisation, link.reach),
        "is_signed_in": is_signed_in,
        "must_sign_in": invitations.must_sign_in(link),
    }
    return render(request, "lottery/people/invitation.html", context)
