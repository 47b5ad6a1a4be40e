"""A hint, in words: the move, the chances, what they assume, and the simple rule to learn."""

from typing import Any

from django.utils.translation import gettext as _

from games.engines.pub import PubGame
from games.engines.seen import Seen, seen_in_turn
from games.engines.strategy import usual_threshold
from games.odds.hints import Hint, best
from games.odds.seats import rank_sign
from games.tables import commentary
from games.tables.models import Table


def work_out_hint(table: Table) -> None:
    """Puts it in the cache, so that a live stream needn't count on the event loop."""
    state = table.state
    if not isinstance(state, PubGame) or state.turn is None:
        return
    if not table.lineup[state.turn].is_bot:
        best(seen_in_turn(state))


def hint_in_turn(game: PubGame) -> dict[str, Any]:
    assert game.turn is not None
    seen = seen_in_turn(game)
    hint, usual = best(seen), commentary.hint(game.seat_view(game.turn))
    figures = {
        "stand": _percent(hint.stand, sure="stand" in hint.certain or hint.reason == "safe"),
        "swap": _percent(hint.swap, sure="swap" in hint.certain),
    }
    chances = _("Chance of losing a life: %(stand)s if you stand, %(swap)s if you swap.")
    is_obvious = usual["reason"] in ("king", "safe")
    return {
        "action": hint.action,
        "reason": hint.reason,
        "text": _why(hint),
        "stand": hint.stand,
        "swap": hint.swap,
        "exact": hint.exact,
        "chances": chances % figures,
        "assumes": _assumes(hint, seen),
        "usual": "" if is_obvious else _("The simple rule says: %s") % usual["text"],
    }


def _why(hint: Hint) -> str:
    match hint.action, hint.reason:
        case "stand", "safe":
            return _("Stand. You have seen a lower card that can’t move again, so you are safe.")
        case "stand", "king":
            return _("Stand. Nothing beats a King.")
        case "stand", "lost":
            return _("Stand. You lose a life either way.")
        case "swap", "lost":
            return _("Swap. You lose a life either way, but a tie would cost them one too.")
        case "stand", "tie":
            return _("Stand. A last tie is your best hope of the game.")
        case "swap", "tie":
            return _("Swap. With everyone on their last life, it is your best hope of the game.")
        case "stand", _ if hint.stand == hint.swap:
            return _("Stand. A swap would be no better.")
        case "stand", _:
            return _("Stand. It is the safer move.")
        case "swap", _ if "stand" in hint.certain:
            return _("Swap. Standing is certain to lose.")
    return _("Swap. It is the safer move.")


def _assumes(hint: Hint, seen: Seen) -> str:
    if seen.is_all_known:
        return _("That is exact: you know everyone’s card.")
    rank = rank_sign(usual_threshold(len(seen.held)))
    if hint.exact:
        return _("That is exact if the others play the simple rule, and keep %s and up.") % rank
    return _("That is close if the others play the simple rule, and keep %s and up.") % rank


def _percent(chance: float, *, sure: bool) -> str:
    """Only what owes nothing to the others' play is called certain."""
    percent = round(100 * chance)
    if percent == 0 and not sure:
        return _("under %s") % (_("%d%%") % 1)
    if percent == 100 and not sure:
        return _("over %s") % (_("%d%%") % 99)
    return _("%d%%") % percent
