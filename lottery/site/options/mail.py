"""The mail server's page. It tests before it saves, so a slip doesn't stop mail that works."""

import re
from email.utils import parseaddr
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import validate_email
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery.encryption import decrypted, encrypted
from lottery.outbox.mail import try_again_now
from lottery.site.options import store, values
from lottery.site.options.forms import OptionsForm
from lottery.site.options.mail_trial import send_test
from lottery.site.options.pages import operators_only, save_and_say
from lottery.web.address import reach
from lottery.web.doubts import is_sure
from lottery.web.forms import posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page

_VERBATIM = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}
# A name, whose last part begins with a letter, or an IPv4 number.
_HOST = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}|([0-9]{1,3}\.){3}[0-9]{1,3}")
_TYPED = "a mail password that was typed"


class MailForm(OptionsForm):
    host = forms.CharField(
        label=_("Mail server"),
        max_length=253,
        help_text=_("Your mail provider calls it the SMTP server. Gmail’s is smtp.gmail.com."),
        widget=forms.TextInput(_VERBATIM),
    )
    user = forms.CharField(
        label=_("User name"),
        required=False,
        max_length=254,
        help_text=_("Usually the account’s email address."),
        widget=forms.TextInput(_VERBATIM),
    )
    password = forms.CharField(
        label=_("Mail password"),
        required=False,
        strip=False,
        max_length=1000,
        help_text=_("For Gmail, an app password. It is never shown again."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    security = forms.ChoiceField(
        label=_("Encryption"),
        required=False,
        choices=[("starttls", "STARTTLS"), ("tls", "TLS"), ("none", _("Not encrypted"))],
    )
    port = forms.IntegerField(
        label=_("Port"),
        required=False,
        min_value=1,
        max_value=65535,
        help_text=_("Leave it empty for 587, or 465 with TLS."),
    )
    sender = forms.CharField(
        label=_("Sender’s address"),
        required=False,
        max_length=254,
        help_text=_("Leave it empty to send from the user name."),
    )
    daily_limit = forms.IntegerField(
        label=_("Most messages in a day"),
        required=False,
        min_value=1,
        max_value=10**9,
        help_text=_("The last of them are kept for winners and receipts. Gmail’s 500 is known."),
    )
    to = forms.EmailField(label=_("Send the test to"))
    # A password that was typed comes back in this, encrypted, when the form is shown again.
    typed = forms.CharField(required=False, widget=forms.HiddenInput)

    names = {
        "host": "CHASE_MAIL_HOST",
        "user": "CHASE_MAIL_USER",
        "password": "CHASE_MAIL_PASSWORD",
        "security": "CHASE_MAIL_SECURITY",
        "port": "CHASE_MAIL_PORT",
        "sender": "CHASE_MAIL_FROM",
        "daily_limit": "CHASE_MAIL_DAILY_LIMIT",
    }

    def __init__(self, request: PageRequest) -> None:
        data, self._purpose = posted(request), f"{_TYPED} by {request.user.pk}"
        # Emptying the user name too is how a password is taken back.
        if data and (data.get("password") or not data.get("user")):
            data = data.copy()
            data["typed"] = encrypted(self._purpose, request.POST.get("password", ""))
        super().__init__(data, initial={"to": request.user.email})
        self.initial["security"] = self.initial.get("security", "starttls").lower()
        if not self.is_fixed and (self.data.get("typed") or self.saved.get("CHASE_MAIL_PASSWORD")):
            self.fields["password"].help_text = _("Leave it empty to keep the one that you gave.")

    def clean_host(self) -> str:
        host = self.cleaned_data["host"].lower()
        if not (self.is_fixed or _HOST.fullmatch(host)):
            raise forms.ValidationError(_("Give only the server’s name, such as smtp.gmail.com."))
        return str(host)

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if self.errors or self.is_fixed:
            return fields
        sender = fields["sender"] or fields["user"]
        try:
            validate_email(parseaddr(sender)[1] if sender.isprintable() else "")
        except forms.ValidationError:
            self.add_error("sender", _("Enter an email address, such as pat@example.org."))
        typed = decrypted(self._purpose, fields["typed"]) if fields["typed"].isascii() else ""
        fields["password"] = typed or self._saved_password()
        if fields["user"] and not fields["password"]:
            self.add_error("password", _("Type the password for this server and user name."))
        elif typed and not fields["user"]:
            self.add_error("user", _("A password needs its user name."))
        elif typed and fields["security"] == "none" and reach(fields["host"]) == "anywhere":
            self.add_error("security", _("Choose encryption, or anyone could read the password."))
        return fields

    def _saved_password(self) -> str:
        """Only for where it already goes, or a server of one's own would be shown it."""
        is_same = not {"host", "user", "security"} & set(self.changed_data)
        return self.saved.get("CHASE_MAIL_PASSWORD", "") if is_same else ""


@in_lane(REPORTS, only_writes=True)
@page("signed_in", atomic=False)
@operators_only
def mail(request: PageRequest) -> HttpResponse:
    if "off" in request.POST:
        unset = {name: "" for name in values.MAIL if not values.fixed_by(name)}
        store.save(unset | {"CHASE_MAIL_HOST": ""}, by=request.user)
        messages.success(request, _("Mail is switched off."))
        return redirect("installation-settings")
    form = MailForm(request)
    if form.is_valid():
        to = form.cleaned_data["to"]
        problem = send_test(values.under_environment(form.changes()), to)
        taken = _("The server took the test. Look for it at %s, and in the junk folder.") % to
        if form.is_fixed:
            (messages.error if problem else messages.success)(request, " ".join(problem) or taken)
            return redirect(request.path)
        anyway = str(
            _("The test wasn’t sent. If you save this anyway, mail is kept and tried again.")
        )
        if is_sure(form, [problem[0], anyway] if problem else []):
            done = _("Saved, though the test wasn’t sent.") if problem else f"{_('Saved.')} {taken}"
            response = save_and_say(request, form.changes(), str(done))
            try_again_now()
            return response
        # A reply may differ each time, so it is shown but isn't part of what is ticked.
        vars(form)["doubts"][1:1] = problem[1:]
    context = {"form": form, "back": reverse("installation-settings"), "title": _("Mail server")}
    return render(request, "site/options/mail.html", context)
