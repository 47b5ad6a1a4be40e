"""The results and a ticket check as one HTML file, for a venue that isn't on the internet."""

import base64
from datetime import date
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from draws.results.notices import notices_of
from lottery import clock, formats
from lottery.branding.colour import colour_css
from lottery.branding.services import logo_png
from lottery.journal.store import record_of
from lottery.look.card_art import definitions
from lottery.look.cards import sprite_url
from lottery.rules.entries import Entries
from lottery.weeks.models import FINISHED, Lottery
from public_site.page.results import day_drawn
from public_site.page.standing import Standing
from tickets.sales.models import SaleStatus
from tickets.sales.records import tickets_in_draw


def one_file(lottery: Lottery) -> str:
    now, venue = Standing.of(lottery, None), lottery.organisation
    logo = logo_png(venue, thumbnail=True, lottery=lottery)
    colour = colour_css(venue.colour) if venue.colour else ""
    context = {
        "now": now,
        "lottery": now.lottery,
        "made_at": clock.now(),
        "logo": logo and base64.b64encode(logo).decode(),
        "styles": mark_safe(
            _static("lottery/site.css") + _static("public_site/public.css") + colour
        ),
        "cards": mark_safe(definitions()),
        "code": mark_safe(
            _static("public_site/typed-tickets.js") + _static("public_site/file-check.js")
        ),
        "tickets": _tickets(now),
        "notices": notices_of(lottery),
    }
    html = render_to_string("public_site/page/one_file.html", context)
    return html.replace(f'href="{sprite_url()}#', 'href="#')


def _static(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def _tickets(now: Standing) -> dict[str, Any]:
    """Groups of ranges that share an answer. The first group to hold a ticket answers for it."""
    lottery, groups = now.lottery, []
    how_to_claim = _("Keep your ticket, and show it to the host or contact %(contact)s.") % {
        "contact": lottery.contact or lottery.organisation.name
    }

    def add(entries: Entries, tone: str, answer: str, day: date | None = None) -> None:
        if entries.ranges:
            drawn = _("Draw of %(day)s") % {"day": formats.day(day, lottery)} if day else ""
            answer += "\n" + " · ".join(filter(None, [lottery.name, drawn]))
            groups.append({"ranges": entries.as_json(), "tone": tone, "answer": answer})

    for result in now.results:
        for turn, attempt in zip(result.turns, result.record.attempts, strict=True):
            if ticket := attempt.ticket:
                prizes = [f"{name} {formats.money(sum_, lottery)}" for name, sum_ in turn.prizes]
                words = [_("Drawn in week %d.") % result.week.number, turn.forfeit, *prizes]
                contact = [] if turn.forfeit else [how_to_claim]
                add(
                    Entries.merged([(ticket.series, ticket.number, ticket.number)]),
                    "warning" if turn.forfeit else "success",
                    "\n".join(filter(None, words + contact)),
                    result.day,
                )
    for week in now.weeks:
        record = record_of(week)
        if week.state not in FINISHED:
            waiting = _("Keep your ticket. It is in the draw of week %d.") % week.number
            add(
                record.entries if record else tickets_in_draw(week),
                "info",
                waiting,
                day_drawn(week) or week.draws_at,
            )
        elif record and record.settled:
            add(record.entries, "", _("Not drawn in week %d.") % week.number, day_drawn(week))
    withdrawn = lottery.sales.filter(status__in=[SaleStatus.VOID, SaleStatus.REFUNDED])
    void = Entries.merged(withdrawn.values_list("series", "first", "last"))
    add(void, "warning", _("Void or refunded, so not in a draw."))
    return {
        "groups": groups,
        "unknown": _(
            "We can't find that ticket. Check its number, and keep it: it may have been sold or "
            "counted after this page was made."
        ),
        "unreadable": _("Give a number, a range such as 4001-4020, or a list with commas."),
    }
