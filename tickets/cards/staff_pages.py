from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import clock, formats
from lottery.accounts.models import Role
from lottery.errors import Unavailable
from lottery.web.address import public_reach
from lottery.web.forms import AmountField, LotteryForm, ReasonForm, form_page, posted
from lottery.web.lanes import CARDS, in_lane
from lottery.web.pages import PageRequest, errors_on, page, posted_number
from lottery.weeks.models import UNSEALED
from tickets.cards import connecting, events, payouts, troubles
from tickets.cards.amounts import from_stripe
from tickets.cards.books import entries_of
from tickets.cards.models import CardAccount, CardRefund, EntryKind, RefundState
from tickets.cards.refunding import try_refund_again

MOST_LISTED = 20


def _secret(label: object, help_text: object) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "off"})
    words: dict[str, Any] = {"label": label, "help_text": help_text}
    return forms.CharField(max_length=300, required=False, widget=widget, **words)


class SecretsForm(forms.Form):
    secret_key = _secret(
        gettext_lazy("Secret key"), gettext_lazy("From Stripe's dashboard, under API keys.")
    )
    webhook_secret = _secret(
        gettext_lazy("Webhook's signing secret"),
        gettext_lazy("Without one, the app asks Stripe for news every few seconds."),
    )


class PayoutForm(LotteryForm):
    amount = AmountField(label=gettext_lazy("This lottery's part of the payout"))


@in_lane(CARDS, only_writes=True)
@page(Role.MANAGER, atomic=False)
def account(request: PageRequest) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    if "disconnect" in request.POST:
        connecting.disconnect(organisation=organisation, by=by)
        messages.success(request, _("Stripe is disconnected, and its keys are forgotten."))
        return redirect(request.path)
    current, form = connecting.account_of(organisation), SecretsForm(posted(request))
    form.fields["secret_key"].required = not current
    for name, stored in (
        ("secret_key", current),
        ("webhook_secret", current and current.webhook_secret),
    ):
        if stored:
            form.fields[name].help_text = _("Leave it empty to keep the one that is stored.")
    if form.is_valid():
        given = form.cleaned_data
        given["webhook_secret"] = given["webhook_secret"] or None
        try:
            with errors_on(form, atomic=False):
                connecting.connect(organisation=organisation, by=by, **given)
                messages.success(request, _("Stripe accepts the key."))
                return redirect(request.path)
        except Unavailable as refusal:
            form.add_error(None, refusal.detail)
    context = {
        "form": form,
        "account": current,
        "is_reachable": public_reach() == "anywhere",
        "types": events.TYPES,
        "lotteries": [
            each for each in organisation.lotteries.filter(practice_of=None) if not each.has_ended
        ],
    }
    return render(request, "tickets/cards/account.html", context)


@in_lane(CARDS, only_writes=True)
@page(Role.HOST, write=Role.MANAGER, atomic=False)
def payments(request: PageRequest) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    if request.method == "POST":
        if reference := request.POST.get("again"):
            try_refund_again(lottery=lottery, reference=reference, by=by)
        for button in ("refund", "keep"):
            if pk := posted_number(request, button):
                troubles.settle_stray(lottery=lottery, lead_id=pk, refund=button == "refund", by=by)
        return redirect(request.path)
    week = lottery.latest_week()
    is_closed = week.state in UNSEALED and not week.is_selling(clock.now())
    under_way = CardRefund.objects.filter(state__in=[RefundState.ASKED, RefundState.PENDING])
    context = {
        "account": CardAccount.objects.serving(lottery),
        "week": week,
        "waits": list(troubles.awaited_cards(week)) if is_closed else [],
        "with_stripe": payouts.with_stripe(lottery),
        "totals": {
            kind.name.lower(): entries_of(lottery, kind).aggregate(n=Sum("amount", default=0))["n"]
            for kind in EntryKind
        },
        "failed": troubles.failed_refunds(lottery),
        "under_way": under_way.filter(charge__order__lottery=lottery).select_related(
            "charge__order"
        )[:MOST_LISTED],
        "disputes": troubles.disputes_of(lottery)[:MOST_LISTED],
        "strays": [
            (stray, from_stripe(stray.amount, lottery.currency))
            for stray in troubles.strays(lottery)
        ],
        "awaits_renewals": lottery.renewals.exclude(restored_from=None).exclude(state="stopped"),
        "payouts": payouts.payouts_of(lottery)[:MOST_LISTED],
        "by_hand": payouts.BY_HAND,
    }
    return render(request, "tickets/cards/payments.html", context)


@page(Role.MANAGER)
def go_on(request: PageRequest, number: int) -> HttpResponse:
    lottery = request.lottery
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(troubles.go_on_without, lottery=lottery, number=number, by=request.actor),
        then=reverse("night", args=[lottery.slug]),
        done=_("The seal no longer waits for Stripe."),
        title=_("Go on without Stripe"),
        intro=_(
            "Card payments with no answer: %d. Any of those buyers may have paid in time. If Stripe"
            " says so only after the seal, they miss this draw, and are refunded."
        )
        % troubles.unanswered(lottery.week(number)).count(),
        button=_("Go on without Stripe"),
    )


@page(Role.MANAGER)
def payout(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    return form_page(
        request,
        PayoutForm(posted(request), lottery=lottery),
        partial(payouts.record_payout, lottery=lottery, by=request.actor),
        then=reverse("card-payments", args=[lottery.slug]),
        done=_("The payout is recorded."),
        title=_("Record a manual payout"),
        intro=_(
            "%s is with Stripe. Automatic payouts are entered by themselves, so record only one"
            " that you made by hand."
        )
        % formats.money(payouts.with_stripe(lottery), lottery),
        button=_("Record the payout"),
    )


@page(Role.MANAGER)
def undo_payout(request: PageRequest, cardentry_id: int) -> HttpResponse:
    lottery = request.lottery
    entry = payouts.find_payout(lottery, cardentry_id)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(payouts.undo_payout, lottery=lottery, entry_id=entry.pk, by=request.actor),
        then=reverse("card-payments", args=[lottery.slug]),
        done=_("The payout is undone."),
        title=_("Undo the payout of %s") % formats.money(entry.amount, lottery),
        button=_("Undo the payout"),
    )
