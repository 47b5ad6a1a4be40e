"""The treasurer's pages: the statement, its matches, and the reconciliation."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial, wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F, Min, Sum, Value
from django.db.models.functions import Greatest
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery.accounts.models import Role
from lottery.errors import BadInput, Conflict, NotFound
from lottery.web.doubts import is_sure
from lottery.web.forms import ReasonForm, form_page, posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from office.bank import matches, statements, transfers
from office.bank.accounts import (
    account_of,
    accounts_for,
    choose_account,
    lotteries_of,
    require_in_reach,
    told_apart,
)
from office.bank.desk import SHOWN, desk_of
from office.bank.forms import (
    AccountForm,
    AsideForm,
    DayForm,
    MatchForm,
    OrderForm,
    StartForm,
    SuggestedForm,
    TransfersForm,
    UploadForm,
    offer,
    offered_items,
    offered_lines,
)
from office.bank.items import Item, Lotteries, open_items
from office.bank.models import ITS_STATEMENT_IS_UNDONE, BankAccount, BankLine, MatchKind
from office.bank.ofx import LARGEST_OFX
from office.bank.reconciling import keep_reckoning, opening_of, reckon
from office.bank.suggestions import LATE_DAYS, Suggestion
from office.books.reading import one_moment
from office.sheets.choosing import carried, chosen_columns, uploaded

LABELS = {
    "date": gettext_lazy("Date"),
    "text": gettext_lazy("Description"),
    "amount": gettext_lazy("Amount, in or out"),
    "in": gettext_lazy("Money in"),
    "out": gettext_lazy("Money out"),
    "balance": gettext_lazy("Running balance"),
    "direction": gettext_lazy("Debit or credit"),
    "cheque": gettext_lazy("Cheque's number"),
    "status": gettext_lazy("Pending or posted"),
    "account": gettext_lazy("Account's number"),
    "currency": gettext_lazy("Currency"),
}
PREVIEWED, OFFERED = 8, 40


def _desk(request: PageRequest) -> str:
    return reverse("bank", args=[request.lottery.slug])


def in_reach(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: PageRequest, **named: Any) -> HttpResponse:
        require_in_reach(request.lottery, request.actor.reach)
        return view(request, **named)

    return checked


def with_a_statement(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The view also gets the account. Until it has a statement, there is only the first page."""

    @wraps(view)
    def checked(request: PageRequest) -> HttpResponse:
        account = account_of(request.lottery)
        if not (account and account.statements.exists()):
            return redirect(_desk(request))
        return view(request, account)

    return checked


