from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page
from office.books.forms import QueryForm
from office.group.comparing import compare


class ComparisonForm(QueryForm):
    order = forms.ChoiceField(
        label=_("In order of"),
        required=False,
        choices=[
            ("name", _("Name")),
            ("this_week", _("Sales this week")),
            ("average", _("Average week")),
            ("sales", _("Sales so far")),
            ("raised", _("Raised, before expenses")),
            ("jackpot", _("Jackpot")),
        ],
    )
    earlier = forms.BooleanField(label=_("With earlier games"), required=False)

    def clean_order(self) -> str:
        return str(self.cleaned_data["order"] or "name")


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER, narrowed=True)
def comparison(request: PageRequest) -> HttpResponse:
    form = ComparisonForm(request.GET).or_refuse()
    groups = compare(organisation=request.organisation, by=request.actor, **form.cleaned_data)
    return render(request, "office/group/comparison.html", {"form": form, "groups": groups})
