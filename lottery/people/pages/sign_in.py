from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from lottery import clock
from lottery.accounts.models import Purpose, User
from lottery.people import passwords
from lottery.people.links import find_link
from lottery.people.pages.forms import CodeForm, EmailForm, NewPasswordForm, SignInForm
from lottery.people.second_factor import check_code
from lottery.people.sign_in import authenticate, remember_browser
from lottery.web.lanes import PASSWORDS, in_lane
from lottery.web.limits import Limit
from lottery.web.pages import PageRequest, errors_on, page

SECONDS_TO_GIVE_CODE = 600
RESET_REQUESTS = Limit("reset-requests", 100, minutes=10)


def next_page(request: PageRequest, otherwise: str = "/") -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else otherwise


def let_in(request: PageRequest, user: User, destination: str) -> HttpResponse:
    """After a password or a link. Neither is enough for an account with a second factor."""
    if not user.has_second_factor:
        return _start_session(request, user, destination)
    request.session.cycle_key()
    request.session["halfway"] = {
        "user": user.pk,
        "secrets": user.get_session_auth_hash(),
        "until": clock.now().timestamp() + SECONDS_TO_GIVE_CODE,
    }
    return redirect(f"{reverse('sign-in-code')}?{urlencode({'next': destination})}")


@in_lane(PASSWORDS, only_writes=True)
@never_cache
@page("anyone", atomic=False)
def sign_in(request: PageRequest) -> HttpResponse:
    form = SignInForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            return let_in(request, authenticate(request, **form.cleaned_data), next_page(request))
    return render(request, "lottery/people/sign_in.html", {"form": form})


@never_cache
@page("anyone", atomic=False)
def ask_for_code(request: PageRequest) -> HttpResponse:
    user = _halfway_user(request)
    if user is None:
        return redirect("sign-in")
    form = CodeForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            check_code(user=user, code=form.cleaned_data["code"])
            del request.session["halfway"]
            return _start_session(request, user, next_page(request))
    return render(request, "lottery/people/code.html", {"form": form})


@page("anyone", atomic=False)
def sign_out(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        logout(request)
        messages.success(request, _("You are signed out."))
        return redirect("sign-in")
    return render(request, "lottery/people/sign_out.html")


@page("anyone", limit=RESET_REQUESTS)
def forgotten_password(request: PageRequest) -> HttpResponse:
    form = EmailForm(request.POST or None)
    if settings.MAIL_CONFIGURED and form.is_valid():
        passwords.mail_reset_link(email=form.cleaned_data["email"])
        messages.success(request, _("If that address has an account, a link is on its way to it."))
        return redirect("sign-in")
    context = {"form": form, "can_mail": settings.MAIL_CONFIGURED}
    return render(request, "lottery/people/forgotten.html", context)


@never_cache
@page("anyone")
def reset_password(request: PageRequest, secret: str) -> HttpResponse:
    link = find_link(Purpose.RESET, secret)
    form = NewPasswordForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            user = passwords.reset_password(link=link, password=form.cleaned_data["password"])
            messages.success(request, _("Your password is changed."))
            return let_in(request, user, "/")
    return render(request, "lottery/people/reset.html", {"form": form, "email": link.email})


def _halfway_user(request: PageRequest) -> User | None:
    halfway = request.session.get("halfway")
    if not halfway or halfway["until"] < clock.now().timestamp():
        return None
    user = User.objects.get(pk=halfway["user"])
    return user if user.get_session_auth_hash() == halfway["secrets"] else None


def _start_session(request: PageRequest, user: User, destination: str) -> HttpResponse:
    login(request, user, settings.AUTHENTICATION_BACKENDS[0])
    response = HttpResponseRedirect(destination)
    remember_browser(request, response, user)
    return response
