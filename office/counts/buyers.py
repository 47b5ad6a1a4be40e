"""New and returning buyers. A person is an email address or a phone number, and none is stored."""

from hashlib import sha256
from typing import NamedTuple

from lottery.activity.models import Activity
from lottery.lifecycle.next_game import this_and_earlier
from lottery.weeks.models import UNSEALED, Lottery, Week
from office.books.reading import fetch
from office.counts.models import BuyerCount
from office.counts.sales import with_counts

# With more tickets than this, a page shows the last count and leaves the next to the sweep.
COUNTED_AT_ONCE = 10_000

# Weeks get their ids in order, from game to game too. Hashes sort far faster than text.
_BUYERS = """
    SELECT week_id, count(*) FILTER (WHERE since = week_id), count(*) FILTER (WHERE since < week_id)
    FROM (
        SELECT week_id, min(since) AS since FROM (
            SELECT week_id, person, min(week_id) OVER (PARTITION BY key) AS since FROM (
                SELECT week_id, hashtextextended(keys[1], 0) AS person,
                    hashtextextended(unnest(keys), 0) AS key
                FROM tickets_sale JOIN tickets_buyer buyer ON buyer.id = buyer_id
                WHERE week_id = ANY(%(weeks)s) AND status = 'sold' AND amount > 0
            ) keyed
        ) seen GROUP BY week_id, person
    ) people GROUP BY week_id
"""


class Buyers(NamedTuple):
    week: int
    new: int
    returning: int


class Census:
    """Of the sealed weeks. Someone who bought in an earlier game is returning."""

    def __init__(self, lottery: Lottery) -> None:
        self.lottery = lottery
        sealed = Week.objects.filter(lottery__in=list(this_and_earlier(lottery)))
        weeks = with_counts(sealed.exclude(state__in=UNSEALED)).filter(tickets__gt=0)
        self.weeks = list(weeks.values_list("pk", "lottery", "number", "tickets", "last_sale"))
        # An erasure takes a buyer's keys away, and nothing else changes them.
        erasures = Activity.objects.filter(
            lottery=None, action="personal_data_erased", organisation=lottery.organisation_id
        )
        self.erasures = erasures.count()
        self.kept = BuyerCount.objects.filter(lottery=lottery).first()

    def stamp(self, counts: list[list[int]]) -> str:
        """It covers the figures too, so an altered row is counted again, as an old one is."""
        return sha256(repr([self.weeks, self.erasures, counts]).encode()).hexdigest()

    @property
    def is_current(self) -> bool:
        return self.kept is not None and self.kept.stamp == self.stamp(self.kept.weeks)

    @property
    def is_behind(self) -> bool:
        return not self.is_current and sum(week[3] for week in self.weeks) > COUNTED_AT_ONCE

    def count(self) -> list[list[int]]:
        rows = fetch(_BUYERS, weeks=[week[0] for week in self.weeks]) if self.weeks else []
        found = {week: figures for week, *figures in rows}
        return [
            [number, *found[pk]]
            for pk, lottery, number, *_rest in self.weeks
            if lottery == self.lottery.pk and pk in found
        ]

    def shown(self) -> list[Buyers]:
        if self.is_current or self.is_behind:
            return [Buyers(*row) for row in (self.kept.weeks if self.kept else [])]
        return [Buyers(*row) for row in self.count()]
