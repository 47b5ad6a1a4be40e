import time
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.db.models import F
from django.http import HttpResponse
from django.utils.translation import gettext as _

from lottery import formats
from lottery.errors import NotFound
from lottery.journal.store import state_of
from lottery.prepared import Query, given
from lottery.web.access import shared_lottery
from lottery.web.pages import PageRequest, page
from lottery.weeks.models import Lottery
from public_site.check.findings import Result, judged, merged
from public_site.check.records import run_of
from public_site.check.verdicts import (
    gives_card_away,
    news_so_far,
    no_older_than,
    verdicts,
    watch_script,
)
from public_site.page.crowds import for_anyone
from public_site.page.frames import AnyTickets, gap, render_framed
from public_site.proof import copies
from tickets.sales.models import Sale, SaleStatus

TEMPLATE = "public_site/check/receipt.html"
USUAL_RESULTS = (Result.WAITING, Result.NOT_DRAWN)
# The address is the secret, so it goes to no other site, search engine or shared cache.
PRIVATE = {
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "Cache-Control": "private, no-cache",
}

_SALE = Query(
    lambda: (
        Sale.objects.filter(token=given("token"))
        .exclude(status=SaleStatus.SUPERSEDED)
        .annotate(slug=F("lottery__slug"))
    ),
    "week",
    extras=["slug"],
)


@page("anyone")
def receipt(request: PageRequest, token: str) -> HttpResponse:
    began, sale = time.monotonic(), _find(token)
    news = news_so_far(vars(sale)["slug"])
    lottery = request.lottery = no_older_than(news, shared_lottery(vars(sale)["slug"]))
    # The page follows the news from here on, so it must already show what that holds.
    if news.read_at > began:
        sale = _find(token)
    findings = merged(judged(run_of(sale), state_of(lottery)))
    watch = watch_script(findings, news)
    facts = {
        "code": sale.code,
        "tickets": f"{sale} ({formats.count(sale.count, lottery)})",
        "envelope": sale.envelopes,
        "price": formats.money(sale.amount, lottery),
        "bought": f"{formats.when(sale.sold_at, lottery)} · {sale.issued_where}",
        "watch": watch,
        "again": sale.again_secret,
        "verifier": _verifier_link(lottery, sale),
    }
    held = gives_card_away(lottery, findings, news)
    # Once the week is sealed, its verdict has the day on which it was really drawn.
    draws_at = None if state_of(lottery).week(sale.week.number) else sale.week.draws_at
    can_mail = settings.MAIL_CONFIGURED and not lottery.is_practice
    shared = {"can_mail": can_mail, "draws_at": draws_at, "held": held}
    run, *others = findings
    if others or run.result not in USUAL_RESULTS:
        context = shared | facts | {"verdicts": verdicts(lottery, findings)}
        response = HttpResponse(for_anyone(TEMPLATE, lottery, context))
    else:

        def frame() -> dict[str, Any]:
            verdict = replace(verdicts(lottery, findings)[0], runs=[AnyTickets(run.week)])
            gaps = {name: value and gap(name) for name, value in facts.items()}
            return shared | gaps | {"verdicts": [verdict]}

        # Most of a crowd has one of two verdicts, and differs in nothing else but the facts.
        variant = (run.result, run.week, run.size > 1, bool(sale.envelope), draws_at, held)
        response = render_framed(request, TEMPLATE, frame, variant, ticket=str(run), **facts)
    for name, value in PRIVATE.items():
        response[name] = value
    return response


def _verifier_link(lottery: Lottery, sale: Sale) -> str:
    week = state_of(lottery).week(sale.week.number)
    numbers = f"{sale.first}-{sale.last}" if sale.last > sale.first else sale.first
    # A void ticket is rightly in no draw, which the verifier would raise an alarm about.
    ticket = sale.status == SaleStatus.SOLD and f"{sale.series}:{numbers}"
    return copies.link(lottery, ticket=ticket, week=sale.week.number, seal=week and week.seal)


def _find(token: str) -> Sale:
    if sale := _SALE.first(token=token):
        return sale
    raise NotFound(_("We can't find that receipt. Check the link, or ask at the bar."))
