from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lottery.accounts.actor import Actor, Reach
from lottery.accounts.models import Role
from lottery.weeks.models import Lottery

ROLES = [
    (Role.SELLER, _("Seller: sells tickets")),
    (Role.HOST, _("Host: also runs draw nights and card tables")),
    (Role.AUDITOR, _("Auditor: reads everything, changes nothing")),
    (Role.MANAGER, _("Manager: may do it all")),
]


def _email(autocomplete: str = "username", **options: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": autocomplete, "autocapitalize": "none"})
    return forms.EmailField(
        **{"label": _("Email address"), **options}, max_length=254, widget=widget
    )


def _name() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name"})
    return forms.CharField(label=_("Your name"), max_length=100, widget=widget)


def _password(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=200, strip=False, widget=widget, **options)


def _new_password() -> forms.CharField:
    advice = _("At least 10 characters. Three unrelated words work well.")
    return _password(_("Choose a password"), "new-password", help_text=advice)


def _code(**options: Any) -> forms.CharField:
    widget = forms.TextInput(
        {"autocomplete": "one-time-code", "autocapitalize": "none", "class": "big"}
    )
    return forms.CharField(label=_("Code"), max_length=40, widget=widget, **options)


class EmailForm(forms.Form):
    email = _email()


class SignInForm(EmailForm):
    error_heading = _("You aren't signed in yet.")
    password = _password(_("Password"), "current-password")


class CodeForm(forms.Form):
    error_heading = SignInForm.error_heading
    code = _code(help_text=_("Six digits from your authenticator app, or a recovery code."))


class NameForm(forms.Form):
    name = _name()


class NewPasswordForm(forms.Form):
    password = _new_password()


class NewcomerForm(NewPasswordForm, NameForm):
    pass


class FirstOrganisationForm(NewcomerForm, EmailForm):
    organisation_name = forms.CharField(
        label=_("Organisation's name"),
        max_length=100,
        help_text=_("The pub, club or charity, as buyers know it."),
    )
    field_order = ["organisation_name", "name", "email", "password"]


class ConfirmForm(forms.Form):
    current_password = _password(_("Current password"), "current-password")


class DetailsForm(ConfirmForm, EmailForm, NameForm):
    pass


class ChangePasswordForm(NewPasswordForm, ConfirmForm):
    pass


class SwitchOnForm(ConfirmForm):
    code = _code(help_text=_("The six digits that the app now shows."))
    field_order = ["code"]


class NewOrganisationForm(forms.Form):
    name = forms.CharField(label=_("Organisation's name"), max_length=100)
    email = _email(
        "off",
        label=_("Its manager's email address"),
        required=False,
        help_text=_("Leave this empty to manage it yourself."),
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=ROLES, coerce=Role, widget=forms.RadioSelect, initial=Role.SELLER
    )


class InviteForm(RoleForm):
    email = _email("off")
    field_order = ["email"]


class ReachField(forms.MultipleChoiceField):
    """Cleans to a `Reach`. The whole organisation has a tick of its own, so no slip gives it."""

    ALL = "all"
    widget = forms.CheckboxSelectMultiple

    def __init__(self, games: list[Lottery], *, by: Actor, initial: Reach) -> None:
        whole = [] if by.is_limited else [(self.ALL, _("All of them, and any new ones"))]
        names = Counter(game.name for game in games)
        super().__init__(
            label=_("Lotteries"),
            help_text=_("Each comes with its earlier and later games, and its practice nights."),
            choices=[
                *whole,
                *((g.series, f"{g} ({g.slug})" if names[g.name] > 1 else g.name) for g in games),
            ],
            initial=[self.ALL] if initial is None else list(initial),
            error_messages={"required": _("Choose at least one lottery.")},
        )

    def clean(self, value: Any) -> Reach:
        if self.ALL not in (ticked := super().clean(value)):
            return frozenset(map(int, ticked))
        if len(ticked) > 1:
            raise forms.ValidationError(_("Tick either all of them, or only the chosen ones."))
        return None


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
