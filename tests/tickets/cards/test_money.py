"""Refunds, disputes, fees and payouts. The clearing account always ends as Stripe's own balance."""

from unittest.mock import ANY

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from lottery import clock
from lottery.ledger.models import Account
from lottery.site.options import store
from office.recovery.services import hold_after_restore
from public_site.mail.news import send_news
from tests.support.books import audit_lottery, tamper
from tests.support.lotteries import ok, refused, start_game
from tests.support.stripe.fixtures import CardShop
from tests.tickets.cards.test_paying import refunds
from tickets.cards.connecting import account_of
from tickets.cards.troubles import awaited_cards
from tickets.orders.models import Order, Refund

REASON = {"reason": "A slip"}


def void(shop, reference):
    ok(shop.game.post(f"sales/{shop.get(reference)['sales'][0]['id']}/void", REASON))


def is_square(shop):
    assert audit_lottery(shop.game.lottery) == []
    return (shop.balance(), shop.held()) == (shop.stripe.balance, 0)


def test_money_that_buys_no_ticket_goes_back_to_the_card_by_itself(card_shop, stripe):
    shop, game = card_shop, card_shop.game
    cancelled, twice, unpaid = (shop.checkout() for _ in range(3))
    excluded = shop.checkout(email="stop@example.org")
    ok(shop.attempt("cancel", cancelled))
    ok(shop.attempt("cancel", unpaid))
    shop.confirm(twice, paid_by="cash")
    ok(
        game.manager.api.post("/api/v1/exclusions/", {"contact": "stop@example.org", "months": 6}),
        201,
    )
    for reference in (cancelled, twice, excluded):
        shop.pay(reference)
    shop.push()
    page = Client().get(Order.objects.get(reference=cancelled).path).text
    assert "goes back to your card" in page
    assert "next draw" not in page
    shop.sweep()
    assert refunds(stripe) == [1000] * 3
    assert stripe.session_for(unpaid)["status"] == "expired"
    refused(game.post(f"refunds/{Refund.objects.first().pk}/undo", REASON), "paid_by_card")

    void(shop, shop.buy(bundle=1)[0])
    shop.buy(quantity=2)
    void(shop, twice)
    ok(game.post("refunds", {"order": twice, "paid_by": "cash"}), 201)
    ok(game.post("cancel", {"jackpot_to": "beneficiary", **REASON}))
    shop.sweep()
    assert refunds(stripe)[3:] == [500, 2000]
    assert is_square(shop)


@pytest.mark.slow
def test_a_refund_is_sent_once_through_faults_and_is_owed_again_if_it_fails(
    card_shop, stripe, smtp, manager
):
    shop, (reference, _intent) = card_shop, card_shop.buy()
    void(shop, reference)
    stripe.refunds_start_as = "pending"
    for fault, after in ((500, False), (429, False), ("drop", True)):
        stripe.faults.clear()
        stripe.fail(fault, "POST /v1/refunds", after=after)
        shop.sweep()
    stripe.faults.clear()
    shop.sweep()
    assert refunds(stripe) == [1000]
    assert "Waiting at Stripe" in manager.pages.get("/staff/legion/card-payments/").text

    stripe.end_refund(stripe.all("refund")[0], "failed")
    shop.sweep()
    shop.sweep()
    assert (refunds(stripe), shop.get(reference)["refund_due"]) == ([1000], "10.00")
    assert shop.balance() == stripe.balance
    assert "Refunds to a card that failed: 1." in manager.pages.get("/staff/legion/").text
    send_news()
    subjects = [mail["Subject"].partition(": ")[2] for mail in smtp.deliver()]
    assert {"a correction to your refund", "news of a card payment"} <= set(subjects)

    manager.pages.post("/staff/legion/card-payments/", {"again": reference})
    shop.sweep()
    assert [refund["status"] for refund in stripe.all("refund")] == ["failed", "pending"]
    assert is_square(shop)


