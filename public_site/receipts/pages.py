from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from lottery.errors import NotFound
from lottery.journal.store import state_of
from lottery.web.pages import PageRequest, page
from public_site.check.findings import judged, merged
from public_site.check.records import run_of
from public_site.check.verdicts import news_so_far, verdicts, watch_script
from tickets.sales.models import Sale, SaleStatus

# The address is the secret, so it goes to no other site, search engine or shared cache.
PRIVATE = {
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "Cache-Control": "private, no-cache",
}


@page("anyone")
def receipt(request: PageRequest, token: str) -> HttpResponse:
    standing = Sale.objects.filter(token=token).exclude(status=SaleStatus.SUPERSEDED)
    slug = next(iter(standing.values_list("lottery__slug", flat=True)), None)
    if slug is None:
        raise NotFound(_("We can't find that receipt. Check the link, or ask at the bar."))
    news = news_so_far(slug)
    sale = standing.select_related("week", "lottery__organisation").get()
    lottery = request.lottery = sale.lottery
    request.organisation = lottery.organisation
    findings = merged(judged(run_of(sale), state_of(lottery)))
    context = {
        "sale": sale,
        "can_mail": settings.MAIL_CONFIGURED,
        "verdicts": verdicts(lottery, findings),
        "watch": watch_script(findings, news),
    }
    response = render(request, "public_site/check/receipt.html", context)
    for name, value in PRIVATE.items():
        response[name] = value
    return response
