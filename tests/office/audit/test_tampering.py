"""Each case changes rows with the triggers off, and is rolled back before the next."""

import hashlib
import re
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import connection, transaction

from draws.prizes.models import Payout, Prize
from lottery.accounts.actor import SYSTEM
from lottery.append_only import Checksum
from office.audit import rows
from office.audit.services import run_audit
from tests.support import paper
from tests.support.books import audit_lottery, rows_of, tamper
from tests.support.lotteries import ok
from tickets.orders.models import Payment
from tickets.rolls.models import Tally


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def found_after(lottery, *statements):
    with undone():
        tamper(*statements)
        return "\n".join(audit_lottery(lottery))


def names(text, row):
    return re.search(rf"\b{row._meta.db_table} row {row.pk}\b", text)


def change(row, assignment):
    return f"UPDATE {row._meta.db_table} SET {assignment} WHERE id = {row.pk}"


def delete(row):
    return f"DELETE FROM {row._meta.db_table} WHERE id = {row.pk}"


def forge_checksums(*tables):
    """What someone who has read this product's source would do next."""
    for model in apps.get_models():
        for trigger in getattr(model._meta, "triggers", ()):
            if isinstance(trigger, Checksum) and model._meta.db_table in tables:
                due = trigger.sql(model, model._meta.db_table)
                yield f"UPDATE {model._meta.db_table} SET checksum = {due}"


def reprice(sale, amount):
    """The sale, its posting and its week's total, all changed to agree."""
    return [
        change(sale, f"amount = {amount}"),
        f"UPDATE lottery_line SET amount = sign(amount) * {amount}"
        f" WHERE posting_id = {sale.posting_id}",
        change(sale.week, f"sales = sales - {sale.amount - amount}"),
    ]


def erase(sale):
    return [
        delete(sale),
        delete(sale.posting),
        f"DELETE FROM lottery_line WHERE posting_id = {sale.posting_id}",
        change(sale.week, f"sales = sales - {sale.amount}, tickets = tickets - {sale.count}"),
    ]


def test_a_changed_row_is_named_in_every_table(played, auditor):
    lottery = played.lottery
    sale, void, *_, latest = lottery.sales.order_by("pk")
    split = lottery.postings.filter(kind="split").earliest("pk")
    prize, week = Prize.objects.latest("pk"), lottery.week(1)
    assert audit_lottery(lottery) == []
    for row, assignment in [
        (sale, "amount = amount + 1"),
        (sale, f"seller_id = {auditor.user.pk}"),
        (sale, "sold_at = sold_at - interval '1 day'"),
        (sale, "status = 'void'"),
        (latest, "last = last + 5"),
        (latest, "paid_by = 'card'"),
        (latest, f"week_id = {week.pk}"),
        (void, "status = 'sold'"),
        (void.withdrawal, "reason = 'Something else'"),
        (split, "memo = 'Nothing to see'"),
        (split, "kind = 'expense'"),
        (sale.posting.lines.get(account="cash"), "account = 'bank'"),
        (split.lines.get(account="jackpot"), "amount = amount + 1"),
        (lottery.journal.get(n=3), "body = replace(body, '\"attempt\":1', '\"attempt\":2')"),
        (lottery.journal.get(n=4), "hash = repeat('a', 64)"),
        (lottery.turned_cards.earliest("pk"), "card = '9H'"),
        (lottery.rule_sets.get(), "text = replace(text, '\"5.00\"', '\"4.00\"')"),
        (lottery.rule_sets.get(), "text = 'not JSON'"),
        (lottery.activity.latest("pk"), "summary = 'Nothing happened.'"),
        (lottery.activity.get(action="voided"), "facts = facts - 'reason'"),
        (lottery.activity.get(action="voided"), "facts = NULL"),
        (Payout.objects.get(), "amount = amount + 100"),
        (Payout.objects.get(), "paid_by = 'barter'"),
        (prize, "amount = amount + 1"),
        (prize, "owed = 0, status = 'paid'"),
        (week, "numbers = '{9}'"),
        (week, "tickets = 99"),
        (lottery.week(3), "state = 'sealed'"),
        (lottery, "status = 'won'"),
        (lottery, "currency_code = 'USD'"),
    ]:
        assert names(found_after(lottery, change(row, assignment)), row), (row, assignment)