def test_a_refund_made_in_stripes_dashboard_is_booked_and_never_sent_again(card_shop, stripe):
    shop, (reference, intent) = card_shop, card_shop.buy()
    stripe.create_refund({"payment_intent": intent, "amount": 400})
    shop.sweep()
    assert shop.balance(Account.ORGANISER_COST) == 400
    assert "unless a manager voids" in shop.game.manager.pages.get("/staff/legion/").text
    void(shop, reference)
    shop.sweep()
    assert (refunds(stripe), shop.balance(Account.ORGANISER_COST)) == ([400, 600], 0)
    assert is_square(shop)


def test_a_dispute_shrinks_no_prize_and_holds_the_winners_for_a_manager(card_shop, stripe):
    shop, game = card_shop, card_shop.game
    (_winner, intent), (_other, other) = shop.buy(), shop.buy()
    game.step("close")
    game.turn("7H")
    books, [prize] = game.get("books"), game.get("prizes")
    pay = f"prizes/{prize['id']}/pay", {"paid_by": "cheque", "reference": "1"}

    lost = stripe.dispute(other)
    shop.sweep()
    assert game.get("prizes")[0]["status"] == "owed"
    won = stripe.dispute(intent)
    shop.push()
    refused(game.post(*pay), "prize_held")
    shop.sweep()
    assert game.get("prizes") == [prize | {"status": "disputed", "note": ANY}]
    assert shop.balance(Account.ORGANISER_COST) == 2000
    assert is_square(shop)

    ok(game.post(f"prizes/{prize['id']}/mark", {"status": "owed", "note": "She has paid"}))
    stripe.end_dispute(lost, "lost")
    shop.sweep()
    ok(game.post(*pay))
    stripe.end_dispute(won, "won")
    shop.sweep()
    assert shop.balance(Account.ORGANISER_COST) == 1000
    assert shop.balance(Account.EXPENSES) == 2 * (59 + 1500)
    assert game.get("books") == books
    assert is_square(shop)


@pytest.mark.slow
def test_one_payout_is_shared_between_lotteries_and_a_failed_one_goes_out_again(
    card_shop, stripe, manager
):
    first, second = card_shop, CardShop(start_game(manager, "other"), stripe)
    first.buy()
    void(second, second.buy(quantity=2)[0])
    first.sweep()
    # The laptop is off, so it hears of this payment and its payout together.
    second.pay(second.checkout(quantity=3))
    stripe._move("charge", {"id": "ch_donation", "currency": "cad"}, 5000)
    stripe.page_size = 2
    payout = stripe.pay_out()
    first.sweep()

    def banked():
        first.sweep()
        return [(shop.balance(), shop.balance(Account.BANK)) for shop in (first, second)]

    assert banked() == [(0, 941), (0, 2795)]
    stripe.fail_payout(payout)
    assert banked() == [(941, 0), (2795, 0)]
    stripe.pay_out()
    assert banked() == [(0, 941), (0, 2795)]

    first.buy()
    stripe.pay_out(automatic=False)
    assert banked()[0] == (941, 941)
    game = first.game
    assert game.get("reconciliation")["with_stripe"] == "9.41"
    for amount in ("0", "94.10"):
        refused(game.post("card-payments/payouts", {"amount": amount}), "invalid", 400)
    entry = ok(game.post("card-payments/payouts", {"amount": "9.41"}), 201)
    assert "Entered by hand" in manager.pages.get("/staff/legion/card-payments/").text
    ok(game.post(f"card-payments/payouts/{entry['id']}/undo", REASON))
    refused(game.post(f"card-payments/payouts/{entry['id']}/undo", REASON), "already_reversed")
    assert audit_lottery(game.lottery) == audit_lottery(second.game.lottery) == []

    tamper("UPDATE tickets_charge SET fee = 1")
    assert "The clearing account holds $9.41" in audit_lottery(game.lottery)[0]
    tamper("UPDATE tickets_cardentry SET amount = 1 WHERE kind = 'card_fee'")
    assert "differs from its sale or payment by $0.58" in " ".join(audit_lottery(game.lottery))


