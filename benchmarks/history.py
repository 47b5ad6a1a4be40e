"""A lottery with a long past, which `audit` accepts. Django must be set up before it is imported.

Buyers, orders, sales and their postings are loaded by SQL, with their checksums. Each week is then
drawn, paid and cashed up through the product's own services. Half of the sellers are never cashed
up, which is the worst case. The week after the last is left on sale.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import pgtrigger
from django.db import connection
from django.db.backends.utils import CursorWrapper

from benchmarks.buyers import INSERT_BUYERS, NAMES
from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket
from draws.night.drawing import draw_ticket
from draws.night.sealing import close_and_seal
from draws.prizes.services import pay_prize
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Organisation, Role, User
from lottery.activity.models import Activity
from lottery.journal.store import board_of, freeze
from lottery.ledger.models import Line, Posting
from lottery.lifecycle.setup import create_lottery
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.counts.keeping import count_lottery
from tickets.cash.cash_ups import sign_off
from tickets.cash.due import cash_due
from tickets.cash_up.sellers import cash_up_seller
from tickets.orders.finding import ALPHABET, LENGTH
from tickets.orders.models import Order, OrderStatus, Payment
from tickets.orders.payments import confirm_payment
from tickets.sales.models import Buyer, Sale

SELLERS = 8
# In minor units.
TICKET_PRICE = 200

# One sale in ten is an online order, which its seller confirmed. One order in ten is never paid.
_LOAD = f"""
    WITH new AS MATERIALIZED (
        SELECT n, n < %(sales)s AS is_sold, is_online, nextval('tickets_buyer_id_seq') AS buyer,
            CASE WHEN is_online THEN nextval('tickets_order_id_seq') END AS order_id,
            CASE WHEN is_online THEN nextval('lottery_posting_id_seq') END AS payment,
            nextval('lottery_posting_id_seq') AS posting,
            %(first)s::bigint + n::bigint * %(tickets)s AS first,
            (%(sellers)s::bigint[])[1 + mod(n / 10, %(staff)s)] AS seller,
            CASE WHEN mod(n, 3) = 0 THEN CASE WHEN is_online THEN 'cash' ELSE 'card' END
                WHEN is_online THEN 'transfer' ELSE 'cash' END AS paid_by,
            %(now)s::timestamptz - interval '6 days' * greatest(1 - n / %(sales)s::float8, 0) AS at
        FROM generate_series(0, %(sales)s + %(sales)s / 90 - 1) n,
            LATERAL (SELECT mod(n, 10) = 9 OR n >= %(sales)s AS is_online) channel
    ), {INSERT_BUYERS}, orders AS (
        INSERT INTO tickets_order (id, lottery_id, week_id, reference, token, buyer_id, bundle,
            quantity, amount, pay_by, status, may_move, is_queued, placed_at)
        SELECT order_id, %(lottery)s, %(week)s, (
                SELECT string_agg(substr('{ALPHABET}', 1 + mod(
                    order_id * 298198393 / ({len(ALPHABET)} ^ place)::bigint, {len(ALPHABET)}
                )::int, 1), '') FROM generate_series(0, {LENGTH - 1}) place
            ), left(md5(gen_random_uuid()::text), 22), buyer, %(tickets)s, 1, %(amount)s,
            CASE paid_by WHEN 'cash' THEN 'bar' ELSE 'transfer' END,
            CASE WHEN is_sold THEN 'paid' ELSE 'waiting' END, false, false, at
        FROM new WHERE is_online
        RETURNING id, reference
    ), logged AS (
        INSERT INTO lottery_activity
            (organisation_id, lottery_id, week, user_id, at, action, facts, summary, is_public)
        SELECT %(organisation)s, %(lottery)s, %(number)s, seller, at, 'order_payment',
            jsonb_build_object(
                'kind', 'confirmed', 'order', reference, 'amount', %(amount)s, 'reason', ''
            ), '', false
        FROM new JOIN orders ON orders.id = order_id WHERE is_sold
    ), payments AS (
        INSERT INTO tickets_payment (order_id, amount, paid_by, payment_id, posting_id, user_id, at)
        SELECT order_id, %(amount)s, paid_by, '', payment, seller, at
        FROM new WHERE is_online AND is_sold
    ), moves AS (
        SELECT moves.*, seller, at FROM new,
            LATERAL (SELECT CASE paid_by WHEN 'cash' THEN 'cash' ELSE 'bank' END AS till) paid,
            LATERAL (VALUES
                (payment, 'order_payment', till, 'refunds_due'),
                (posting, 'sale', CASE WHEN is_online THEN 'refunds_due' ELSE till END, 'takings')
            ) moves (id, kind, debit, credit)
        WHERE is_sold AND id IS NOT NULL
    ), postings AS (
        INSERT INTO lottery_posting
            (id, lottery_id, week, kind, subject, memo, is_reversal, user_id, at, line_count)
        SELECT id, %(lottery)s, %(number)s, kind, '', '', false, seller, at, 2 FROM moves
    ), lines AS (
        INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
        SELECT id, %(lottery)s, %(number)s, account, '', amount
        FROM moves, LATERAL (VALUES (debit, %(amount)s), (credit, -%(amount)s)) l (account, amount)
    )
    INSERT INTO tickets_sale (lottery_id, week_id, series, first, last, digits, amount, paid_by,
        channel, buyer_id, seller_id, token, posting_id, sold_at, status)
    SELECT %(lottery)s, %(week)s, 'E', first, first + %(tickets)s - 1, 1, %(amount)s, paid_by,
        CASE WHEN is_online THEN 'online' ELSE 'till' END, buyer, seller,
        left(md5(gen_random_uuid()::text), 22), posting, at, 'sold'
    FROM new WHERE is_sold
