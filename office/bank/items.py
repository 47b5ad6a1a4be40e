"""The books' side: the ledger's bank lines, added up as a statement would show them.

A sweep copies new lines into `BookItem`. A reader adds the few that are newer, so it is never
behind and never reads the whole ledger. A sale pays nothing for any of this.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from lottery.ledger.models import Account, Posting
from lottery.ledger.postings import balances
from lottery.sweeps import carrying_on
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.bank.accounts import lock, lotteries_of, told_apart
from office.bank.models import BankAccount, Banking
from office.books.models import EntryKind
from office.books.reading import fetch

TERMINAL, TRANSFER = "terminal", "order_payment"
KINDS = {
    TERMINAL: _("Card terminal"),
    TRANSFER: _("Payment for an order"),
    "sale": _("Sale"),
    "deposit": _("Deposit"),
    "refund": _("Refund"),
    "prize_paid": _("Prize paid"),
    "card_payout": _("Payout from Stripe"),
    "reserve_carried": _("Reserve carried over"),
    "import": _("Brought in"),
    **{kind.value: kind.label for kind in EntryKind},
}

# A sale that corrects another went through the terminal when that one did.
_SOLD_AT = """CASE WHEN paid_by = 'card' THEN least(sold_at, (
    SELECT min(sold_at) FROM tickets_sale old
    WHERE old.lottery_id = sale.lottery_id AND old.status = 'superseded' AND old.token = sale.token
)) ELSE sold_at END"""
# What stands behind a posting: its name, how it was paid, its day or time, and its reference.
# A card sale that is voided on a later day stands apart. It may have been refunded on that day, or
# never charged, and only the statement shows which.
_BEHIND = f"""
    SELECT sale.id::text, paid_by, NULL::date, {_SOLD_AT}, '' FROM tickets_sale sale
    WHERE p.kind = 'sale' AND sale.posting_id = p.id
    UNION ALL
    SELECT sale.id::text, CASE WHEN is_later THEN 'void' ELSE paid_by END, NULL,
        CASE WHEN is_later THEN p.at ELSE sold.at END, ''
    FROM tickets_withdrawal w JOIN tickets_sale sale ON sale.id = w.sale_id,
    LATERAL (SELECT {_SOLD_AT} AS at) sold, LATERAL (
        SELECT paid_by = 'card' AND sale.status = 'void'
            AND timezone(time_zone, p.at)::date > timezone(time_zone, sold.at)::date AS is_later
    ) voided
    WHERE p.kind = 'sale' AND p.is_reversal AND w.posting_id = p.id
    UNION ALL
    SELECT first.id::text, m.paid_by, NULL, first.at, substr(p.subject, 7)
    FROM tickets_payment m JOIN tickets_payment first ON first.id = coalesce(m.undoes_id, m.id)
    WHERE p.kind = 'order_payment' AND m.posting_id = p.id AND m.other_order_id IS NULL
    UNION ALL
    SELECT first.id::text, m.paid_by, NULL, first.at, substring(p.subject FROM '^order (.*)')
    FROM tickets_refund m JOIN tickets_refund first ON first.id = coalesce(m.undoes_id, m.id)
    WHERE p.kind = 'refund' AND m.posting_id = p.id
    UNION ALL
    SELECT '', 'card', NULL, counted_at, '' FROM tickets_cashup
    WHERE id = CASE WHEN p.kind = 'cash_up' THEN p.subject::bigint END
    UNION ALL
    SELECT id::text, '', day, NULL, reference FROM tickets_deposit
    WHERE id = CASE WHEN p.kind = 'deposit' THEN p.subject::bigint END
    UNION ALL
    SELECT first.id::text, '', first.paid_on, first.at, first.reference
    FROM draws_payout m JOIN draws_payout first ON first.id = coalesce(m.reverses_id, m.id)
    WHERE p.kind = 'prize_paid' AND m.posting_id = p.id
    UNION ALL
    SELECT source, '', NULL, p.at, '' FROM tickets_cardentry
    WHERE p.kind = 'card_payout' AND posting_id = p.id
    UNION ALL
    SELECT '', '', NULL, p.at, '' WHERE p.kind = 'reserve_carried'
    UNION ALL
    SELECT number::text, '', (
        SELECT least(
            coalesce(held_on, (body::jsonb ->> 'day')::date),
            timezone(time_zone, (body::jsonb ->> 'at')::timestamptz)::date - 1
        ) FROM lottery_journalentry WHERE lottery_id = lottery.id
            AND body::jsonb @> jsonb_build_object('type', 'imported', 'week', p.week)
        ORDER BY n LIMIT 1
    ), NULL, ''
    FROM lottery_week WHERE p.kind = 'import' AND lottery_id = lottery.id AND number = p.week
    UNION ALL
    SELECT first.id::text, '', first.day, NULL, first.reference
    FROM draws_entry m JOIN draws_entry first ON first.id = coalesce(m.reverses_id, m.id)
    WHERE m.posting_id = p.id
    LIMIT 1
