"""A table as screens and the API get it. Cards come only from the engines' views."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from games.engines.old_maid import OldMaid
from games.engines.pub import PubGame
from games.engines.score import Score
from games.engines.scorekeeper import Scorekeeper
from games.tables import commentary
from games.tables.explanation import terms
from games.tables.hinting import hint_in_turn
from games.tables.models import Status, Table
from games.tables.notices import for_the_room
from games.tables.players import Player
from games.tables.playing import actions_for, seat_in_view
from lottery.formats import money

Picture = dict[str, Any]


def picture(table: Table, player: Player | None = None) -> Picture:
    return shared_picture(table) | {"you": own_picture(table, player)}


def shared_picture(table: Table) -> Picture:
    """What anyone in the room can see. The host gets no more than this."""
    seats: dict[int, Picture] = {
        seat.id: {
            "id": seat.id,
            "name": seat.name,
            "bot": seat.is_bot,
            "easy": seat.easy,
            "accepted": seat.accepted,
            "away": seat.away,
            "playing": seat.place is not None,
            "lives": None,
            "cards": 0,
            "card": None,
            "laid": [],
            "lost": False,
            "won": False,
        }
        for seat in table.seats
    }
    due_at = table.due_at if table.status == Status.PLAYING else None
    body: Picture = {
        "code": table.code,
        "name": table.name,
        "game": table.game,
        "status": table.status,
        "paused": table.paused,
        "muted": table.muted,
        "one_device": table.one_device,
        "version": table.version,
        "step": table.step,
        "number": table.games_dealt,
        "turn_seconds": table.turn_seconds,
        "due_at": due_at and due_at.isoformat(timespec="milliseconds"),
        "rules": None,
        "terms": terms(table) if table.status == Status.LOBBY else [],
        "stakes": None,
        "round": None,
        "dealer": None,
        "turn": None,
        "takes_from": None,
        "happenings": [],
        "round_result": "",
        "result": "",
        "notice": for_the_room(table),
    }
    lineup, state = [seats[seat.id] for seat in table.lineup], table.state
    if table.game != "old_maid":
        body["rules"] = asdict(table.rules) | {"stake": table.currency.text(table.rules.stake)}
        body["stakes"] = _stakes(table)
    if isinstance(state, PubGame):
        body |= _score(table, state.score, state.score, lineup) | _pub(table, state, lineup)
    elif isinstance(state, Scorekeeper):
        body |= _score(table, state.score, state.last_round(), lineup)
    elif isinstance(state, OldMaid):
        body |= _old_maid(table, state, lineup)
    # In Old Maid, a bot plays out the hand of someone who has gone.
    showing = table.seats if isinstance(state, OldMaid) else table.seated
    return body | {"seats": [seats[seat.id] for seat in showing]}


def own_picture(table: Table, player: Player | None) -> Picture | None:
    if not (mine := table.seats_of(player)):
        return None
    seat, state = seat_in_view(table, player), table.state
    own: Picture = {
        "seats": [each.id for each in mine],
        "seat": seat and seat.id,
        "actions": actions_for(table, player),
        "cards": [],
        "taken": None,
        "hint": None,
        "says": None,
        "net": None,
        "standing": "",
    }
    if seat is None or seat.place is None:
        return own
    if isinstance(state, PubGame):
        view = state.seat_view(seat.place)
        own["cards"] = [view.card] if view.card else []
        own["hint"] = hint_in_turn(state) if view.actions else None
        own["says"] = _pub_says(table, state, seat.place)
        if table.has_stakes:
            outcome = state.outcomes()[seat.place]
            own |= _up_or_down(table, outcome.prize - outcome.paid)
    elif isinstance(state, OldMaid):
        hand = state.seat_view(seat.place)
        own["cards"], own["taken"] = hand.hand, hand.taken
        # A device that is passed round speaks to nobody in particular.
        own["says"] = None if table.one_device else _old_maid_says(table, state, seat.place)
    return own


def _pub_says(table: Table, state: PubGame, you: int) -> Picture:
    score = state.score
    return {
        "happenings": [commentary.happened(table, each, you) for each in state.happenings],
        "round_result": commentary.round_result(table, score, you) if score.losers else "",
        "result": commentary.game_result(table, score, you) if score.ending else "",
    }


def _old_maid_says(table: Table, state: OldMaid, you: int) -> Picture:
    view = state.table_view()
    takes = [commentary.took(table, view.last_take, view, you)] if view.last_take else []
    end = {} if view.loser is None else commentary.left_with_the_ace(table, view.loser, you)
    return {"happenings": takes, "round_result": "", "result": ""} | end


def _up_or_down(table: Table, net: int) -> Picture:
    text = _("This game: %s up") if net > 0 else _("This game: %s down")
    standing = text % money(abs(net), table) if net else _("This game: even")
    return {"net": table.currency.text(net), "standing": standing}


def _stakes(table: Table) -> Picture | None:
    if not table.has_stakes:
        return None
    state, pot = table.state, table.carried
    if isinstance(state, PubGame | Scorekeeper):
        pot = state.score.pot + sum(state.score.prizes)
    return {
        "currency": table.currency_code,
        "pot": table.currency.text(pot),
        "pot_text": money(pot, table),
        "carried": table.currency.text(table.carried),
        "minimum_age": 18,
        "help_line": table.help_line,
    }


def _score(table: Table, score: Score, last: Score | None, lineup: list[Picture]) -> Picture:
    for place, seat in enumerate(lineup):
        seat["lives"], seat["won"] = score.lives[place], place in score.winners
        seat["lost"] = last is not None and place in last.losers and not seat["won"]
    return {
        "round": score.round,
        "dealer": lineup[score.dealer]["id"],
        "round_result": commentary.round_result(table, last) if last and last.losers else "",
        "result": commentary.game_result(table, score) if score.ending else "",
    }


def _pub(table: Table, state: PubGame, lineup: list[Picture]) -> Picture:
    view = state.table_view()
    for seat, card, holding in zip(lineup, view.face_up, view.holding, strict=True):
        seat["card"], seat["cards"] = card, int(holding)
    happenings = [
        {
            "kind": happening.kind,
            "seat": _id(lineup, happening.seat),
            "other": _id(lineup, happening.other),
            "cards": [happening.card] if happening.card else [],
            "text": commentary.happened(table, happening),
        }
        for happening in view.happenings
    ]
    return {"turn": _id(lineup, view.turn), "happenings": happenings}


def _old_maid(table: Table, state: OldMaid, lineup: list[Picture]) -> Picture:
    view = state.table_view()
    for place, seat in enumerate(lineup):
        seat["cards"], seat["laid"] = view.held[place], view.laid[place]
        seat["won"], seat["lost"] = not view.held[place], place == view.loser
    body: Picture = {"turn": _id(lineup, view.turn), "takes_from": _id(lineup, view.takes_from)}
    if take := view.last_take:
        happening = {
            "kind": "took",
            "seat": _id(lineup, take.seat),
            "other": _id(lineup, take.other),
            "cards": take.pair,
            "text": commentary.took(table, take, view),
        }
        body["happenings"] = [happening]
    if view.loser is not None:
        lineup[view.loser]["card"] = "AS"
        body |= commentary.left_with_the_ace(table, view.loser)
    return body


def _id(lineup: list[Picture], place: int | None) -> int | None:
    return None if place is None else lineup[place]["id"]
