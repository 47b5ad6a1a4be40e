"""A buyer's way to Stripe's page, and back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from lottery.accounts.actor import SYSTEM
from lottery.errors import Conflict, TooMany, Unavailable
from lottery.web.lanes import CARDS, in_lane
from lottery.web.limits import Limit, visitor
from lottery.web.pages import PageRequest, page, render_privately
from tickets.cards.checkout import look_for_payment, start_checkout
from tickets.cards.models import ChargeState
from tickets.cards.pretending import pretend_charge, pretend_to_pay
from tickets.orders.finding import own_order

# For one order, since each visit may call Stripe.
VISITS = Limit("card_visits", 60, minutes=10)


@in_lane(CARDS)
@page("anyone", atomic=False)
def pay(request: PageRequest, token: str) -> HttpResponse:
    """It leads on by a refresh: `form-action 'self'` stops a form's redirect to another site."""
    lottery = request.lottery
    order = own_order(lottery, token)
    try:
        VISITS.spend(order.pk)
        charge, _is_new = start_checkout(
            lottery=lottery, reference=order.reference, by=SYSTEM, visitor=visitor(request)
        )
    except (Conflict, TooMany, Unavailable) as refusal:
        if refusal.code != "nothing_due":
            messages.error(request, refusal.detail)
        return redirect(order.path)
    if charge.account.is_pretend:
        return redirect("pretend-to-pay", lottery.slug, token)
    return render_privately(
        request, "tickets/cards/leaving.html", {"order": order, "url": charge.url}
    )


@in_lane(CARDS)
@page("anyone", atomic=False)
def back(request: PageRequest, token: str) -> HttpResponse:
    """Anyone can open this address, so it proves nothing: Stripe is asked."""
    order = own_order(request.lottery, token)
    VISITS.spend(order.pk)
    look_for_payment(order)
    if order.charges.filter(state=ChargeState.OPEN).exists():
        return render_privately(request, "tickets/cards/checking.html", {"order": order})
    return redirect(order.path)


@page("anyone")
def pretend(request: PageRequest, token: str) -> HttpResponse:
    order = own_order(request.lottery, token)
    if request.method == "POST":
        pretend_to_pay(order)
        return redirect(order.path)
    context = {"order": order, "charge": pretend_charge(order)}
    return render_privately(request, "tickets/cards/pretend.html", context)
