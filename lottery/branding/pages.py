from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.branding.colour import BAIZE, colour_css
from lottery.branding.services import logo_png, set_branding, set_lottery_logo
from lottery.errors import NotFound
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page


class BrandingForm(forms.Form):
    name = forms.CharField(label=_("Organisation's name"), max_length=100)
    colour = forms.CharField(
        label=_("Colour"),
        widget=forms.ColorInput,
        help_text=_("A pale colour is darkened behind text, so that the text stays readable."),
    )
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif,image/bmp"}),
        help_text=_("A PNG or JPEG picture of up to 10 MB. It is shown on white."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    languages = forms.MultipleChoiceField(
        label=_("Languages on the TV"),
        choices=settings.LANGUAGES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("If none is ticked, it offers both in Canada, and elsewhere your own."),
    )


@page(Role.MANAGER)
def branding(request: PageRequest) -> HttpResponse:
    venue = request.organisation
    initial = {"name": venue.name, "colour": venue.colour or BAIZE, "languages": venue.languages}
    form = BrandingForm(request.POST or None, request.FILES or None, initial=initial)
    if not venue.logo_version:
        del form.fields["remove_logo"]
    if form.is_valid():
        given = form.cleaned_data
        no_upload = b"" if given.get("remove_logo") else None
        with errors_on(form):
            set_branding(
                organisation=venue,
                name=given["name"],
                colour="" if given["colour"] == BAIZE else given["colour"],
                logo=given["logo"].read() if given["logo"] else no_upload,
                languages=given["languages"],
                by=request.actor,
            )
            messages.success(request, _("Saved. Your pages now look like this one."))
            return redirect("branding", venue.slug)
    return render(request, "lottery/branding.html", {"form": form})


class LogoForm(forms.Form):
    logo = BrandingForm.base_fields["logo"]


@page(Role.MANAGER)
def lottery_branding(request: PageRequest) -> HttpResponse:
    is_removal = "remove" in request.POST
    form = LogoForm(posted(request), request.FILES or None)
    form.fields["logo"].required = not is_removal
    if form.is_valid():
        with errors_on(form):
            upload = b"" if is_removal else form.cleaned_data["logo"].read()
            set_lottery_logo(lottery=request.lottery, logo=upload, by=request.actor)
            messages.success(request, _("Saved. Your pages now look like this one."))
            return redirect(request.path)
    return render(request, "lottery/lottery_logo.html", {"form": form})


@page("anyone")
def logo(request: PageRequest, thumbnail: bool) -> HttpResponse:
    lottery = getattr(request, "lottery", None)
    png = logo_png(request.organisation, thumbnail=thumbnail, lottery=lottery)
    if png is None:
        raise NotFound(str(_("There is nothing at this address.")))
    response = HttpResponse(png, content_type="image/png")
    version = (lottery and lottery.logo_version) or request.organisation.logo_version
    if request.GET.get("v") == version:
        patch_cache_control(response, public=True, max_age=365 * 86400, immutable=True)
    return response


@page("anyone")
def stylesheet(request: HttpRequest, digits: str) -> HttpResponse:
    response = HttpResponse(colour_css(f"#{digits}"), content_type="text/css")
    patch_cache_control(response, public=True, max_age=86400)
    return response