def test_a_deleted_row_is_missed_in_every_table(played):
    lottery = played.lottery
    sale, void, *_, latest = lottery.sales.order_by("pk")
    split = lottery.postings.filter(kind="split").earliest("pk")
    for row, words in [
        (sale, "The sale of tickets E 1–2, before tickets_sale row"),
        (latest, f"lottery_posting row {latest.posting_id} is for a sale, void or payment that"),
        (void.withdrawal, f"tickets_sale row {void.pk} (E 3–5) is marked “void”, but nobody"),
        (split, f"lottery_posting row {split.pk} is missing"),
        (split.lines.first(), f"lottery_posting row {split.pk} has lost a line"),
        (lottery.journal.get(n=3), "Journal event 3 is missing"),
        (lottery.journal.latest("n"), f"Journal event {lottery.events} is missing"),
        (lottery.turned_cards.earliest("pk"), "Week 1's card, 7H, is missing"),
        (lottery.rule_sets.get(), "missing from lottery_ruleset"),
        (lottery.activity.get(action="drawn", week=2), "“drawn” entry for week 2 is missing"),
        (lottery.week(2), "Week 2 is missing"),
        (lottery.week(2).claims.get(), "The winner of week 2 is missing"),
        (Prize.objects.latest("pk"), "Week 2's weekly prize of $20.00 is missing"),
        (Prize.objects.latest("pk").payees.get(), "has nobody to pay"),
        (Payout.objects.get(), "“prize_paid prize"),
    ]:
        assert words in found_after(lottery, delete(row)), row


def test_a_sale_changed_together_with_its_posting_and_total_is_named(played):
    lottery = played.lottery
    sealed, *_, middle, latest = lottery.sales.order_by("pk")
    assert names(found_after(lottery, *reprice(latest, 100)), latest)
    assert "The sale of tickets E 37–38" in found_after(lottery, *erase(middle))
    forged = forge_checksums("tickets_sale", "lottery_line")
    totals = (
        "UPDATE lottery_total SET amount = amount - 900 WHERE name IN ('cash', 'till')",
        "UPDATE lottery_total SET amount = amount + 900 WHERE name = 'takings'",
    )
    assert found_after(lottery, *reprice(sealed, 100), *totals, *forged) == (
        "Week 1's sales come to $51.00, but its seal says $60.00."
    )


def test_forged_checksums_do_not_hide_what_the_other_records_show(played):
    lottery = played.lottery
    sale, latest = lottery.sales.earliest("pk"), lottery.sales.latest("pk")
    split = lottery.postings.filter(kind="split").earliest("pk")
    skim = [
        change(split.lines.get(account="jackpot"), "amount = amount + 500"),
        change(split.lines.get(account="beneficiary"), "amount = amount - 500"),
    ]
    rules = lottery.rule_sets.get()
    for row, statements in [
        (split, skim),
        (latest, [change(latest, "amount = 1")]),
        (latest, [change(latest, "paid_by = 'card'")]),
        (latest, [change(latest, "posting_id = NULL")]),
        (sale, [change(sale, "series = 'red'")]),
        (rules, [change(rules, "text = replace(text, '\"AS\"', '\"X1\"')")]),
    ]:
        forged = forge_checksums("tickets_sale", "lottery_line", "lottery_ruleset")
        text = found_after(lottery, *statements, *forged)
        assert "triggers off" not in text
        assert names(text, row) or "seal disagree about ticket E 1" in text, statements


