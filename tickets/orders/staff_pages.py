from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.models import Role
from lottery.errors import BadInput, NotFound
from lottery.ledger.models import BY_STRIPE, PaidBy
from lottery.web.doubts import is_sure
from lottery.web.forms import ReasonForm, form_page, posted
from lottery.web.lanes import SELLING, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED, WeekState
from tickets.orders.doubts import payment_doubts, refund_doubts
from tickets.orders.finding import (
    card_money,
    find_order,
    orders_of,
    orders_with_ids,
    sales_of,
    standing_payments,
    ways_to_an_order,
)
from tickets.orders.forms import OtherOrderForm, PaymentForm, RefundForm, TakeBackForm, TermsForm
from tickets.orders.issuing import move_order
from tickets.orders.models import Order, OrderQuerySet, OrderStatus, PayBy
from tickets.orders.payments import confirm_payment, pay_another_order, take_back_payment
from tickets.orders.placing import cancel_order, reinstate_order
from tickets.orders.refunds import (
    due_on,
    find_refund,
    pay_refund,
    refunds_due,
    standing_refunds,
    undo_refund,
)
from tickets.orders.regions import location_database
from tickets.orders.standing import Note, standing_of
from tickets.orders.telling import facts_of, goes_to_card
from tickets.orders.terms import set_terms, terms_of
from tickets.paging import newest_page
from tickets.sales.models import Buyer
from tickets.sales.resending import can_resend, resend_tickets
from tickets.sales.services import find_sale

_BEFORE_THE_DRAW = (*UNSEALED, WeekState.SEALED)
_ENDED = (OrderStatus.CANCELLED, OrderStatus.EXPIRED)


@page(Role.SELLER)
def queue(request: PageRequest) -> HttpResponse:
    """A search covers every order, since a late payment's order has left the queue."""
    words, everything = request.GET.get("q", "").strip(), "all" in request.GET
    found, load = request.lottery.orders.all(), partial(orders_with_ids, request.lottery)
    if not (words or everything):
        found = found.filter(status=OrderStatus.WAITING)
    context = {
        "words": words,
        "everything": everything,
        "orders": newest_page(found, ways_to_an_order(words), request.GET.get("page"), load),
    }
    return render(request, "tickets/orders/queue.html", context)


@in_lane(SELLING)
@page(Role.SELLER)
def one_order(request: PageRequest, reference: str) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    order = find_order(lottery, reference)
    if "move" in request.POST:
        move_order(lottery=lottery, reference=reference, consent="consent" in request.POST, by=by)
        return redirect(request.path)
    if "cancel" in request.POST:
        cancel_order(lottery=lottery, reference=reference, by=by)
        return redirect(request.path)
    if "resend" in request.POST:
        address = resend_tickets(lottery=lottery, sales=sales_of(order), by=by)
        messages.success(request, _("The tickets are on their way to %s.") % address)
        return redirect(request.path)
    if "reinstate" in request.POST:
        reinstate_order(lottery=lottery, reference=reference, by=by)
        return redirect(request.path)
    earlier = standing_payments(order)
    initial = {
        "number": len(earlier) + 1,
        "amount": order.to_pay or (None if earlier else order.amount),
        "paid_by": PaidBy.CASH if order.pay_by == PayBy.BAR else PaidBy.TRANSFER,
    }
    form = PaymentForm(posted(request), lottery=lottery, initial=initial)
    # Until the draw, a seal may be withdrawn, and money that came in time then buys tickets.
    may_yet_play = order.status != OrderStatus.PAID and order.week.state in _BEFORE_THE_DRAW
    if order.week.is_selling(clock.now()) or not may_yet_play:
        del form.fields["is_late"]
    if form.is_valid() and (
        form.cleaned_data["number"] <= len(earlier)
        or is_sure(form, payment_doubts(order, form.cleaned_data["amount"]))
    ):
        with errors_on(form):
            paid_at = clock.now() if form.cleaned_data.pop("is_late", False) else None
            order = confirm_payment(
                lottery=lottery, reference=reference, by=by, paid_at=paid_at, **form.cleaned_data
            )
            if order.status == OrderStatus.PAID and not order.credit:
                messages.success(
                    request, _("Order %s is paid, and its tickets are issued.") % order
                )
                return redirect("orders", lottery.slug)
            messages.warning(request, _what_is_left(order))
            return redirect(request.path)
        # Having read of the payment that came first, they can send this as the next.
        form.data = {**request.POST.dict(), "number": len(earlier) + 1}
    spares = _others_of_buyer(order).in_credit() if order.to_pay else ()
    context = {
        "order": order,
        "form": form,
        "can_take_back": any(each.paid_by != BY_STRIPE for each in earlier),
        "to_card": order.refund_due and goes_to_card(order),
        "can_move": order.refund_due and facts_of(order).next_cost is not None,
        "can_reinstate": order.status in _ENDED and order.week.state in UNSEALED,
        "spares": [other for other in spares if other.refund_due and not card_money(other)],
        "can_pass_on": order.refund_due and not (lottery.has_ended or card_money(order)),
        "payments": order.payments.select_related("user", "other_order"),
        "refunds": order.refunds.select_related("user", "undoing"),
        "sales": (sales := sales_of(order)),
        "can_resend": any(map(can_resend, sales)),
    }
    return render(request, "tickets/orders/one_order.html", context)


