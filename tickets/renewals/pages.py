"""A buyer's own weekly entry, and the staff's list of them."""

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Role
from lottery.errors import NotFound
from lottery.web.limits import Limit
from lottery.web.pages import PageRequest, page, posted_number, render_privately
from tickets.cards.models import ChargeState
from tickets.orders.models import OrderStatus
from tickets.orders.terms import terms_of
from tickets.orders.ticks import offers_weekly
from tickets.paging import newest_page
from tickets.renewals import services
from tickets.renewals.models import State
from tickets.renewals.sweep import yet_to_enter
from tickets.sales.finding import ways_to_a_buyer

CHANGES = Limit("weekly_entries", 600, minutes=10)
HALTS = {"pause": State.PAUSED, "stop": State.STOPPED}


@page("anyone", limit=CHANGES)
def weekly_entry(request: PageRequest, token: str) -> HttpResponse:
    """Mail scanners open every link, so only a button changes anything."""
    lottery, context = request.lottery, dict[str, object]()
    try:
        renewal = services.find_renewal(lottery, token=token)
    except NotFound:
        if not (order := lottery.orders.filter(saves_card=True, renewal_token=token).first()):
            raise
        has_tickets = order.status == OrderStatus.PAID
        will_start = has_tickets and order.charges.filter(state=ChargeState.PAID).exists()
        context = {"order": order, "may_start": will_start or order.is_waiting or order.is_queued}
    else:
        if request.method == "POST":
            if amount := posted_number(request, "resume"):
                services.resume_renewal(lottery=lottery, renewal_id=renewal.pk, amount=amount)
            for state in (state for name, state in HALTS.items() if name in request.POST):
                services.halt_renewal(
                    lottery=lottery, renewal_id=renewal.pk, state=state, by=SYSTEM
                )
            return redirect(renewal.path)
        context["renewal"] = renewal
    return render_privately(request, "tickets/renewals/entry.html", context)


@page(Role.SELLER)
def weekly_entries(request: PageRequest) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    if request.method == "POST":
        for name, state in HALTS.items():
            if renewal_id := posted_number(request, name):
                services.halt_renewal(lottery=lottery, renewal_id=renewal_id, state=state, by=by)
                messages.success(request, _("Done. The buyer is told by email."))
        if "offer" in request.POST:
            services.offer_renewals(lottery=lottery, weekly=request.POST["offer"] == "on", by=by)
        return redirect(request.get_full_path())
    words, terms = request.GET.get("q", "").strip(), terms_of(lottery)
    ways = ways_to_a_buyer(words, "first__buyer") if words else []
    active = Q(state=State.ACTIVE)
    totals = lottery.renewals.aggregate(
        active=Count("pk", filter=active),
        each_week=Sum("amount", filter=active, default=0),
        paused=Count("pk", filter=Q(state=State.PAUSED)),
        declined=Count("pk", filter=Q(is_declined=True)),
    )
    context = {
        "words": words,
        "terms": terms,
        "is_offered": offers_weekly(terms),
        "totals": totals | {"to_charge": yet_to_enter(lottery.latest_week()).count()},
        "renewals": newest_page(
            services.renewals().filter(lottery=lottery), ways, request.GET.get("page")
        ),
    }
    return render(request, "tickets/renewals/entries.html", context)
