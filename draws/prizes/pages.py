import re
from functools import partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.prizes import services
from draws.prizes.awards import portions
from draws.prizes.models import Prize
from lottery import formats
from lottery.accounts.models import Role
from lottery.journal.store import sealed_record
from lottery.ledger.models import PaidBy
from lottery.web.forms import AmountField, LotteryForm, form_page, posted
from lottery.web.pages import PageRequest, page


class PayForm(LotteryForm):
    paid_by = forms.ChoiceField(
        label=gettext_lazy("Paid by"),
        choices=[choice for choice in PaidBy.choices if choice[0] != PaidBy.CARD],
        initial=PaidBy.CASH,
        widget=forms.RadioSelect,
    )
    reference = forms.CharField(
        label=gettext_lazy("Cheque number or reference"), max_length=100, required=False
    )
    amount = AmountField(
        label=gettext_lazy("Amount handed over"),
        help_text=gettext_lazy("Only if it differs from what is owed."),
        required=False,
    )


class SplitForm(forms.Form):
    payees = forms.CharField(
        label=gettext_lazy("Who shares it"),
        help_text=gettext_lazy(
            "One name to a line. For unequal parts, add a comma and their shares."
        ),
        widget=forms.Textarea({"rows": 5}),
    )

    def clean_payees(self) -> list[tuple[str, int]]:
        lines = [line.strip() for line in self.cleaned_data["payees"].splitlines() if line.strip()]
        found = [re.fullmatch(r"(.{1,100}?)(?:\s*,\s*([1-9][0-9]{0,5}))?", line) for line in lines]
        if len(found) > services.MOST_PAYEES or not all(found):
            raise forms.ValidationError(_("List at most 100 names, of up to 100 characters each."))
        return [(match[1], int(match[2] or 1)) for match in found if match]


class MarkForm(forms.Form):
    status = forms.ChoiceField(
        label=gettext_lazy("This prize is"), choices=services.MARKS, widget=forms.RadioSelect
    )
    note = forms.CharField(label=gettext_lazy("Reason"), max_length=500)


@page(Role.HOST)
def prizes(request: PageRequest) -> HttpResponse:
    rows = [(prize, services.winner_of(prize)) for prize in services.prizes_of(request.lottery)]
    owed = sum(prize.owed for prize, _name in rows)
    return render(request, "draws/prizes/prizes.html", {"rows": rows, "owed": owed})


@page(Role.HOST)
def prize(request: PageRequest, prize_id: int) -> HttpResponse:
    lottery = request.lottery
    found, form = services.find_prize(lottery, prize_id), PayForm(posted(request), lottery=lottery)
    parts = portions(found)
    if len(parts) > 1:
        choices = [
            (part.payee.pk, f"{part.payee.name}: {formats.money(part.owed, lottery)}")
            for part in parts
            if part.owed
        ]
        form.fields["payee"] = forms.TypedChoiceField(
            label=_("Paid to"), choices=choices, coerce=int, widget=forms.RadioSelect
        )
        form.order_fields(["payee"])
    return form_page(
        request,
        form,
        partial(services.pay_prize, lottery=lottery, prize_id=prize_id, by=request.actor),
        then=request.path,
        done=_("The payment is recorded."),
        template="draws/prizes/prize.html",
        **_facts(found),
    )


@page(Role.HOST)
def receipt(request: PageRequest, prize_id: int) -> HttpResponse:
    """One sheet for everything that the ticket won."""
    found = services.find_prize(request.lottery, prize_id)
    won = services.prizes_of(request.lottery).filter(week=found.week, attempt=found.attempt)
    rows = [(each, part) for each in won for part in portions(each)]
    context = {
        "rows": rows,
        "total": sum(each.amount for each in won),
        "signers": dict.fromkeys(part.payee.name for _prize, part in rows),
    }
    return render(request, "draws/prizes/receipt.html", _facts(found) | context)


@page(Role.MANAGER)
def split(request: PageRequest, prize_id: int) -> HttpResponse:
    services.find_prize(request.lottery, prize_id)
    act = partial(
        services.split_prize, lottery=request.lottery, prize_id=prize_id, by=request.actor
    )
    return form_page(
        request,
        SplitForm(posted(request)),
        act,
        then=reverse("prize", args=[request.lottery.slug, prize_id]),
        done=_("The prize is split."),
        title=_("Split the prize"),
        button=_("Split the prize"),
    )


@page(Role.MANAGER)
def mark(request: PageRequest, prize_id: int) -> HttpResponse:
    services.find_prize(request.lottery, prize_id)
    act = partial(services.mark_prize, lottery=request.lottery, prize_id=prize_id, by=request.actor)
    return form_page(
        request,
        MarkForm(posted(request)),
        act,
        then=reverse("prize", args=[request.lottery.slug, prize_id]),
        done=_("The prize is marked."),
        title=_("Hold or release the prize"),
        intro=_("A disputed prize can't be paid. A forfeited one goes to the beneficiary."),
        button=_("Save"),
    )


def _facts(found: Prize) -> dict[str, Any]:
    week, index = found.week, found.attempt - 1
    return {
        "prize": found,
        "portions": portions(found),
        "claim": week.claims.filter(attempt=found.attempt).first(),
        "turn": sealed_record(week).attempts[index],
        "number": week.numbers[index],
        "held_until": services.held_until(found),
    }
