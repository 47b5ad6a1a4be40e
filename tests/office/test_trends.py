import re

from django.test import Client

from lottery.qr import qr_svg
from lottery.web.address import public_url
from office.audit.services import rebuild_totals
from office.counts import buyers
from office.counts.keeping import check_counts, keep_counts
from office.counts.models import BuyerCount, WeekCount
from tests.support.books import content, rows_of
from tests.support.lotteries import ok, refused
from tests.support.orders import EMAIL
from tests.support.paper import enter, register
from tests.support.pdf import pages_of, text_of

STAFF = "/staff/legion/"


def sales_by(game, way, query=""):
    found = ok(game.manager.api.get(f"{game.url}trends/{query}"))["sales_by"][way]
    return {each["name"]: each["amount"] for each in found}


def test_each_way_of_dividing_sales_adds_up_and_credits_nobody_with_an_online_sale(
    game, shop, manager, seller
):
    ok(seller.api.post(f"{game.url}sales/", {"bundle": 3, "quantity": 2}), 201)
    game.sell(3)
    order = shop.order(via="poster")
    ok(seller.api.post(f"{game.url}orders/{order}/confirm/", {}))
    register(game)
    ok(enter(game, "4001", "4001", "5.00"), 201)
    for typed in ("Corner shop", "Market"):
        manager.pages.post(f"{STAFF}books/trends/outlets/", {str(seller.user.pk): typed})
    stranger = {"sellers": [{"seller": 999999, "outlet": "Market"}]}
    refused(game.post("outlets", stranger), "invalid", 400)

    online = {"Online orders": "10.00"}
    assert sales_by(game, "channel") == {
        "Till": "35.00",
        "Online order": "10.00",
        "Paper roll": "5.00",
    }
    assert sales_by(game, "bundle") == {
        "3 tickets for $10.00": "30.00",
        "1 ticket for $5.00": "15.00",
        "Paper rolls, in any bundle": "5.00",
    }
    people = {"Sample seller": "20.00", "Sample manager": "15.00", "No seller": "5.00"}
    assert sales_by(game, "seller") == people | online
    assert {row["person"]: row["taken"] for row in rows_of(game, "sellers")} == people | online
    places = {"Market": "20.00", "Sellers with no outlet": "15.00", "The bar": "5.00"}
    assert sales_by(game, "outlet") == places | online
    ok(game.post("outlets", {"sellers": [{"seller": manager.user.pk, "outlet": "MARKET"}]}))
    assert rows_of(game, "sales-by-outlet")[0]["amount"] == "35.00"
    assert sales_by(game, "link") == {"The poster": "10.00"}

    keep_counts()
    assert list(check_counts(game.lottery)) == []

    sale = game.lottery.sales.get(channel="online")
    assert rows_of(game, "sales", f"id={sale.pk}")[0]["person"] is None
    for query in (f"person={seller.user.pk}", "q=Sample+seller"):
        assert [row["amount"] for row in rows_of(game, "sales", query)] == ["20.00"]
    logged = rows_of(game, "log", f"person={seller.user.pk}")
    assert sorted(row["action"] for row in logged) == ["order_payment", "sold"]
    assert "Sample seller" not in manager.pages.get(f"{STAFF}sales/{sale.pk}/").text
    assert f"sales/{sale.pk}/" not in seller.pages.get(f"{STAFF}sales/").text

    page = manager.pages.get(f"{STAFF}books/trends/?week=1").text
    assert "Market" in page and "tables/sales-by-bundle/?week=1" in page
    assert manager.pages.get(f"{STAFF}books/trends/?week=9").status_code == 404
    pdf = content(manager.api.get(f"{game.url}trends/board.pdf"))
    assert len(pages_of(pdf)) == 1
    assert "Sales $50.00" in text_of(pdf) and "The poster $10.00" in text_of(pdf)


def test_a_link_reaches_the_order_with_no_cookie_and_leaves_the_shared_page_alone(
    game, shop, manager, settings
):
    settings.FRESH_READS_PER_SECOND = 0
    manager.pages.post(f"{STAFF}links/", {"name": "Facebok"})
    (link,) = game.get("links")
    ok(game.post(f"links/{link['id']}", {"name": "Facebook", "is_retired": True}))
    refused(game.post("links", {"name": "facebook"}), "link_exists")
    assert ok(game.post("links", {"name": "Poster"}), 201)["code"] == "poster-2"

    buyer = Client()
    landing = buyer.get("/l/legion/via/facebok/")
    assert "order/?via=facebok" in landing.text and not landing.cookies
    assert "facebok" not in Client().get("/l/legion/").text
    assert buyer.get("/l/legion/via/mangled/").url == "/l/legion/"
    assert "/via/widget/" in buyer.get("/l/legion/widget/").text
    for via, shown in (("tv", "/l/legion/tv/"), ("poster", f"{STAFF}poster/")):
        drawing = qr_svg(public_url(f"/l/legion/via/{via}/"))
        assert max(re.findall(r' d="([^"]+)"', drawing), key=len) in manager.pages.get(shown).text
    form = {
        "bundle": "3:1:1000",
        "quantity": 1,
        "name": "Pat Sample",
        "email": EMAIL,
        "of_age": "on",
    }
    form |= {"pay_by": "transfer"}
    assert buyer.post("/l/legion/order/?via=facebok", form).status_code == 302
    shop.confirm(game.lottery.orders.get().reference)
    shop.confirm(shop.order(via="mangled"))
    again = game.lottery.sales.earliest("pk").again_secret
    shop.confirm(ok(game.post(f"again/{again}", {"of_age": True}), 201)["reference"])
    assert sales_by(game, "link") == dict.fromkeys(("Facebook", "No link", "Same again"), "10.00")


