"""The public house rules, changing or amending them, and the forecast."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.results.notices import notices_of
from draws.rules.amending import amend, why_rules_stand
from draws.rules.form import RulesForm
from draws.rules.outlook import GROWTH, outlook, usual_sales
from draws.rules.words import HouseRules
from lottery import formats
from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.lifecycle import amending
from lottery.lifecycle.setup import change_rules
from lottery.look.chart import Chart
from lottery.rules.conflicts import FIXED_FOR_GOOD
from lottery.rules.forecast import expected, middle
from lottery.web.forms import AmountField, LotteryForm, PublicReasonField, form_page, posted
from lottery.web.pages import PageRequest, errors_on, page, posted_number
from tickets.rolls.outstanding import uncounted_paper


@page("anyone")
def house_rules(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    in_force = lottery.rule_sets_in_force()
    live = lottery.latest_week().number
    now = [each for each in in_force if each.from_week <= live][-1]
    shown = next((s for s in in_force if str(s.from_week) == request.GET.get("from")), now)
    context = {
        "words": HouseRules(shown.rules, lottery),
        "shown": shown,
        "now": now,
        "rule_sets": in_force,
        "amendments": notices_of(lottery, action__in=("amended", "amendment_withdrawn")),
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
        label=gettext_lazy("It applies from week"), min_value=1, max_value=10_000
    )
    reason = PublicReasonField(gettext_lazy("What changes, and why"))
    # The rule set that the form was filled from. Only what differs from it is amended.
    filled_from = forms.IntegerField(widget=forms.HiddenInput, required=False)


class WithdrawalForm(forms.Form):
    reason = PublicReasonField()


@page(Role.MANAGER)
def edit_rules(request: PageRequest) -> HttpResponse:
    lottery, currency = request.lottery, request.lottery.currency
    # A form that was opened before the first sale must not become an amendment unseen.
    is_amending = "from_week" in request.POST if request.method == "POST" else lottery.is_frozen
    pending, next_week = amending.pending_amendments(lottery), lottery.latest_week().number + 1
    week = next((week for week in pending if str(week) == request.GET.get("from")), next_week)
    filled_from = lottery.rule_sets.filter(pk=posted_number(request, "filled_from") or 0).first()
    start = filled_from or lottery.rule_set_for(week)
    form = (AmendmentForm if is_amending else RulesForm)(
        posted(request),
        rules=start.rules,
        currency=currency,
        initial={"from_week": week, "filled_from": start.pk},
    )
    if lottery.carried_in:
        carried = formats.money(lottery.carried_in, lottery)
        form.fields["seed"].help_text = _("It includes %s from the last game's reserve.") % carried
    if is_amending:
        form.fields["reason"].required = "preview" not in request.POST
        if not lottery.has_ended and not why_rules_stand(lottery.latest_week()):
            hint = _("Week %d has sold nothing yet, so you may name it.") % (next_week - 1)
            form.fields["from_week"].help_text = hint
        for name in form.fields.keys() & {*FIXED_FOR_GOOD, "deck_cards", "other_targets"}:
            form.fields[name].disabled = True

    def preview() -> HouseRules:
        rules = form.rules(currency)
        if is_amending:
            changes = amending.changes_between(start.rules, rules, currency)
            standing = lottery.rule_set_for(form.cleaned_data["from_week"]).rules
            rules = amending.with_changes(standing, changes, currency)
        return HouseRules(rules, lottery)

    def save(words: HouseRules) -> HttpResponse:
        if is_amending:
            why = {name: form.cleaned_data[name] for name in ("from_week", "reason")}
            if words.rules == lottery.rule_set_for(why["from_week"]).rules:
                detail = _("These are already the rules of week %d. Change one of them.")
                raise BadInput(None, detail % why["from_week"])
            amend(lottery=lottery, rules=words.rules, by=request.actor, **why)
        else:
            change_rules(lottery=lottery, rules=words.rules, by=request.actor)
        messages.success(
            request, _("The amendment is public.") if is_amending else _("The rules are saved.")
        )
        return redirect("lottery", lottery.slug)

    labels = {name: field.label for name, field in form.fields.items()}
    return rules_editor(
        request,
        form,
        HouseRules(start.rules, lottery),
        preview,
        save,
        "draws/rules/edit.html",
        amending=is_amending,
        has_paper_out=not is_amending and any(uncounted_paper(lottery.latest_week())),
        pending={week: [labels.get(n, n) for n in names] for week, names in pending.items()},
    )


@page(Role.MANAGER)
def withdraw(request: PageRequest, number: int) -> HttpResponse:
    lottery = request.lottery
    return form_page(
        request,
        WithdrawalForm(posted(request)),
        partial(amending.withdraw_amendment, lottery=lottery, from_week=number, by=request.actor),
        then=reverse("edit-rules", args=[lottery.slug]),
        done=_("The amendment is withdrawn."),
        title=_("Withdraw the amendment from week %d") % number,
        intro=_("The rules then stay as they are the week before. Any later amendment stands."),
        button=_("Withdraw it"),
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
        _("The winner"): [each.jackpot for each in weeks],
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
