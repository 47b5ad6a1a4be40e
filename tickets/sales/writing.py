"""A sale and all that follows from it, in one statement, because the lock is held meanwhile."""

from lottery import prepared
from lottery.accounts.actor import Actor
from lottery.ledger.models import Account
from lottery.live.response import CHANNEL, UNHURRIED
from tickets.sales.models import Sale

_GIVEN = (
    *("lottery_id", "week_id", "series", "first", "last", "digits", "amount", "paid_by"),
    *("channel", "envelope", "buyer_id", "seller_id", "token", "status"),
)
_WRITE = f"""
WITH numbers AS (
    UPDATE lottery_lottery SET next_ticket = %(next_ticket)s WHERE id = %(lottery_id)s
), totals AS (
    UPDATE lottery_week
    SET sales = sales + %(amount)s::bigint, tickets = tickets + %(count)s::bigint
    WHERE id = %(week_id)s
), posting AS (
    INSERT INTO lottery_posting
        (lottery_id, week, kind, subject, memo, is_reversal, user_id, line_count)
    SELECT %(lottery_id)s, %(week)s, 'sale', '', '', false, %(by)s::bigint, 2 WHERE %(amount)s > 0
    RETURNING id, lottery_id, week
), lines AS (
    INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
    SELECT id, lottery_id, week, account, '', amount FROM posting, (
        VALUES (%(debit)s::text, %(amount)s::bigint), ('{Account.TAKINGS}', -%(amount)s::bigint)
    ) legs (account, amount)
)
INSERT INTO tickets_sale (posting_id, {", ".join(_GIVEN)})
VALUES ((SELECT id FROM posting), {", ".join(f"%({name})s" for name in _GIVEN)})
RETURNING id, posting_id, sold_at, checksum, pg_notify('{CHANNEL}', %(topic)s)
"""


def write_sale(sale: Sale, debit: Account, by: Actor) -> None:
    """Also its posting, its week's totals, the lottery's next number, and word to live screens."""
    week, lottery = sale.week, sale.lottery
    values = {name: getattr(sale, name) for name in _GIVEN} | {
        "next_ticket": lottery.next_ticket,
        "count": sale.count,
        "week": week.number,
        "debit": debit,
        "by": by.user_id,
        "topic": UNHURRIED + lottery.topic,
    }
    [(sale.pk, sale.posting_id, sale.sold_at, sale.checksum, _)] = prepared.run(_WRITE, values)
    sale._state.adding = False
    week.sales += sale.amount
    week.tickets += sale.count