def test_stored_counts_follow_voids_corrections_and_erasure_and_are_audited(
    game, manager, monkeypatch
):
    def people():
        return [tuple(row.values()) for row in game.get("trends")["buyers"]]

    first = game.sell(contact="a.b@gmail.com 902-555-0101")
    game.sell(contact="sam@example.org")
    game.play_week("7H")
    for contact in ("AB@gmail.com", "ab+x@gmail.com", "sam@example.org", "new@example.org"):
        game.sell(contact=contact)
    game.play_week("8H")
    wrong = game.sell(2)
    assert people() == [(1, 2, 0), (2, 1, 2)]
    keep_counts()
    assert (WeekCount.objects.count(), list(check_counts(game.lottery))) == (3, [])

    game.sell(bundle=3)
    assert sales_by(game, "channel", "?week=3") == {"Till": "20.00"}
    ok(game.post(f"sales/{wrong['id']}/void", {"reason": "Rung up twice"}))
    game.sell(2)
    assert sales_by(game, "channel", "?week=3") == {"Till": "20.00"}
    correction = {"sale": first["id"], "amount": "0.00", "reason": "It was free"}
    ok(game.post("weeks/1/corrections/sale", correction))
    assert sales_by(game, "channel") == {"Till": game.get("books")["sales"]}
    assert people() == [(1, 1, 0), (2, 2, 1)]
    keep_counts()
    ok(manager.api.post("/api/v1/personal-data/erase/", {"contact": "sam@example.org"}))
    assert (people(), list(check_counts(game.lottery))) == ([(2, 2, 0)], [])
    monkeypatch.setattr(buyers, "COUNTED_AT_ONCE", 0)
    assert game.get("trends")["buyers_are_behind"]
    keep_counts()
    assert (people(), game.get("trends")["buyers_are_behind"]) == ([(2, 2, 0)], False)

    count = WeekCount.objects.get(week__number=2)
    count.cells["channel"]["till"][2] += 1
    count.save()
    BuyerCount.objects.update(weeks=[[2, 9, 9]])
    assert game.get("trends")["buyers_are_behind"]
    WeekCount.objects.filter(week__number=3).update(hours=[])
    BuyerCount.objects.update(stamp=buyers.Census(game.lottery).stamp([[2, 9, 9]]))
    # It answers with the audit's findings.
    assert len(rebuild_totals(lottery=game.lottery, by=manager.actor)) == 3
    assert list(check_counts(game.lottery)) == []


def test_home_compares_with_the_same_point_of_last_week(game, manager, clock):
    assert game.get("trends")["pace"] is None
    early = game.sell(2)
    clock.advance(minutes=20)
    game.sell(4)
    clock.advance(days=7)
    game.play_week("7H")
    clock.advance(minutes=10)
    game.sell(3)
    correction = {"sale": early["id"], "amount": "9.00", "reason": "Mistyped"}
    ok(game.post("weeks/1/corrections/sale", correction))
    counted_afresh = game.get("trends")["pace"]
    keep_counts()
    due = {"last_week_by_this_point": "9.00", "last_week_in_all": "79.00"}
    assert game.get("trends")["pace"] == counted_afresh == {"week": 2, "sales": "15.00"} | due
    home = manager.pages.get(STAFF).text
    assert "$6.00 ahead" in home and f"${game.get('books')['beneficiary']}" in home
    clock.advance(hours=3)
    assert "$14.00 behind" in manager.pages.get(STAFF).text
    game.step("close")
    assert game.get("trends")["pace"]["last_week_by_this_point"] == "79.00"


def test_paper_that_is_not_counted_yet_is_not_called_a_fall_in_sales(game, clock):
    register(game, on_sale=True)
    clock.advance(days=7)
    game.step("close")
    ok(enter(game, "4001", "4003", "10"), 201)
    game.step("seal")
    game.turn("7H")
    for days in (3, 5):
        clock.advance(days=days)
        assert game.get("trends")["pace"] is None
    game.step("close")
    assert game.get("trends")["pace"] is None
    ok(enter(game, "4004", "4004", "5", week=2), 201)
    assert game.get("trends")["pace"]["last_week_by_this_point"] == "10.00"
