"""A free promotion's unnumbered slips, which are recorded as a count."""

from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.rules.entries import SLIP_SERIES
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery
from tickets.sales.models import Channel, Sale
from tickets.sales.records import record_sale

MOST_SLIPS = 100_000


def count_slips(*, lottery: Lottery, number: int, count: int, by: Actor) -> Sale:
    """Adds to the week's count. The drum can be counted after the close."""
    by.require(Role.SELLER, lottery)
    with locked(lottery):
        lottery.require_running()
        week = lottery.week(number)
        week.expect(*UNSEALED)
        if not week.rules.slips:
            raise Conflict("no_slips", _("This lottery doesn't use unnumbered slips."))
        used = lottery.sales.filter(series=SLIP_SERIES).aggregate(last=Max("last"))["last"] or 0
        run: dict[str, Any] = {"series": SLIP_SERIES, "first": used + 1, "last": used + count}
        record(lottery, "slips_counted", by=by, week=number, count=count)
        return record_sale(week, amount=0, by=by, channel=Channel.ROLL, **run)
