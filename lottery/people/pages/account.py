"""A person's own account. These pages check a password, so they run their own transactions."""

import textwrap

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.people import second_factor as two_step
from lottery.people.pages.forms import ChangePasswordForm, ConfirmForm, DetailsForm, SwitchOnForm
from lottery.people.pages.once import show_once, shown_once
from lottery.people.pages.sign_in import next_page
from lottery.people.passwords import set_password
from lottery.people.sign_in import confirm_password
from lottery.people.users import change_details
from lottery.web.pages import PageRequest, errors_on, page


@page("signed_in", atomic=False)
def account(request: PageRequest) -> HttpResponse:
    user = request.user
    form = DetailsForm(request.POST or None, initial={"name": user.name, "email": user.email})
    if form.is_valid():
        with errors_on(form, atomic=False):
            confirm_password(user, form.cleaned_data.pop("current_password"))
            change_details(user=user, **form.cleaned_data)
            messages.success(request, _("Your details are saved."))
            return redirect("account")
    memberships = user.memberships.select_related("organisation").order_by("organisation__name")
    context = {"form": form, "memberships": memberships}
    return render(request, "lottery/people/account.html", context)


@page("signed_in", atomic=False)
def change_password(request: PageRequest) -> HttpResponse:
    form = ChangePasswordForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            confirm_password(request.user, form.cleaned_data["current_password"])
            set_password(request.user, form.cleaned_data["password"])
            update_session_auth_hash(request, request.user)
            messages.success(request, _("Your password is changed. Other devices are signed out."))
            return redirect("account")
    return render(request, "lottery/people/change_password.html", {"form": form})


@page("signed_in", atomic=False)
def second_factor(request: PageRequest) -> HttpResponse:
    is_moving = "new_phone" in request.GET
    return (
        _manage(request) if request.user.has_second_factor and not is_moving else _set_up(request)
    )


def _set_up(request: PageRequest) -> HttpResponse:
    user = request.user
    key = request.session.setdefault("new_totp_key", two_step.new_key())
    form = SwitchOnForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            confirm_password(user, form.cleaned_data["current_password"])
            codes = two_step.switch_on(user=user, key=key, code=form.cleaned_data["code"])
            del request.session["new_totp_key"]
            update_session_auth_hash(request, user)
            return show_once(request, codes=codes, next=next_page(request, "/account/"))
    context = {
        "form": form,
        "spaced_key": " ".join(textwrap.wrap(key, 4)),
        "address": two_step.app_address(user, key),
        "required_by": user.memberships.filter(organisation__requires_second_factor=True).first(),
    }
    return render(request, "lottery/people/second_factor_set_up.html", context)


def _manage(request: PageRequest) -> HttpResponse:
    user = request.user
    form = ConfirmForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            confirm_password(user, form.cleaned_data["current_password"])
            if "off" not in request.POST:
                codes = two_step.new_recovery_codes(user=user)
                return show_once(request, codes=codes, next="/account/")
            two_step.switch_off(user=user)
            update_session_auth_hash(request, user)
            messages.success(request, _("Two-step sign-in is off."))
            return redirect("account")
    context = {"form": form, "recovery": shown_once(request)}
    return render(request, "lottery/people/second_factor.html", context)
