"""Checking that numbers are in stock, and writing off those that are lost or spoiled."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.rules.entries import series_name
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, Week
from tickets.rolls.lookup import Standing, Stretch, look_up, rolls_of
from tickets.rolls.models import Fate, Issue, WriteOff
from tickets.rolls.numbers import read_run
from tickets.rolls.register import add_roll, find_roll
from tickets.rolls.runs import Run, without


def registered(lottery: Lottery, series: str, run: Run, field: str = "first") -> list[Stretch]:
    """How these numbers stand, if every one of them is on a registered roll."""
    found = look_up(lottery, *run, series=series) if series_name(series) else []
    if gaps := without([run], [stretch.run for stretch in found]):
        rolls = rolls_of(lottery).filter(series=series_name(series))[:5]
        if not rolls:
            raise BadInput("series", _("No roll is registered as “%s”.") % series)
        detail = _("%(missing)s isn't on any roll. These are registered: %(rolls)s.")
        detail %= {"missing": rolls[0].spell(*gaps[0]), "rolls": ", ".join(map(str, rolls))}
        raise BadInput("last" if field == "first" and gaps[0][0] > run[0] else field, detail)
    return found


def require_free(
    stretches: Iterable[Stretch], field: str = "first", *, but: Issue | None = None
) -> None:
    for stretch in stretches:
        if not stretch.is_free and not (but and stretch.issue == but):
            raise unavailable(stretch, field)


def unavailable(stretch: Stretch, field: str) -> Conflict:
    if stretch.issue:
        why = _("out with %s. Take it back first") % stretch.issue.seller
    elif stretch.sale and stretch.standing == Standing.SOLD:
        why = _("already sold, in week %d") % stretch.sale.week.number
    else:
        why = _("recorded as %s") % stretch.standing.label.lower()
    detail = _("%(tickets)s is %(why)s.") % {"tickets": stretch, "why": why}
    return Conflict("tickets_unavailable", detail, field=field)


def require_sellable(lottery: Lottery, sale: dict[str, Any], *, by: Actor) -> None:
    """For a correction, whose paper tickets are held to the same stock as any others."""
    series, run = sale["series"], (sale["first"], sale["last"])
    if not rolls_of(lottery).exists():
        # A venue that had no rolls has no register to check against, so this starts one.
        add_roll(lottery, series, str(run[0]).zfill(sale["digits"]), str(run[1]), by=by)
    # An overlap with another sale is refused as the sale is recorded.
    require_free(stretch for stretch in registered(lottery, series, run) if not stretch.sale)


def strike(week: Week, stretch: Stretch, fate: str, *, by: Actor, **details: Any) -> WriteOff:
    """Call it with the lottery locked."""
    return stretch.roll.write_offs.create(
        week=week, first=stretch.first, last=stretch.last, fate=fate, user_id=by.user_id, **details
    )


def write_off(
    *,
    lottery: Lottery,
    roll_id: int,
    first: str,
    fate: str,
    by: Actor,
    last: str = "",
    reason: str = "",
) -> WriteOff:
    """Unsold tickets that are lost or spoiled, whether in stock or with a seller."""
    assert fate in (Fate.LOST, Fate.SPOILED)
    by.require(Role.HOST, lottery)
    with locked(lottery):
        roll, week = find_roll(lottery, roll_id), lottery.latest_week()
        run = read_run(first, last or first)
        require_free(stretch for stretch in on_roll(lottery, roll_id, run) if not stretch.issue)
        struck = strike(week, Stretch(roll, *run, Standing(fate)), fate, by=by, reason=reason)
        record(
            lottery,
            "written_off",
            by=by,
            week=week.number,
            kind=fate,
            tickets=str(struck),
            reason=reason,
        )
        return struck


def restore(*, lottery: Lottery, write_off_id: int, by: Actor) -> WriteOff:
    """Lost tickets have turned up, or the wrong ones were written off."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        standing = WriteOff.objects.filter(roll__lottery=lottery, restored=False)
        if (struck := standing.filter(pk=write_off_id).first()) is None:
            raise NotFound(_("There is no such write-off, or it has been undone already."))
        if struck.fate == Fate.VOID:
            raise Conflict("already_void", _("A void number is never used again."))
        struck.restored = True
        struck.save(update_fields=["restored"])
        record(lottery, "write_off_undone", by=by, tickets=str(struck))
        return struck


def on_roll(lottery: Lottery, roll_id: int, run: Run) -> list[Stretch]:
    roll = find_roll(lottery, roll_id)
    for field, number in zip(("first", "last"), run, strict=True):
        if not roll.first <= number <= roll.last:
            raise BadInput(field, _("That number isn't on %s.") % roll)
    return look_up(lottery, *run, series=roll.series)
