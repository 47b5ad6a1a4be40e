from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from draws.console.forms import Claim as ClaimStep
from draws.console.trouble import PublicReasonForm
from draws.corrections import holders, services
from draws.corrections.consequences import consequences
from draws.deck.widgets import CardField, WitnessesField
from draws.ineligible.services import ineligible_match
from draws.night.days import day_doubts
from draws.night.models import AGE_PROOFS, Claim
from draws.night.step import ticket_named
from draws.results.notices import notices_of
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import NotFound
from lottery.journal.corrections import absence_matters
from lottery.journal.state import Attempt
from lottery.journal.store import sealed_record, state_of
from lottery.lifecycle.nights import day_held
from lottery.look.cards import spoken_name
from lottery.rules.entries import APP_SERIES
from lottery.web.doubts import hold_to
from lottery.web.forms import AmountField, DayField, form_page, posted
from lottery.web.pages import PageRequest, page
from tickets.rolls.doubts import price_doubts
from tickets.rolls.numbers import read_run
from tickets.sales.finding import sales_matching
from tickets.sales.records import sale_of, sales_in
from tickets.sales.services import find_sale


class TicketForm(PublicReasonForm):
    series = forms.CharField(label=gettext_lazy("Series"), max_length=60, required=False)
    ticket = forms.CharField(label=gettext_lazy("The number on the stub"), max_length=40)


class CardForm(PublicReasonForm):
    envelope = forms.IntegerField(label=gettext_lazy("Envelope"), min_value=1, required=False)
    witnesses = WitnessesField()


class DayForm(PublicReasonForm):
    day = DayField(label=gettext_lazy("Day of the draw"))


class ClaimForm(forms.Form):
    def __init__(self, data: QueryDict | None, claim: Claim, actor: Actor) -> None:
        super().__init__(data, initial=vars(claim))
        week, names = claim.week, (self.data.get("name", ""), self.data.get("proxy", ""))
        decides_a_prize = absence_matters(sealed_record(week), claim.attempt)
        asked = dict.fromkeys(services.CLAIM_DETAILS, True) | {
            "absent": week.rules.winner_may_be_absent,
            "proxy": week.rules.proxy,
            "namesake": bool(ineligible_match(week.lottery.organisation_id, *names)),
        }
        self.fields = {n: deepcopy(ClaimStep.base_fields[n]) for n, is_on in asked.items() if is_on}
        proof = self.fields["age_proof"]
        # The API takes any words for it.
        if isinstance(proof, forms.ChoiceField) and not proof.valid_value(claim.age_proof):
            proof.choices = [*AGE_PROOFS, (claim.age_proof, claim.age_proof)]
        if not actor.can(Role.MANAGER):
            fixed = {"name": claim.name and holders.has_been_paid(claim), "absent": decides_a_prize}
            for field in (self.fields[name] for name in fixed if fixed[name] and asked[name]):
                field.disabled, field.help_text = True, _("Only a manager can change this now.")
        elif decides_a_prize:
            self.fields["reason"] = forms.CharField(
                label=_("Reason"),
                help_text=_("Only if you change whether they were here. The public will see it."),
                max_length=500,
                required=False,
            )


class SumForm(PublicReasonForm):
    amount = AmountField(label=gettext_lazy("The true amount"))


class SaleForm(PublicReasonForm):
    series = forms.CharField(label=gettext_lazy("Series"), max_length=60)
    first = forms.CharField(label=gettext_lazy("First number"), max_length=40)
    last = forms.CharField(label=gettext_lazy("Last number"), max_length=40)
    amount = AmountField(label=gettext_lazy("Sold for"))
    remove = forms.BooleanField(label=gettext_lazy("These were never sold"), required=False)


