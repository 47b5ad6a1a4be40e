"""The public address's page. The app goes on answering at every other, so none locks anyone out."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.validators import URLValidator
from django.http import HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.site import environment
from lottery.site.front_door import ORIGIN_AS_SENT
from lottery.site.options.forms import OptionsForm
from lottery.site.options.pages import operators_only, options_page
from lottery.web.address import reach
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, page


class AddressForm(OptionsForm):
    address = forms.CharField(
        label=_("Public address"),
        required=False,
        max_length=200,
        help_text=_("Such as https://lottery.example.org. Leave it empty for this computer’s own."),
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"}),
    )
    proxies = forms.CharField(
        label=_("Address of the tunnel or proxy"),
        required=False,
        max_length=500,
        help_text=_("It is 127.0.0.1 for one that runs on this computer."),
    )
    names = {"address": "CHASE_PUBLIC_URL", "proxies": "CHASE_TRUSTED_PROXIES"}

    def __init__(self, request: PageRequest) -> None:
        super().__init__(posted(request))
        self._request = request

    def clean_address(self) -> str:
        typed = self.cleaned_data["address"]
        if typed and "://" not in typed:
            is_public = reach(typed.partition(":")[0].rstrip("/")) == "anywhere"
            typed = f"{'https' if is_public else 'http'}://{typed}"
        try:
            address = environment.address("typed", {"typed": typed})
            if address and not self.is_fixed:
                # The validator wants a dot, which a computer's name in the hall may lack.
                host = urlsplit(address).hostname or ""
                URLValidator()(address if set(host) & set(".:") else f"http://{host}.local")
                address.encode("ascii")
        except (ImproperlyConfigured, forms.ValidationError, UnicodeError):
            raise forms.ValidationError(
                _("Give an address such as https://lottery.example.org, with nothing after it.")
            ) from None
        # A proxy that hides the name which was asked for leaves only the public address to go by.
        origin = self._request.META.get(ORIGIN_AS_SENT, address)
        if origin != address and origin.partition("://")[2] != self._request.get_host():
            raise forms.ValidationError(
                _("That would lock you out at %s. Change it on the computer that runs the app.")
                % origin
            )
        return address

    def clean_proxies(self) -> str:
        try:
            networks = environment.networks("proxies", self.cleaned_data)
        except ImproperlyConfigured:
            raise forms.ValidationError(_("Give numbers such as 127.0.0.1.")) from None
        if "proxies" in self.changed_data and any(each.prefixlen == 0 for each in networks):
            raise forms.ValidationError(_("That would trust everyone. Give the proxy’s own."))
        return str(self.cleaned_data["proxies"])

    def what_is_unusual(self) -> Iterator[str]:
        address, before = self.cleaned_data["address"], self.saved.get("CHASE_PUBLIC_URL")
        if before and address != before:
            yield (
                gettext(
                    "Posters, tickets and mail that are already out lead to %s, and so does any "
                    "Stripe webhook. Keep that address working for as long as they are in use."
                )
                % before
            )
        if not address:
            return
        where = reach(urlsplit(address).hostname or "")
        listens = reach(urlsplit(settings.LISTENING_ON).hostname or "")
        if where == "machine":
            yield gettext("No phone can open %s.") % address
        elif address.startswith("https:") and not self.cleaned_data["proxies"]:
            yield gettext(
                "Without the proxy’s address, all visitors count as one, and may be told to wait."
            )
        elif where == "anywhere" and address.startswith("http:"):
            yield gettext("Without https, passwords would cross the internet unencrypted.")
        elif where == "hall" and settings.WIFI_TRIED == "off" and listens == "machine":
            yield gettext("The app isn’t open to the Wi-Fi yet, so no phone can open %s.") % address


@page("signed_in", atomic=False)
@operators_only
def address(request: PageRequest) -> HttpResponse:
    form = AddressForm(request)
    return options_page(
        request,
        form,
        doubts=form.what_is_unusual,
        done=gettext("The address is saved. Open it from a phone before you print anything."),
        title=_("Public address"),
        intro=_(
            "Every link and QR code leads here. For one that works outside the hall, someone must "
            "first point a tunnel or a proxy at this computer. The app goes on answering at the "
            "address that you are using now."
        ),
    )
