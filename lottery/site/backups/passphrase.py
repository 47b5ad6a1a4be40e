"""The operator's page that switches encryption on, changes it, and shows its recovery sheet."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import CommonPasswordValidator
from django.core import signing
from django.db import connection, transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import clock
from lottery.accounts.models import User
from lottery.errors import BadInput, Conflict
from lottery.people.operators import record_everywhere
from lottery.people.organisations import require_operator
from lottery.site.backups import encryption, routine, wording
from lottery.site.backups.archive import Unusable
from lottery.site.backups.encryption import Key
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page

SHORTEST = 12


def _typed() -> forms.PasswordInput:
    return forms.PasswordInput({"autocomplete": "new-password"})


class NewPassphraseForm(forms.Form):
    passphrase = forms.CharField(
        label=gettext_lazy("New passphrase"),
        min_length=SHORTEST,
        max_length=200,
        widget=_typed(),
        help_text=gettext_lazy("At least 12 characters. Four or five unrelated words are best."),
    )
    again = forms.CharField(label=gettext_lazy("The same again"), widget=_typed())

    def clean(self) -> dict[str, Any]:
        first, again = (encryption.tidied(self.cleaned_data.get(name, "")) for name in self.fields)
        if self.errors:
            return self.cleaned_data
        is_common = first.lower() in CommonPasswordValidator().passwords or len(set(first)) < 5
        if is_common or encryption.is_recovery_key(first):
            self.add_error("passphrase", _("That is too easy to guess. Choose another."))
        elif first != again:
            self.add_error("again", _("The two aren’t the same. Type both again."))
        return self.cleaned_data


class UnlockForm(forms.Form):
    secret = forms.CharField(
        label=gettext_lazy("Passphrase or recovery key"),
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )


@transaction.atomic
def change_key(*, to: Key | None, instead_of: str, operator: User) -> None:
    """`instead_of` is the sheet that the operator saw in use, or nothing."""
    require_operator(operator)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('change the backup key'))")
    if (now := encryption.key_in_use()) != to and _sheet(now) != instead_of:
        detail = _("The passphrase was changed meanwhile, so nothing was done. Start again.")
        raise Conflict("backup_key_changed", detail)
    if now != to:
        encryption.use(to)
        kind = "on" if to else "off"
        record_everywhere("backup_key", account=operator.pk, kind=kind, sheet=_sheet(to or now))


@in_lane(REPORTS, only_writes=True)
@page("signed_in", atomic=False)
def encrypt_backups(request: PageRequest) -> HttpResponse:
    require_operator(request.user)
    key, sent = encryption.key_in_use(), request.POST
    if "printed" in sent or "stop" in sent:
        return _change(request)
    new = NewPassphraseForm(sent if "passphrase" in sent else None)
    unlock = UnlockForm(sent if "secret" in sent else None)
    if new.is_valid():
        # Nothing is encrypted to it until its sheet is printed.
        made, secret = Key.make(new.cleaned_data["passphrase"])
        offer = signing.dumps(astuple(made), salt=__name__)
        return _show_sheet(request, made, secret, offer=offer, in_use=_sheet(key))
    if key and unlock.is_valid():
        try:
            return _show_sheet(request, key, key.unlock(unlock.cleaned_data["secret"]))
        except Unusable as error:
            unlock.add_error("secret", wording.explain(error.code, key.sheet))
    context = {"in_use": _sheet(key), "new": new, "unlock": unlock}
    return render(request, "site/encrypt_backups.html", context)


def _change(request: PageRequest) -> HttpResponse:
    key = None
    if "printed" in request.POST:
        try:
            key = Key(*signing.loads(request.POST["printed"], salt=__name__))
        except signing.BadSignature:
            raise BadInput("printed", _("That button is out of date. Reload the page.")) from None
    change_key(to=key, instead_of=request.POST.get("in_use", ""), operator=request.user)
    # At once, since the passphrase before may have been forgotten.
    if problem := routine.back_up("manual"):
        messages.error(request, _("The backup failed: %s.") % problem)
    if key:
        messages.success(request, _("Backups are now encrypted. Keep sheet %s safe.") % key.sheet)
    else:
        messages.success(request, _("New backups aren’t encrypted. Keep the sheet for older ones."))
    return redirect("installation")


def _show_sheet(request: PageRequest, key: Key, secret: str, **context: str) -> HttpResponse:
    shown = {
        "sheet": key.sheet,
        "secret": secret,
        "groups": [secret[:16], *(secret[at : at + 6] for at in range(16, len(secret), 6))],
        "now": clock.now(),
        "venue": routine.local_venue(),
    }
    return render(request, "site/recovery_sheet.html", {**shown, **context})


def _sheet(key: Key | None) -> str:
    return key.sheet if key else ""
