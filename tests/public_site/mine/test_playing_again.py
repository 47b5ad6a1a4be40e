import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from draws.tasks import send_results
from public_site.mail.models import Subscription
from tests.draws.test_postponing import FRIDAYS
from tests.public_site.mail.test_subscriptions import subscribe
from tests.support.lotteries import Game, ok, refused, start_game
from tests.support.mail import text_of
from tests.support.orders import EMAIL, Shop
from tests.support.people import ApiClient
from tickets.orders.models import Order

pytestmark = pytest.mark.usefixtures("no_suspense")

ASK = "/l/legion/mine/"


def link_to(part, mail):
    return re.search(rf"http://[^/]+(/\S*{part}/\S+)", text_of(mail))[1]


def my_link(smtp, email=EMAIL):
    smtp.deliver()
    Client().post(ASK, {"email": email})
    return link_to("mine", smtp.deliver()[-1])


def results(smtp):
    send_results()
    smtp.deliver()
    mails, smtp.received = smtp.received, []
    return {
        mail["To"].partition("@")[0]: text_of(mail) for mail in mails if mail["List-Unsubscribe"]
    }


def test_asking_for_a_link_does_the_same_work_for_any_address(shop, smtp, client):
    shop.confirm(shop.order())
    traces = []
    for email in (EMAIL, "nobody@example.org"):
        with CaptureQueriesContext(connection) as queries:
            page = client.post(ASK, {"email": email}, follow=True)
        assert not any("tickets_" in str(query["sql"]) for query in queries)
        traces.append((page.content, len(queries), smtp.deliver()[-1]["Subject"]))
    assert traces[0] == traces[1]
    statuses = [client.post(ASK, {"email": f"pat+{n}@example.org"}).status_code for n in range(3)]
    assert statuses == [302, 302, 429]


def test_my_tickets_shows_one_mailboxs_own_and_lapses(game, shop, smtp, client, clock, outsider):
    shop.confirm(shop.order())
    game.sell(contact="PAT@example.org or 555-010-0199")
    game.sell(contact="pat+other@example.org")
    game.play_week("7H")
    shop.confirm(shop.order())
    unpaid = shop.order()
    start_game(outsider, "elsewhere").sell(7, contact=EMAIL)

    link = my_link(smtp)
    page = client.get(link)
    assert "no-store" in page["Cache-Control"]
    shown = ("E 1–3", "Your ticket was drawn!", "Not drawn this time", "In the draw", unpaid)
    assert [part for part in shown if part not in page.text] == []
    body = ok(ApiClient().get(link.replace("/l/", "/api/v1/lotteries/")))
    held = [(t["tickets"], t["result"]) for each in body["purchases"] for t in each["tickets"]]
    assert held == [("E 16–18", "waiting"), ("E 4", "not_drawn"), ("E 1–3", "drawn")]

    for wrong in (link.replace("legion", "elsewhere"), f"{link[:-3]}/", f"{ASK}nonsense/"):
        assert client.get(wrong).status_code == 404
    clock.advance(hours=25)
    assert "Ask for a new one" in client.get(link).text


def test_a_buyers_limit_falls_at_once_and_rises_after_a_week(shop, smtp, client, clock, manager):
    shop.confirm(shop.order())
    link = my_link(smtp)
    again = link_to("again", smtp.received[1])
    assert "above zero" in client.post(link, {"draw": "0"}).text
    assert "Your limit is $15.00" in client.post(link, {"month": "15"}, follow=True).text
    assert "15" not in refused(shop.try_order(email="Pat+x@example.org"), "over_limit")["detail"]
    assert "pass the limit" in client.post(again, {"week": 1, "amount": 1000}).text
    other = Shop(start_game(manager, "second"))
    refused(other.try_order(), "over_limit")
    other.order(bundle=1)

    assert "stays at $15.00" in client.post(link, {"month": "25"}, follow=True).text
    refused(shop.try_order(bundle=1), "over_limit")
    clock.advance(days=8)
    shop.order()
    refused(shop.try_order(bundle=1), "over_limit")
    person = {"contact": EMAIL}
    assert ok(manager.api.post("/api/v1/personal-data/export/", person))["own_limits"]
    ok(manager.api.post("/api/v1/personal-data/erase/", person))
    assert not manager.membership.organisation.own_limits.exists()


