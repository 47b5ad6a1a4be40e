"""Where each number on a registered roll stands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.rules.entries import series_name
from lottery.weeks.models import UNSEALED, Lottery
from tickets.rolls.models import Issue, Roll, WriteOff
from tickets.rolls.runs import Run, common, without
from tickets.sales.models import Channel, Sale, SaleStatus


class Standing(models.TextChoices):
    UNSOLD = "unsold", _("In stock")
    # With a seller or at the bar, and not yet counted. It may well have been bought.
    ON_SALE = "on_sale", _("On sale")
    SOLD = "sold", _("Sold")
    SPOILED = "spoiled", _("Spoiled")
    LOST = "lost", _("Lost")
    VOID = "void", _("Void")


@dataclass(frozen=True)
class Stretch:
    """Neighbouring numbers on one roll that stand alike, with the record that says so."""

    roll: Roll
    first: int
    last: int
    standing: Standing
    sale: Sale | None = None
    issue: Issue | None = None
    write_off: WriteOff | None = None

    def __str__(self) -> str:
        return self.roll.spell(self.first, self.last)

    @property
    def run(self) -> Run:
        return self.first, self.last

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    @property
    def is_free(self) -> bool:
        """Nobody has been issued it, and it isn't sold or written off."""
        return not (self.sale or self.issue or self.write_off)

    @property
    def replaced_by(self) -> str:
        """The tickets that took a void stretch's place, as they are printed."""
        if not (self.write_off and self.write_off.replacement):
            return ""
        shift = self.write_off.shift
        return self.write_off.replacement.spell(self.first + shift, self.last + shift)


def rolls_of(lottery: Lottery) -> models.QuerySet[Roll]:
    return lottery.rolls.filter(removed=False).order_by("series", "first")


def look_up(
    lottery: Lottery, first: int, last: int | None = None, *, series: str = ""
) -> list[Stretch]:
    """How a number or a range stands on every roll that holds it. With no roll, this is empty."""
    last = first if last is None else last
    rolls = rolls_of(lottery).filter(first__lte=last, last__gte=first)
    if name := series_name(series):
        rolls = rolls.filter(series=name)
    return stretches(lottery, rolls, (first, last))


def stretches(lottery: Lottery, rolls: Iterable[Roll], within: Run | None = None) -> list[Stretch]:
    """Every number of these rolls, in order, in a fixed number of queries."""
    if not (rolls := list(rolls)):
        return []
    low, high = within or (min(roll.first for roll in rolls), max(roll.last for roll in rolls))
    near = models.Q(first__lte=high, last__gte=low)
    write_offs = WriteOff.objects.filter(near, roll__in=rolls, restored=False)
    sales = lottery.sales.filter(near, channel=Channel.ROLL, series__in={r.series for r in rolls})
    issues = Issue.objects.filter(near, roll__in=rolls, is_out=True)
    # Where two records hold a number, the earlier in this list decides.
    records: list[WriteOff | Sale | Issue] = [
        *write_offs.select_related("replacement"),
        *sales.exclude(status=SaleStatus.SUPERSEDED).select_related("week"),
        *issues.select_related("seller"),
    ]
    selling = any(r.on_sale for r in rolls) and lottery.weeks.filter(state__in=UNSEALED).exists()
    return [
        stretch
        for roll in rolls
        for stretch in sorted(_divide(roll, (low, high), records, selling), key=lambda s: s.first)
    ]


def _divide(
    roll: Roll, within: Run, records: list[WriteOff | Sale | Issue], selling: bool
) -> Iterator[Stretch]:
    left = common([(roll.first, roll.last)], [within])
    for held in records:
        if held.series == roll.series if isinstance(held, Sale) else held.roll_id == roll.pk:
            runs = common(left, [(held.first, held.last)])
            left = without(left, runs)
            yield from (_stretch(roll, run, held) for run in runs)
    rest = Standing.ON_SALE if selling and roll.on_sale else Standing.UNSOLD
    yield from (Stretch(roll, *run, rest) for run in left)


def _stretch(roll: Roll, run: Run, held: WriteOff | Sale | Issue) -> Stretch:
    if isinstance(held, WriteOff):
        return Stretch(roll, *run, Standing(held.fate), write_off=held)
    if isinstance(held, Issue):
        return Stretch(roll, *run, Standing.ON_SALE, issue=held)
    stands = held.status == SaleStatus.SOLD
    return Stretch(roll, *run, Standing.SOLD if stands else Standing.VOID, sale=held)