"""
_LOADED = (Buyer, Order, Activity, Payment, Posting, Line, Sale)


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
            load_sales(lottery, sales_per_week, tickets_per_sale)
            _play(lottery, number, manager)
            _count_the_money(lottery, sellers[::2], manager)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.in_atomic_block else "VACUUM ANALYZE")
    count_lottery(lottery)
    lottery.refresh_from_db()
    return lottery


def load_sales(lottery: Lottery, sales: int, tickets_per_sale: int) -> None:
    """Into the week that is on sale, spread over the last six days."""
    hired = lottery.organisation.memberships.filter(role=Role.SELLER).order_by("pk")
    staff, amount = [each.user_id for each in hired], tickets_per_sale * TICKET_PRICE
    with held(lottery), connection.cursor() as cursor:
        freeze(lottery)
        week = lottery.latest_week()
        where = {"lottery": lottery.pk, "week": week.pk, "number": week.number, "now": clock.now()}
        what = {"sales": sales, "tickets": tickets_per_sale, "amount": amount}
        who = {"sellers": staff, "staff": len(staff) or 1, "organisation": lottery.organisation_id}
        # The week's names then go into their index in one pass.
        cursor.execute("SET LOCAL work_mem = '128MB'; SET LOCAL gin_pending_list_limit = '128MB'")
        with _without_row_checks(cursor):
            cursor.execute(_LOAD, {"first": lottery.next_ticket} | where | what | who | NAMES)
        for index in ("buyers_by_key", "buyers_by_words"):
            cursor.execute("SELECT gin_clean_pending_list(%s)", [index])
        if week.number == 1:
            # Or the triggers that run at the commit would plan for empty tables.
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in _LOADED)}")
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
    kept = [
        (model._meta.db_table, trigger.get_pgid(model))
        for model, trigger in pgtrigger.registered()
        if model in _LOADED and trigger.name != "must_balance"
    ]
    connection.check_constraints()
    for table, name in kept:
        cursor.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")
    cursor.execute("SET LOCAL session_replication_role = replica")
    yield
    cursor.execute("SET LOCAL session_replication_role = origin")
    for table, name in kept:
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
    card = next(card for card in board.cards if card not in week.rules.targets)
    witnesses = ["Sample Witness One", "Sample Witness Two"]
    reveal_card(lottery=lottery, number=number, by=by, card=card, witnesses=witnesses)
    for prize in week.prizes.all():
        pay_prize(lottery=lottery, prize_id=prize.pk, paid_by="cash", by=by)


def _count_the_money(lottery: Lottery, sellers: list[Actor], by: Actor) -> None:
    """One payment comes after the draw, and stays a refund due."""
    if late := lottery.orders.filter(status=OrderStatus.EXPIRED).last():
        confirm_payment(lottery=lottery, reference=late.reference, paid_by="transfer", by=by)
    dues = cash_due(lottery)
    for seller in sellers:
        counted = dues[seller.user_id].takings
        count = cash_up_seller(lottery=lottery, seller=seller.user_id, counted=counted, by=seller)
        sign_off(lottery=lottery, cash_up_id=count.pk, by=by)
