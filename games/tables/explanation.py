"""A table's terms, and how to play under its own rules, in words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.engines.pub import PubGame
from games.engines.rules import Rules
from games.engines.scorekeeper import Scorekeeper
from games.tables.models import GameKind, Status, Table
from games.tables.players import Seat
from lottery.formats import money


def terms(table: Table) -> list[str]:
    """What players accept before the deal."""
    if table.game == GameKind.OLD_MAID:
        return []
    rules, stake = table.rules, money(table.rules.stake, table)
    if table.is_final:
        return [_("The heats’ winners play for the title, with no stakes."), _last_tie(table)]
    if not table.has_stakes:
        return [_("No stakes: this game is for fun."), _last_tie(table)]
    carried = 0 if table.status == Status.PLAYING else table.carried
    is_waived = table.status == Status.LOBBY and any(seat.ante_waived for seat in table.seats)
    amounts = {"pile": stake, "all": money(rules.most_at_risk, table)}
    lines = []
    if is_waived:
        lines.append(_("There is no fresh ante: those who played the last game stake nothing."))
    if rules.stakes == "pot" and is_waived:
        lines.append(_("A newcomer stakes %s. The last one in takes the pot.") % stake)
    elif rules.stakes == "pot":
        lines.append(_("Each player stakes %s. The last one in takes the pot.") % stake)
    else:
        piles = (
            _("Each life that a newcomer loses puts %(pile)s in the pot: %(all)s at most.")
            if is_waived
            else _("Each life that you lose puts %(pile)s in the pot: %(all)s at most.")
        )
        lines += [piles % amounts, _("The last one in takes the pot.")]
    if carried:
        lines.append(_("%s is carried over from an earlier game.") % money(carried, table))
    leaving = (
        _("If you leave or are removed after the deal, any stake of yours stays in the pot.")
        if rules.stakes == "pot"
        else _("If you leave or are removed after the deal, any piles of yours go in the pot.")
    )
    lines += [_last_tie(table), leaving]
    if table.game == GameKind.PUB:
        lines.append(_("Bots stake nothing. A pot that one wins is carried to the next game."))
    return lines


def at_stake(table: Table, seat: Seat) -> int:
    """What this seat leaves in the pot if it goes now."""
    if seat.place is None or table.status != Status.PLAYING or not table.has_stakes:
        return 0
    return 0 if seat.is_bot or seat.ante_waived else table.rules.most_at_risk


def if_they_go(table: Table, seat: Seat) -> list[str]:
    """What follows for the game if this seat leaves or is removed now."""
    state = table.state
    if seat.place is None or table.status != Status.PLAYING:
        return []
    if not isinstance(state, PubGame | Scorekeeper):
        return [_("A bot will play the cards.")]
    lines = []
    if amount := at_stake(table, seat):
        lines.append(_("The stake of %s stays in the pot.") % money(amount, table))
    after = state.score.without(seat.place)
    if after.winners:
        winner = table.lineup[after.winners[0]]
        facts = {"name": winner.name, "prize": money(sum(after.prizes), table)}
        ends = (
            _("That ends the game, and %(name)s wins %(prize)s.")
            if sum(after.prizes) and not winner.is_bot
            else _("That ends the game, and %(name)s wins.")
        )
        lines.append(ends % facts)
    elif state.turn is not None and state.score.lives[seat.place]:
        lines.append(_("The round will be dealt afresh."))
    return lines


def _last_tie(table: Table) -> str:
    if table.has_stakes:
        share, carry = _("they share the pot"), _("the game is void and the pot is carried over")
    else:
        share, carry = _("they share the win"), _("the game is void")
    outcome = {
        "replay": _("they play another round"),
        "share": share,
        "cut": _("they cut the pack, and the highest card wins"),
        "carry": carry,
    }[table.rules.last_tie]
    return _("If everyone left loses their last life together, %s.") % outcome


def how_to_play(table: Table) -> list[str]:
    lines = _old_maid() if table.game == GameKind.OLD_MAID else _pub(table)
    if table.turn_seconds:
        lines.append(_("After %d seconds, a bot takes your turn for you.") % table.turn_seconds)
    return lines


def _old_maid() -> list[str]:
    return [
        _("Take one card from the next player."),
        _("Two of the same make a pair, and go down."),
        _("No cards left? You are safe!"),
        _("Don’t be left with the ace."),
    ]


def _pub(table: Table) -> list[str]:
    rules = table.rules
    return [
        ngettext(
            "You have %d life, and get one card each round. Kings are high and aces are low.",
            "You have %d lives, and get one card each round. Kings are high and aces are low.",
            rules.lives,
        )
        % rules.lives,
        _("From the dealer’s left, stand with your card or swap it with the next player’s."),
        _("The dealer goes last, and can swap only by cutting the pack.")
        if rules.dealer_swap == "cut"
        else _("The dealer goes last, and can swap only for the top card of the pack."),
        *_powers(rules),
        _("Then all cards are shown, and everyone with the lowest loses a life."),
        _("With no lives you are out. The deal moves on, and the last player in wins."),
        _last_tie(table),
    ]


def _powers(rules: Rules) -> list[str]:
    kings = {
        "block": _("A King is shown and blocks a swap. One from the pack is refused too."),
        "trade": _("Kings are swapped like any other card."),
        "freeze": _(
            "If a King is dealt, it is shown at once and nobody swaps that round."
            " One from the pack is refused."
        ),
    }
    queens = {
        "block": _("A Queen is shown and blocks a swap. One from the pack is refused too."),
        "pass": _("A Queen is shown and passes a swap on: to the next player, or else the pack."),
    }
    jacks = {
        "block": _("A Jack is shown and blocks a swap. One from the pack is refused too."),
        "pass": _("A Jack is shown and passes a swap on: to the next player, or else the pack."),
    }
    lines = (kings[rules.kings], queens.get(rules.queens), jacks.get(rules.jacks))
    return [line for line in lines if line]
