import pytest

from tests.support.lotteries import ok, refused, start_game
from tests.support.paper import enter, post_as, register
from tickets import closing

TILL = "/staff/legion/till/"
SALE = {"week": "1", "bundle": "3:1000", "quantity": "2", "paid_by": "cash", "key": "k"}
FREE = [{"tickets": 1, "price": "0.00"}]


def found(game, **query):
    return [row["first"] for row in ok(game.manager.api.get(f"{game.url}sales/", query))["results"]]


def test_the_till_works_without_scripts_and_a_repeat_sells_once(game, seller):
    pages = [seller.pages.post(TILL, SALE, follow=True).text for _ in range(2)]
    assert all("E 1–6" in page for page in pages)
    assert game.get()["sales"] == "20.00"


def test_the_tills_script_gets_only_the_notice_and_a_repeat_gets_the_whole_page(game, seller):
    notice = seller.pages.post(f"{TILL}?brief", SALE)
    assert notice.text.startswith("<section") and "E 1–6" in notice.text
    assert seller.pages.post(f"{TILL}?brief", SALE).url == notice["Content-Location"]
    assert "Not sold" in seller.pages.post(f"{TILL}?brief", SALE | {"week": "2"}).text
    assert game.get()["sales"] == "20.00"


@pytest.mark.parametrize(
    "change", [{"bundle": "3:900"}, {"week": "2"}, {"quantity": "0"}, {"envelope": "99"}]
)
def test_a_stale_or_bad_sale_says_that_nothing_was_sold(game, seller, change):
    page = seller.pages.post(TILL, SALE | {"name": "Sample Buyer"} | change).text
    assert "Not sold" in page and 'value="Sample Buyer"' in page
    assert game.get()["tickets"] == 0


def test_whichever_of_a_sale_and_its_cancellation_arrives_first_stands(game, seller):
    assert seller.pages.post(f"{TILL}?abandon", SALE).url.endswith("?abandoned")
    assert "If you took $20.00, give it back" in seller.pages.get(f"{TILL}?abandoned").text
    assert seller.pages.post(TILL, SALE).url.endswith("?abandoned")
    receipt = seller.pages.post(TILL, SALE | {"key": "other"}).url
    assert seller.pages.post(f"{TILL}?abandon", SALE | {"key": "other"}).url == receipt
    assert game.get()["tickets"] == 6


def test_a_seller_sees_only_their_own_sales(game, seller):
    sale = game.sell(name="Sample Buyer")
    for path in (f"till/?sale={sale['id']}", f"sales/{sale['id']}/"):
        assert seller.pages.get(f"/staff/legion/{path}").status_code == 404
    assert "Sample Buyer" not in seller.pages.get("/staff/legion/sales/").text


def test_a_flag_reminds_the_host_until_a_manager_decides(game, seller):
    kept, voided = (ok(post_as(seller, game, "sales", {"bundle": 1}), 201) for _ in range(2))
    for sale in (kept, voided):
        ok(post_as(seller, game, f"sales/{sale['id']}/flag", {"reason": "Tapped twice"}))
    assert found(game, show="flagged") == ["2", "1"]
    assert "2 sales are flagged" in closing.reminders(game.lottery.week(1))[0].detail

    voiding = {"reason": "Mine", "void": ""}
    assert seller.pages.post(f"/staff/legion/sales/{voided['id']}/", voiding).status_code == 403
    ok(game.post(f"sales/{kept['id']}/keep"))
    ok(game.post(f"sales/{voided['id']}/void", {"reason": "Tapped twice"}))
    assert closing.reminders(game.lottery.week(1)) == []
    assert (found(game, show="void"), game.sell()["first"]) == (["2"], "3")


def test_sales_are_found_by_ticket_buyer_or_week(game):
    game.sell(5, name="Sample Zoë", contact="555-0100")
    register(game, first="001", last="100")
    ok(enter(game, "3", "4", "10"), 201)
    assert found(game, q="4") == ["003", "1"]
    assert found(game, q="RED 004") == found(game, q="red") == ["003"]
    assert found(game, q="e4") == found(game, q="zoë") == found(game, q="555-0100") == ["1"]
    assert found(game, week=2) == found(game, page=2) == found(game, q="9" * 200) == []


def test_the_list_makes_no_query_for_each_sale(game, manager, django_assert_max_num_queries):
    for _ in range(12):
        game.sell(name="Sample Buyer")
    client = manager.pages
    with django_assert_max_num_queries(16):
        assert client.get("/staff/legion/sales/").text.count("Sample Buyer") == 12


def test_free_tickets_and_slips_are_drawn_together(manager, seller):
    rules = {"slips": True, "ticket_method": "drum"}
    game = start_game(manager, preset="australia-pub", prices=FREE, rules=rules)
    assert "Give tickets" in seller.pages.get(TILL).text
    seller.pages.post(TILL, SALE | {"bundle": "1:0"})
    ok(post_as(seller, game, "weeks/1/slips", {"count": 40}), 201)
    behind = seller.pages.post("/staff/legion/weeks/1/slips/", {"count": "40", "seen": "0"})
    assert "Someone has just added entries" in behind.text
    seller.pages.post("/staff/legion/weeks/1/slips/", {"count": "2"})
    assert game.step("close")["tickets"] == 44
    assert game.step("draw")["attempts"][0]["series"] == "slip"


def test_slips_need_their_rule(game):
    refused(game.post("weeks/1/slips", {"count": 4}), "no_slips")
