"""Sales and all that follows from them, in one statement, because the lock is held meanwhile."""

import json
from collections.abc import Sequence
from typing import Any

from lottery import prepared
from lottery.accounts.actor import Actor
from lottery.ledger.models import Account
from lottery.live.response import CHANNEL, UNHURRIED
from lottery.released.batches import together
from lottery.weeks.models import Week
from tickets.sales.models import Sale

_GIVEN = {
    **dict.fromkeys(("series", "paid_by", "channel", "token", "status"), "text"),
    **dict.fromkeys(("first", "last", "amount", "buyer_id", "seller_id"), "bigint"),
    **dict.fromkeys(("digits", "envelope"), "smallint"),
}
_WRITE = f"""
WITH given AS (
    SELECT *, CASE WHEN amount > 0 THEN nextval('lottery_posting_id_seq') END AS posting_id
    FROM json_to_recordset(%(sales)s::json)
        AS ({", ".join(map(" ".join, _GIVEN.items()))}, debit text, user_id bigint)
), numbers AS (
    UPDATE lottery_lottery SET next_ticket = %(next_ticket)s WHERE id = %(lottery)s
), totals AS (
    UPDATE lottery_week
    SET sales = sales + %(amount)s::bigint, tickets = tickets + %(count)s::bigint
    WHERE id = %(week_id)s RETURNING pg_notify('{CHANNEL}', %(topic)s)
), postings AS (
    INSERT INTO lottery_posting
        (id, lottery_id, week, kind, subject, memo, is_reversal, user_id, line_count)
    SELECT posting_id, %(lottery)s, %(week)s, 'sale', '', '', false, user_id, 2
    FROM given WHERE amount > 0
), lines AS (
    INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
    SELECT posting_id, %(lottery)s, %(week)s, account, '', amount * sign
    FROM given, LATERAL (VALUES (debit, 1), ('{Account.TAKINGS}', -1)) legs (account, sign)
    WHERE amount > 0
)
INSERT INTO tickets_sale (lottery_id, week_id, posting_id, {", ".join(_GIVEN)})
SELECT %(lottery)s, %(week_id)s, posting_id, {", ".join(_GIVEN)} FROM given
RETURNING series, first, id, posting_id, sold_at, checksum
"""


def write_sale(sale: Sale, debit: Account, by: Actor) -> None:
    """Also its posting, its week's totals, the lottery's next number, and word to live screens."""
    row = {name: getattr(sale, name) for name in _GIVEN} | {"debit": debit, "user_id": by.user_id}
    sale.pk, sale.posting_id, sale.sold_at, sale.checksum = together(_write_sales, row, sale.week)
    sale._state.adding = False


def _write_sales(week: Week, rows: Sequence[dict[str, Any]]) -> list[list[Any]]:
    lottery = week.lottery
    amount = sum(row["amount"] for row in rows)
    count = sum(row["last"] - row["first"] + 1 for row in rows)
    values = {
        "sales": json.dumps(rows),
        "lottery": lottery.pk,
        "next_ticket": lottery.next_ticket,
        "week_id": week.pk,
        "week": week.number,
        "amount": amount,
        "count": count,
        "topic": UNHURRIED + lottery.topic,
    }
    written = {(series, first): rest for series, first, *rest in prepared.run(_WRITE, values)}
    week.sales += amount
    week.tickets += count
    return [written[row["series"], row["first"]] for row in rows]