@in_lane(REPORTS, only_writes=True)
@page(Role.AUDITOR, write=Role.MANAGER, atomic=False)
@in_reach
def bank(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    lottery.require_real()
    if request.method == "POST":
        _press(request)
        return redirect(request.path)
    with one_moment(lottery):
        context: dict[str, Any] = {"account": (account := account_of(lottery))}
        if account and (held := list(account.statements.order_by("-last_day", "-pk")[:24])):
            desk = desk_of(account)
            closing = [x for x in desk.together if x.verdict == transfers.Verdict.CLOSING_DAY]
            context |= {
                "desk": desk,
                "statements": held,
                "transfers_form": TransfersForm(initial={"through": desk.through}),
                "closing": closing[:SHOWN],
                "apart": desk.apart[:SHOWN],
                "suggestions": [(_ticked(each), each) for each in desk.suggestions[:SHOWN]],
                "lines": desk.lines[:SHOWN],
                "start": account.matches.filter(kind=MatchKind.START).first(),
                "is_shared": len(desk.lotteries) > 1,
                "served": list(map(told_apart, desk.lotteries.values())),
            }
        return render(request, "office/bank/bank.html", context)


def _ticked(suggestion: Suggestion) -> str:
    lines, items = [x.pk for x in suggestion.lines], [x.id for x in suggestion.items]
    rest: dict[str, Any] = {"rest": suggestion.rest, "difference": suggestion.difference}
    return urlencode(dict(rest, lines=lines, items=items), doseq=True)


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise BadInput(None, _("Tick at least one, or reload the page."))
    return form.cleaned_data


def _press(request: PageRequest) -> None:
    on: dict[str, Any] = {"lottery": request.lottery, "by": request.actor}
    if "through" in request.POST:
        pressed = transfers.confirm_transfers(**on, **_cleaned(TransfersForm(request.POST)))
        messages.success(request, _("Transfers confirmed: %d.") % pressed.done.total())
        for refusal in list(pressed.refused.values())[:5]:
            messages.error(request, refusal)
    elif "set_aside" in request.POST:
        matches.set_aside(lines=(lines := _cleaned(AsideForm(request.POST))["aside"]), **on)
        messages.success(request, _("Lines set aside: %d.") % len(lines))
    else:
        ticked = request.POST.getlist("suggestion") or [""]
        done = 0
        for each in [_cleaned(SuggestedForm(QueryDict(value))) for value in ticked]:
            try:
                done += bool(matches.make_match(**on, **each))
            except Conflict as refusal:
                problem = refusal.detail
        messages.success(request, _("Matches made: %d.") % done)
        if done < len(ticked):
            messages.error(request, problem)


@page(Role.MANAGER)
@in_reach
def account(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    lottery.require_real()
    usual = account_of(lottery) or accounts_for(lottery, request.actor).first()
    return form_page(
        request,
        AccountForm(
            posted(request),
            lottery=lottery,
            to=request.actor,
            initial={"account": usual and usual.pk},
        ),
        partial(choose_account, lottery=lottery, by=request.actor),
        then=_desk(request),
        done=_("Saved."),
        title=_("The bank account"),
        intro=_(
            "Lotteries that share an account share its statements, and are reconciled together."
            " The next game keeps this one's account."
        ),
        button=_("Save"),
    )


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER, longest_text=2 * LARGEST_OFX)
@in_reach
def upload(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    lottery.require_real()
    if not account_of(lottery) and accounts_for(lottery).exists():
        return redirect("bank-account", lottery.slug)
    form = UploadForm(posted(request), uploaded(request))
    context: dict[str, Any] = {"form": form, "labels": LABELS}
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            file = statements.open_file(lottery, given["file"], chosen_columns(request))
            if len(file.data) <= LARGEST_OFX:
                context |= {"table": file.table, "previewed": carried(file.data)}
            bring_in = partial(
                statements.import_statement,
                lottery=lottery,
                upload=file,
                by=request.actor,
                date_order=given["dates"],
                number=given["number"],
            )
            outcome = bring_in(dry_run=True)
            context |= {"outcome": outcome, "first_lines": outcome.new[:PREVIEWED]}
            # A column that was changed since the preview is shown again before it counts.
            if request.POST.get("seen") == outcome.fingerprint:
                added = len(bring_in().new)
                messages.success(request, _("New lines brought in: %d.") % added)
                return redirect(_desk(request))
    context["problems"] = form.problems
    return render(request, "office/bank/upload.html", context)


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER)
@in_reach
def undo_statement(request: PageRequest, statement_id: int) -> HttpResponse:
    lottery = request.lottery
    statement = statements.find_statement(lottery, statement_id)
    going = statements.matches_on(statement)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(
            statements.undo_statement, lottery=lottery, statement_id=statement_id, by=request.actor
        ),
        then=_desk(request),
        done=_("The statement has been taken out."),
        title=_("Undo a statement"),
        intro=_("Orders that it paid keep their payments and their tickets."),
        button=_("Take it out"),
        template="office/bank/undo.html",
        statement=statement,
        lines=statements.own_lines(statement).count(),
        matches=going.count(),
        entries=going.filter(entries__isnull=False, entries__reversal=None).count(),
    )


def _asked_line(request: PageRequest) -> BankLine | None:
    if not (asked := request.GET.get("line", "")):
        return None
    if not (asked.isascii() and asked.isdigit() and len(asked) < 19):
        raise NotFound(_("There is nothing at this address."))
    return matches.find_line(request.lottery, int(asked))


@page(Role.AUDITOR, write=Role.MANAGER)
@in_reach
@with_a_statement
def by_hand(request: PageRequest, account: BankAccount) -> HttpResponse:
    """For the `line` in its query. With none, it matches items that cancel each other."""
    lottery, line = request.lottery, _asked_line(request)
    if line and line.match_id:
        messages.info(request, _("That line is matched already."))
        return redirect("bank-match", lottery.slug, line.match_id)
    on: dict[str, Any] = {"lottery": lottery, "by": request.actor}
    is_order = bool(line) and "order" in request.POST
    form = MatchForm(None if is_order else posted(request), initial={"lines": [line and line.pk]})
    named = {"order": line.orders[0]} if line and line.orders else {}
    order_form = OrderForm(request.POST if is_order else None, initial=named)
    if line and order_form.is_valid():
        with errors_on(order_form):
            said = order_form.cleaned_data
            if is_sure(order_form, transfers.transfer_doubts(account, line, said["order"])):
                transfers.record_transfer(line_id=line.pk, **on, **said)
                messages.success(request, _("The payment is on order %s.") % said["order"].upper())
                return redirect(_desk(request))
    if form.is_valid():
        with errors_on(form):
            if is_sure(form, matches.match_doubts(lottery, **form.cleaned_data)):
                matches.make_match(**on, **form.cleaned_data)
                messages.success(request, _("Matches made: %d.") % 1)
                return redirect(_desk(request))
    with one_moment(lottery):
        lotteries = lotteries_of(account)
        near, items = _near(account, line, lotteries)
        sorted_as = line and line.orders and transfers.sort_transfers(lotteries, [line])[0]
    offer(form, "lines", offered_lines(near, lottery))
    offer(form, "items", offered_items(items, lottery))
    context: dict[str, Any] = {
        "line": line,
        "form": form,
        "order_form": order_form,
        "transfer": sorted_as,
    }
    context |= {"has_items": bool(items), "others": near[1:]}
    return render(request, "office/bank/by_hand.html", context)


