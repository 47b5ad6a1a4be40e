import json
from collections import Counter
from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.web.forms import form_page, posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import FINISHED
from office.privacy.holdings import Holdings, Spelling, holdings
from office.privacy.retention import LONGEST_MONTHS, retention_of, set_retention
from office.privacy.services import count_holdings, erase_person, export_person
from tickets.buyers.contacts import contact_keys


class PersonForm(forms.Form):
    contact = forms.CharField(label=_("Email or phone"), max_length=200, required=False)
    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        required=False,
        help_text=_("It finds records that have no email or phone. Alone, it finds namesakes too."),
    )


class RetentionForm(forms.Form):
    winner_months = forms.IntegerField(
        label=_("Months to keep a winner's record"),
        min_value=1,
        max_value=LONGEST_MONTHS,
        help_text=_("From the claim. A prize that is still owed keeps its winner's record."),
    )
    exclusion_months = forms.IntegerField(
        label=_("Months to keep a self-exclusion after it ends"),
        min_value=0,
        max_value=LONGEST_MONTHS,
    )
    details_months = forms.IntegerField(
        label=_("Months to keep a buyer's phone number, address and date of birth"),
        min_value=1,
        max_value=LONGEST_MONTHS,
        required=False,
        help_text=_("From the order. The words on a bank statement's matched lines go then too."),
    )


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER, atomic=False)
def personal_data(request: PageRequest) -> HttpResponse:
    """Even the search is a POST, so that the person stays out of the browser's history."""
    organisation, by = request.organisation, request.actor
    form = PersonForm(posted(request))
    context: dict[str, object] = {"form": form, "retention": retention_of(organisation)}
    if form.is_valid():
        with errors_on(form):
            who = form.cleaned_data
            if "shown" in request.POST:
                who = who | {"only": _ticked(request, holdings(organisation, **who))}
            if "erase" in request.POST:
                done = erase_person(organisation=organisation, by=by, **who)
                messages.success(request, _erased(done))
                return redirect(request.path)
            if "export" in request.POST:
                return JsonResponse(
                    export_person(organisation=organisation, by=by, **who),
                    json_dumps_params={"indent": 2, "ensure_ascii": False},
                    headers={"Content-Disposition": 'attachment; filename="personal-data.json"'},
                )
            held = holdings(organisation, **who)
            counts = count_holdings(held)
            context |= counts | {
                "searched": True,
                "found": held.namesakes
                or any(n for each in counts.values() for n in each.values()),
                "people": _choices(held, by_contact=bool(who["contact"])),
                "is_in_a_draw": held.sales.sold().exclude(week__state__in=FINISHED).exists(),
                "is_owed": held.orders.in_credit().exists(),
            }
    return render(request, "office/privacy/personal_data.html", context)


def _choices(held: Holdings, *, by_contact: bool) -> list[dict[str, object]]:
    """Only the sure ones are ticked: one name with two contacts may be two people."""
    contacts = [set(keys) for _name, contact in held.spellings if (keys := contact_keys(contact))]
    is_one = by_contact or not contacts or bool(set.intersection(*contacts))
    sales = Counter(held.sales.values_list("buyer__name", "buyer__contact"))
    return [
        {
            "value": json.dumps(each),
            "name": each[0],
            "contact": each[1],
            "sales": sales[each],
            "is_sure": is_one and each in held.spellings,
        }
        for each in [*sorted(held.spellings), *sorted(held.namesakes)]
    ]


def _ticked(request: PageRequest, held: Holdings) -> set[Spelling]:
    shown, ticked = held.spellings | held.namesakes, request.POST.getlist("take")
    chosen = {each for each in shown if json.dumps(each) in ticked}
    if held.spellings and not chosen:
        raise BadInput(
            "name", gettext("Nothing was done. Look them up again, and tick their records.")
        )
    return chosen


def _erased(counts: dict[str, dict[str, int]]) -> str:
    if not any(counts["erased"].values()):
        return gettext("Nothing was erased: all that is held has to be kept.")
    if any(counts["kept"].values()):
        return gettext(
            "Erased, except for the records that have to be kept. Look them up to see which."
        )
    return gettext("Erased. The books and the proof are unchanged.")


@page(Role.MANAGER)
def retention(request: PageRequest) -> HttpResponse:
    organisation = request.organisation
    return form_page(
        request,
        RetentionForm(posted(request), initial=vars(retention_of(organisation))),
        partial(set_retention, organisation=organisation, by=request.actor),
        then=reverse("personal-data", args=[organisation.slug]),
        done=str(_("Saved.")),
        title=_("How long records are kept"),
        intro=_(
            "Check what your licence requires. Older names are erased for good within an hour."
        ),
        button=_("Save"),
    )
