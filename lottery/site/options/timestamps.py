"""The operator's page for outside timestamps."""

import secrets

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.timestamps import sweep
from draws.timestamps.asking import CAUSES, ask_all
from draws.timestamps.models import AuthorityFailure
from lottery.site.options import values
from lottery.site.options.forms import OptionsForm
from lottery.site.options.pages import operators_only, options_page
from lottery.web.forms import posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page


class AuthoritiesForm(OptionsForm):
    names = {"authorities": "CHASE_TIMESTAMP_AUTHORITIES"}

    authorities = forms.CharField(
        label=gettext_lazy("Authorities’ addresses"),
        required=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "autocapitalize": "none"}),
        help_text=gettext_lazy("Up to five RFC 3161 addresses. Leave it empty to stop stamping."),
    )

    def clean_authorities(self) -> str:
        typed = " ".join(self.cleaned_data["authorities"].split())
        try:
            values.timestamps({self.names["authorities"]: typed})
        except ImproperlyConfigured:
            said = _(
                "Give up to five addresses such as https://tsa.example.org/, with no password."
            )
            raise forms.ValidationError(said) from None
        return typed


@in_lane(REPORTS, only_writes=True)
@page("signed_in", atomic=False)
@operators_only
def timestamps(request: PageRequest) -> HttpResponse:
    if "test" in request.POST:
        return _test(request)
    failures = dict(AuthorityFailure.objects.values_list("authority", "cause"))
    standing = [
        (authority, sweep.unstamped(authority).count(), CAUSES.get(failures.get(authority, "")))
        for authority in settings.TIMESTAMP_AUTHORITIES
    ]
    form = AuthoritiesForm(posted(request))
    return options_page(
        request,
        form,
        done=_("Saved."),
        doubts=lambda: _doubts(form.cleaned_data["authorities"].split()),
        template="site/options/timestamps.html",
        title=_("Outside timestamps"),
        intro=_(
            "An outside authority can sign the time of each seal and pick, so that buyers needn’t "
            "trust this computer’s clock. It is sent only a hash. A draw never waits for it, and a "
            "night with no internet is stamped later."
        ),
        standing=standing,
    )


def _doubts(authorities: list[str]) -> list[str]:
    """A new address is tried, since a mistyped one would show only after a draw had gone by."""
    new = [each for each in authorities if each not in settings.TIMESTAMP_AUTHORITIES]
    answers = ask_all({authority: [secrets.token_bytes()] for authority in new})
    return sorted(f"{each.authority} — {CAUSES[each.cause]}" for each in answers if each.cause)


def _test(request: PageRequest) -> HttpResponse:
    wanted = {authority: [secrets.token_bytes()] for authority in settings.TIMESTAMP_AUTHORITIES}
    for answer in ask_all(wanted):
        sweep.note(answer)
        if answer.reply:
            messages.success(request, _("%s gave a timestamp.") % answer.authority)
    return redirect(request.path)
