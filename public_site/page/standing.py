"""Where a lottery stands now, for the public page, the TV, the poster and the pictures."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import zip_longest
from typing import Any, Self

from babel.dates import format_timedelta
from babel.lists import format_list
from django.urls import reverse

from draws.results.snapshot import lottery_body, recent_weeks, time_read
from draws.results.tonight import is_face_down, pot_moves
from lottery import formats
from lottery.cards import JOKERS, RANKS, SUITS
from lottery.errors import Conflict
from lottery.journal.store import board_of, record_of, shares_of, state_of
from lottery.rules.board import Board
from lottery.rules.house import MemberEntry
from lottery.rules.prizes import Payer, Taker
from lottery.web.address import public_url
from lottery.weeks.models import Lottery, Status, Week, WeekState
from public_site.cause.models import Cause, cause_of
from public_site.page.results import Result, Turn, results_of, won_from
from tickets.orders.terms import closes_online_at, if_on_sale_online
from tickets.sales.bundles import Bundle, bundles

# A deck with few ranks is laid out this wide, as `.board.few` is.
SMALL_BOARD = 8
# Long enough to reach the morning after an evening's draw.
JUST_DRAWN = timedelta(hours=18)


@dataclass(frozen=True)
class Standing:
    # Newest first.
    weeks: list[Week]

    @classmethod
    def of(cls, lottery: Lottery, most_weeks: int | None = 2) -> Self:
        weeks = recent_weeks(lottery.slug, most_weeks, also=["lottery__cause"])
        weeks[0].lottery.organisation = lottery.organisation
        return cls(weeks)

    @property
    def week(self) -> Week:
        return self.weeks[0]

    @property
    def lottery(self) -> Lottery:
        return self.week.lottery

    @cached_property
    def body(self) -> dict[str, Any]:
        """What the live feed says, so that a page starts from the same figures."""
        return lottery_body(self.weeks)

    @property
    def jackpot(self) -> int:
        return self.lottery.currency.parse(self.body["jackpot"])

    @property
    def weekly_prize(self) -> int:
        return self.lottery.currency.parse(self.body["weekly_prize"])

    @property
    def guarantee(self) -> int | None:
        """Only while the winner would need it."""
        floor = self.week.rules.guarantee
        return floor if floor and floor >= self.winner_takes and not self.is_over else None

    @property
    def winner_takes(self) -> int:
        return self.lottery.currency.parse(self.body["winner_takes"])

    @property
    def absent_winner_takes(self) -> int:
        return self.lottery.currency.parse(self.body["absent_winner_takes"])

    @property
    def joins_after_draw(self) -> int:
        return self.lottery.currency.parse(self.body["joins_after_draw"])

    @property
    def is_over(self) -> bool:
        """Nothing is left to play for once the target is turned, though runners-up may follow."""
        return self.lottery.has_ended or self.body["target_turned"]

    @property
    def shares_the_pot(self) -> bool:
        """Whether these rules can give a winner less than the headline."""
        rules = self.week.rules
        is_whole = any(n.to == Taker.WINNER and n.percent == 100 for n in rules.pot_lines)
        return not is_whole or any(line.payer == Payer.POT for line in rules.prize_lines)

    @property
    def won_from(self) -> int | None:
        """The pot, where its winner took only part."""
        record = record_of(self.week)
        return won_from(record) if record else None

    @property
    def beneficiary_part(self) -> int:
        record = record_of(self.week)
        return pot_moves(record).beneficiary if record else 0

    @property
    def headline(self) -> int:
        """A guarantee can make the prize more than the jackpot. show.js does the same."""
        return self.jackpot if self.lottery.has_ended else max(self.jackpot, self.winner_takes)

    @property
    def headline_text(self) -> str:
        return self.lottery.currency.text(self.headline)

    @property
    def if_present(self) -> int | None:
        """What a winner who was away would have had."""
        record = record_of(self.week)
        is_away = record and record.settled and record.won and record.plays[-1].absent
        return self.winner_takes if is_away and self.winner_takes > self.jackpot else None

    @property
    def is_face_down(self) -> bool:
        return is_face_down(state_of(self.lottery).latest, time_read(self.weeks))

    @cached_property
    def board(self) -> Board:
        return board_of(self.week)

    @property
    def board_rows(self) -> list[list[str | None]]:
        """A row for each suit, with gaps for the cards that this deck never had."""
        deck, ranks = self.board.deck, self._ranks
        rows = [[rank + suit for rank in ranks] for suit in SUITS]
        jokers = [card for card in JOKERS if card in deck]
        if self.is_small_board:
            margin = [""] * ((SMALL_BOARD - len(ranks) - bool(jokers)) // 2)
            rows = [
                [*margin, *row, joker, *[""] * SMALL_BOARD][:SMALL_BOARD]
                for row, joker in zip_longest(rows, jokers, fillvalue="")
            ]
        else:
            rows.append(jokers)
        dealt = [[card if card in deck else None for card in row] for row in rows]
        return [row for row in dealt if any(row)]

    @property
    def is_small_board(self) -> bool:
        return len(self._ranks) < SMALL_BOARD

    @cached_property
    def _ranks(self) -> list[str]:
        held = [r for r in RANKS if any(r + suit in self.board.rules.deck for suit in SUITS)]
        if len(held) >= SMALL_BOARD:
            return list(RANKS)
        # With no twos, the ace is high.
        return held if "2" in held else sorted(held, key=lambda rank: rank == "A")

    @property
    def envelopes(self) -> range:
        return range(1, self.board.highest_envelope + 1)

    @property
    def ticket_odds(self) -> int:
        return max(self.week.tickets, 1)

    @property
    def jackpot_odds(self) -> int:
        return int(self.body["jackpot_odds"])

    @cached_property
    def results(self) -> list[Result]:
        return results_of(self.weeks)

    @property
    def last_turn(self) -> Turn | None:
        """The ticket that ended the last draw, until the next one begins."""
        if self.lottery.has_ended or not self.results or not self.results[0].record.settled:
            return None
        played = [turn for turn in self.results[0].turns if turn.card and turn.ticket]
        return played[-1] if played else None

    @property
    def last_night_had_several(self) -> bool:
        return sum(bool(turn.card) for turn in self.results[0].turns) > 1

    @property
    def is_just_drawn(self) -> bool:
        """Most visitors then come to check a ticket. The next week opened as that draw ended."""
        if not self.last_turn or self.results[0].record.imported or self.is_face_down:
            return False
        return time_read(self.weeks) - self.week.opened_at < JUST_DRAWN

    @property
    def time_left(self) -> str:
        """Roughly, for a reader with no script to count it down."""
        left = (self.week.draws_at or time_read(self.weeks)) - time_read(self.weeks)
        if left < timedelta(minutes=1):
            return ""
        locale = formats.locale(self.lottery)
        return format_timedelta(left, "minute", 2, add_direction=True, locale=locale)

    @cached_property
    def can_order(self) -> bool:
        try:
            if_on_sale_online(self.week, time_read(self.weeks))
        except Conflict:
            return False
        return self.lottery.takes_orders and any(p.price for p in self.week.rules.prices_online)

    @property
    def online_closes_at(self) -> datetime | None:
        return closes_online_at(self.week) if self.can_order else None

    @cached_property
    def bundles(self) -> list[Bundle]:
        rules = self.week.rules
        return bundles(rules.prices_online if self.can_order else rules.prices, self.lottery)

    @property
    def has_free_tickets(self) -> bool:
        return not all(price.price for price in self.week.rules.prices)

    @cached_property
    def cause(self) -> Cause:
        return cause_of(self.lottery)

    @property
    def beneficiaries(self) -> str:
        names = [each.name for each in self.week.rules.beneficiaries]
        return format_list(names, locale=formats.locale(self.lottery))

    @cached_property
    def raised(self) -> int:
        """The beneficiaries' share of this game, before expenses. Nothing if it isn't shown."""
        if not self.cause.shows_raised or self.lottery.status == Status.CANCELLED:
            return 0
        unsealed = 0 if record_of(self.week) else shares_of(self.week).beneficiary
        return unsealed + sum(week.shares.beneficiary for week in state_of(self.lottery).weeks)

    @property
    def next_game(self) -> Lottery | None:
        return getattr(self.lottery, "next_game", None) if self.lottery.has_ended else None

    @property
    def entry_address(self) -> str | None:
        """While members can take their own free entry."""
        is_open = self.lottery.status == Status.RUNNING and self.week.state == WeekState.ON_SALE
        if is_open and self.week.rules.member_entry == MemberEntry.CODE:
            return public_url(reverse("enter", args=[self.lottery.slug]))
        return None

    @property
    def address(self) -> str:
        return public_url(reverse("public", args=[self.lottery.slug]))
