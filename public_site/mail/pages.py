from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from lottery.errors import Conflict
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page
from public_site.mail import subscriptions


class SubscribeForm(forms.Form):
    email = forms.EmailField(
        label=_("Your email"), max_length=200, widget=forms.EmailInput({"autocomplete": "email"})
    )


def _show(request: PageRequest, **context: object) -> HttpResponse:
    return render(request, "public_site/mail/subscription.html", context)


@page("anyone", limit=subscriptions.REQUESTS)
def subscribe(request: PageRequest) -> HttpResponse:
    try:
        subscriptions.require_mail(request.lottery)
    except Conflict as refusal:
        return _show(request, closed_because=refusal.detail)
    form = SubscribeForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            subscriptions.subscribe(
                lottery=request.lottery, language=get_language(), **form.cleaned_data
            )
            return redirect(f"{request.path}?sent")
    return _show(request, stage="sent" if "sent" in request.GET else "ask", form=form)


@page("anyone")
@never_cache
def confirm(request: PageRequest, token: str) -> HttpResponse:
    """It takes a press of the button, because mail scanners open every link."""
    subscription = subscriptions.find_subscription(request.lottery, token)
    if request.method == "POST":
        subscriptions.confirm_subscription(lottery=request.lottery, token=token)
        return redirect(request.path)
    return _show(request, stage="confirmed" if subscription.confirmed_at else "confirm")


@csrf_exempt
@page("anyone", atomic=False)
@never_cache
def unsubscribe(request: PageRequest, token: str) -> HttpResponse:
    """RFC 8058: a mailbox posts here with no cookie, and must not be redirected."""
    if request.method == "POST":
        subscriptions.unsubscribe(lottery=request.lottery, token=token)
    is_on = request.lottery.subscriptions.filter(token=token).exists()
    return _show(request, stage="stop" if is_on else "stopped")
