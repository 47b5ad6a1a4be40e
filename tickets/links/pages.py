from functools import partial

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery.accounts.models import Role
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page
from tickets.links.models import address_via
from tickets.links.services import change_link, find_link, links_of, make_link


class LinkForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Where you will put it"),
        max_length=60,
        help_text=gettext_lazy(
            "Such as Facebook or Spring newsletter. Buyers see it in the address."
        ),
    )


class ChangeForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=60)
    is_retired = forms.BooleanField(label=gettext_lazy("We no longer hand it out"), required=False)


@page(Role.AUDITOR, write=Role.MANAGER)
def links(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    return form_page(
        request,
        LinkForm(posted(request)),
        partial(make_link, lottery=lottery, by=request.actor),
        then=request.path,
        done=_("The link is ready to copy."),
        template="tickets/links/links.html",
        links=[(link, address_via(lottery, link.code)) for link in links_of(lottery)],
    )


@page(Role.MANAGER, shared=True)
def one_link(request: PageRequest, namedlink_id: int) -> HttpResponse:
    lottery = request.lottery
    link = find_link(lottery, namedlink_id)
    return form_page(
        request,
        ChangeForm(posted(request), initial=vars(link)),
        partial(change_link, lottery=lottery, link_id=link.pk, by=request.actor),
        then=reverse("named-links", args=[lottery.slug]),
        done=_("The link is saved."),
        title=_("Change a link"),
        intro=_("Its address stays the same, and goes on working and counting."),
        button=_("Save"),
    )