@pytest.mark.parametrize("remembered", [True, False], ids=["short tables", "long tables"])
def test_a_perfect_forgery_is_caught_by_what_an_earlier_audit_saw(played, monkeypatch, remembered):
    if not remembered:
        monkeypatch.setattr(rows, "MOST_REMEMBERED", 1)
    lottery = played.lottery
    latest, entry = lottery.sales.latest("pk"), lottery.activity.get(action="voided")
    assert run_audit(lottery=lottery, by=SYSTEM).findings == []
    for row, statements in [
        (latest, [*reprice(latest, 100), *forge_checksums("tickets_sale", "lottery_line")]),
        (latest, [*erase(latest), change(lottery, f"next_ticket = {latest.first}")]),
        (entry, [delete(entry)]),
    ]:
        text = found_after(lottery, *statements)
        assert names(text, row) if remembered else f"{row._meta.db_table} no longer holds" in text
    played.sell()
    assert audit_lottery(lottery) == []


def test_a_rebuilt_chain_is_caught_by_the_head_that_an_earlier_audit_saw(played):
    lottery = played.lottery
    run_audit(lottery=lottery, by=SYSTEM)
    last = lottery.journal.latest("n")
    body = re.sub('"at":"[0-9]{4}', '"at":"2999', last.body)
    digest = hashlib.sha256(body.encode()).hexdigest()
    text = found_after(
        lottery,
        change(last, f"body = '{body}', hash = '{digest}'"),
        change(lottery, f"head = '{digest}'"),
    )
    assert "was cut short or rebuilt" in text
    assert last.hash in text


def test_guards_that_are_still_off_are_named(game):
    lottery = game.lottery
    function = next(t for t in lottery.lines.model._meta.triggers if t.name == "keep_rows")
    function = function.get_pgid(lottery.lines.model)
    for statement, words in [
        ("ALTER TABLE lottery_line DISABLE TRIGGER USER", "switched off on lottery_line"),
        (f"DROP TRIGGER {function} ON lottery_line", "“keep_rows” on lottery_line has been remo"),
        (
            f"CREATE OR REPLACE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RETURN NEW; END'",
            "“keep_rows” on lottery_line has been rewritten",
        ),
        ("ALTER TABLE tickets_sale DROP CONSTRAINT no_ticket_twice", "“no_ticket_twice”"),
        ("SET LOCAL session_replication_role = replica", "Every trigger is switched off"),
    ]:
        with undone(), connection.cursor() as cursor:
            cursor.execute(statement)
            (finding,) = audit_lottery(lottery)
            assert words in finding


def test_paper_cash_and_orders_are_audited_too(shop, host):
    game = shop.game
    roll = paper.register(game, on_sale=True)
    ok(paper.enter(game, "4001", "4010", "35.00"), 201)
    game.sell(2)
    ok(game.post("cash-ups", {"seller": game.manager.user.pk, "counted": "5", "note": "Lost"}), 201)
    lottery = game.lottery
    count = lottery.cash_ups.latest("pk")
    ok(paper.post_as(host, game, f"cash-ups/{count.pk}/sign"))
    ok(game.post("deposits", {"amount": "30.00"}), 201)
    ok(game.post(f"orders/{shop.order()}/confirm"))
    deposit, payment = lottery.deposits.get(), Payment.objects.get()
    assert audit_lottery(lottery) == []
    for row, assignment in [
        (lottery.rolls.get(pk=roll["id"]), "last = last + 1"),
        (Tally.objects.get(), "takings = 1"),
        (count, "note = 'Fine'"),
        (deposit, "day = day - 1"),
        (payment, "amount = amount + 1"),
    ]:
        assert names(found_after(lottery, change(row, assignment)), row), row
    assert f"“cash_up {count.pk}, week 1”" in found_after(lottery, change(count, "undone = true"))
    assert f"“deposit {deposit.pk}, week 1”" in found_after(lottery, delete(deposit))
    assert names(found_after(lottery, delete(payment)), payment.posting)
    (shortage,) = rows_of(game, "exceptions")
    assert (shortage["kind"], shortage["amount"]) == ("shortage", "-5.00")
    assert rows_of(game, "rolls")[0]["numbers"] == "red 004001–005000"
    assert [len(rows_of(game, name)) for name in ("orders", "order-payments")] == [1, 1]
