"""What a lottery uses, judged by what it has done, so that its pages offer nothing else."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from lottery.rules.entries import APP_SERIES
from lottery.weeks.models import Lottery
from tickets.orders.finding import orders_of
from tickets.rolls.lookup import rolls_of
from tickets.sales.models import Channel


@dataclass(frozen=True)
class InUse:
    lottery: Lottery

    @cached_property
    def rolls(self) -> bool:
        return rolls_of(self.lottery).exists()

    @cached_property
    def till(self) -> bool:
        """True until the lottery has begun on paper alone. A spare roll in stock doesn't count."""
        lottery = self.lottery
        if lottery.next_ticket > 1 or lottery.takes_orders or not self.rolls:
            return True
        in_play = rolls_of(lottery).filter(Q(on_sale=True) | Q(issues__isnull=False))
        paper = lottery.sales.exclude(series=APP_SERIES).filter(channel=Channel.ROLL)
        return not (in_play.exists() or paper.exists())

    @cached_property
    def orders(self) -> bool:
        """Switching them off leaves the old ones to be paid or refunded."""
        return self.lottery.takes_orders or orders_of(self.lottery).exists()

    @cached_property
    def cards(self) -> bool:
        """Its organisation's, since switching cards off leaves refunds and payouts to follow."""
        return self.orders and self.lottery.organisation.card_accounts.exists()

    @cached_property
    def members(self) -> bool:
        lottery = self.lottery
        by_rule = any(each.rules.has_members for each in lottery.rule_sets.all())
        return by_rule or lottery.organisation.club_members.exists()

    @cached_property
    def envelopes(self) -> bool:
        return any(each.rules.card_method.is_physical for each in self.lottery.rule_sets.all())
