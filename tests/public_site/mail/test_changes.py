"""Whoever was told the old thing is told the new one."""

import re
from datetime import timedelta

import pytest

from draws.corrections.services import correct_claim
from draws.schedule.changes import cancel_lottery, postpone_night, resume_lottery, suspend_lottery
from lottery.accounts.actor import SYSTEM
from lottery.activity.models import Untold
from lottery.clock import now
from lottery.outbox.models import Mail
from public_site.mail.models import Subscription
from public_site.mail.news import send_news
from public_site.mail.results import send_results
from public_site.mail.subscriptions import confirm_subscription, subscribe
from tests.support.lotteries import WITNESSES, ok, start_game
from tests.support.orders import EMAIL, Shop

SAM, WHY = "sam@example.org", {"reason": "A slip"}


@pytest.fixture
def inbox(settings, db, caplog):
    """Runs the sweeps, and gives each address the text of what is new."""
    settings.MAIL_CONFIGURED = True

    def new():
        send_news()
        send_results()
        assert not [line for line in caplog.records if line.levelname == "ERROR"]
        texts = {}
        for mail in Mail.objects.exclude(text="").order_by("pk"):
            texts.setdefault(mail.recipient, []).append(f"{mail.subject}\n{mail.text}")
        Mail.objects.update(text="")
        return texts

    return new


def one(texts, address=EMAIL):
    [text] = texts[address]
    return text


def join(game, email, language="en"):
    subscribe(lottery=game.lottery, email=email, language=language)
    confirm_subscription(lottery=game.lottery, token=Subscription.objects.get(email=email).token)


def correct_card(game, card):
    game.step("corrections/card", 1, attempt=1, card=card, witnesses=WITNESSES, **WHY)


def postpone(game, **more):
    more = {"until": now() + timedelta(days=9), "keep_selling": False, "reason": "Snow"} | more
    postpone_night(lottery=game.lottery, number=1, by=SYSTEM, **more)


def test_a_buyer_hears_of_a_void_a_refund_its_undoing_and_a_payment_taken_back(shop, inbox):
    game, reference = shop.game, shop.order()
    sale, at_the_till = shop.confirm(reference)["sales"][0], game.sell(contact=SAM)
    assert len(inbox()[EMAIL]) == 2
    ok(game.post(f"sales/{sale['id']}/void", WHY))
    assert "E 1–3 are void" in (text := one(inbox()))
    assert "We hold $10.00" in text and WHY["reason"] not in text
    ok(game.post(f"sales/{at_the_till['id']}/void", WHY))
    assert list(inbox()) == [SAM]
    refund = ok(game.post("refunds", {"order": reference, "paid_by": "transfer"}), 201)
    assert "We have refunded $10.00" in one(inbox())
    ok(game.post(f"refunds/{refund['id']}/undo", WHY))
    assert "It wasn't made" in one(inbox())
    ok(shop.attempt("take-back", reference, **WHY))
    assert "no longer counts" in (text := one(inbox()))
    assert "To pay: $10.00" in text
    assert not Untold.objects.exists()


def test_a_buyer_hears_in_their_language_of_a_cancellation_and_a_new_way_to_pay(shop, inbox):
    reference = shop.order(language="fr")
    shop.confirm(reference, amount="4.00")
    inbox()
    ok(shop.attempt("cancel", reference))
    assert "est annulée" in (text := one(inbox()))
    assert "4,00\N{NO-BREAK SPACE}$" in text
    ok(shop.attempt("reinstate", reference))
    assert "est rétablie" in one(inbox())
    shop.set(week_limit="50.00")
    assert inbox() == {}
    shop.set(transfer_to="new@legion.example")
    assert "new@legion.example" in one(inbox())
    ok(shop.game.manager.api.post("/api/v1/exclusions/", {"contact": EMAIL, "months": 6}), 201)
    assert "Pour la récupérer" in (text := one(inbox()))
    assert "prochain tirage" not in text


def test_a_buyer_hears_of_a_correction_to_their_sealed_sale(shop, inbox):
    game = shop.game
    cheaper, gone = (shop.confirm(shop.order(email=each))["sales"][0] for each in (EMAIL, SAM))
    game.step("close")
    inbox()
    game.step("corrections/sale", sale=cheaper["id"], amount="8.00", **WHY)
    game.step("corrections/sale", sale=gone["id"], remove=True, **WHY)
    texts = inbox()
    assert "from $10.00 to $8.00" in one(texts) and "are void" in one(texts, SAM)


