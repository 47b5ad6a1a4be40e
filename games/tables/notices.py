"""What a table is told besides the moves: who has gone, why the cards changed, who is through."""

from django.utils.translation import gettext as _

from games.tables.models import GameKind, Notice, Status, Table
from games.tables.players import Player
from lottery.formats import money

KEPT = 30
SHOWN = 2
# Moves for which a notice stays up at a small table. At a larger one it is one for each seat.
FEWEST_STEPS = 4


def tell(table: Table, notice: Notice, *, aloud: bool = True) -> None:
    """Call it after the change. One that isn't `aloud` is only for the device that it names."""
    if notice.kind in ("pot", "final"):
        take_back(table, notice.kind)
    if aloud:
        is_quick = table.status == Status.PLAYING and table.game != GameKind.SCOREKEEPER
        notice.until = table.step + (max(FEWEST_STEPS, len(table.lineup)) if is_quick else 1)
    table.notices = [*table.notices, notice][-KEPT:]


def take_back(table: Table, *kinds: str) -> None:
    """For notices that have stopped being true."""
    table.notices = [notice for notice in table.notices if notice.kind not in kinds]


def for_the_room(table: Table) -> str:
    current = [notice for notice in table.notices if table.step < notice.until]
    if any(n.kind == "through" for n in current) and not (table.event and table.event.is_knockout):
        current = [notice for notice in current if notice.kind != "through"]
    return " ".join(_said(table, notice) for notice in current[-SHOWN:])


def for_the_seatless(table: Table, player: Player) -> str:
    """Why this device no longer has its seat."""
    own = [notice for notice in table.notices if notice.device == player.device]
    if not own or own[-1].kind == "left":
        return ""
    if own[-1].kind == "handed":
        return _("This phone’s place has gone to another phone. If that is wrong, tell the host.")
    lines = [_("You were removed from this table.")]
    if own[-1].amount:
        lines.append(_("Your %s stays in the pot.") % money(own[-1].amount, table))
    return " ".join(lines)


def _said(table: Table, notice: Notice) -> str:
    text = {
        "removed": _("%(name)s was removed from the game."),
        "left": _("%(name)s has left the game."),
        "handed": _("%(name)s is now on another phone.")
        if notice.name
        else _("Another device has taken over this table."),
        "let_go": _("This table’s device has left. The game waits for it, or for another."),
        "called_off": _("The game was called off, with no result."),
        "struck": _("The host struck out the last game’s result."),
        "pot": _("The host changed the carried pot, which is now %(amount)s."),
        "through": _("Through to the final: %(name)s!"),
        "final": _("The final is open, at table code %(name)s."),
        "champion": _("%(name)s is the champion!"),
    }[notice.kind]
    lines = [text]
    if notice.kind in ("removed", "left") and notice.amount:
        lines.append(_("Their %(amount)s stays in the pot."))
    if notice.then:
        sequels = {
            "redeal": _("So the round is dealt afresh, and nobody loses a life for it."),
            "bot": _("A bot plays their cards."),
            "walkover": _("That leaves one player, who wins."),
        }
        lines.append(sequels[notice.then])
    return " ".join(lines) % {"name": notice.name, "amount": money(notice.amount, table)}
