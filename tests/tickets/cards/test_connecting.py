import logging

import pytest
from django.test import Client

from lottery.activity.models import Activity
from lottery.web.models import IdempotencyKey
from tests.support.lotteries import ok, refused, start_game
from tests.support.orders import Shop
from tests.support.stripe.server import StandIn
from tickets.cards.models import CardAccount
from tickets.cards.pretending import pretend_for
from tickets.orders.models import Order

ROUTE = "/api/v1/card-payments/"


def test_a_key_is_checked_and_then_never_shown_stored_or_logged(shop, stripe, manager, caplog):
    caplog.set_level(logging.WARNING)
    page = f"/o/{manager.membership.organisation.slug}/card-payments/"
    refused(shop.game.post("order-settings", {"by_card": True}), "cards_off")
    refused(shop.attempt("checkout", shop.order()), "cards_off")
    assert "Stripe and your regulator must both approve" in manager.pages.get(page).text
    assert stripe.calls == []

    secrets = {"secret_key": stripe.key, "webhook_secret": stripe.webhook_secret}
    said = [manager.pages.post(page, secrets | {"secret_key": f"{stripe.key}x"}).text]
    assert "accept this key" in said[0]
    for wrong in ({"secret_key": "pk_test_1"}, {"webhook_secret": stripe.key}):
        said.append(refused(manager.api.post(ROUTE, secrets | wrong), "invalid", 400))
    stripe.fail(500, times=1)
    said.append(refused(manager.api.post(ROUTE, secrets), "provider_unreachable", 503))
    assert not CardAccount.objects.exists()

    said.append(manager.pages.post(page, secrets, follow=True).text)
    assert "Test mode" in said[-1]
    said.append(ok(manager.api.post(ROUTE, secrets, key="1")))
    assert said[-1]["mode"] == "test"
    assert said[-1]["webhook_url"] in said[-2]
    manager.pages.post(page, {"secret_key": stripe.key})
    assert CardAccount.objects.get().webhook_secret == stripe.webhook_secret
    said += [list(model.objects.values()) for model in (CardAccount, Activity, IdempotencyKey)]
    assert [secret for secret in secrets.values() if secret in f"{said}{caplog.text}"] == []


def test_a_session_outlives_a_change_of_key_and_ends_with_a_change_of_account(
    card_shop, stripe, settings
):
    shop, game = card_shop, card_shop.game
    paid, left = shop.checkout(), shop.checkout()
    shop.pay(paid)
    stripe.key += "rolled"
    shop.sweep()
    assert "must connect it again" in game.manager.pages.get("/staff/legion/").text
    assert ok(shop.connect(stripe, webhook_secret=""))["webhook_url"] == shop.webhook_url
    refused(shop.send(*stripe.signed(stripe.all("event")[0])), "invalid", 400)
    shop.sweep()
    assert shop.get(paid)["status"] == "paid"

    live = StandIn(live=True)
    try:
        settings.STRIPE_API = live.url
        assert ok(shop.connect(live))["mode"] == "live"
    finally:
        live.stop()
    settings.STRIPE_API = stripe.url
    shop.sweep()
    assert stripe.session_for(left)["status"] == "expired"


def test_disconnecting_ends_open_sessions_and_switches_cards_off(card_shop, stripe, manager):
    paid, left = card_shop.checkout(), card_shop.checkout()
    card_shop.pay(paid)
    assert not ok(manager.api.post(f"{ROUTE}disconnect/"))["connected"]
    assert card_shop.get(paid)["status"] == "paid"
    assert stripe.session_for(left)["status"] == "expired"
    assert not card_shop.game.get("order-settings")["by_card"]
    assert CardAccount.objects.get().encrypted_key == ""


def test_pretend_payments_serve_the_sample_lottery_alone(shop, manager, stripe):
    lottery = shop.game.lottery
    with pytest.raises(ValueError, match="sample"):
        pretend_for(lottery)
    lottery.organisation.is_demo = True
    pretend_for(lottery)
    shop.set(by_card=True)
    order = Order.objects.get(reference=shop.order())
    page = Client().get(order.pay_path, follow=True)
    assert "no money moves" in page.text
    assert "Your tickets" in Client().post(page.redirect_chain[-1][0], follow=True).text
    assert stripe.calls == []
    real = Shop(start_game(manager, "real"))
    refused(real.game.post("order-settings", {"by_card": True}), "cards_off")


def test_a_key_that_lacks_a_permission_is_refused_or_reported(card_shop, stripe, manager):
    stripe.key = stripe.key.replace("sk_", "rk_")
    stripe.fail(403, "/v1/events")
    stripe.fail(403, "/v1/disputes")
    assert "Disputes, Events" in refused(card_shop.connect(stripe), "invalid", 400)["detail"]
    stripe.faults.clear()
    ok(card_shop.connect(stripe))

    stripe.fail(403, "/v1/events")
    reference, _intent = card_shop.buy()
    assert card_shop.get(reference)["status"] == "paid"
    assert "lacks a permission" in manager.pages.get("/staff/legion/").text
    assert ok(manager.api.get(ROUTE))["trouble"] == "provider_permission"
    stripe.faults.clear()
    assert ok(card_shop.connect(stripe))["trouble"] == ""


def test_a_key_that_cannot_name_its_account_takes_over_only_its_own_payments(card_shop, stripe):
    card_shop.buy()
    stripe.fail(403, "/v1/account")
    assert ok(card_shop.connect(stripe))["webhook_url"] == card_shop.webhook_url
    stripe.objects.clear()
    assert ok(card_shop.connect(stripe))["webhook_url"] != card_shop.webhook_url
