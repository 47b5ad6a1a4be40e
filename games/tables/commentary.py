"""What just happened at a table, and why to keep or swap, in words."""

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


def happened(table: Table, happening: Happening) -> str:
    lineup, card = table.lineup, happening.card
    courts = {JACK: _("a Jack"), QUEEN: _("a Queen"), KING: _("a King")}
    cutting = table.rules.dealer_swap == "cut"
    match happening.kind:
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


def round_result(table: Table, score: Score) -> str:
    if score.awaits_cut:
        return _("A last tie! Cut the pack: the highest card wins.")
    if score.tied:
        return _("A last tie!") if score.ending else _("A last tie! Play another round.")
    out = [place for place in score.losers if not score.lives[place]]
    hurt = [place for place in score.losers if score.lives[place]]
    lines = [
        ngettext("%s loses a life.", "%s lose a life.", len(hurt)) % _names(table, hurt),
        ngettext("%s is out.", "%s are out.", len(out)) % _names(table, out),
    ]
    return " ".join(line for line, places in zip(lines, (hurt, out), strict=True) if places)


def game_result(table: Table, score: Score) -> str:
    lineup = table.lineup
    prizes = [place for place in score.winners if score.prizes[place] and not lineup[place].is_bot]
    if score.ending == "void":
        lines = [_("The game is void.")]
    elif prizes:
        lines = [
            _("%(player)s wins %(prize)s!")
            % {"player": lineup[place].name, "prize": money(score.prizes[place], table)}
            for place in prizes
        ]
    else:
        lines = [ngettext("%s wins!", "%s win!", len(score.winners)) % _names(table, score.winners)]
    if table.carried:
        lines.append(_("%s is carried to the next game.") % money(table.carried, table))
    return " ".join(lines)


def took(table: Table, take: Take, view: TableView) -> str:
    names = {"player": table.lineup[take.seat].name, "other": table.lineup[take.other].name}
    text = _("%(player)s makes a pair!") if take.pair else _("%(player)s takes from %(other)s.")
    lines = [text % names]
    if safe := [place for place in (take.seat, take.other) if not view.held[place]]:
        lines.append(ngettext("%s is safe!", "%s are safe!", len(safe)) % _names(table, safe))
    return " ".join(lines)


def hint(view: SeatView) -> dict[str, str]:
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
