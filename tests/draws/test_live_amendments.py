"""Amending the week that is on sale, and declaring it must-go."""

from django.urls import reverse

from draws.proof.verifier import verify
from lottery.journal.store import proof_text
from tests.office.test_setting_up import submit
from tests.support.books import audit_lottery
from tests.support.lotteries import Game, ok, refused
from tests.support.paper import issue, register

PAGE = "/staff/legion/rules/must-go/"
DEARER = {"prices": [{"tickets": 1, "price": "7.00"}]}


def amend(game, week, rules):
    return game.post("amendments", {"from_week": week, "rules": rules, "reason": "Sample"})


def why_not(game, week, rules):
    return refused(amend(game, week, rules), "invalid", 400)["detail"]


def assert_sound(game):
    assert audit_lottery(game.lottery) == []
    assert verify(proof_text(game.lottery).encode()).problems == []


def test_the_live_week_is_amended_while_no_ticket_stands(game):
    sale = game.sell()
    assert "has sold tickets" in why_not(game, 1, DEARER)
    ok(game.post(f"sales/{sale['id']}/void", {"reason": "Sample"}))
    ok(amend(game, 1, DEARER), 201)
    assert game.play_week("2C")["weekly_prize"] == "14.00"
    assert "already gone on sale" in why_not(game, 1, {"weekly_percent": "10"})
    split = [{"to": "winner", "percent": "50"}, {"to": "beneficiary"}]
    ok(amend(game, 2, {"winner_percent": "90"}), 201)
    ok(amend(game, 2, {"pot_split": split}), 201)
    assert game.play_week("AS")["state"] == "settled"
    assert game.get("books")["jackpot"] == "21.00"
    assert_sound(game)


def test_paper_with_a_seller_may_have_sold(game, manager):
    issue(game, register(game))
    assert "count it in first" in manager.pages.get(reverse("edit-rules", args=["legion"])).text
    assert "may have sold paper" in why_not(game, 1, DEARER)
    assert "Take it back" not in manager.pages.get(PAGE).text
    ok(amend(game, 1, {"must_go_week": 1}), 201)


def test_an_unpaid_order_holds_the_old_prices(shop, game):
    shop.order()
    assert "waiting for payment" in why_not(game, 1, DEARER)


def test_must_go_alone_is_taken_until_sales_close_and_leaves_a_pending_amendment(game, manager):
    game.sell(2)
    ok(amend(game, 3, DEARER), 201)
    assert submit(manager, PAGE).status_code == 302
    sets = [(s["from_week"], s["rules"]["prices"][0]["price"]) for s in game.get("rules")]
    assert sets == [(1, "5.00"), (3, "7.00")]
    assert "be taken back now" in manager.pages.get(PAGE).text
    why_not(game, 1, {"must_go_week": None})
    game.step("close")
    assert [game.turn(card)["state"] for card in ("2C", "AS")] == ["sealed", "settled"]
    assert_sound(game)
    following = Game(manager, ok(game.post("next-game"), 201)["slug"])
    assert following.get("rules")[0]["rules"]["must_go_week"] is None


def test_after_the_close_it_is_next_week_that_is_declared_and_can_be_taken_back(game, manager):
    game.sell()
    before = game.get("rules")
    game.step("close")
    assert "sealed" in why_not(game, 1, {"must_go_week": 1})
    submit(manager, PAGE, miss_prize="25")
    rules = game.get("rules")[-1]["rules"]
    assert (rules["must_go_week"], rules["miss_prize"]) == (2, "25.00")
    assert "already must-go" in str(
        submit(manager, PAGE, take_back="", reason="Twice").context["form"].errors
    )
    assert game.turn("2C")["state"] == "settled"
    assert submit(manager, PAGE, reason="Too soon").status_code == 302
    assert game.get("rules") == before
    assert game.play_week("3C")["state"] == "settled"
    assert_sound(game)


def test_taking_back_must_go_offers_a_reason_that_says_so(game, manager):
    ok(amend(game, 1, {"must_go_week": 1}), 201)
    assert "Week 1 is no longer must-go." in manager.pages.get(PAGE).text
