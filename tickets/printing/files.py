"""Each PDF as an answer, in the paper and language asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpResponse

from lottery.accounts.actor import Actor
from lottery.languages import offered, speaking
from lottery.pdf.document import usual_paper
from lottery.weeks.models import Lottery
from tickets.printing.paper import Paper, Press
from tickets.printing.stubs import drum_stubs
from tickets.printing.tickets import sale_tickets, trial_ticket
from tickets.sales.visible import visible_sale


def ticket_file(lottery: Lottery, to: Actor, sale_id: int, **options: Any) -> HttpResponse:
    sale = visible_sale(lottery, to, sale_id)
    name = f"ticket-{sale.first}"
    return _file(lottery, name, partial(sale_tickets, sale), **{"paper": Paper.WIDE} | options)


def trial_file(lottery: Lottery, **options: Any) -> HttpResponse:
    make = partial(trial_ticket, lottery.latest_week())
    return _file(lottery, "sample-ticket", make, **{"paper": Paper.WIDE} | options)


def stubs_file(lottery: Lottery, number: int, **options: Any) -> HttpResponse:
    make, usual = partial(drum_stubs, lottery.week(number)), usual_paper(lottery.locale)
    return _file(lottery, f"week-{number}-stubs", make, **{"paper": usual} | options)


def _file(
    lottery: Lottery, name: str, make: Callable[..., Press], paper: str, lang: str = "", **more: Any
) -> HttpResponse:
    with speaking(offered(lang, lottery.locale)):
        return make(Paper(paper), **more).response(f"{lottery.slug}-{name}.pdf")
