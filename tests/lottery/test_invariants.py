"""PostgreSQL itself holds these, against raw SQL and real commits."""

import pytest
from django.db import IntegrityError, connection, transaction

pytestmark = pytest.mark.django_db(transaction=True)

HISTORY = {
    "lottery_posting": "memo = 'x'",
    "lottery_line": "amount = amount + 1",
    "lottery_journalentry": "body = body || ' '",
    "lottery_turnedcard": "card = '2C'",
    "lottery_ruleset": "text = '{}'",
    "lottery_activity": "summary = 'x'",
    "tickets_sale": "amount = 0",
}
POSTING = """
    INSERT INTO lottery_posting (id, lottery_id, kind, subject, memo, is_reversal, line_count)
    SELECT 999999, id, 'x', '', '', false, 2 FROM lottery_lottery
"""
OLD = "(SELECT min(id) FROM lottery_posting)"


def line(posting, amount):
    return f"""
        INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
        SELECT id, lottery_id, week, 'cash', '', {amount} FROM lottery_posting WHERE id = {posting}
    """


def event(n, prev, digest="encode(sha256(convert_to(body, 'UTF8')), 'hex')"):
    return f"""
        INSERT INTO lottery_journalentry (lottery_id, n, body, hash)
        SELECT id, {n}, body, {digest} FROM lottery_lottery,
        LATERAL (SELECT json_build_object('n', {n}, 'prev', {prev})::text AS body) AS made
    """


def copy(table, **changed):
    """A second row like the first, but for these columns."""
    patch = ", ".join(f"'{name}', {value}" for name, value in ({"id": 999999} | changed).items())
    return f"""
        INSERT INTO {table} SELECT (jsonb_populate_record(t, jsonb_build_object({patch}))).*
        FROM {table} t ORDER BY id LIMIT 1
    """


def commit(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def refuses(message, *statements):
    with pytest.raises(IntegrityError, match=message):
        commit(*statements)


@pytest.fixture(autouse=True)
def _a_week_has_been_played(game):
    game.play_week("7H")


def test_history_cannot_be_rewritten():
    for table, change in HISTORY.items():
        refuses("rewrite history", f"UPDATE {table} SET {change}")
        refuses("rewrite history", f"DELETE FROM {table}")
        refuses("rewrite history", f"TRUNCATE {table} CASCADE")


def test_the_ledger_cannot_be_unbalanced():
    refuses("does not balance", POSTING)
    refuses("does not balance", POSTING, line(999999, 5))
    refuses("does not balance", POSTING, line(999999, 5), line(999999, -4))
    refuses("does not balance", line(OLD, 5))
    refuses("does not balance", line(OLD, 5), line(OLD, -5))
    commit(POSTING, line(999999, 5), line(999999, -5))


def test_the_journal_can_only_be_continued():
    refuses("does not continue", event("events + 1", "repeat('0', 64)"))
    refuses("does not continue", event("events + 2", "head"))
    refuses("does not continue", event("events + 1", "head", digest="head"))
    refuses("one_event_per_n", event(1, "repeat('0', 64)"))
    commit(event("events + 1", "head"))


def test_no_ticket_card_or_envelope_exists_twice():
    refuses("no_ticket_twice", copy("tickets_sale", token="null", first=10, last=11))
    refuses("each_card_once", copy("lottery_turnedcard", envelope=9))
    refuses("each_envelope_once", copy("lottery_turnedcard", card="'2C'"))
    refuses("one_live_week", copy("lottery_week", number=9, state="'on_sale'"))
    commit(copy("tickets_sale", token="null", first=11, last=12))