@pytest.mark.slow
def test_payments_that_a_restore_lost_are_found_again(card_shop, stripe):
    shop, game = card_shop, card_shop.game
    known, unstarted = shop.checkout(), shop.order()
    backed_up_at, backup = clock.now(), transaction.savepoint()
    shop.pay(known)
    shop.buy(reference=unstarted)
    lost, _intent = shop.buy()
    transaction.savepoint_rollback(backup)
    hold_after_restore(backed_up_at=backed_up_at)

    run = {"week": 1, "first": "1", "last": "3", "amount": "10.00", "order": known}
    refused(game.post("catch-up/sales", run), "payment_under_way")
    shop.sweep()
    assert [shop.get(each)["received"] for each in (known, unstarted)] == ["10.00"] * 2
    ok(game.post("catch-up/sales", run))
    [stray] = game.get("card-payments")["strays"]
    assert (stray["order"], refunds(stripe)) == (lost, [])
    assert lost in game.manager.pages.get("/staff/legion/card-payments/").text
    assert ok(game.post(f"card-payments/strays/{stray['id']}", {"refund": True}))["strays"] == []
    shop.sweep()
    assert (refunds(stripe), game.get("card-payments")["strays"]) == ([1000], [])
    assert audit_lottery(game.lottery) == []


@pytest.mark.parametrize("decision", ["use", "forget"])
def test_a_restored_copy_leaves_stripe_alone_until_its_operator_says(
    card_shop, stripe, operator, decision
):
    shop, page = card_shop, "/installation/settings/"
    (sold, _intent), still_open = shop.buy(), shop.checkout()
    assert "cards" in store.hold_after_restore()[0]
    stripe.calls.clear()
    void(shop, sold)
    for reference in (shop.order(), still_open):
        assert shop.attempt("checkout", reference).json()["code"] == "provider_off"
    shop.push()
    shop.sweep()
    assert "refund through Stripe" in operator.pages.get(page).text
    waits = next(awaited_cards(shop.game.lottery.latest_week())).detail
    assert waits.startswith("1 card payment is") and "off after a restore" in waits
    assert stripe.calls == []

    assert (
        "refund through Stripe"
        not in operator.pages.post(page, {"restored": decision}, follow=True).text
    )
    shop.sweep()
    is_used = decision == "use"
    assert (bool(stripe.calls), refunds(stripe)) == (is_used, [1000] * is_used)
    assert (account_of(shop.game.lottery.organisation) is not None) == is_used


def test_catching_up_says_that_stripe_is_off(card_shop, operator):
    game, page = card_shop.game, "/staff/legion/catch-up/"
    card_shop.pay(paid := card_shop.checkout())
    hold_after_restore(backed_up_at=clock.now())
    store.hold_after_restore()
    run = {"week": 1, "first": "1", "last": "3", "amount": "10.00", "order": paid}
    assert "Stripe is off" in game.manager.pages.get(page).text
    refusal = refused(game.post("catch-up/sales", run), "payment_under_way")
    assert "off after a restore" in refusal["detail"]

    store.decide_waiting(use=True, by=operator.user)
    card_shop.sweep()
    assert "Stripe is off" not in game.manager.pages.get(page).text
    ok(game.post("catch-up/sales", run))
    assert card_shop.get(paid)["received"] == "10.00"


