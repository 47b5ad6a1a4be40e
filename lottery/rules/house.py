"""A venue's house rules. Each is independent of the others, and None or False switches it off."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from lottery.cards import PACK
from lottery.rules.prizes import Occasion, Payer, PotLine, PrizeLine, Taker


class Method(StrEnum):
    DRUM = "drum"
    ENVELOPES = "envelopes"
    SERVER = "server"
    DICE = "dice"
    BEACON = "beacon"

    @property
    def is_physical(self) -> bool:
        return self in (Method.DRUM, Method.ENVELOPES)


class Overflow(StrEnum):
    """What happens once the jackpot reaches its cap."""

    BENEFICIARY = "beneficiary"
    RESERVE = "reserve"
    MUST_GO = "must_go"


class Source(StrEnum):
    """Where the prizes for particular cards come from."""

    PROCEEDS = "proceeds"
    JACKPOT = "jackpot"


class WhenTaken(StrEnum):
    """What to do when a stub's envelope is blank or already open."""

    LOWEST = "lowest"
    NEXT_HIGHER = "next_higher"
    NEAREST = "nearest"
    PHONE = "phone"
    REDRAW = "redraw"


class MemberEntry(StrEnum):
    """How a member gets their one free ticket. Staff can give it either way."""

    STAFF = "staff"
    CODE = "code"


@dataclass(frozen=True)
class Price:
    tickets: int
    price: int


@dataclass(frozen=True)
class Beneficiary:
    name: str
    # Of sales. A sole beneficiary needs none.
    percent: Decimal | None = None


@dataclass(frozen=True, kw_only=True)
class Rules:
    deck: tuple[str, ...] = PACK
    target: str = "AS"
    # Any of these wins too.
    other_targets: tuple[str, ...] = ()
    ticket_method: Method = Method.DRUM
    card_method: Method = Method.ENVELOPES
    dice_sides: int | None = None
    reshuffle: bool = False
    # The board starts afresh when this many jokers have been turned.
    reset_jokers: int | None = None
    # The jokers that reset it don't come back.
    jokers_leave: bool = False
    # How many tickets each turn a card, in any week and in particular ones.
    cards_each_week: int | None = None
    cards_by_week: tuple[tuple[int, int], ...] = ()

    # Shares of each week's sales. The beneficiaries get the rest.
    weekly_percent: Decimal = Decimal(0)
    jackpot_percent: Decimal = Decimal(0)
    reserve_percent: Decimal | None = None

    # The organiser funds these: the seed in week 1, the step in each later week, and the
    # guarantee only if the jackpot is won below it.
    seed: int | None = None
    step: int | None = None
    guarantee: int | None = None
    cap: int | None = None
    cap_overflow: Overflow = Overflow.BENEFICIARY

    prize_table: tuple[PrizeLine, ...] = ()
    pot_split: tuple[PotLine, ...] = ()
    # A week's share joins the pot only after that week's draw.
    pot_lag: bool = False
    round_prizes_to: int | None = None
    # Of the winner's prize. What it holds back goes to the reserve.
    absent_percent: Decimal | None = None

    # Shorthand, which `prize_lines` and `pot_lines` spell out.
    winner_percent: Decimal | None = None
    consolation: int | None = None
    card_prizes: tuple[tuple[str, int], ...] = ()
    card_prizes_from: Source = Source.PROCEEDS
    miss_prize: int | None = None

    must_go_week: int | None = None
    misses_share: bool = False

    claim_minutes: int | None = None
    max_redraws: int | None = None

    # The rest decide no draw and no total, so the proof leaves them out.
    prices: tuple[Price, ...] = ()
    beneficiaries: tuple[Beneficiary, ...] = ()
    pre_chosen: bool = False
    envelope_taken: WhenTaken = WhenTaken.LOWEST
    # A stub may name another envelope, which is tried before that rule.
    second_choice: bool = False
    # A holder who is there isn't bound by the stub.
    choose_again: bool = False
    # Tax to suggest withholding from a prize, if it is above that amount.
    withhold_percent: Decimal | None = None
    withhold_above: int | None = None
    proxy: bool = False
    slips: bool = False
    members_only: bool = False
    member_entry: MemberEntry | None = None
    # In one draw.
    tickets_per_person: int | None = None
    tickets_per_draw: int | None = None
    online_prices: tuple[Price, ...] = ()
    # Before the draw.
    online_close_minutes: int | None = None
    report_every: int | None = None
    report_days: int | None = None
    unclaimed_months: int | None = None

    @property
    def beneficiary_percent(self) -> Decimal:
        return 100 - self.weekly_percent - self.jackpot_percent - (self.reserve_percent or 0)

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.other_targets)

    @cached_property
    def prize_lines(self) -> tuple[PrizeLine, ...]:
        """Every prize besides the weekly share and the jackpot, in the order of paying."""
        payer = Payer.POT if self.card_prizes_from == Source.JACKPOT else None
        for_cards = [
            PrizeLine(occasion=(card,), amount=amount, payer=payer)
            for card, amount in self.card_prizes
            if card not in self.targets
        ]
        for_misses = {Occasion.MISS: self.consolation, Occasion.LATER_MISS: self.miss_prize}
        others = [PrizeLine(occasion=what, amount=n) for what, n in for_misses.items() if n]
        return (*for_cards, *others, *self.prize_table)

    @property
    def pot_lines(self) -> tuple[PotLine, ...]:
        winner = PotLine(to=Taker.WINNER, percent=self.winner_percent or Decimal(100))
        return self.pot_split or (winner, PotLine(to=Taker.RESERVE))

    @property
    def runner_up_lines(self) -> list[PrizeLine]:
        return [line for line in self.prize_table if line.occasion == Occasion.RUNNER_UP]

    @property
    def absence_matters(self) -> bool:
        lines = (*self.prize_table, *self.pot_split)
        return self.absent_percent is not None or any(n.if_absent is not None for n in lines)

    @property
    def winner_may_be_absent(self) -> bool:
        return self.claim_minutes is None or self.absence_matters

    @property
    def is_free(self) -> bool:
        return not any(price.price for price in self.prices)

    @property
    def has_members(self) -> bool:
        return self.members_only or self.member_entry is not None

    @property
    def prices_online(self) -> tuple[Price, ...]:
        return self.online_prices or self.prices

    @property
    def uses_beacon(self) -> bool:
        return Method.BEACON in (self.ticket_method, self.card_method)

    @property
    def keeps_reserve(self) -> bool:
        overflows = self.cap is not None and self.cap_overflow == Overflow.RESERVE
        return bool(self.reserve_percent) or overflows

    @property
    def can_be_must_go(self) -> bool:
        return self.must_go_week is not None or (
            self.cap is not None and self.cap_overflow == Overflow.MUST_GO
        )

    @property
    def can_turn_several(self) -> bool:
        counts = [self.cards_each_week or 1, *dict(self.cards_by_week).values()]
        return self.can_be_must_go or max(counts) > 1

    def cards_in(self, week: int) -> int:
        """How many cards that night turns, unless the target comes first or it is must-go."""
        return dict(self.cards_by_week).get(week) or self.cards_each_week or 1

    def bundle(self, tickets: int) -> Price | None:
        return next((price for price in self.prices if price.tickets == tickets), None)
