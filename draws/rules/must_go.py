"""The page that declares the next night must-go, or takes that back."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.rules import amending
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.forms import AmountField, LotteryForm, PublicReasonField, form_page, posted
from lottery.web.pages import PageRequest, page
from lottery.weeks.lock import held


class MustGoForm(LotteryForm):
    # What the page offered, which may have changed by the time that it is sent.
    week = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=1000)
    take_back = forms.BooleanField(widget=forms.HiddenInput, required=False)
    miss_prize = AmountField(
        label=gettext_lazy("Prize for each later miss"),
        help_text=gettext_lazy("It is paid from the proceeds, for every miss but the first card."),
        required=False,
    )
    reason = PublicReasonField()


@page(Role.MANAGER)
def must_go(request: PageRequest) -> HttpResponse:
    lottery, live = request.lottery, request.lottery.latest_week()
    week, back = amending.next_night(lottery), reverse("lottery", args=[lottery.slug])
    rules = lottery.rule_set_for(week).rules
    is_declared = amending.is_must_go(rules, week)
    sold = amending.why_rules_stand(live) if week == live.number else ""
    if lottery.has_ended:
        title, fixed = _("This lottery has ended"), _("There is no next night.")
    elif is_declared:
        title = _("Week %d is must-go") % week
        fixed = sold and _("That can't be taken back now. %s") % sold
        if not amending.before_must_go(lottery, week):
            fixed = _("The house rules have said so from the start.")
    else:
        title, fixed = _("Declare the next night must-go"), ""
    if fixed and request.method != "POST":
        context = {"title": title, "fixed": fixed, "back": back}
        return render(request, "draws/rules/must_go.html", context)

    initial: dict[str, Any] = {
        "week": week,
        "take_back": is_declared,
        "miss_prize": rules.miss_prize,
        # The public notice says nothing else of what has changed.
        "reason": (
            _("Week %d is no longer must-go.")
            if is_declared
            else _("The jackpot must go in week %d.")
        )
        % week,
    }
    form = MustGoForm(posted(request), lottery=lottery, initial=initial)
    if (is_declared or sold or rules.misses_share) and not form.data.get("miss_prize"):
        del form.fields["miss_prize"]

    def act(*, week: int, take_back: bool, reason: str, **prize: Any) -> None:
        why: dict[str, Any] = {"lottery": lottery, "reason": reason, "by": request.actor}
        if take_back:
            return amending.take_back_must_go(week=week, **why)
        with held(lottery):
            if amending.is_must_go(standing := lottery.rule_set_for(week).rules, week):
                raise Conflict("wrong_state", _("Week %d is already must-go.") % week)
            prize = {name: amount or None for name, amount in prize.items()}
            rules = replace(standing, must_go_week=week, **prize)
            return amending.amend(rules=rules, from_week=week, **why)

    intro = _("That night, tickets are drawn until the jackpot is won.")
    if is_declared:
        intro += " " + _("You can take that back until a ticket is sold for it.")
    elif sold:
        intro += " " + _("This can't be taken back. %s") % sold
    return form_page(
        request,
        form,
        act,
        then=back,
        explained="must_go",
        done=_("The amendment is public."),
        title=title,
        intro=intro,
        button=_("Take it back") if is_declared else _("Declare week %d must-go") % week,
    )
