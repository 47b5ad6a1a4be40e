"""Setting a lottery up, its settings, its copies and its next game."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.rules.pages import rules_editor
from draws.rules.words import HouseRules
from lottery import formats
from lottery.accounts.models import Role
from lottery.errors import BadInput, Refusal
from lottery.lifecycle import setup
from lottery.lifecycle.calendar import postponed_to
from lottery.lifecycle.next_game import reserves_to_carry
from lottery.lifecycle.places import PLACES
from lottery.money import Currency
from lottery.rules.presets import PRESETS, preset_rules
from lottery.rules.spelling import write_rules
from lottery.web.doubts import is_sure
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import Lottery
from office.history.services import import_weeks
from office.lotteries.copying import copy_doubts, copy_lottery
from office.lotteries.forms import CopyForm, NextGameForm, SettingsForm, SetupForm
from office.lotteries.next_game import start_next_game
from office.lotteries.venue import change_currency, change_time_zone, why_currency_stays

SUMMARIES = {
    "ontario": gettext_lazy(
        "20% weekly prize, 30% jackpot, 50% beneficiary. Named stubs with a chosen envelope."
    ),
    "atlantic": gettext_lazy(
        "The same shares, with tickets from rolls, 15 minutes to claim, and a reshuffled deck."
    ),
    "australia-pub": gettext_lazy(
        "Free entry. The venue funds a jackpot that rises each week, and a consolation prize."
    ),
    "queen-of-hearts": gettext_lazy(
        "One pot, of which the queen wins 90%. Other cards win fixed prizes from it."
    ),
    "jag-the-joker": gettext_lazy(
        "Free entry, and 53 cards that stay on the board. The joker wins the venue's jackpot."
    ),
    "irish-joker": gettext_lazy(
        "Three tickets win a small prize, and the first looks for the joker among 53 cards."
    ),
}


@page(Role.MANAGER)
def choose_preset(request: PageRequest) -> HttpResponse:
    presets = [(key, _(preset.name), SUMMARIES[key]) for key, preset in PRESETS.items()]
    here = request.GET.get("where", "")
    context = {"presets": presets, "places": PLACES, "here": here if here in PLACES else ""}
    return render(request, "office/lotteries/presets.html", context)


@page(Role.MANAGER)
def new_lottery(request: PageRequest) -> HttpResponse:
    if (key := request.GET.get("preset", "")) not in PRESETS:
        return redirect("presets", request.organisation.slug)
    preset = PRESETS[key]
    initial = {"currency": preset.currency, "time_zone": preset.time_zone}
    initial |= {"name": request.organisation.name, "help_line": preset.help_line}
    suggested: dict[str, Any] = {}
    if place := PLACES.get(request.GET.get("where", "")):
        # What the place can't suggest starts empty, so that it is asked.
        suggested = {
            name: getattr(place, name) for name in ("currency", "help_line", "minimum_age")
        }
        suggested["time_zone"] = next(iter(place.zones), "")
    rules = preset_rules(key, money := Currency(preset.currency))
    form = SetupForm(posted(request), rules=rules, currency=money, initial=initial | suggested)
    if "preview" in request.POST:
        form.fields["minimum_age"].required = form.fields["help_line"].required = False
    form.fields["confirmed"].required = "preview" not in request.POST

    def details() -> dict[str, Any]:
        names = ("slug", "currency", "time_zone", *setup.DETAILS)
        given = {name: form.cleaned_data[name] for name in names}
        given["locale"] = given["locale"] or setup.readers_locale(
            setup.find_currency(given["currency"])
        )
        return {name: value for name, value in given.items() if value not in ("", None)} | {
            "preset": key
        }

    def preview() -> HouseRules:
        draft = setup.draft_lottery(**details())
        draft.schedule, changed = form.schedule(), form.rules(draft.currency)
        setup.check_unattended(draft.schedule, changed)
        return HouseRules(changed, draft)

    def save(words: HouseRules) -> HttpResponse:
        lottery = setup.create_lottery(
            organisation=request.organisation,
            by=request.actor,
            rules=write_rules(words.rules, words.lottery.currency),
            schedule=words.lottery.schedule,
            **details(),
        )
        if position := form.position(lottery.currency):
            try:
                import_weeks(lottery=lottery, weeks=[position], by=request.actor)
            except Refusal as refusal:
                field = "opened" if refusal.field == "envelope" else "gone"
                raise BadInput(field, refusal.detail) from None
        messages.success(request, _("Your lottery is set up, and tickets are on sale."))
        return redirect("lottery", lottery.slug)

    known = {name: value for name, value in suggested.items() if value or name == "help_line"}
    words = HouseRules(rules, setup.draft_lottery(preset=key, **initial | known))
    return rules_editor(
        request, form, words, preview, save, "office/lotteries/new.html", preset=preset, place=place
    )


@page(Role.MANAGER)
def lottery_settings(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    initial = {name: getattr(lottery, name) for name in setup.DETAILS}
    initial |= {"currency": lottery.currency_code, "time_zone": lottery.time_zone}
    form = SettingsForm(
        posted(request), initial=initial | (asdict(lottery.schedule) if lottery.schedule else {})
    )
    form.fields["locale"].required = True
    # A form that is sent without it keeps the currency.
    form.fields["currency"].required = not form.is_bound or "currency" in request.POST
    if why := why_currency_stays(lottery):
        form.fields["currency"].help_text = why
        form.fields["currency"].widget.attrs["readonly"] = True

    def save(**given: Any) -> None:
        details = {name: given[name] for name in setup.DETAILS}
        setup.change_details(lottery=lottery, by=request.actor, **details)
        if given["currency"]:
            change_currency(lottery=lottery, currency=given["currency"], by=request.actor)
        if given["time_zone"]:
            change_time_zone(lottery=lottery, time_zone=given["time_zone"], by=request.actor)
        if not lottery.has_ended:
            was = lottery.schedule
            setup.change_schedule(lottery=lottery, schedule=form.schedule(), by=request.actor)
            if lottery.schedule != was and (night := postponed_to(lottery.latest_week())):
                kept = _("This week's draw stays postponed to %s, and then the schedule applies.")
                messages.info(request, kept % formats.when(night, lottery))

    return form_page(
        request,
        form,
        save,
        then=reverse("lottery", args=[lottery.slug]),
        done=_("The settings are saved."),
        template="office/lotteries/settings.html",
        title=_("Details and schedule"),
        button=_("Save"),
    )


@page(Role.MANAGER)
def next_game(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    lottery.require_real()
    if started := Lottery.objects.filter(previous=lottery).first():
        return redirect("lottery", started.slug)
    form = NextGameForm(posted(request), initial={"name": lottery.name})
    if form.is_valid():
        with errors_on(form):
            game = start_next_game(lottery=lottery, by=request.actor, **form.cleaned_data)
            messages.success(request, _("The next game has started, and tickets are on sale."))
            return redirect("lottery", game.slug)
    carried = formats.money(sum(reserves_to_carry(lottery).values()), lottery)
    context = {
        "form": form,
        "title": _("Start the next game"),
        "intro": _(
            "It keeps this game's rules, schedule, details, licence, online orders and subscribers,"
            " with a full deck and %s carried over from the reserve. Register its paper rolls"
            " afresh. You can change anything before its first sale."
        )
        % carried,
        "button": _("Start it"),
        "back": reverse("lottery", args=[lottery.slug]),
    }
    return render(request, "components/form_page.html", context)


@page(Role.MANAGER, shared=True)
def copy(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    lottery.require_real()
    form = CopyForm(posted(request), initial={"time_zone": lottery.time_zone})
    if form.is_valid() and is_sure(form, copy_doubts(lottery, **form.cleaned_data)):
        with errors_on(form):
            made = copy_lottery(lottery=lottery, by=request.actor, **form.cleaned_data)
            messages.success(request, _("This is the copy. Check its draw night before you sell."))
            return redirect("lottery", made.slug)
    context = {
        "form": form,
        "title": _("Copy this lottery"),
        "intro": _(
            "The copy has this lottery's rules, prices and schedule, a full deck, and books of its"
            " own. Its online orders stay off until you switch them on. You can change anything"
            " before its first sale, or cancel it."
        ),
        "button": _("Make the copy"),
        "back": reverse("all-settings", args=[lottery.slug]),
    }
    return render(request, "components/form_page.html", context)
