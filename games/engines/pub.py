"""The pub game: one card each, stand or swap, and the lowest loses a life."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from games.engines.moves import Chance, IllegalMove, Move, put
from games.engines.rules import KING, RANK_OF, Rules
from games.engines.score import Outcome, Score, Setup
from lottery.cards import PACK

Kind = Literal["frozen", "stood", "swapped", "blocked", "passed", "drew", "refused", "pot_cut"]


@dataclass(frozen=True)
class Happening:
    """Something that the whole table saw. `card` is one that was turned face up."""

    kind: Kind
    seat: int
    other: int | None = None
    card: str | None = None


@dataclass(frozen=True)
class TableView:
    score: Score
    turn: int | None
    face_up: tuple[str | None, ...]
    holding: tuple[bool, ...]
    happenings: tuple[Happening, ...]


@dataclass(frozen=True)
class SeatView:
    """What one seat knows beyond the `TableView`, and all that a bot is given."""

    card: str | None
    players: int
    shown: bool
    # It gave away a lower card than it now holds, to someone whose turn is over.
    safe: bool
    actions: tuple[str, ...]


@dataclass(frozen=True)
class PubGame:
    score: Score
    cards: tuple[str | None, ...]
    pack: tuple[str, ...]
    # The lowest rank that each seat has had taken from it this round.
    gave: tuple[int, ...]
    # None while all cards are shown, until the next deal.
    turn: int | None
    # Cards that went to the pack, or were refused from it. Nobody can draw them again.
    aside: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    happenings: tuple[Happening, ...] = ()

    @classmethod
    def start(cls, setup: Setup, chance: Chance) -> Self:
        score = Score.start(setup)
        return cls._undealt(score) if score.ending else cls._deal(score, chance)

    @property
    def rules(self) -> Rules:
        return self.score.setup.rules

    @property
    def over(self) -> bool:
        return self.score.ending is not None

    def outcomes(self) -> list[Outcome]:
        return self.score.outcomes()

    def actions(self, seat: int) -> tuple[str, ...]:
        return ("stand", "swap") if seat == self.turn else ()

    def after(self, move: Move, chance: Chance) -> Self:
        """Seats "stand" and "swap". The table itself may "deal", or "remove" a seat."""
        match move:
            case Move("stand", int(seat)) if seat == self.turn:
                return self._saw(Happening("stood", seat))._end_turn(seat, chance)
            case Move("swap", int(seat)) if seat == self.turn:
                return self._swap(seat, chance)._end_turn(seat, chance)
            case Move("deal") if self.turn is None and not self.over:
                return self._deal(self.score.next_round(), chance)
            case Move("remove", int(seat)) if not self.over:
                return self._remove(seat, chance)
        raise IllegalMove(move)

    def table_view(self) -> TableView:
        face_up = (card if self.turn is None or card in self.shown else None for card in self.cards)
        holding = (card is not None for card in self.cards)
        return TableView(self.score, self.turn, tuple(face_up), tuple(holding), self.happenings)

    def seat_view(self, seat: int) -> SeatView:
        card = self.cards[seat]
        return SeatView(
            card=card,
            players=len(self.cards) - self.cards.count(None),
            shown=card in self.shown,
            safe=card is not None and RANK_OF[card] > self.gave[seat],
            actions=self.actions(seat),
        )

    def cards_held_by(self, seat: int) -> list[str]:
        """Up to its turn, oldest first. Each card that was taken from it is still its taker's."""
        swaps = (each for each in self.happenings if each.kind == "swapped" and each.other == seat)
        return [*(self._held(swap.seat) for swap in swaps), self._held(seat)]

    @classmethod
    def _deal(cls, score: Score, chance: Chance) -> Self:
        pack, order, seats = chance.shuffle(PACK), score.order, len(score.lives)
        dealt = dict(zip(order, pack, strict=False))
        cards = tuple(dealt.get(seat) for seat in range(seats))
        game = cls(score, cards, pack[len(order) :], gave=(KING,) * seats, turn=order[0])
        kings = [seat for seat in order if RANK_OF[dealt[seat]] == KING]
        if kings and game.rules.kings == "freeze":
            return game._saw(Happening("frozen", kings[0], card=dealt[kings[0]]))._reveal(chance)
        return game

    @classmethod
    def _undealt(cls, score: Score) -> Self:
        seats = len(score.lives)
        return cls(score, (None,) * seats, PACK, gave=(KING,) * seats, turn=None)

    def _held(self, seat: int) -> str:
        card = self.cards[seat]
        assert card is not None
        return card

    def _saw(self, happening: Happening) -> Self:
        shown = (*self.shown, happening.card) if happening.card else self.shown
        return replace(self, happenings=(*self.happenings, happening), shown=shown)

    def _swap(self, seat: int, chance: Chance) -> Self:
        game, order = self, self.score.order
        for other in order[order.index(seat) + 1 :]:
            theirs = self._held(other)
            power = self.rules.power(RANK_OF[theirs])
            if power == "block":
                return game._saw(Happening("blocked", seat, other, theirs))
            if power == "ordinary":
                cards = put(put(self.cards, other, self.cards[seat]), seat, theirs)
                gave = put(self.gave, other, min(self.gave[other], RANK_OF[theirs]))
                return replace(game, cards=cards, gave=gave)._saw(Happening("swapped", seat, other))
            game = game._saw(Happening("passed", seat, other, theirs))
        return game._draw(seat, chance)

    def _draw(self, seat: int, chance: Chance) -> Self:
        place = chance.cut(len(self.pack)) if self.rules.dealer_swap == "cut" else 0
        card, pack = self.pack[place], self.pack[:place] + self.pack[place + 1 :]
        if self.rules.power(RANK_OF[card]) == "block":
            game = replace(self, pack=pack, aside=(*self.aside, card))
            return game._saw(Happening("refused", seat, card=card))
        cards, aside = put(self.cards, seat, card), (*self.aside, self._held(seat))
        return replace(self, pack=pack, cards=cards, aside=aside)._saw(Happening("drew", seat))

    def _end_turn(self, seat: int, chance: Chance) -> Self:
        order = self.score.order
        if seat == order[-1]:
            return self._reveal(chance)
        return replace(self, turn=order[order.index(seat) + 1])

    def _reveal(self, chance: Chance) -> Self:
        ranks = {seat: RANK_OF[self._held(seat)] for seat in self.score.order}
        lowest = min(ranks.values())
        score = self.score.lose([seat for seat, rank in ranks.items() if rank == lowest])
        game = replace(self, score=score, turn=None)
        return game._cut_for_the_pot(chance) if score.awaits_cut else game

    def _cut_for_the_pot(self, chance: Chance) -> Self:
        game, cutting = self, self.score.losers
        while len(cutting) > 1:
            cuts = dict(zip(cutting, chance.shuffle(PACK), strict=False))
            for seat, card in cuts.items():
                game = game._saw(Happening("pot_cut", seat, card=card))
            highest = max(RANK_OF[card] for card in cuts.values())
            cutting = tuple(seat for seat, card in cuts.items() if RANK_OF[card] == highest)
        return replace(game, score=self.score.award(cutting, "cut"))

    def _remove(self, seat: int, chance: Chance) -> Self:
        """A round in play is thrown in, since others chose with that card on the table."""
        score = self.score.without(seat)
        if self.turn is None or not self.score.lives[seat]:
            return replace(self, score=score)
        if score.ending:
            return self._undealt(score)
        dealer = score.dealer if score.lives[score.dealer] else score.order[0]
        return self._deal(replace(score, dealer=dealer, round=score.round + 1), chance)
