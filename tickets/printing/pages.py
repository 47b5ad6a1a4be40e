"""Printing from a browser. Each device remembers the paper that its printer takes."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import F, Sum
from django.http import HttpResponse
from django.shortcuts import render

from lottery.accounts.models import Role
from lottery.languages import REMEMBERED_SECONDS, offered
from lottery.pdf.document import usual_paper
from lottery.pdf.fonts import is_printable
from lottery.rules.entries import APP_SERIES
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page
from tickets.printing.files import stubs_file, ticket_file, trial_file
from tickets.printing.options import PrintOptions, StubOptions, TicketOptions
from tickets.printing.paper import Paper
from tickets.printing.stubs import PART, app_sales, numbers_issued
from tickets.printing.tickets import MOST_TICKETS
from tickets.sales.models import SaleStatus

PARTS_A_PAGE = 30
MOST_VOIDS_LISTED = 100
_COOKIE = "paper"


def choices(request: PageRequest) -> dict[str, Any]:
    """For the template that offers paper and language."""
    return {
        "most_tickets": MOST_TICKETS,
        "papers": Paper.choices,
        "paper": _device_paper(request),
        "languages": settings.LANGUAGES,
        "lang": offered(None, request.lottery.locale),
    }


@page(Role.SELLER)
def printing(request: PageRequest) -> HttpResponse:
    lottery, week = request.lottery, request.lottery.latest_week()
    context = choices(request) | {"week": week}
    if request.actor.role != Role.SELLER:
        issued = numbers_issued(week)
        starts = Paginator(issued[::PART], PARTS_A_PAGE).get_page(request.GET.get("page"))
        void = lottery.sales.filter(week=week, series=APP_SERIES, status=SaleStatus.VOID)
        names = app_sales(week).filter(buyer__name__regex=r"[^ -~]").values_list("buyer__name")
        characters = {character for (name,) in names for character in name}
        context |= {
            "stubs": app_sales(week).aggregate(n=Sum(F("last") - F("first") + 1))["n"],
            "starts": starts,
            "parts": [(start, min(start + PART, issued.stop) - 1) for start in starts],
            "sheet": usual_paper(lottery.locale),
            "void": void.order_by("-first")[:MOST_VOIDS_LISTED],
            "missing": " ".join(sorted(each for each in characters if not is_printable(each))),
        }
    return render(request, "tickets/printing/printing.html", context)


@page(Role.SELLER)
def ticket(request: PageRequest, sale_id: int) -> HttpResponse:
    options = {"paper": _device_paper(request)} | TicketOptions.read(request.GET)
    return _remember(ticket_file(request.lottery, request.actor, sale_id, **options), options)


@page(Role.SELLER)
def trial(request: PageRequest) -> HttpResponse:
    options = {"paper": _device_paper(request)} | PrintOptions.read(request.GET)
    return _remember(trial_file(request.lottery, **options), options)


@in_lane(REPORTS)
@page(Role.HOST)
def stubs(request: PageRequest, number: int) -> HttpResponse:
    options = StubOptions.read(request.GET)
    if "part" in request.GET:
        first, _dash, last = request.GET["part"].partition("-")
        options |= StubOptions.read({"first": first, "last": last})
    return stubs_file(request.lottery, number, **options)


def _device_paper(request: PageRequest) -> str:
    paper = request.COOKIES.get(_COOKIE, "")
    return paper if paper in Paper.values else Paper.WIDE


def _remember(response: HttpResponse, options: dict[str, Any]) -> HttpResponse:
    response.set_cookie(
        _COOKIE, options["paper"], REMEMBERED_SECONDS, httponly=True, samesite="Lax"
    )
    return response