"""
# The cursor is spelt out, so that PostgreSQL can see how few lines come after it.
_NEWER = f"""
    SELECT lottery_id, kind || ':' || name AS key, kind, day, sum(amount)::bigint AS amount,
        max(reference) AS reference
    FROM (
        SELECT l.lottery_id, l.amount, dated.day,
            CASE WHEN b.paid_by IN ('card', 'void') THEN '{TERMINAL}' ELSE p.kind END AS kind,
            CASE b.paid_by WHEN 'card' THEN dated.day::text WHEN 'void' THEN 'void-' || dated.day
                ELSE coalesce(b.name, 'p' || p.id) END AS name,
            CASE b.paid_by WHEN 'card' THEN '' ELSE coalesce(b.reference, '') END AS reference
        FROM lottery_line l JOIN lottery_posting p ON p.id = l.posting_id
        JOIN lottery_lottery lottery ON lottery.id = l.lottery_id
        LEFT JOIN LATERAL ({_BEHIND}) b (name, paid_by, day, at, reference) ON true,
        LATERAL (
            SELECT coalesce(b.day, timezone(time_zone, coalesce(b.at, p.at))::date) AS day
        ) dated
        WHERE l.account = 'bank' AND l.lottery_id = {{lottery:d}}
            AND l.posting_id > {{through:d}} AND p.id > {{through:d}} AND p.id <= {{edge:d}}
    ) lines GROUP BY lottery_id, kind, name, day
"""
_COLUMNS = "lottery_id, key, kind, day, amount, reference"
_NO_EDGE = 2**63 - 1

Lotteries = Mapping[int, Lottery]


class Collected(dict[int, Lottery]):
    """From `collect`. Only stored items count for these, since only those can be matched."""


@dataclass(frozen=True)
class Item:
    """Money in the books that the bank should show. What came in is positive."""

    lottery: Lottery
    key: str
    kind: str
    day: date
    amount: int
    reference: str

    @property
    def id(self) -> str:
        return f"{self.lottery.pk}:{self.key}"

    @property
    def whose(self) -> str:
        return told_apart(self.lottery)

    @property
    def what(self) -> str:
        return f"{KINDS.get(self.kind, self.kind)} {self.reference}".strip()


class Found(NamedTuple):
    """The first few, with the number and the sums of them all."""

    items: list[Item]
    number: int = 0
    money_in: int = 0
    money_out: int = 0
    # The money in up to `long_ago`.
    old_money_in: int = 0


def _newer(lottery: Lottery, edge: int = _NO_EDGE) -> str:
    return _NEWER.format(lottery=lottery.pk, through=lottery.banking.through, edge=edge)


def _rows(lotteries: Lotteries, stored: str) -> str:
    """`lotteries` must be fresh from `lotteries_of`, under the account's lock or on a snapshot."""
    ids = ", ".join(map(str, lotteries))
    own = f"SELECT {_COLUMNS} FROM office_bookitem WHERE lottery_id IN ({ids}) AND ({stored})"
    if isinstance(lotteries, Collected):
        return own
    return " UNION ALL ".join([own, *map(_newer, lotteries.values())])