def test_a_cards_money_stays_with_its_order_and_only_it_is_promised_to_the_card(card_shop, stripe):
    shop, pages = card_shop, card_shop.game.manager.pages
    shop.confirm(mixed := shop.order(), amount="4.00")
    shop.buy(reference=mixed)
    void(shop, mixed)
    other = shop.order()
    refused(shop.attempt("pay-another", mixed, order=other, consent=True), "paid_by_card")
    for reference in (mixed, other):
        assert "pay-another" not in pages.get(f"/staff/legion/orders/{reference}/").text
    shop.sweep()
    assert refunds(stripe) == [600]
    assert "To have it back, contact" in Client().get(Order.objects.get(reference=mixed).path).text
    assert ok(shop.attempt("pay-another", mixed, order=other, consent=True))["received"] == "4.00"
    shop.confirm(other, number=2, paid_by="cash")

    cut_off, _intent = shop.buy()
    waiting = Order.objects.get(reference=shop.order())
    shop.set(at_bar=False)
    ok(shop.game.manager.api.post("/api/v1/card-payments/disconnect/"))
    void(shop, cut_off)
    sale = f"/staff/legion/sales/{shop.get(cut_off)['sales'][0]['id']}/"
    assert "goes back to its order" in pages.get(sale).text
    assert "to your card" not in Client().get(Order.objects.get(reference=cut_off).path).text
    assert "Send a bank transfer" in Client().get(waiting.path).text
    assert audit_lottery(shop.game.lottery) == []


def test_a_correction_says_what_it_will_refund_to_a_card_before_it_does(card_shop, stripe):
    shop, game = card_shop, card_shop.game
    [sale] = shop.get(shop.buy()[0])["sales"]
    assert "refunds the card" in game.manager.pages.get(f"/staff/legion/sales/{sale['id']}/").text
    game.step("close")
    game.turn("7H")
    lower = {"amount": "1.00", **REASON}
    page = game.manager.pages.post(reverse("correct-sale", args=["legion", 1, sale["id"]]), lower)
    assert "Up to $9.00 is refunded by card" in page.text
    shop.sweep()
    assert refunds(stripe) == []
    game.step("corrections/sale", 1, sale=sale["id"], **lower)
    shop.sweep()
    assert refunds(stripe) == [900]
    assert is_square(shop)


def test_after_a_restore_disputed_tickets_go_back_in_and_refunded_ones_do_not(card_shop, stripe):
    shop, game = card_shop, card_shop.game
    disputed, voided = shop.checkout(), shop.checkout()
    backed_up_at, backup = clock.now(), transaction.savepoint()
    stripe.dispute(shop.pay(disputed)["id"])
    stripe.create_refund({"payment_intent": shop.pay(voided)["id"]})
    transaction.savepoint_rollback(backup)
    hold_after_restore(backed_up_at=backed_up_at)
    shop.sweep()
    run = {"week": 1, "first": "1", "last": "3", "amount": "10.00"}
    wrong = refused(game.post("catch-up/sales", run | {"order": voided}), "invalid", 400)
    assert "was refunded" in wrong["detail"] and shop.get(voided)["status"] == "cancelled"
    standing = ok(game.post("catch-up/sales", run | {"order": disputed}))
    assert "card_taken_back" in [each["code"] for each in standing["to_check"]]
    assert game.lottery.sales.sold().get().paid_by == "stripe"
    assert is_square(shop)


def test_cash_taken_on_a_page_from_before_the_card_paid_is_not_lost(card_shop):
    pages, reference = card_shop.game.manager.pages, card_shop.order(pay_by="bar")
    card_shop.buy(reference=reference)
    path, cash = f"/staff/legion/orders/{reference}/", {"amount": "10.00", "paid_by": "cash"}
    page = pages.post(path, cash | {"number": 1})
    assert "already has a payment" in page.text and 'name="number" value="2"' in page.text
    assert card_shop.confirm(reference, number=2, **cash)["refund_due"] == "10.00"
    assert "back to the card by itself" in pages.get(path).text


def test_a_prize_that_a_dispute_held_is_owed_again_once_that_is_won(card_shop, stripe):
    game, dispute = card_shop.game, stripe.dispute(card_shop.buy()[1])
    game.step("close")
    game.turn("7H")
    [prize] = game.get("prizes")
    card_shop.sweep()
    assert game.get("prizes")[0]["status"] == "disputed"
    stripe.end_dispute(dispute, "won")
    card_shop.sweep()
    assert game.get("prizes") == [prize]
    ok(game.post(f"prizes/{prize['id']}/mark", {"status": "disputed", "note": "Two claim it"}))
    card_shop.sweep()
    assert game.get("prizes")[0]["status"] == "disputed"