def _near(
    account: BankAccount, line: BankLine | None, lotteries: Lotteries
) -> tuple[list[BankLine], list[Item]]:
    """The line and its neighbours, and the items of its amount and then those nearest its day."""
    if not line:
        return [], open_items(lotteries, SHOWN, order_by="day DESC").items
    days = line.day - timedelta(LATE_DAYS), line.day + timedelta(LATE_DAYS)
    others = account.lines.filter(match=None, day__range=days, orders=[]).exclude(pk=line.pk)
    order = f"amount <> {line.amount:d}, kind = 'order_payment', abs(day - DATE '{line.day}')"
    items = open_items(lotteries, OFFERED, order_by=order).items
    items.sort(
        key=lambda x: (x.amount != line.amount, x.amount * line.amount < 0, abs(x.day - line.day))
    )
    day = Value(line.day)
    nearest = others.order_by(Greatest(F("day") - day, day - F("day")), "pk")[:OFFERED]
    return [line, *sorted(nearest, key=lambda x: (x.day, x.pk))], items


@page(Role.AUDITOR, write=Role.MANAGER)
@in_reach
def one_match(request: PageRequest, match_id: int) -> HttpResponse:
    lottery = request.lottery
    match = matches.find_match(lottery, match_id)
    lotteries = lotteries_of(match.account)
    rows: Any = match.items.values_list("lottery", "key", "kind", "reference")
    rows = rows.annotate(first=Min("day"), total=Sum("amount")).exclude(total=0)
    items = [
        Item(lotteries.get(pk, lottery), key, kind, day, amount, reference)
        for pk, key, kind, reference, day, amount in rows.order_by("-first", "key")[:SHOWN]
    ]
    form = ReasonForm(posted(request))
    form.fields["reason"].required = False
    return form_page(
        request,
        form,
        partial(matches.undo_match, lottery=lottery, match_id=match_id, by=request.actor),
        then=_desk(request),
        done=_("The match is undone."),
        template="office/bank/match.html",
        match=match,
        lines=match.lines.order_by("day", "pk"),
        items=items[::-1],
        is_shared=len(lotteries) > 1,
        entries=match.entries.filter(reversal=None),
    )


@in_lane(REPORTS, only_writes=True)
@page(Role.MANAGER)
@in_reach
@with_a_statement
def start(request: PageRequest, account: BankAccount) -> HttpResponse:
    lottery, eve = request.lottery, matches.eve_of(account)
    assert eve
    if done := account.matches.filter(kind=MatchKind.START).first():
        return redirect("bank-match", lottery.slug, done.pk)
    with one_moment(lottery):
        order = "amount > 0, day DESC"
        before = open_items(lotteries_of(account), 2 * SHOWN, until=eve, order_by=order)
    form = StartForm(posted(request), lottery=lottery)
    offer(form, "outstanding", offered_items(before.items, lottery))
    booked, opening = before.money_in + before.money_out, opening_of(account)
    return form_page(
        request,
        form,
        lambda outstanding, aside: matches.set_start(
            lottery=lottery, by=request.actor, outstanding=outstanding, aside=aside or 0
        ),
        then=reverse("bank-reconciliation", args=[lottery.slug]),
        done=_("The starting point is set."),
        template="office/bank/start.html",
        eve=eve,
        before=before,
        booked=booked,
        opening=opening,
        difference=(opening or 0) - booked,
    )


@page(Role.AUDITOR, write=Role.MANAGER)
@in_reach
@with_a_statement
def reconciliation(request: PageRequest, account: BankAccount) -> HttpResponse:
    """Its query may give a `day` and a `balance`. A POST keeps it."""
    lottery = request.lottery
    form, context = DayForm(request.GET, lottery=lottery), dict[str, Any]()
    vars(form)["error_heading"] = _("It can't be worked out yet.")
    if form.is_valid():
        with errors_on(form, atomic=False):
            if request.method == "POST":
                keep_reckoning(lottery=lottery, by=request.actor, **form.cleaned_data)
                messages.success(request, _("The reconciliation is on record."))
                return redirect(request.get_full_path())
            with one_moment(lottery):
                now = reckon(lottery, account, **form.cleaned_data)
            context = {"now": now, "gap": abs(now.difference), "is_shared": len(now.books) > 1}
            form = DayForm(None, lottery=lottery, initial=form.cleaned_data | {"day": now.day})
    marked = account.reconciliations.annotate(is_undone=ITS_STATEMENT_IS_UNDONE)
    kept = marked.select_related("user").order_by("-day", "-pk")[:12]
    context |= {"form": form, "account": account, "kept": kept}
    return render(request, "office/bank/reconciliation.html", context)
