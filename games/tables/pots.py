"""A carried pot: sending it to a later table, giving it back, and undoing either."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.tables import playing
from games.tables.models import Notice, PotMove, Status, Table
from games.tables.notices import tell
from games.tables.shares import Share, total
from games.tables.store import find_table, log, publish, rearranging, relist
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation
from lottery.errors import BadInput, Conflict


def waiting_pots(organisation: Organisation) -> QuerySet[Table]:
    """The closed tables whose pots nobody has won or had back."""
    closed = Table.objects.filter(organisation=organisation, status=Status.CLOSED)
    return closed.filter(carried__gt=0).select_related("event").order_by("pk")


def can_take(table: Table, pot: Table) -> bool:
    is_open = table.status != Status.CLOSED
    return is_open and table.has_stakes and table.currency == pot.currency and table != pot


def move_pot(*, code: str, to: str, by: Actor) -> Table:
    """The next game at the table `to` is played for it, on top of that game's own stakes."""
    with rearranging(code, by) as table:
        other = find_table(to, of=table.organisation, lock=True)
        if not can_take(other, table):
            detail = _("Choose another open table that has stakes in %s.") % table.currency_code
            raise BadInput("to", detail)
        shares = _empty(table, to=other)
        refill(other, [*other.pot, *shares])
        publish(other)
        relist(other)
        log(table, "pot_moved", by=by, to=other.code, **_facts(table, shares))
    return table


def return_pot(*, code: str, by: Actor) -> Table:
    with rearranging(code, by) as table:
        shares = _empty(table, to=None)
        log(table, "pot_returned", by=by, **_facts(table, shares))
    return table


def undo_pot_move(*, code: str, move: int, by: Actor) -> Table:
    """Brings a pot back to the table that it left, unless it has been played for since."""
    with rearranging(code, by) as table:
        if (made := table.pot_moves.filter(pk=move).first()) is None:
            raise Conflict("no_pot", _("That has already been undone."))
        exchange(table, [] if made.is_return else made.shares, made.shares, bring_back=True)
        log(table, "pot_undone", by=by, **_facts(table, made.shares))
        made.delete()
    return table


def exchange(table: Table, old: list[Share], new: list[Share], *, bring_back: bool = False) -> None:
    """Puts `new` in the place of `old`, at whichever table has that now, or else at `table`."""
    holder: Table | None = table
    if not set(old) <= set(table.pot):
        others = Table.objects.filter(organisation=table.organisation, carried__gt=0)
        holding = others.filter(pot_data__contains=msgspec.to_builtins(old))
        holder = holding.select_for_update(no_key=True).first()
    if holder is None:
        detail = _(
            "The carried pot of %s has since been played for or given back. Undo that first:"
            " strike out the later game, or undo the pot’s return."
        )
        raise Conflict("pot_played", detail % table.money(total(old)))
    rest = [share for share in holder.pot if share not in old]
    if holder is table:
        if set(old) != set(new):
            refill(table, rest + new)
        return
    refill(holder, rest if bring_back else rest + new)
    publish(holder)
    relist(holder)
    if bring_back:
        refill(table, table.pot + new)
    else:
        _restate_moves(table, old, new)


def _restate_moves(table: Table, old: list[Share], new: list[Share]) -> None:
    """The moves that took `old` away from this table took `new` instead, or never happened."""
    moves = PotMove.objects.filter(
        table__organisation=table.organisation, shares_data__contains=msgspec.to_builtins(old)
    )
    if away := moves.filter(table=table).order_by("pk").last():
        for move in moves.filter(pk__gte=away.pk):
            shares = [share for share in move.shares if share not in old] + new
            move.shares_data = msgspec.to_builtins(shares)
            if shares:
                move.save()
            else:
                move.delete()


def refill(table: Table, shares: list[Share]) -> None:
    if table.status == Status.PLAYING:
        detail = _("A game is being played at %s. Wait for it to end, or call it off.")
        raise Conflict("table_state", detail % table.name)
    if table.status != Status.CLOSED:
        has_shrunk = total(shares) < table.carried
        # A finished game's end can't be undone once its pot has changed, and nobody is held to
        # terms that promised more.
        if table.status == Status.FINISHED or has_shrunk:
            playing.back_to_lobby(table, keep_waivers=False)
        tell(table, Notice("pot", amount=total(shares)))
    table.pot, table.carried = shares, total(shares)


def _empty(table: Table, to: Table | None) -> list[Share]:
    if not (shares := table.pot):
        raise Conflict("no_pot", _("This table has no carried pot. It may have gone already."))
    refill(table, [])
    data = msgspec.to_builtins(shares)
    PotMove.objects.create(table=table, to=to, is_return=to is None, shares_data=data)
    return shares


def _facts(table: Table, shares: list[Share]) -> dict[str, Any]:
    return {"amount": total(shares), "currency": [table.currency_code, table.minor_digits]}
