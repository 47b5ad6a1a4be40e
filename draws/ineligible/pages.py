from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.ineligible.services import list_as_ineligible, unlist_as_ineligible
from lottery.accounts.models import Role
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page, posted_number


class PersonForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Full name"), max_length=100)
    reason = forms.CharField(label=gettext_lazy("Reason"), max_length=200, required=False)


@page(Role.HOST, write=Role.MANAGER)
def people(request: PageRequest) -> HttpResponse:
    organisation = request.organisation
    if person_id := posted_number(request, "remove"):
        unlist_as_ineligible(organisation=organisation, person_id=person_id, by=request.actor)
        messages.success(request, _("They are off the list."))
        return redirect(request.path)
    return form_page(
        request,
        PersonForm(posted(request)),
        partial(list_as_ineligible, organisation=organisation, by=request.actor),
        then=request.path,
        done=_("They are on the list."),
        template="draws/ineligible/people.html",
        title=_("Who may not play"),
        intro=_(
            "List the organisers, and their households too. Every claim is checked against it."
        ),
        button=_("Add to the list"),
        people=organisation.ineligible.order_by("name"),
    )
