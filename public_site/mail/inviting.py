"""What a results mail says of the next draw. Nobody who has stopped playing is asked to buy."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.lifecycle.next_game import this_and_earlier
from lottery.web.address import public_url
from lottery.weeks.models import Lottery, Status
from public_site.mail.models import Subscription
from tickets.buyers.contacts import email_in, is_same_mailbox
from tickets.buyers.mail import fact, lines, my_tickets_link
from tickets.buyers.models import Exclusion
from tickets.links.models import Via
from tickets.renewals.models import Renewal, State
from tickets.sales.models import Buyer, Sale

# Someone who has played, but not for this long and not in the last draw, has stopped.
LAPSED_AFTER = timedelta(weeks=4)


class Invitations:
    """For one batch of subscribers, in a few queries."""

    def __init__(self, lottery: Lottery, subscribers: Sequence[Subscription]) -> None:
        self.lottery, self.week, self.now = lottery, lottery.latest_week(), clock.now()
        keys = [each.key for each in subscribers]
        # Fetched first, or PostgreSQL reads every sale.
        buyers = list(Buyer.objects.filter(keys__overlap=keys).values_list("pk", flat=True))
        games = list(this_and_earlier(lottery))
        bought = Sale.objects.sold().filter(buyer__in=buyers, lottery__in=games, amount__gt=0)
        newest = bought.order_by("buyer__keys", "-pk").distinct("buyer__keys")
        sales = sorted(newest.select_related("buyer", "week", "lottery"), key=lambda s: s.pk)
        self.last = {key: sale for sale in sales if sale.buyer for key in sale.buyer.keys}
        self.weekly: set[str] = set()
        self.stopped: dict[str, datetime] = {}
        breaks = Exclusion.objects.filter(organisation=lottery.organisation_id, keys__overlap=keys)
        stops = list(breaks.values_list("since", "keys"))
        renewals = Renewal.objects.filter(lottery__in=games, first__buyer__in=buyers)
        for game, state, because, at, theirs in renewals.values_list(
            "lottery", "state", "because", "changed_at", "first__buyer__keys"
        ):
            if state == State.ACTIVE:
                self.weekly.update(theirs if game == lottery.pk else ())
            elif because != "ended":
                stops.append((at, theirs))
        self.stopped = {key: at for at, theirs in sorted(stops) for key in theirs}

    def to(self, subscriber: Subscription) -> list[str]:
        lottery, week = self.lottery, self.week
        if lottery.status != Status.RUNNING:
            return [my_tickets_link(lottery)]
        return [
            fact(_("Next draw"), week.draws_at and formats.when(week.draws_at, lottery)),
            *(self._ways_to_buy(subscriber) if lottery.takes_orders else ()),
            my_tickets_link(lottery),
        ]

    def _ways_to_buy(self, subscriber: Subscription) -> list[str]:
        sale = self.last.get(subscriber.key)
        if subscriber.key in self.weekly or self._has_stopped(subscriber.key, sale):
            return []
        order = public_url(reverse("order", args=[self.lottery.slug]))
        buy = lines(_("Buy tickets:"), f"{order}?via={Via.MAIL}")
        address = email_in(sale.buyer.contact) if sale and sale.token and sale.buyer else ""
        if sale and sale.week != self.week and is_same_mailbox(address, subscriber.email):
            return [lines(_("Same again:"), sale.again_url), buy]
        return [buy]

    def _has_stopped(self, key: str, sale: Sale | None) -> bool:
        if key in self.stopped and not (sale and sale.sold_at > self.stopped[key]):
            return True
        if sale is None:
            return False
        just_played = sale.lottery == self.lottery and sale.week.number >= self.week.number - 1
        return sale.sold_at < self.now - LAPSED_AFTER and not just_played
