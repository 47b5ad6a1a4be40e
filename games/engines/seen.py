"""All that the seat in turn has seen this round. Hints and the best bots are given only this."""

from dataclasses import dataclass

from games.engines.pub import PubGame
from games.engines.rules import RANK_OF, Rules

# Where a swap ended (the pack is the place after the dealer's), and whether it got that card.
Swap = tuple[int, bool]


@dataclass(frozen=True)
class Seen:
    """Places count from the dealer's left. Cards are ranks, or None where they are hidden."""

    # Only those that bear on one round.
    rules: Rules
    # What each place was dealt, and what it holds now.
    dealt: tuple[int | None, ...]
    held: tuple[int | None, ...]
    # What each earlier place did. None is standing.
    turns: tuple[Swap | None, ...]
    # Cards that were turned up from the pack.
    refused: tuple[int, ...]
    # Everyone is on their last life, so a tie between them all is a last tie.
    last_lives: bool

    @property
    def place(self) -> int:
        return len(self.turns)

    @property
    def is_all_known(self) -> bool:
        """Nobody plays after this seat, and it knows every card."""
        return self.place == len(self.held) - 1 and None not in self.held

    @property
    def card(self) -> int:
        card = self.held[self.place]
        assert card is not None
        return card


def seen_in_turn(game: PubGame) -> Seen:
    assert game.turn is not None
    view, house = game.table_view(), game.rules
    order, own = view.score.order, iter(game.cards_held_by(game.turn))
    me, pack = order.index(game.turn), len(order)
    # Each card is followed by the place that it was dealt to. The pack's stay unknown.
    origins, known = list(range(pack)), {me: RANK_OF[next(own)]}
    turns: list[Swap | None] = []
    refused = []
    for happening in view.happenings:
        place = order.index(happening.seat)
        other = pack if happening.other is None else order.index(happening.other)
        if happening.card and other == pack:
            refused.append(RANK_OF[happening.card])
        elif happening.card:
            known[origins[other]] = RANK_OF[happening.card]
        elif happening.kind == "drew":
            origins[place] = pack
        elif happening.kind == "swapped":
            origins[place], origins[other] = origins[other], origins[place]
            if other == me:
                known[origins[me]] = RANK_OF[next(own)]
        if happening.kind != "passed":
            turns.append(None if happening.kind == "stood" else (other, happening.card is None))
    last_lives = sum(view.score.lives) == pack
    return Seen(
        Rules(
            last_tie=house.last_tie if last_lives else "replay",
            kings=house.kings,
            queens=house.queens,
            jacks=house.jacks,
        ),
        dealt=tuple(known.get(place) for place in range(pack)),
        held=tuple(known.get(origin) for origin in origins),
        turns=tuple(turns),
        refused=tuple(refused),
        last_lives=last_lives,
    )
