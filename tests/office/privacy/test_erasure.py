import json

from django.db import connection

from draws.prizes.services import pay_prize, prizes_of, split_prize
from draws.tasks import end_retention
from lottery.accounts.actor import SYSTEM
from tests.support.books import audit_lottery
from tests.support.lotteries import ok, refused, start_game
from tests.support.orders import EMAIL
from tests.support.paper import issue, register
from tests.support.people import ApiClient

NAME = "Pat Quuxley"
PAT = {"name": NAME, "contact": EMAIL}


def tables_holding(*words):
    """Whatever tables there are, so that a new one can't hide a name."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            query = f'SELECT FROM "{table}" t WHERE t::text ILIKE ANY(%s)'
            cursor.execute(query, [[f"%{word}%" for word in words]])
            found |= {table} if cursor.rowcount else set()
    return found


def privacy(person, action, body, **extra):
    return person.api.post(f"/api/v1/personal-data/{action}/", body, **extra)


def leave_traces(shop):
    game, anyone = shop.game, ApiClient()
    body = {"bundle": 3, "name": NAME, "email": "Pat+ace@example.org", "of_age": True}
    paid = ok(anyone.post(f"{game.url}orders/", body, key="order"), 201)["reference"]
    ok(game.post(f"orders/{paid}/confirm", key="confirm"))
    ok(game.post("sales", {"bundle": 1, **PAT}, key="sale"), 201)
    game.sell(name=NAME.upper())
    anyone.post(f"{game.url}subscriptions/", {"email": EMAIL}, key="subscribe")
    return shop.order(name=NAME)


def test_erasure_leaves_no_trace_and_the_books_and_proof_whole(shop, smtp, manager):
    game = shop.game
    game.play_week("7H")
    unpaid = leave_traces(shop)
    receipt = game.sell(**PAT)["receipt_url"]
    ok(privacy(manager, "export", PAT, key="export"))
    before = game.get("books"), game.proof()
    erased = ok(privacy(manager, "erase", PAT, key="erase"))["erased"]
    assert erased == {"sales": 4, "orders": 2, "subscriptions": 1, "mail": 6}
    assert tables_holding("quuxley", "pat@", "pat+") == set()
    assert (game.get("books"), game.proof()) == before
    assert audit_lottery(game.lottery) == []
    assert (smtp.deliver(), shop.get(unpaid)["status"]) == ([], "cancelled")
    assert "Keep your ticket" in ApiClient().get(receipt).text


def test_an_export_has_the_persons_records_and_nobody_elses(shop, smtp, manager, outsider):
    leave_traces(shop)
    shop.game.sell(name=NAME, contact="namesake@example.org")
    start_game(outsider, "rivals").sell(**PAT)
    shop.game.play_week("7H", name=NAME, proxy="")
    download = manager.pages.post("/o/branch-85/personal-data/", PAT | {"export": ""})
    data = json.loads(download.content)
    sizes = {name: len(data[name]) for name in ("sales", "orders", "subscriptions", "wins")}
    assert sizes == {"sales": 3, "orders": 2, "subscriptions": 1, "wins": 1}
    assert data["wins"][0]["prizes"][0]["amount"] == "15.00"
    assert not any(word in download.text for word in ("namesake", "rivals", "/r/", "Witness"))
    assert manager.membership.organisation.activity.filter(action="personal_data_exported").exists()


def test_erasure_stays_within_the_organisation(game, outsider, seller):
    game.sell(**PAT)
    assert ok(privacy(outsider, "erase", PAT))["erased"]["sales"] == 0
    refused(privacy(seller, "erase", PAT), "forbidden", 403)
    refused(privacy(game.manager, "erase", {"name": " "}), "invalid", 400)
    assert tables_holding("quuxley") == {"tickets_buyer"}


def test_a_ticket_that_is_being_called_holds_up_erasure(game, manager):
    game.sell(**PAT)
    game.step("close")
    game.draw()
    refused(privacy(manager, "erase", PAT), "winner_waiting")


def test_a_winners_record_outlasts_erasure_until_its_time_and_its_payment(game, client, clock):
    manager = game.manager
    game.sell(**PAT)
    game.play_week("7H", name=NAME, may_publish=True)
    prize = {"lottery": game.lottery, "prize_id": prizes_of(game.lottery)[0].pk, "by": SYSTEM}
    split_prize(payees=[(NAME, 1), ("Sam Sample", 1)], **prize)
    ok(privacy(manager, "retention", {"winner_months": 12, "exclusion_months": 0}))
    assert NAME in client.get("/l/legion/").text
    assert ok(privacy(manager, "erase", PAT))["kept"]["winners_records"] == 2
    assert NAME not in client.get("/l/legion/").text
    clock.advance(days=367)
    end_retention()
    assert tables_holding("quuxley", EMAIL) == {"draws_claim", "draws_payee"}
    pay_prize(paid_by="cash", **prize)
    clock.advance(days=-2)
    end_retention()
    assert tables_holding("quuxley", EMAIL) == {"draws_claim", "draws_payee"}
    clock.advance(days=2)
    end_retention()
    assert tables_holding("quuxley", EMAIL, "Sample Witness") == set()
    assert audit_lottery(game.lottery) == []


def test_the_banks_line_for_a_prize_is_the_winners_however_it_spells_them(game, manager, treasurer):
    for card, name, cheque in (("7H", NAME, "12"), ("8H", "Sam Sample", "13")):
        game.play_week(card, name=name)
        prize = prizes_of(game.lottery).latest("pk")
        ok(game.post(f"prizes/{prize.pk}/pay", {"paid_by": "cheque", "reference": cheque}))
    treasurer.upload(",CHQ 12 P QUUXLEY,-10", ",CHQ 13 S SAMPLE,-10")
    assert len(treasurer.accept()) == 2
    lines = ok(privacy(manager, "export", PAT))["bank_lines"]
    assert [line["description"] for line in lines] == ["CHQ 12 P QUUXLEY"]
    ok(privacy(manager, "erase", PAT))
    assert tables_holding("quuxley") == {"draws_claim"}


def test_a_self_exclusion_outlasts_erasure_and_then_goes(game, manager, clock):
    ok(manager.api.post("/api/v1/exclusions/", PAT | {"months": 12}, key="exclude"), 201)
    assert ok(privacy(manager, "erase", PAT))["kept"]["self_exclusions"] == 1
    refused(game.post("sales", {"bundle": 1, **PAT}), "self_excluded")
    for days, held in ((400, {"tickets_exclusion"}), (160, set())):
        clock.advance(days=days)
        end_retention()
        assert tables_holding("quuxley", EMAIL) == held


def test_erasure_takes_other_spellings_and_only_the_people_who_are_ticked(game, manager):
    for name in ("René Côté", "COTE, Rene", "Rene\u0301 Cote"):
        game.sell(name=name)
    game.sell(name="R. C.", contact="(613) 555-0142")
    game.sell(name="Rene Cote", contact="another@example.org")
    game.sell(name="Renée Cotes")
    path, asked = "/o/branch-85/personal-data/", {"name": "rene cote", "contact": "6135550142"}
    people = manager.pages.post(path, asked).context["people"]
    assert [one["is_sure"] for one in people] == [True] * 4 + [False]
    by_name = manager.pages.post(path, {"name": "rene cote", "erase": "", "shown": ""})
    assert "tick their records" in by_name.text
    take = [one["value"] for one in people if one["is_sure"]]
    manager.pages.post(path, asked | {"erase": "", "shown": "", "take": take})
    left = game.lottery.sales.exclude(buyer__name="").order_by("pk")
    assert [sale.buyer.name for sale in left] == ["Rene Cote", "Renée Cotes"]
    assert tables_holding("6135550142") == set()

    game.sell(name="René Côté", contact="third@example.org")
    people = manager.pages.post(path, {"name": "rene cote"}).context["people"]
    assert [one["is_sure"] for one in people] == [False, False]
    only = [{"name": "René Côté", "contact": "third@example.org"}]
    assert (
        ok(privacy(manager, "erase", {"name": "rene cote", "only": only}))["erased"]["sales"] == 1
    )
    assert tables_holding("another@") == {"tickets_buyer"}


def test_a_roll_seller_with_no_account_is_held_and_said_to_be_kept(game, manager, outsider):
    issue(game, register(game), name="Sample Côté")
    who = {"name": "cote sample"}
    [held] = ok(privacy(manager, "export", who))["as_a_seller"]
    assert (held["email"], held["ranges"][0]["tickets"]) == ("", "red 004001–004100")
    assert ok(privacy(outsider, "export", who))["as_a_seller"] == []
    assert "Kept with the books" in manager.pages.post("/o/branch-85/personal-data/", who).text
    page = manager.pages.post("/o/branch-85/personal-data/", who | {"erase": ""}, follow=True)
    assert "Nothing was erased" in page.text and "name stays for good" in page.text
    game.sell(name="Sample Côté")
    page = manager.pages.post("/o/branch-85/personal-data/", who | {"erase": ""}, follow=True)
    assert "except for the records that have to be kept" in page.text