@page(Role.MANAGER)
def weeks(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    context = {
        "weeks": state_of(lottery).weeks[::-1],
        "made": notices_of(lottery, action="corrected"),
    }
    return render(request, "draws/corrections/weeks.html", context)


@page(Role.MANAGER)
def one_week(request: PageRequest, number: int) -> HttpResponse:
    week = request.lottery.week(number)
    sealed, sales = sealed_record(week), sales_in(week).order_by("id")
    if sought := request.GET.get("ticket", "").strip():
        sales = sales_matching(sales, sought)
    context = {
        "week": week,
        "sealed": sealed,
        "day": day_held(week),
        "can_be_redated": services.can_be_redated(week),
        "turns": list(zip(sealed.attempts, week.numbers, strict=True)),
        "sales": Paginator(sales, 25).get_page(request.GET.get("page")),
        "sought": sought,
    }
    return render(request, "draws/corrections/week.html", context)


@page(Role.MANAGER)
def ticket(request: PageRequest, number: int, attempt: int) -> HttpResponse:
    drawn = _attempt(request, number, attempt).ticket
    initial = {"series": drawn.series} if drawn else {}
    form = TicketForm(posted(request), lottery=request.lottery, initial=initial)
    week = request.lottery.week(number)
    claim = week.claims.filter(attempt=attempt).first()
    if claim and claim.name and drawn:
        form.fields["same_holder"] = forms.TypedChoiceField(
            label=_("Who holds the right ticket"),
            choices=[("yes", claim.name), ("no", _("Someone else"))],
            initial="no" if holders.came_from(claim, sale_of(request.lottery, drawn)) else "yes",
            coerce=lambda answer: answer == "yes",
            empty_value=None,
            required=not form.is_bound,
            widget=forms.RadioSelect,
        )
        form.order_fields(["series", "ticket", "same_holder"])
    _hold_to(form, ticket_named(week, attempt))

    def inherited(same_holder: bool | None = None, **_rest: object) -> Iterator[str]:
        if _attempt(request, number, attempt).forfeit:
            yield _(
                "The forfeit passes to the right ticket, which wins nothing, even if it was never"
                " called. If so, say that in the reason, and tell its holder."
            )
        if claim and not same_holder and absence_matters(sealed_record(week), attempt):
            yield (
                _("The right ticket's holder will be recorded as not here, which lowers the prize.")
                if claim.absent
                else _(
                    "The right ticket's holder will be recorded as here, and so be owed in full."
                )
            )
            yield _("If that is wrong, use “Correct the claim” next.")

    act = partial(services.correct_ticket, attempt=attempt)
    return _correction(request, form, act, number, _("Correct the ticket"), inherited)


@page(Role.MANAGER)
def card(request: PageRequest, number: int, attempt: int) -> HttpResponse:
    turn = _attempt(request, number, attempt)
    form = CardForm(posted(request), lottery=request.lottery, initial={"envelope": turn.envelope})
    deck = request.lottery.week(number).rules.deck
    form.fields["card"] = CardField(deck, label=_("The card that it really was"), initial=turn.card)
    form.order_fields(["card"])
    shown = {"card": spoken_name(turn.card), "envelope": turn.envelope or "—"}
    _hold_to(form, _("The %(card)s, in envelope %(envelope)s") % shown)
    act = partial(services.correct_card, attempt=attempt)
    return _correction(request, form, act, number, _("Correct the card"))


@page(Role.HOST)
def claim(request: PageRequest, number: int, attempt: int) -> HttpResponse:
    lottery = request.lottery
    found = services.find_claim(lottery.week(number), attempt)
    prize = found.week.prizes.filter(attempt=attempt, amount__gt=0).last()
    act = partial(
        services.correct_claim, lottery=lottery, number=number, attempt=attempt, by=request.actor
    )
    form = ClaimForm(posted(request), found, request.actor)
    drawn = ticket_named(found.week, attempt)
    news = _("This claim has just been changed. It is now for ticket %(ticket)s, held by %(name)s.")
    seen = [drawn, *(getattr(found, name) for name in services.CLAIM_DETAILS)]
    hold_to(form, seen, news % {"ticket": drawn, "name": found.name or "—"})
    return form_page(
        request,
        form,
        act,
        then=reverse("prize", args=[lottery.slug, prize.pk])
        if prize
        else reverse("night", args=[lottery.slug]),
        done=_("The claim is saved."),
        doubts=lambda **fields: consequences(lottery, partial(act, **fields)),
        title=_("Correct the claim"),
        intro=_("Week %(week)d, ticket %(ticket)s.") % {"week": number, "ticket": drawn},
        button=_("Save"),
    )


@page(Role.MANAGER)
def day(request: PageRequest, number: int) -> HttpResponse:
    lottery = request.lottery
    week = lottery.week(number)
    return form_page(
        request,
        DayForm(posted(request), lottery=lottery, initial={"day": day_held(week)}),
        partial(services.correct_day, lottery=lottery, number=number, by=request.actor),
        then=reverse("correct-week", args=[lottery.slug, number]),
        done=_("The correction is public. Results, receipts and reports now give that day."),
        doubts=lambda day, reason: day_doubts(week, day),
        title=_("Correct the day of week %d") % number,
        button=_("Publish the correction"),
    )


@page(Role.MANAGER)
def imported_sum(request: PageRequest, number: int) -> HttpResponse:
    form = SumForm(posted(request), lottery=request.lottery)
    return _correction(request, form, services.correct_imported_sum, number, _("Correct the sum"))


@page(Role.MANAGER)
def sale(request: PageRequest, number: int, sale_id: int | None = None) -> HttpResponse:
    form = SaleForm(posted(request), lottery=request.lottery)
    old = None if sale_id is None else find_sale(request.lottery, sale_id)

    def odd_money(
        amount: int, first: str = "", last: str = "", remove: bool = False, **_rest: object
    ) -> Iterator[str]:
        if not remove:
            low, high = (old.first, old.last) if old and not first else read_run(first, last)
            yield from price_doubts(request.lottery.week(number), high - low + 1, amount)

    if old is None:
        del form.fields["remove"]
        title = _("Add paper tickets")
        return _correction(request, form, services.correct_sale, number, title, odd_money)
    form.initial = {"series": old.series, "amount": old.amount}
    form.initial |= {"first": old.printed(old.first), "last": old.printed(old.last)}
    if old.series == APP_SERIES:
        del form.fields["series"], form.fields["first"], form.fields["last"]
    act = partial(services.correct_sale, sale=sale_id)
    return _correction(request, form, act, number, _("Correct %s") % old, odd_money)


def _attempt(request: PageRequest, number: int, attempt: int) -> Attempt:
    attempts = sealed_record(request.lottery.week(number)).attempts
    if not 1 <= attempt <= len(attempts):
        raise NotFound(_("There is nothing at this address."))
    return attempts[attempt - 1]


def _hold_to(form: forms.Form, now: str) -> None:
    """A page that was left open would undo someone else's correction."""
    hold_to(form, now, _("This has just been corrected. It now says: %s.") % now)


def _correction(
    request: PageRequest,
    form: forms.Form,
    act: Callable[..., object],
    number: int,
    title: str,
    doubts: Callable[..., Iterable[str]] = lambda **fields: (),
) -> HttpResponse:
    lottery = request.lottery
    act = partial(act, lottery=lottery, number=number, by=request.actor)
    return form_page(
        request,
        form,
        act,
        doubts=lambda **fields: [*consequences(lottery, partial(act, **fields)), *doubts(**fields)],
        then=reverse("correct-week", args=[lottery.slug, number]),
        done=_("The correction is public, and the money has been worked out again."),
        template="draws/corrections/form.html",
        title=title,
        intro=_("Week %d's old record stays on show beside the new one.") % number,
        button=_("Publish the correction"),
    )