def test_each_holder_and_unpaid_buyer_hears_once_when_the_draw_moves(manager, inbox):
    schedule = {"first_day": "2020-01-03", "time": "20:00", "repeat": "weekly"}
    shop = Shop(game := start_game(manager, schedule=schedule))
    shop.confirm(shop.order())
    game.sell(contact=EMAIL)
    shop.order(email=SAM)
    inbox()
    ok(game.post("settings", {"schedule": schedule | {"time": "19:00"}}))
    assert "7:00" in one(inbox())
    game.step("close")
    assert "please don't pay" in one(inbox(), SAM)
    postpone(game, keep_selling=True)
    texts = inbox()
    assert "postponed" in one(texts) and "still in the draw" in one(texts)
    assert "postponed" in one(texts, SAM) and "To pay: $10.00" in one(texts, SAM)
    suspend_lottery(lottery=game.lottery, reason="Flood", by=SYSTEM)
    texts = inbox()
    assert "Flood" in one(texts) and "Don't send money now" in one(texts, SAM)
    resume_lottery(lottery=game.lottery, by=SYSTEM)
    assert "running again" in one(inbox())
    # A postponed night keeps its time, so this is no news.
    ok(game.post("settings", {"schedule": schedule | {"time": "21:00"}}))
    assert inbox() == {}
    cancel_lottery(lottery=game.lottery, jackpot_to="reserve", reason="Flood", by=SYSTEM)
    assert "please don't pay" in one(inbox(), SAM)


def test_a_drawn_tickets_holder_hears_of_a_new_time_to_claim_by(manager, inbox):
    game = start_game(manager, preset="atlantic")
    game.sell(contact=EMAIL)
    game.sell(contact=SAM)
    game.step("close")
    game.draw()
    inbox()
    postpone(game)
    assert "Claim by" in one(texts := inbox()) and SAM not in texts


def test_no_mail_comes_before_the_tv_turns_the_card(game, inbox, clock):
    join(game, SAM)
    game.sell(contact=EMAIL)
    inbox()
    game.play_week("7H")
    clock.set(game.state().weeks[0].attempts[0].revealed_at)
    assert inbox() == {}
    clock.advance(seconds=6)
    texts = inbox()
    assert "you have won" in one(texts) and "of hearts" in one(texts, SAM)

    [prize] = game.get("prizes")
    for status in ("disputed", "forfeited"):
        ok(game.post(f"prizes/{prize['id']}/mark", {"status": status, "note": "Under age"}))
    assert "is forfeited" in one(inbox())


def test_an_address_that_is_added_to_a_claim_gets_the_winners_mail(game, inbox, no_suspense):
    game.play_week("7H")
    assert inbox() == {}
    correct_claim(lottery=game.lottery, number=1, attempt=1, contact=EMAIL, by=SYSTEM)
    assert "you have won" in one(inbox())


def test_a_mistaken_claimant_hears_at_the_address_on_their_claim(game, inbox, no_suspense):
    game.sell()
    game.play_week("7H", contact=EMAIL)
    assert "you have won" in one(inbox())
    game.step("corrections/ticket", 1, attempt=1, number="5", same_holder=False, **WHY)
    assert "ticket E 1 was drawn in week 1. We are sorry" in one(inbox())


def test_buyers_hear_of_a_new_place_or_time_zone_and_where_spare_money_went(shop, inbox):
    paid, other = shop.order(), shop.order(email=SAM)
    shop.confirm(paid, amount="14.00")
    inbox()
    ok(shop.game.post("settings", {"contact": "The bar"}))
    assert inbox() == {}
    ok(shop.game.post("settings", {"place": "Sample Rink"}))
    assert "Place: Sample Rink" in one(texts := inbox()) and SAM not in texts
    ok(shop.game.post("settings", {"time_zone": "America/Halifax"}))
    assert "Halifax" in one(texts := inbox()) and "Halifax" in one(texts, SAM)
    ok(shop.attempt("pay-another", paid, order=other, consent=True))
    assert f"$4.00 from order {paid} went to order {other}" in one(inbox())


def test_only_subscribers_who_had_a_result_get_its_correction(game, inbox, clock):
    join(game, EMAIL)
    game.play_week("7H")
    clock.advance(seconds=6)
    join(game, SAM)
    inbox()
    correct_card(game, "8H")
    text = one(texts := inbox())
    assert SAM not in texts and "a correction to the result of week 1" in text
    assert re.search("Card: (8|eight) of hearts", text, re.IGNORECASE) and "/unsubscribe/" in text
    game.play_week("9H")
    clock.advance(seconds=6)
    inbox()
    game.step(
        "corrections/sale", 1, sale=game.lottery.sales.earliest("pk").pk, amount="40.00", **WHY
    )
    assert "now stands at $27.00" in one(inbox(), SAM)
    cancel_lottery(lottery=game.lottery, jackpot_to="reserve", reason="Flood", by=SYSTEM)
    assert "the lottery is cancelled" in one(inbox(), SAM)


def test_subscribers_get_the_true_end_of_a_night_that_a_correction_reopened(manager, inbox, clock):
    game = start_game(manager, rules={"must_go_week": 1})
    join(game, EMAIL, "fr")
    game.play_week("AS")
    clock.advance(seconds=6)
    inbox()
    correct_card(game, "AC")
    assert "Le tirage se poursuit" in one(inbox())
    game.turn("AS")
    clock.advance(seconds=6)
    assert "E 2" in one(inbox())


def test_a_winner_who_is_told_during_a_suspension_hears_of_it(manager, inbox, no_suspense):
    game = start_game(manager, rules={"claim_minutes": 15})
    game.sell()
    game.sell(contact=EMAIL)
    game.step("close")
    game.draw()
    ok(game.post("suspend", {"reason": "Flood"}))
    inbox()
    game.step("corrections/ticket", 1, attempt=1, number="2", **WHY)
    assert "starts again when it resumes" in one(inbox())
