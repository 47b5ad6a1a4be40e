from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.people.pages.forms import TokenForm
from lottery.people.pages.once import show_once, shown_once
from lottery.people.tokens import create_token, revoke_token, visible_tokens
from lottery.web.pages import PageRequest, errors_on, page, posted_number


@page("member")
def tokens(request: PageRequest) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    if token_id := posted_number(request, "revoke"):
        revoke_token(organisation=organisation, token_id=token_id, by=by)
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            token, secret = create_token(organisation=organisation, by=by, **form.cleaned_data)
            return show_once(request, name=token.name, secret=secret)
    context = {
        "form": form,
        "tokens": visible_tokens(organisation=organisation, by=by),
        "new": shown_once(request),
    }
    return render(request, "lottery/people/tokens.html", context)
