from functools import partial

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from draws.deck.services import Kind, record_custody
from draws.deck.widgets import CardsField, WitnessesField
from lottery.accounts.models import Role
from lottery.journal.store import board_of
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page


@page(Role.HOST)
def deck(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    week, form = lottery.latest_week(), forms.Form(posted(request))
    board, records = board_of(week), lottery.deck_records.order_by("-id")
    if lottery.has_ended:
        act = partial(record_custody, kind=Kind.LEFT_OVER)
        form.fields["found"] = CardsField(
            week.rules.deck, label=_("Tap each card as it comes out"), required=False
        )
    else:
        act = partial(record_custody)
        kinds = [(kind, kind.label) for kind in (Kind.SEALED, Kind.HANDED_OVER, Kind.REBUILT)]
        form.fields["kind"] = forms.ChoiceField(
            label=_("What was done"), choices=kinds, initial=Kind.SEALED, widget=forms.RadioSelect
        )
        form.fields["keeper"] = forms.CharField(label=_("Who keeps the envelopes"), max_length=100)
    form.fields["witnesses"] = WitnessesField()
    form.fields["note"] = forms.CharField(label=_("Note"), max_length=500, required=False)
    return form_page(
        request,
        form,
        partial(act, lottery=lottery, by=request.actor),
        then=request.path,
        done=_("It is on record."),
        template="draws/deck/deck.html",
        title=_("Envelopes"),
        button=_("Record it"),
        board=board,
        records=records,
    )
