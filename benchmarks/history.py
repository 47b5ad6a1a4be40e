"""A lottery with a long past, which `audit` accepts. Django must be set up before it is imported.

Sales and their postings are loaded by SQL, with their checksums. Each week is then closed, drawn,
settled and paid through the product's own services. The week after the last is left on sale.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.backends.utils import CursorWrapper

from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket
from draws.night.drawing import draw_ticket
from draws.night.sealing import close_and_seal
from draws.prizes.services import pay_prize
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Organisation, Role, User
from lottery.append_only import Checksum
from lottery.journal.store import board_of, freeze
from lottery.ledger.models import Line, Posting
from lottery.lifecycle.setup import create_lottery
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.sales.models import Sale

SELLERS = 8
# In minor units.
TICKET_PRICE = 200

_LOAD = """
    WITH new AS MATERIALIZED (
        SELECT nextval(pg_get_serial_sequence('lottery_posting', 'id')) AS posting,
            %(first)s::bigint + n::bigint * %(tickets)s AS first,
            (%(sellers)s::bigint[])[1 + mod(n, %(staff)s)] AS seller,
            CASE mod(n, 3) WHEN 0 THEN 'card' ELSE 'cash' END AS paid_by,
            %(now)s::timestamptz - interval '6 days' * (1 - n / %(sales)s::float8) AS at
        FROM generate_series(0, %(sales)s - 1) n
    ), postings AS (
        INSERT INTO lottery_posting
            (id, lottery_id, week, kind, subject, memo, is_reversal, user_id, at, line_count)
        SELECT posting, %(lottery)s, %(number)s, 'sale', '', '', false, seller, at, 2 FROM new
    ), lines AS (
        INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
        SELECT posting, %(lottery)s, %(number)s, account, '', amount
        FROM new, LATERAL (VALUES
            (CASE paid_by WHEN 'cash' THEN 'cash' ELSE 'bank' END, %(amount)s),
            ('takings', -%(amount)s)
        ) legs (account, amount)
    )
    INSERT INTO tickets_sale (lottery_id, week_id, series, first, last, digits, amount, paid_by,
        channel, seller_id, token, posting_id, sold_at, status)
    SELECT %(lottery)s, %(week)s, 'E', first, first + %(tickets)s - 1, 1, %(amount)s, paid_by,
        'till', seller, left(md5(gen_random_uuid()::text), 22), posting, at, 'sold'
    FROM new
"""


def build(weeks: int, sales_per_week: int, tickets_per_sale: int = 3) -> Lottery:
    """In an organisation of its own, with one manager. Bundles of 1 and 300 are on sale too."""
    slug = f"history-{secrets.token_hex(4)}"
    organisation = Organisation.objects.create(slug=slug, name="Sample History", is_demo=True)
    manager = _hire(organisation, Role.MANAGER, 1)
    sellers = [_hire(organisation, Role.SELLER, n + 1) for n in range(SELLERS)]
    prices = [
        {"tickets": size, "price": str(size * TICKET_PRICE // 100)}
        for size in sorted({1, tickets_per_sale, 300})
    ]
    with clock.shifted(timedelta(weeks=-weeks)):
        lottery = create_lottery(
            organisation=organisation,
            by=manager,
            slug=slug,
            name="Sample History",
            currency="CAD",
            time_zone="America/Toronto",
            preset="ontario",
            # The jokers reset the board, so it can run for any number of weeks.
            rules={"ticket_method": "server", "deck": 54, "reset_jokers": 2, "prices": prices},
        )
    for number in range(1, weeks + 1):
        with clock.shifted(timedelta(weeks=number - weeks)):
            load_sales(lottery, sales_per_week, tickets_per_sale, sellers)
            _play(lottery, number, manager)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.in_atomic_block else "VACUUM ANALYZE")
    lottery.refresh_from_db()
    return lottery


def load_sales(
    lottery: Lottery, sales: int, tickets_per_sale: int, sellers: list[Actor] | None = None
) -> None:
    """Into the week that is on sale, spread over the last six days."""
    staff, amount = [each.user_id for each in sellers or []], tickets_per_sale * TICKET_PRICE
    with held(lottery), connection.cursor() as cursor:
        freeze(lottery)
        week = lottery.latest_week()
        where = {"lottery": lottery.pk, "week": week.pk, "number": week.number, "now": clock.now()}
        what = {"sales": sales, "tickets": tickets_per_sale, "amount": amount}
        who = {"sellers": staff, "staff": len(staff) or 1}
        with _without_row_checks(cursor):
            cursor.execute(_LOAD, {"first": lottery.next_ticket} | where | what | who)
        if week.number == 1:
            # Or the triggers that run at the commit would plan for empty tables.
            cursor.execute("ANALYZE lottery_posting, lottery_line, tickets_sale")
        tickets = sales * tickets_per_sale
        week.change(sales=week.sales + sales * amount, tickets=week.tickets + tickets)
        lottery.next_ticket += tickets
        lottery.save(update_fields=["next_ticket"])


@contextmanager
def _without_row_checks(cursor: CursorWrapper) -> Iterator[None]:
    """Checking each row's keys and balance triples the time. Only a superuser may skip that."""
    cursor.execute("SHOW is_superuser")
    if cursor.fetchone() != ("on",):
        yield
        return
    checksums = [(m._meta.db_table, Checksum().get_pgid(m)) for m in (Posting, Line, Sale)]
    connection.check_constraints()
    for table, name in checksums:
        cursor.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")
    cursor.execute("SET LOCAL session_replication_role = replica")
    yield
    cursor.execute("SET LOCAL session_replication_role = origin")
    for table, name in checksums:
        cursor.execute(f"ALTER TABLE {table} ENABLE TRIGGER {name}")


def _hire(organisation: Organisation, role: Role, number: int) -> Actor:
    email = f"{role}.{number}@{organisation.slug}.example"
    user = User.objects.create(email=email, name=f"Sample {role} {number}", password="!")
    return Actor.of(Membership.objects.create(organisation=organisation, user=user, role=role))


def _play(lottery: Lottery, number: int, by: Actor) -> None:
    close_and_seal(lottery=lottery, number=number, by=by)
    if not (week := lottery.week(number)).tickets:
        return
    board = board_of(week)
    draw_ticket(lottery=lottery, number=number, by=by)
    claim_ticket(lottery=lottery, number=number, by=by, name="Sample Winner")
    pick_envelope(lottery=lottery, number=number, by=by, envelope=board.envelopes[0])
    card = next(card for card in board.cards if card != week.rules.target)
    witnesses = ["Sample Witness One", "Sample Witness Two"]
    reveal_card(lottery=lottery, number=number, by=by, card=card, witnesses=witnesses)
    for prize in week.prizes.all():
        pay_prize(lottery=lottery, prize_id=prize.pk, paid_by="cash", by=by)
