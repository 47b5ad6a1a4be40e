"""What bots are called, and how long they seem to think."""

from collections.abc import Iterable
from itertools import chain, count
from random import triangular

from django.utils.translation import gettext as _

from games.engines.pub import PubGame

# They read the same in English and French, and nobody takes them for a person's.
NAMES = (
    *("Pixel", "Turbo", "Gadget", "Radar", "Zigzag", "Domino", "Sonar", "Laser", "Banjo"),
    *("Quartz", "Cactus", "Piston", "Tempo", "Yoyo", "Kiwi", "Cosmos", "Nougat", "Dynamo"),
    *("Igloo", "Kazoo", "Origami", "Volt", "Bonbon", "Ukulele", "Jumbo", "Echo"),
)
# Seconds for the room to take in a deal, or a card that was turned up.
TAKING_IN = 0.9
# With more players than this, bots hurry, so that a round doesn't drag.
CROWD = 8


def free_name(taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    names = chain(NAMES, (_("Bot %d") % number for number in count(1)))
    return next(name for name in names if name.casefold() not in used)


def varied(seconds: float) -> float:
    return triangular(0.6 * seconds, 1.8 * seconds, 0.8 * seconds)


def thinking(game: PubGame, usual: float) -> float:
    """Everyone sees the wait, so it never depends on the bot's card."""
    view = game.table_view()
    news = not view.happenings or view.happenings[-1].card is not None
    return varied(usual) * (0.65 if sum(view.holding) > CROWD else 1) + TAKING_IN * news
