"""The public house rules, changing or amending them, and the forecast."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.results.notices import notices_of
from draws.rules.form import RulesForm
from draws.rules.outlook import GROWTH, outlook, usual_sales
from draws.rules.words import HouseRules
from lottery import formats
from lottery.accounts.models import Role
from lottery.lifecycle.setup import amend_rules, change_rules
from lottery.look.chart import Chart
from lottery.rules.conflicts import FIXED_FOR_GOOD
from lottery.rules.forecast import expected, middle
from lottery.web.forms import AmountField, LotteryForm, posted
from lottery.web.pages import PageRequest, errors_on, page


@page("anyone")
def house_rules(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    in_force = lottery.rule_sets_in_force()
    now = lottery.latest_week().rule_set
    shown = next((s for s in in_force if str(s.from_week) == request.GET.get("from")), now)
    context = {
        "words": HouseRules(shown.rules, lottery),
        "shown": shown,
        "now": now,
        "rule_sets": in_force,
        "amendments": notices_of(lottery, action="amended"),
    }
    return render(request, "draws/rules/house_rules.html", context)


def rules_editor(
    request: PageRequest,
    form: RulesForm,
    words: HouseRules,
    preview: Callable[[], HouseRules],
    save: Callable[[HouseRules], HttpResponse],
    template: str,
    **context: object,
) -> HttpResponse:
    """A form of rules beside those rules in words. `words` stands until the form is sent."""
    if form.is_valid():
        with errors_on(form):
            words = preview()
            if "preview" not in request.POST:
                return save(words)
    return render(request, template, {"form": form, "words": words, **context})


class AmendmentForm(RulesForm):
    from_week = forms.IntegerField(
        label=gettext_lazy("It applies from week"), min_value=2, max_value=10_000
    )
    reason = forms.CharField(
        label=gettext_lazy("What changes, and why"),
        help_text=gettext_lazy("The public will see this, and it is kept for good."),
        max_length=500,
    )


@page(Role.MANAGER)
def edit_rules(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    # A form that was opened before the first sale must not become an amendment unseen.
    amending = "from_week" in request.POST if request.method == "POST" else lottery.is_frozen
    rules = lottery.rule_sets.latest("id").rules
    form = (AmendmentForm if amending else RulesForm)(
        posted(request),
        rules=rules,
        currency=lottery.currency,
        initial={"from_week": lottery.latest_week().number + 1},
    )
    if amending:
        form.fields["reason"].required = "preview" not in request.POST
        for name in FIXED_FOR_GOOD:
            form.fields[name].disabled = True

    def preview() -> HouseRules:
        return HouseRules(form.rules(lottery.currency), lottery)

    def save(words: HouseRules) -> HttpResponse:
        if amending:
            why = {name: form.cleaned_data[name] for name in ("from_week", "reason")}
            amend_rules(lottery=lottery, rules=words.rules, by=request.actor, **why)
        else:
            change_rules(lottery=lottery, rules=words.rules, by=request.actor)
        messages.success(
            request, _("The amendment is public.") if amending else _("The rules are saved.")
        )
        return redirect("lottery", lottery.slug)

    words = HouseRules(rules, lottery)
    return rules_editor(
        request, form, words, preview, save, "draws/rules/edit.html", amending=amending
    )


class ForecastForm(LotteryForm):
    sales = AmountField(label=gettext_lazy("This week's sales"))
    growth_percent = forms.IntegerField(
        label=gettext_lazy("Growth each week, %"), min_value=GROWTH[0], max_value=GROWTH[1]
    )


@page(Role.AUDITOR)
def forecast(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    usual = {"sales": usual_sales(lottery), "growth_percent": 0}
    form = ForecastForm(
        request.GET if "sales" in request.GET else None, lottery=lottery, initial=usual
    )
    if lottery.has_ended or form.errors:
        return render(request, "draws/rules/forecast.html", {"form": form})
    weeks = outlook(lottery, **form.cleaned_data if form.is_bound else usual)
    labels = [each.week for each in weeks]

    def money(amount: float) -> str:
        return formats.money(round(amount), lottery)

    amounts = {
        _("Jackpot"): [each.jackpot for each in weeks],
        _("Proceeds"): [each.proceeds for each in weeks],
        _("Funded by you"): [each.funded for each in weeks],
    }
    context = {
        "form": form,
        "middle": middle(weeks),
        "averages": {name: expected(weeks, name) for name in ("jackpot", "proceeds", "top_up")},
        "worst_top_up": max(each.top_up for each in weeks),
        "top_up_chance": round(100 * sum(each.chance for each in weeks if each.top_up)),
        "charts": [
            Chart(
                _("The chance that it has ended"),
                _("Week"),
                labels,
                {_("Ended by then"): [100 * float(each.ended_by) for each in weeks]},
                show=lambda percent: f"{percent:.0f}%",
            ),
            Chart(
                _("The money, if it ends that week"),
                _("Week"),
                labels,
                {name: row for name, row in amounts.items() if any(row)},
                show=money,
            ),
        ],
    }
    return render(request, "draws/rules/forecast.html", context)
