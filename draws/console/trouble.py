"""The pages for a night that doesn't go to plan."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.deck.widgets import WitnessesField
from draws.night.days import day_doubts
from draws.night.paper import PaperTurn, depart, enter_paper_night
from draws.night.sealing import unseal_week
from draws.schedule import changes
from lottery import clock, formats
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.lifecycle.nights import likely_day
from lottery.look.cards import spoken_name
from lottery.web.doubts import hold_to
from lottery.web.forms import (
    DayField,
    LocalTimeField,
    LotteryForm,
    PublicReasonField,
    form_page,
    posted,
)
from lottery.web.lanes import NIGHT, in_lane
from lottery.web.pages import PageRequest, page
from lottery.weeks.models import Week
from tickets.rolls.doubts import calling_off_doubts

LONG_POSTPONEMENT = timedelta(days=35)


class PublicReasonForm(LotteryForm):
    reason = PublicReasonField()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["reason"] = self.fields.pop("reason")


class PostponeClaimForm(PublicReasonForm):
    until = LocalTimeField(label=gettext_lazy("The new draw night"))


class PostponeForm(PostponeClaimForm):
    keep_selling = forms.BooleanField(
        label=gettext_lazy("Keep tickets on sale until then"), required=False
    )


class CancelForm(PublicReasonForm):
    jackpot_to = forms.ChoiceField(
        label=gettext_lazy("What becomes of the jackpot"),
        widget=forms.RadioSelect,
        choices=[
            ("beneficiary", gettext_lazy("It goes to the beneficiary")),
            ("reserve", gettext_lazy("It is kept in reserve for the next game")),
        ],
    )


def _ask(
    request: PageRequest,
    kind: type[LotteryForm],
    act: Callable[..., object],
    seen: tuple[object, str] | None = None,
    **words: Any,
) -> HttpResponse:
    lottery = request.lottery
    form = kind(posted(request), lottery=lottery)
    if seen:
        hold_to(form, *seen)
    return form_page(
        request,
        form,
        partial(act, lottery=lottery, by=request.actor),
        then=reverse("night", args=[lottery.slug]),
        **{"button": words["title"], "done": _("It is done, and the public has been told.")}
        | words,
    )


@in_lane(NIGHT)
@page(Role.HOST)
def postpone(request: PageRequest, number: int) -> HttpResponse:
    intro = _(
        "If a ticket has already been drawn, it is still the winning ticket. Postponing then"
        " only gives its holder longer to claim."
    )
    week = request.lottery.week(number)
    return _ask(
        request,
        PostponeClaimForm if changes.draw_stands(week) else PostponeForm,
        partial(changes.postpone_night, number=number, keep_selling=False),
        title=_("Postpone the night"),
        intro=intro,
        doubts=partial(_odd_night, week),
    )


def _odd_night(week: Week, until: datetime, **others: object) -> Iterator[str]:
    if week.draws_at is None or until <= clock.now():
        return
    times = {
        "new": formats.when(until, week.lottery),
        "old": formats.when(week.draws_at, week.lottery),
        "days": (until - week.draws_at).days,
    }
    if until < week.draws_at:
        doubt = _(
            "%(new)s is earlier than %(old)s, which ticket holders were told. That is no"
            " postponement: it brings the draw forward, and they may miss it."
        )
        yield doubt % times
    elif until - max(week.draws_at, clock.now()) > LONG_POSTPONEMENT:
        yield _("%(new)s is %(days)d days after %(old)s. Nothing is drawn until then.") % times


def _turned_back(request: PageRequest, check: Callable[[Week], None]) -> HttpResponse | None:
    """To the console, which has the way forward, rather than to a form that can only refuse."""
    try:
        check(request.lottery.latest_week())
    except Conflict as refusal:
        messages.warning(request, refusal.detail)
        return redirect("night", request.lottery.slug)
    return None


@in_lane(NIGHT)
@page(Role.HOST)
def skip(request: PageRequest, number: int) -> HttpResponse:
    intro = _("This week's tickets stay on sale, and play at the next night on the schedule.")
    act = partial(changes.skip_night, number=number)
    seen = None
    if night := request.lottery.week(number).draws_at:
        news = _("The draw has just been moved to %s, so go on only to skip that night too.")
        seen = night.timestamp(), news % formats.when(night, request.lottery)
    return _turned_back(request, changes.check_can_skip) or _ask(
        request, PublicReasonForm, act, seen, title=_("Skip the night"), intro=intro
    )


@in_lane(NIGHT)
@page(Role.MANAGER)
def unseal(request: PageRequest, number: int) -> HttpResponse:
    intro = _(
        "Sales stay closed, and the list of tickets can be put right. The old seal stays on record."
    )
    act = partial(unseal_week, number=number)
    title = _("Withdraw the seal")
    return _ask(request, PublicReasonForm, act, title=title, intro=intro, explained="seal")


@in_lane(NIGHT)
@page(Role.MANAGER)
def by_hand(request: PageRequest, number: int) -> HttpResponse:
    return _ask(
        request,
        PublicReasonForm,
        partial(depart, number=number),
        title=_("Finish this week by hand"),
        intro=_(
            "You finish this week with a real drum and envelopes. The public can't check that by"
            " computer, so the week is marked as unproved."
        ),
        confirm=_("This week can then never be proved. Go on?"),
    )


@in_lane(NIGHT)
@page(Role.MANAGER)
def suspend(request: PageRequest) -> HttpResponse:
    intro = _("No tickets are sold and nothing is drawn until you resume it.")
    return _ask(
        request,
        PublicReasonForm,
        changes.suspend_lottery,
        title=_("Suspend the lottery"),
        intro=intro,
    )


@in_lane(NIGHT)
@page(Role.MANAGER)
def resume(request: PageRequest) -> HttpResponse:
    intro = _("It was suspended for this reason: %s") % request.lottery.suspended_because
    return _ask(
        request, LotteryForm, changes.resume_lottery, title=_("Resume the lottery"), intro=intro
    )


@in_lane(NIGHT)
@page(Role.MANAGER)
def cancel(request: PageRequest) -> HttpResponse:
    return _turned_back(request, changes.check_can_cancel) or _ask(
        request,
        CancelForm,
        changes.cancel_lottery,
        title=_("Cancel the lottery"),
        explained="reserve",
        doubts=lambda **fields: calling_off_doubts(request.lottery.latest_week()),
        intro=_(
            "Everyone who bought a ticket for this week is owed a refund. Prizes that have"
            " already been won must still be paid."
        ),
        confirm=_("Cancel the whole lottery? It can't be undone."),
    )


class TurnForm(forms.Form):
    series = forms.CharField(label=gettext_lazy("Series"), max_length=60, required=False)
    ticket = forms.CharField(label=gettext_lazy("Ticket"), max_length=40, required=False)
    name = forms.CharField(label=gettext_lazy("Winner's name"), max_length=100, required=False)
    envelope = forms.IntegerField(label=gettext_lazy("Envelope"), min_value=1, required=False)
    card = forms.ChoiceField(label=gettext_lazy("Card"), required=False)
    absent = forms.BooleanField(label=gettext_lazy("The winner wasn't there"), required=False)

    def __init__(self, *arguments: Any, week: Week, **options: Any) -> None:
        super().__init__(*arguments, **options)
        cards = [(card, spoken_name(card)) for card in week.rules.deck]
        none = (
            _("None: a runner-up, or unclaimed") if week.rules.runner_up_lines else _("Unclaimed")
        )
        self.fields["card"] = forms.ChoiceField(
            label=_("Card"), required=False, choices=[("", none), *cards]
        )
        if not week.rules.absence_matters:
            del self.fields["absent"]

    def clean(self) -> None:
        if self.cleaned_data.get("card") and not self.cleaned_data.get("name"):
            self.add_error("name", _("Name the person who turned the card."))


class PaperForm(PublicReasonForm):
    day = DayField(label=gettext_lazy("Day of the draw"), required=False)
    witnesses = WitnessesField()


@in_lane(NIGHT)
@page(Role.MANAGER)
def paper_night(request: PageRequest, number: int) -> HttpResponse:
    lottery = request.lottery
    week = lottery.week(number)
    form = PaperForm(posted(request), lottery=lottery, initial={"day": likely_day(week)})
    rules = week.rules
    # Room for every ticket that the rules call for, and some forfeits.
    cards = len(rules.deck) if rules.can_be_must_go else rules.cards_in(number)
    most = cards + len(rules.runner_up_lines) + 9
    sheet = forms.formset_factory(TurnForm, extra=most, max_num=most, validate_max=True)
    turns = sheet(posted(request), form_kwargs={"week": week})
    if form.is_valid() and not turns.is_valid():
        form.add_error(None, _("One of the tickets needs putting right."))

    def enter(**given: Any) -> None:
        drawn = [PaperTurn(**turn.cleaned_data) for turn in turns if turn.has_changed()]
        enter_paper_night(lottery=lottery, number=number, by=request.actor, turns=drawn, **given)

    return form_page(
        request,
        form,
        enter,
        then=reverse("night", args=[lottery.slug]),
        done=_("The night is entered."),
        doubts=lambda day, **rest: day_doubts(week, day),
        template="draws/console/paper.html",
        title=_("Enter a night that was run on paper"),
        intro=_("Enter the week's sales first. Then copy each ticket from the sheet, in order."),
        button=_("Enter the night"),
        confirm=_("Enter this night? It becomes part of the public record."),
        turns=turns,
        expected=rules.cards_in(number) + len(rules.runner_up_lines),
        has_runners_up=bool(rules.runner_up_lines),
    )
