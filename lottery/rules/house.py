"""A venue's house rules. Each is independent of the others, and None or False switches it off."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from lottery.cards import PACK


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
    PHONE = "phone"
    REDRAW = "redraw"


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
    ticket_method: Method = Method.DRUM
    card_method: Method = Method.ENVELOPES
    dice_sides: int | None = None
    reshuffle: bool = False
    # The board starts afresh when this many jokers have been turned.
    reset_jokers: int | None = None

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

    # What the winner doesn't take of the jackpot goes to the reserve.
    winner_percent: Decimal | None = None
    absent_percent: Decimal | None = None
    consolation: int | None = None
    card_prizes: tuple[tuple[str, int], ...] = ()
    card_prizes_from: Source = Source.PROCEEDS

    must_go_week: int | None = None
    miss_prize: int | None = None
    misses_share: bool = False

    claim_minutes: int | None = None
    max_redraws: int | None = None

    # The rest decide no draw and no total, so the proof leaves them out.
    prices: tuple[Price, ...] = ()
    beneficiaries: tuple[Beneficiary, ...] = ()
    pre_chosen: bool = False
    envelope_taken: WhenTaken = WhenTaken.LOWEST
    proxy: bool = False
    slips: bool = False
    report_every: int | None = None
    report_days: int | None = None
    unclaimed_months: int | None = None

    @property
    def beneficiary_percent(self) -> Decimal:
        return 100 - self.weekly_percent - self.jackpot_percent - (self.reserve_percent or 0)

    @property
    def winner_may_be_absent(self) -> bool:
        return self.claim_minutes is None or self.absent_percent is not None

    @property
    def is_free(self) -> bool:
        return not any(price.price for price in self.prices)

    @property
    def can_be_must_go(self) -> bool:
        return self.must_go_week is not None or (
            self.cap is not None and self.cap_overflow == Overflow.MUST_GO
        )

    def bundle(self, tickets: int) -> Price | None:
        return next((price for price in self.prices if price.tickets == tickets), None)
