"""The counts of sales under their names, largest first."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.weeks.models import Lottery
from office.counts.models import Pitch
from office.counts.sales import BAR, FREE, ONLINE, OTHER, PAPER, Cells, added, cells_of, with_counts
from tickets.links.services import link_names
from tickets.sales.bundles import Bundle
from tickets.sales.models import Channel


class Way(models.TextChoices):
    CHANNEL = "channel", _("Sales by channel")
    BUNDLE = "bundle", _("Sales by bundle")
    OUTLET = "outlet", _("Sales by outlet")
    SELLER = "seller", _("Sales by seller")
    LINK = "link", _("Online sales by link")

    @property
    def table(self) -> str:
        return "sellers" if self == Way.SELLER else f"sales-by-{self.value}"


@dataclass(frozen=True)
class Slice:
    key: str
    name: str
    sales: int
    tickets: int
    amount: int


def counted(lottery: Lottery, week: int | None = None) -> Cells:
    """Of one week, or all. Call it on one snapshot."""
    weeks = lottery.weeks.filter(number=week) if week else lottery.weeks.all()
    return added(map(cells_of, with_counts(weeks.defer("counted__hours"))))


def slices(lottery: Lottery, cells: Cells, way: Way) -> list[Slice]:
    if way == Way.OUTLET:
        outlets = outlets_of(lottery) | {ONLINE: gettext("Online orders"), BAR: gettext("The bar")}
        sellers = cells.get(Way.SELLER, {}).items()
        cells = added({way: {outlets.get(seller, ""): figures}} for seller, figures in sellers)
    keyed = cells.get(way, {})
    name = _naming(lottery, way, list(keyed))
    found = [Slice(key, name(key), *figures) for key, figures in keyed.items()]
    return sorted(found, key=lambda each: (-each.amount, -each.tickets, each.name))


def leading(found: list[Slice], most: int) -> list[Slice]:
    """The largest, and the rest as one, so that they still add up."""
    if len(found) <= most:
        return found
    rest = found[most - 1 :]
    sums = (sum(getattr(each, name) for each in rest) for name in ("sales", "tickets", "amount"))
    return [*found[: most - 1], Slice("", gettext("%d others") % len(rest), *sums)]


def outlets_of(lottery: Lottery) -> dict[str, str]:
    pitches = Pitch.objects.filter(organisation=lottery.organisation_id)
    return {str(seller): outlet for seller, outlet in pitches.values_list("seller", "outlet")}


def seller_names(keys: list[str]) -> dict[str, str]:
    users = User.objects.filter(pk__in=[key for key in keys if key.isdigit()])
    names = {str(pk): name for pk, name in users.values_list("pk", "name")}
    return names | {ONLINE: gettext("Online orders"), BAR: gettext("No seller")}


def _naming(lottery: Lottery, way: Way, keys: list[str]) -> Callable[[str], str]:
    match way:
        case Way.CHANNEL:
            names = {code: str(label) for code, label in Channel.choices}
        case Way.BUNDLE:
            names = {
                FREE: gettext("Free tickets"),
                PAPER: gettext("Paper rolls, in any bundle"),
                OTHER: gettext("At another price"),
            }
            for key in set(keys) - names.keys():
                tickets, price = map(int, key.split())
                names[key] = str(Bundle(lottery, tickets, price, is_best=False))
        case Way.OUTLET:
            names = {"": gettext("Sellers with no outlet")}
        case Way.SELLER:
            names = seller_names(keys)
        case Way.LINK:
            names = link_names(lottery) | {"": gettext("No link")}
    return lambda key: names.get(key, key)
