import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.prizes import services
from draws.prizes.awards import Portion, overpaid_for_now, portions
from draws.prizes.models import Prize
from draws.prizes.splits import read_split
from draws.prizes.tax import payment_of, suggested_tax
from lottery import formats
from lottery.accounts.models import Role
from lottery.journal.store import sealed_record
from lottery.ledger.models import Account, PaidBy
from lottery.ledger.postings import balances
from lottery.money import allocate
from lottery.web.doubts import hold_to
from lottery.web.forms import AmountField, DayField, LotteryForm, ReasonForm, form_page, posted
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
    withheld = AmountField(
        label=gettext_lazy("Tax withheld"),
        help_text=gettext_lazy("Only if you keep some back for the tax office."),
        required=False,
    )

    def ask_when(self) -> None:
        self.fields["day"] = DayField(
            label=_("Day"), help_text=_("Only if it wasn't paid today."), required=False
        )

    def ask_who(self, label: str, amounts: list[tuple[Portion, int]]) -> None:
        choices = [
            (part.payee.pk, f"{part.payee.name}: {formats.money(amount, self.lottery)}")
            for part, amount in amounts
            if amount
        ]
        self.fields["payee"] = forms.TypedChoiceField(
            label=label, choices=choices, coerce=int, widget=forms.RadioSelect
        )
        self.order_fields(["payee"])


class RecoverForm(PayForm):
    withheld = None  # type: ignore[assignment]
    amount = AmountField(
        label=gettext_lazy("Amount that came back"),
        help_text=gettext_lazy("Only if it isn't all that was overpaid."),
        required=False,
    )


class SplitForm(forms.Form):
    payees = forms.CharField(
        label=gettext_lazy("Who shares it"),
        help_text=gettext_lazy(
            "One name to a line. For unequal parts, add a comma and each person's percentage,"
            " amount or number of shares."
        ),
        widget=forms.Textarea({"rows": 5}),
    )
    prize: Prize

    def clean_payees(self) -> list[tuple[str, int]]:
        return read_split(self.cleaned_data["payees"], self.prize.amount, self.prize.week.lottery)

    def doubts_about(self, payees: list[tuple[str, int]]) -> Iterator[str]:
        lottery = self.prize.week.lottery
        amounts = allocate(self.prize.amount, [shares for _name, shares in payees])
        for (name, _shares), amount in zip(payees, amounts, strict=True):
            if re.search("[0-9%]", name):
                said = _("“%(name)s” is read as a name, and gets %(amount)s.")
                yield said % {
                    "name": name,
                    "amount": formats.money(amount, lottery),
                }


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
    if found.drawn_on != lottery.today():
        form.ask_when()
    parts = [part for part in portions(found) if part.payee.shares]
    if len(parts) > 1:
        form.ask_who(_("Paid to"), [(part, part.owed) for part in parts])
    taxed = [(p, tax, p.owed - tax) for p in parts if (tax := suggested_tax(found, p))]
    if taxed:
        form.fields["amount"].help_text = _("Only if it differs from the figure above.")
        form.fields["withheld"].help_text = _(
            "Only if it differs from the figure above. 0 for none."
        )
    if found.owed:
        names = ", ".join(p.payee.name or services.winner_of(found) or "—" for p in parts if p.owed)
        news = _(
            "This prize has changed since you opened this page. It is now %(amount)s, owed to"
            " %(names)s."
        ) % {"amount": formats.money(found.owed, lottery), "names": names}
        hold_to(form, (found.owed, names), news)
    is_nameless = not all(part.payee.name or services.winner_of(found) for part in parts)
    if is_nameless and form.is_valid():
        form.add_error(None, _("Name the winner before you pay them."))
    return form_page(
        request,
        form,
        partial(services.pay_prize, lottery=lottery, prize_id=prize_id, by=request.actor),
        then=request.path,
        done=_("The payment is recorded."),
        doubts=partial(_pay_doubts, found),
        template="draws/prizes/prize.html",
        is_nameless=is_nameless,
        taxed=taxed,
        for_now=overpaid_for_now(Prize.objects.filter(pk=found.pk)),
        **_facts(found),
    )


def _pay_doubts(
    found: Prize,
    *,
    paid_by: str,
    amount: int | None,
    withheld: int | None,
    payee: int | None = None,
    **_rest: object,
) -> Iterator[str]:
    lottery = found.week.lottery
    money = partial(formats.money, venue=lottery)
    part = next((p for p in portions(found) if p.owed and payee in (None, p.payee.pk)), None)
    if part is None:
        return
    paid, tax = payment_of(found, part, amount, withheld)
    owed, cash = part.owed - tax, balances(lottery, Account.CASH)[Account.CASH]
    sums = {"tax": money(tax), "paid": money(paid), "usual": money(suggested_tax(found, part))}
    if tax != suggested_tax(found, part):
        yield (
            _(
                "This withholds %(tax)s for the tax office, where the house rules give %(usual)s."
                " The winner is handed %(paid)s."
            )
            % sums
        )
    if paid > owed:
        yield _(
            "%(paid)s is %(over)s more than the %(owed)s that is owed. The difference is the"
            " organiser's cost, unless it comes back."
        ) % {"paid": money(paid), "over": money(paid - owed), "owed": money(owed)}
    if paid_by == PaidBy.CASH and paid > cash:
        yield _(
            "The books show only %(cash)s of cash in hand, which is too little to pay %(paid)s."
        ) % {"cash": money(cash), "paid": money(paid)}


