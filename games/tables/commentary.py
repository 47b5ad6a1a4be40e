"""What just happened at a table, in words. `you` is the place of the person who is told."""

from collections.abc import Iterable

from babel.lists import format_list
from django.utils.translation import get_language, ngettext, to_locale
from django.utils.translation import gettext as _

from games.engines.old_maid import TableView, Take
from games.engines.pub import Happening, SeatView
from games.engines.rules import JACK, KING, QUEEN, RANK_OF
from games.engines.score import Score
from games.engines.strategy import advise
from games.odds.seats import rank_sign
from games.tables.models import Table
from lottery.formats import money
from lottery.look.cards import spoken_name


def _names(table: Table, places: Iterable[int]) -> str:
    lineup = table.lineup
    locale = to_locale(get_language() or "en")
    return format_list([lineup[place].name for place in places], locale=locale)


def happened(table: Table, happening: Happening, you: int | None = None) -> str:
    lineup, card = table.lineup, happening.card
    courts = {JACK: _("a Jack"), QUEEN: _("a Queen"), KING: _("a King")}
    cutting = table.rules.dealer_swap == "cut"
    by_you, to_you = happening.seat == you, you is not None and happening.other == you
    match happening.kind:
        case "stood" if by_you:
            text = _("You stand.")
        case "swapped" if by_you:
            text = _("You swap with %(other)s.")
        case "swapped" if to_you:
            text = _("%(player)s swaps with you.")
        case "blocked" if by_you:
            text = _("%(other)s blocks you with %(court)s!")
        case "blocked" if to_you:
            text = _("You block %(player)s with %(court)s!")
        case "passed" if to_you:
            text = _("You show %(court)s and pass the swap on.")
        case "drew" if by_you:
            text = _("You cut the pack.") if cutting else _("You take the top card.")
        case "refused" if by_you:
            text = _("You turn up %(court)s, and can’t have it!")
        case "frozen" if by_you:
            text = _("You are dealt %(court)s. Nobody swaps!")
        case "pot_cut" if by_you:
            text = _("You cut the %(card)s.")
        case "stood":
            text = _("%(player)s stands.")
        case "swapped":
            text = _("%(player)s swaps with %(other)s.")
        case "blocked":
            text = _("%(other)s blocks %(player)s with %(court)s!")
        case "passed":
            text = _("%(other)s shows %(court)s and passes the swap on.")
        case "drew":
            text = (
                _("%(player)s cuts the pack.") if cutting else _("%(player)s takes the top card.")
            )
        case "refused":
            text = _("%(player)s turns up %(court)s, and can’t have it!")
        case "frozen":
            text = _("%(player)s is dealt %(court)s. Nobody swaps!")
        case "pot_cut":
            text = _("%(player)s cuts the %(card)s.")
    return text % {
        "player": lineup[happening.seat].name,
        "other": "" if happening.other is None else lineup[happening.other].name,
        "court": card and courts.get(RANK_OF[card]),
        "card": card and spoken_name(card),
    }


def round_result(table: Table, score: Score, you: int | None = None) -> str:
    if score.awaits_cut:
        return _("A last tie! Cut the pack: the highest card wins.")
    if score.tied:
        return _("A last tie!") if score.ending else _("A last tie! Play another round.")
    out = [place for place in score.losers if not score.lives[place] and place != you]
    hurt = [place for place in score.losers if score.lives[place] and place != you]
    lines = [
        ngettext("%s loses a life.", "%s lose a life.", len(hurt)) % _names(table, hurt),
        ngettext("%s is out.", "%s are out.", len(out)) % _names(table, out),
    ]
    lines = [line for line, places in zip(lines, (hurt, out), strict=True) if places]
    if you is not None and you in score.losers:
        lines.insert(
            0, _("You lose a life.") if score.lives[you] else _("You lose your last life.")
        )
    elif you is not None and score.lives[you] and not score.ending:
        lines.insert(0, _("You are safe!"))
    return " ".join(lines)


def game_result(table: Table, score: Score, you: int | None = None) -> str:
    lineup = table.lineup
    prizes = [place for place in score.winners if score.prizes[place] and not lineup[place].is_bot]
    if score.ending == "void":
        lines = [_("The game is void.")]
    elif prizes:
        lines = [
            (_("You win %(prize)s!") if place == you else _("%(player)s wins %(prize)s!"))
            % {"player": lineup[place].name, "prize": money(score.prizes[place], table)}
            for place in sorted(prizes, key=lambda place: place != you)
        ]
    elif you in score.winners:
        others = _names(table, (place for place in score.winners if place != you))
        lines = [_("You share the win with %s!") % others if others else _("You win!")]
    else:
        lines = [ngettext("%s wins!", "%s win!", len(score.winners)) % _names(table, score.winners)]
    if table.carried:
        lines.append(_("%s is carried to the next game.") % money(table.carried, table))
    return " ".join(lines)


def took(table: Table, take: Take, view: TableView, you: int | None = None) -> str:
    names = {"player": table.lineup[take.seat].name, "other": table.lineup[take.other].name}
    text = _("%(player)s makes a pair!") if take.pair else _("%(player)s takes from %(other)s.")
    if take.seat == you:
        text = _("You make a pair!") if take.pair else _("You take from %(other)s.")
    elif take.other == you and not take.pair:
        text = _("%(player)s takes one of your cards.")
    lines = [text % names]
    safe = [place for place in (take.seat, take.other) if not view.held[place]]
    if you in safe:
        lines.append(_("You are safe!"))
    if safe := [place for place in safe if place != you]:
        lines.append(ngettext("%s is safe!", "%s are safe!", len(safe)) % _names(table, safe))
    return " ".join(lines)


def left_with_the_ace(table: Table, loser: int, you: int | None = None) -> dict[str, str]:
    """Old Maid's end, which is plain about who lost, and kind."""
    if loser == you:
        return {
            "result": _("You have the ace, so you lose this one."),
            "round_result": _("Bad luck, and well played. It could have been anyone!"),
        }
    result = _("%s has the ace, and loses this one.") % table.lineup[loser].name
    return {
        "result": result if you is None else f"{_('You are safe!')} {result}",
        "round_result": _("It could have been anyone. Well played, all!"),
    }


def hint(view: SeatView) -> dict[str, str]:
    """The threshold's advice, which is the one to learn."""
    advice = advise(view)
    text = {
        "king": _("Stand. Nothing beats a King."),
        "shown": _("Stand. The card that you showed is a high one."),
        "safe": _("Stand. You gave away a lower card that can’t move again, so you are safe."),
        "high": _("Stand. Among %(players)d players, %(rank)s and up is seldom the lowest."),
        "low": _("Swap. Among %(players)d players, a card below %(rank)s is too often the lowest."),
    }[advice.reason]
    facts = {"players": view.players, "rank": rank_sign(advice.keep_from)}
    return {"action": advice.action, "reason": advice.reason, "text": text % facts}
