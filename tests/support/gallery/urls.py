"""The site, plus a page of every component and a live feed, for testing them on their own."""

from pathlib import Path

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect
from django.template import engines
from django.urls import include, path

from lottery.accounts.models import Organisation, Role
from lottery.cards import ALL_CARDS
from lottery.errors import NotFound
from lottery.live.response import LiveResponse
from lottery.look.chart import Chart
from lottery.web.pages import page


class SampleForm(forms.Form):
    name = forms.CharField(help_text="As it is on the ticket.")
    tickets = forms.IntegerField(min_value=1)
    note = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    paid_by = forms.ChoiceField(choices={"cash": "Cash", "card": "Card"}, widget=forms.RadioSelect)
    adult = forms.BooleanField(label="They are old enough", help_text="Ask for proof.")


@page("member", write=Role.SELLER)
def gallery(request):
    form = SampleForm(request.POST or None)
    if form.is_valid():
        messages.success(request, "Saved.")
        return HttpResponseRedirect(request.path)
    series = {"Sales": [700, 910, 1205, 2400], "Jackpot": [210, 483, 844, 1564]}
    context = {
        "form": form,
        "cards": ALL_CARDS,
        "charts": [Chart(kind, "Week", range(1, 5), series, kind=kind) for kind in ("line", "bar")],
        "rows": Paginator(range(9), 3).page(2),
        "feed": f"/feed/{request.organisation.slug}/",
    }
    template = engines["django"].from_string(Path(__file__).with_name("page.html").read_text())
    return HttpResponse(template.render(context, request))


def feed(request, slug):
    def build():
        if not (found := Organisation.objects.filter(slug=slug).first()):
            raise NotFound("Gone.")
        return {"name": found.name}

    return LiveResponse(slug, build)


def broken(request):
    raise RuntimeError("On purpose")


urlpatterns = [
    path("gallery/<slug:org>/", gallery),
    path("feed/<slug:slug>/", feed),
    path("broken/", broken),
    path("api/broken/", broken),
    path("", include("lottery.site.urls")),
]
handler404 = "lottery.look.error_pages.not_found"
handler500 = "lottery.look.error_pages.server_error"