def open_items(
    lotteries: Lotteries,
    most: int,
    *,
    since: date = date.min,
    until: date = date.max,
    keys: Collection[str] | None = None,
    orders: Collection[str] | None = None,
    straddling: Collection[int] = (),
    order_by: str = "day",
    long_ago: date = date.min,
) -> Found:
    """Those with no match, or in one of the `straddling` matches.

    A reserve that passed between two of these lotteries never left the account.
    """
    stored, wanted = "match_id IS NULL", "day BETWEEN %(since)s AND %(until)s"
    stored += " OR match_id = ANY(%(matches)s)" * bool(straddling)
    wanted += " AND key = ANY(%(keys)s)" * (keys is not None)
    wanted += f" AND kind = '{TRANSFER}' AND reference = ANY(%(orders)s)" * (orders is not None)
    sql = f"""
        SELECT {_COLUMNS}, count(*) OVER (), sum(greatest(amount, 0)) OVER (),
            sum(least(amount, 0)) OVER (),
            sum(greatest(amount, 0) * (day <= %(long_ago)s)::int) OVER ()
        FROM (
            SELECT lottery_id, key, kind, min(day) AS day, sum(amount)::bigint AS amount,
                max(reference) AS reference, sum(sum(amount)) OVER (PARTITION BY key) AS shared
            FROM ({_rows(lotteries, stored)}) rows WHERE {wanted} GROUP BY 1, 2, 3
        ) items WHERE amount <> 0 AND (kind <> 'reserve_carried' OR shared <> 0)
        ORDER BY {order_by}, kind, length(key), key, lottery_id LIMIT %(most)s
    """
    lists: dict[str, Any] = {"keys": keys or (), "orders": orders or (), "matches": straddling}
    lists = {name: list(values) for name, values in lists.items()}
    rows = fetch(sql, since=since, until=until, most=most, long_ago=long_ago, **lists)
    items = [Item(lotteries[row[0]], *row[1:6]) for row in rows]
    return Found(items, *map(int, rows[0][6:])) if rows else Found([])


def books_on(lotteries: Lotteries, day: date) -> dict[Lottery, int]:
    """Each one's bank balance at the end of that day: the ledger's own, less what came later."""
    sql = f"""
        SELECT lottery_id, sum(amount)::bigint FROM ({_rows(lotteries, "day > %(day)s")}) rows
        WHERE day > %(day)s GROUP BY 1
    """
    later = dict(fetch(sql, day=day))
    return {
        lottery: balances(lottery, Account.BANK)[Account.BANK] - later.get(pk, 0)
        for pk, lottery in lotteries.items()
    }


def collect(account: BankAccount, edges: Mapping[int, int] = {}) -> Collected:
    """Call it with the account locked. A lottery's postings commit in the order of their ids."""
    lotteries = Collected(lotteries_of(account))
    for pk, lottery in lotteries.items():
        newer = Posting.objects.filter(lottery=lottery, pk__gt=lottery.banking.through)
        edge = edges.get(pk) or newer.aggregate(last=Max("pk"))["last"] or 0
        if edge > lottery.banking.through:
            with connection.cursor() as cursor:
                cursor.execute(f"INSERT INTO office_bookitem ({_COLUMNS}) {_newer(lottery, edge)}")
            lottery.banking.through = edge
            lottery.banking.save(update_fields=["through"])
    return lotteries


def collect_all() -> None:
    """The sweep. It also moves a quiet lottery's cursor past other lotteries' postings."""
    for account in BankAccount.objects.filter(pk__in=Banking.objects.values("account")):
        with carrying_on("Collecting for bank account", account.pk):
            edges = {}
            for pk, lottery in lotteries_of(account).items():
                # While it is held, none of its own postings is on the way.
                with held(lottery):
                    edges[pk] = Posting.objects.aggregate(last=Max("pk", default=0))["last"]
            with transaction.atomic():
                lock(account)
                collect(account, edges)