def _others_of_buyer(order: Order) -> OrderQuerySet:
    same = Buyer.objects.filter(keys__overlap=order.buyer.keys).values_list("pk", flat=True)
    return (
        orders_of(order.lottery).filter(buyer__in=list(same), is_queued=False).exclude(pk=order.pk)
    )


def _what_is_left(order: Order) -> str:
    if order.to_pay:
        words = _("Recorded, but it is %s short, so no tickets are issued yet.")
    elif Note.WILL_NEED_MORE in standing_of(facts_of(order)).notes:
        words = _("Recorded. The %s goes to the next draw, but the buyer must pay the rest.")
    elif order.is_queued:
        words = _("Recorded. The %s will buy tickets as soon as they are on sale.")
    else:
        words = _("Recorded. %s is due back to the buyer.")
    return words % formats.money(order.to_pay or order.credit, order.lottery)


@page(Role.SELLER)
def pay_another(request: PageRequest, reference: str) -> HttpResponse:
    lottery = request.lottery
    order = find_order(lottery, reference)
    unpaid = _others_of_buyer(order).filter(status=OrderStatus.WAITING).first()
    form = OtherOrderForm(posted(request), initial={"order": request.GET.get("order", unpaid)})

    def pay(**fields: Any) -> None:
        try:
            pay_another_order(lottery=lottery, reference=reference, by=request.actor, **fields)
        except NotFound as unknown:
            raise BadInput("order", unknown.detail) from None

    return form_page(
        request,
        form,
        pay,
        then=reverse("one-order", args=[lottery.slug, order.reference]),
        done=_("The money has gone to that order."),
        title=_("Pay another order from %s") % order,
        intro=_("%s is spare. The other order takes as much of it as it needs.")
        % formats.money(order.refund_due, lottery),
        button=_("Pay that order"),
    )


@page(Role.MANAGER)
def take_back(request: PageRequest, reference: str) -> HttpResponse:
    lottery = request.lottery
    order = find_order(lottery, reference)
    return form_page(
        request,
        TakeBackForm(posted(request), standing_payments(order), lottery),
        partial(take_back_payment, lottery=lottery, reference=reference, by=request.actor),
        then=reverse("one-order", args=[lottery.slug, order.reference]),
        done=_("The payment is taken back."),
        title=_("Take back a payment on %s") % order,
        intro=_("For money that was confirmed by mistake, or that bounced. It isn't a refund."),
        button=_("Take it back"),
    )


@page(Role.HOST)
def refunds(request: PageRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()
    context = {
        "words": words,
        "due": refunds_due(request.lottery, words),
        "recent": standing_refunds(request.lottery)[:20],
    }
    return render(request, "tickets/orders/refunds.html", context)


@page(Role.HOST)
def refund(request: PageRequest, reference: str = "", sale_id: int | None = None) -> HttpResponse:
    lottery = request.lottery
    owner = find_order(lottery, reference) if sale_id is None else find_sale(lottery, sale_id)
    paid = next(reversed(standing_payments(owner)), None) if isinstance(owner, Order) else owner
    due = due_on(owner)
    initial = {"amount": due, "paid_by": paid and paid.paid_by}
    intro = _("%s is owed. Pay it back, then record it here.")
    if isinstance(owner, Order) and owner.refund_due and goes_to_card(owner):
        intro = _("%s goes back to the card by itself. Don't pay it another way too.")
    return form_page(
        request,
        RefundForm(posted(request), lottery=lottery, initial=initial),
        partial(pay_refund, lottery=lottery, order=reference, sale=sale_id, by=request.actor),
        then=reverse("refunds", args=[lottery.slug]),
        done=_("The refund is recorded."),
        doubts=partial(refund_doubts, owner, due),
        title=_("Refund %s") % owner,
        intro=intro % formats.money(due, lottery),
        button=_("Record the refund"),
    )


@page(Role.MANAGER)
def mistaken_refund(request: PageRequest, refund_id: int) -> HttpResponse:
    lottery = request.lottery
    mistaken = find_refund(lottery, refund_id)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(undo_refund, lottery=lottery, refund_id=refund_id, by=request.actor),
        then=reverse("refunds", args=[lottery.slug]),
        done=_("The refund is undone."),
        title=_("Undo the refund on %s") % (mistaken.order or mistaken.sale),
        intro=_("For a refund that was never made. The buyer will be owed the %s again.")
        % formats.money(mistaken.amount, lottery),
        button=_("Undo the refund"),
    )


@page(Role.MANAGER)
def terms(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    initial: dict[str, Any] = vars(terms_of(lottery)) | {"takes_orders": lottery.takes_orders}
    return form_page(
        request,
        TermsForm(posted(request), lottery=lottery, initial=initial),
        partial(set_terms, lottery=lottery, by=request.actor),
        then=reverse("orders", args=[lottery.slug]),
        done=_("Saved."),
        template="tickets/orders/terms.html",
        can_mail=settings.MAIL_CONFIGURED,
        locator=location_database(),
    )
