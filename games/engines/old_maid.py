"""Old Maid: take a card, lay down pairs, and don't be left with the ace."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from games.engines.moves import Chance, IllegalMove, Move, clockwise, put
from games.engines.rules import ACE, RANK_OF
from games.engines.score import Outcome, Setup
from lottery.cards import PACK

THE_ACE = "AS"
CARDS = tuple(card for card in PACK if RANK_OF[card] != ACE or card == THE_ACE)
MOST_PLAYERS = 12

Cards = tuple[str, ...]


@dataclass(frozen=True)
class Take:
    seat: int
    other: int
    # The pair that it made, which everyone sees.
    pair: Cards


@dataclass(frozen=True)
class TableView:
    turn: int | None
    takes_from: int | None
    held: tuple[int, ...]
    laid: tuple[Cards, ...]
    last_take: Take | None
    loser: int | None


@dataclass(frozen=True)
class SeatView:
    hand: Cards
    # The card that this seat has just taken.
    taken: str | None
    actions: tuple[str, ...]


def _pair_off(cards: Iterable[str]) -> tuple[Cards, Cards]:
    """The cards that stay, in order of rank, and the pairs that go down."""
    single: dict[int, str] = {}
    pairs: list[str] = []
    for card in cards:
        if RANK_OF[card] in single:
            pairs += [single.pop(RANK_OF[card]), card]
        else:
            single[RANK_OF[card]] = card
    return tuple(single[rank] for rank in sorted(single)), tuple(pairs)


@dataclass(frozen=True)
class OldMaid:
    hands: tuple[Cards, ...]
    laid: tuple[Cards, ...]
    turn: int | None = None
    last_take: Take | None = None
    taken: str | None = None

    @classmethod
    def start(cls, setup: Setup, chance: Chance) -> Self:
        pack, seats = chance.shuffle(CARDS), len(setup.stakes)
        order = clockwise(setup.dealer, seats)
        dealt = [_pair_off(pack[order.index(seat) :: seats]) for seat in range(seats)]
        hands, laid = zip(*dealt, strict=True)
        return cls(hands, laid)._turn_after(setup.dealer)

    @property
    def over(self) -> bool:
        return self.turn is None

    @property
    def takes_from(self) -> int | None:
        return None if self.turn is None else self._holders_after(self.turn)[0]

    def outcomes(self) -> list[Outcome]:
        return [Outcome(won=not hand) for hand in self.hands]

    def actions(self, seat: int) -> tuple[str, ...]:
        return ("take",) if seat == self.turn else ()

    def after(self, move: Move, chance: Chance) -> Self:
        match move, self.takes_from:
            case Move("take", int(seat), int(position)), int(other) if (
                seat == self.turn and 0 <= position < len(self.hands[other])
            ):
                return self._take(seat, other, chance.shuffle(self.hands[other])[position])
        raise IllegalMove(move)

    def table_view(self) -> TableView:
        held = tuple(len(hand) for hand in self.hands)
        loser = held.index(1) if self.over else None
        return TableView(self.turn, self.takes_from, held, self.laid, self.last_take, loser)

    def seat_view(self, seat: int) -> SeatView:
        took = self.last_take is not None and self.last_take.seat == seat
        return SeatView(self.hands[seat], self.taken if took else None, self.actions(seat))

    def _take(self, seat: int, other: int, card: str) -> Self:
        hand, pair = _pair_off([*self.hands[seat], card])
        left = tuple(held for held in self.hands[other] if held != card)
        return replace(
            self,
            hands=put(put(self.hands, other, left), seat, hand),
            laid=put(self.laid, seat, self.laid[seat] + pair),
            last_take=Take(seat, other, pair),
            taken=card,
        )._turn_after(seat)

    def _holders_after(self, seat: int) -> list[int]:
        return [other for other in clockwise(seat, len(self.hands)) if self.hands[other]]

    def _turn_after(self, seat: int) -> Self:
        holders = self._holders_after(seat)
        return replace(self, turn=holders[0] if len(holders) > 1 else None)