@page(Role.HOST)
def receipt(request: PageRequest, prize_id: int) -> HttpResponse:
    """One sheet for everything that the ticket won. Each person signs for what they were paid."""
    found = services.find_prize(request.lottery, prize_id)
    won = services.prizes_of(request.lottery).filter(week=found.week, attempt=found.attempt)
    rows = [(each, part) for each in won for part in portions(each) if part.payee.shares]
    received = Counter[str]()
    for _prize, part in rows:
        received[part.payee.name] += part.received
    context = {
        "rows": rows,
        "total": sum(each.amount for each in won),
        "paid": received.total(),
        "withheld": sum(part.withheld for _prize, part in rows),
        "owed": sum(each.owed for each in won),
        "signers": [(name, paid) for name, paid in received.items() if paid],
    }
    return render(request, "draws/prizes/receipt.html", _facts(found) | context)


@page(Role.MANAGER)
def reverse_payout(request: PageRequest, payout_id: int) -> HttpResponse:
    lottery = request.lottery
    payout = services.find_payout(services.prizes_of(lottery), payout_id)
    amount, day = (
        formats.money(abs(payout.amount), lottery),
        formats.day(payout.paid_on or payout.at, lottery),
    )
    intro = _(
        "Reverse the record of %(amount)s on %(day)s only if that money didn't change hands as it"
        " says. Then record what did."
    ) % {"amount": amount, "day": day}
    return _ask(
        request,
        payout.payee.prize_id,
        ReasonForm(posted(request)),
        partial(services.reverse_payout, payout=payout_id),
        title=_("Reverse the payment"),
        intro=intro,
        done=_("The payment is reversed."),
    )


@page(Role.HOST)
def recover(request: PageRequest, prize_id: int) -> HttpResponse:
    lottery = request.lottery
    found = services.find_prize(lottery, prize_id)
    form = RecoverForm(posted(request), lottery=lottery)
    if len(over := [(part, part.overpaid) for part in portions(found) if part.overpaid]) > 1:
        form.ask_who(_("Who gave it back"), over)
    _hold_to_debt(request, form, found.overpaid)
    return _ask(
        request,
        prize_id,
        form,
        services.recover_overpayment,
        title=_("Record money that came back"),
        intro=_("%s too much was paid.") % formats.money(found.overpaid, lottery),
        done=_("The payment is recorded."),
    )


@page(Role.MANAGER)
def write_off(request: PageRequest, prize_id: int) -> HttpResponse:
    amount = services.find_prize(request.lottery, prize_id).to_recover
    intro = _("%s stays the organiser's cost, and Home stops asking for it.")
    form = ReasonForm(posted(request))
    _hold_to_debt(request, form, amount)
    return _ask(
        request,
        prize_id,
        form,
        services.write_off_overpayment,
        title=_("Write off the overpayment"),
        intro=intro % formats.money(amount, request.lottery),
        done=_("It is written off."),
    )


@page(Role.MANAGER)
def split(request: PageRequest, prize_id: int) -> HttpResponse:
    form = SplitForm(posted(request))
    form.prize = services.find_prize(request.lottery, prize_id)
    return _ask(
        request,
        prize_id,
        form,
        services.split_prize,
        title=_("Split the prize"),
        intro=_("The prize is %s.") % formats.money(form.prize.amount, request.lottery),
        done=_("The prize is split."),
        doubts=form.doubts_about,
    )


@page(Role.MANAGER)
def mark(request: PageRequest, prize_id: int) -> HttpResponse:
    services.find_prize(request.lottery, prize_id)
    return _ask(
        request,
        prize_id,
        MarkForm(posted(request)),
        services.mark_prize,
        title=_("Hold or release the prize"),
        intro=_("A disputed prize can't be paid. A forfeited one goes to the beneficiary."),
        done=_("The prize is marked."),
        button=_("Save"),
    )


def _hold_to_debt(request: PageRequest, form: forms.Form, amount: int) -> None:
    if amount:
        news = _("What is owed has changed since you opened this page. It is now %s.")
        hold_to(form, amount, news % formats.money(amount, request.lottery))


def _ask(
    request: PageRequest, prize_id: int, form: forms.Form, act: Callable[..., Prize], **words: Any
) -> HttpResponse:
    return form_page(
        request,
        form,
        partial(act, lottery=request.lottery, prize_id=prize_id, by=request.actor),
        then=reverse("prize", args=[request.lottery.slug, prize_id]),
        **{"button": words["title"]} | words,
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