def test_same_again_is_one_button_past_the_receipt_and_follows_the_game(
    game, shop, smtp, client, manager
):
    [sale] = shop.confirm(shop.order(quantity=2))["sales"]
    link = link_to("again", smtp.deliver()[-1])
    assert link in client.get(sale["receipt_url"]).text
    game.play_week("7H")
    page = client.get(link).text
    assert "6 tickets for $20.00" in page
    assert not any(secret in page for secret in (EMAIL, "Pat", sale["receipt_url"][-20:]))
    assert Order.objects.count() == 1
    assert "now week 2" in client.post(link, {"week": 1, "amount": 2000}).text
    assert "Now pay $20.00" in client.post(link, {"week": 2, "amount": 2000}, follow=True).text
    assert "already ordered $20.00" in client.get(link).text
    assert client.get(f"{link[:-2]}/").status_code == 404

    anonymous = game.lottery.sales.filter(buyer=None).first()
    assert client.get(anonymous.again_path).url == "/l/legion/order/"
    game.play_week("AS")
    ok(game.post("next-game", {"slug": "next"}), 201)
    route = link.replace("/l/", "/api/v1/lotteries/")
    refused(ApiClient().post(route, {"of_age": False}), "invalid", 400)
    reference = ok(ApiClient().post(route, {"of_age": True}), 201)["reference"]
    assert Shop(Game(manager, "next")).get(reference)["email"] == EMAIL
    ok(manager.api.post("/api/v1/exclusions/", {"contact": EMAIL, "months": 6}), 201)
    refused(ApiClient().post(route, {"of_age": True}), "cannot_order")


def test_staff_resend_tickets_in_one_tap_with_no_link_to_buy(game, shop, smtp, seller, manager):
    reference = shop.order()
    refused(shop.attempt("resend", reference), "nothing_to_send")
    [sale] = shop.confirm(reference)["sales"]
    page = seller.pages.post(f"/staff/legion/orders/{reference}/", {"resend": ""}, follow=True)
    assert f"on their way to {EMAIL}" in page.text
    copy = text_of(smtp.deliver()[-1])
    assert sale["receipt_url"] in copy
    assert "/again/" not in copy
    manager.pages.post(f"/staff/legion/sales/{sale['id']}/", {"resend": ""})
    statuses = [game.post(f"sales/{sale['id']}/resend").status_code for _ in range(4)]
    assert statuses == [204, 204, 204, 429]
    refused(game.post(f"sales/{game.sell()['id']}/resend"), "nothing_to_send")


def test_mail_has_an_html_part_in_which_typed_text_stays_text(manager, smtp):
    game = start_game(manager, name="<b>Sample</b>", place="https://evil.example/ <a href=x>")
    shop = Shop(game)
    [sale] = shop.confirm(shop.order(language="fr"))["sales"]
    html = smtp.deliver()[-1].get_body(["html"]).get_content()
    assert '<html lang="fr">' in html
    assert "<b>" not in html
    receipt, again, mine = re.findall(r'<a href="?([^">]*)', html)
    assert receipt == f"{sale['receipt_url']}?lang=fr"
    assert "/again/" in again
    assert mine.endswith(f"{ASK}?lang=fr")


def test_the_tick_subscribes_whoever_pays(game, shop, smtp):
    shop.confirm(shop.order(wants_results=True))
    shop.confirm(shop.order(email="untick@example.org"))
    shop.order(email="unpaid@example.org", wants_results=True)
    game.play_week("7H")
    assert list(results(smtp)) == ["pat"]
    Subscription.objects.all().delete()
    game.play_week("8H")
    assert results(smtp) == {}


def test_results_invite_players_and_chase_nobody_who_has_stopped(manager, smtp, clock):
    game = start_game(manager, schedule=FRIDAYS)
    shop = Shop(game)
    subscribe(game, smtp, "bar@example.org")
    for name in ("regular", "lapsed", "rested"):
        shop.confirm(shop.order(email=f"{name}@example.org", wants_results=True))
    send_results()
    ok(manager.api.post("/api/v1/exclusions/", {"contact": "rested@example.org", "months": 1}), 201)
    game.play_week("7H")
    first = results(smtp)
    assert "rested" not in first
    assert all("Next draw: " in text and "/order/?via=mail" in text for text in first.values())
    assert {name for name, text in first.items() if "/again/" in text} == {"regular", "lapsed"}

    clock.advance(days=35)
    shop.confirm(shop.order(email="regular@example.org"))
    game.play_week("8H")
    later = results(smtp)
    assert len(later) == 4
    assert {name for name, text in later.items() if "/order/" in text} == {"bar", "regular"}
