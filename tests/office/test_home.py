"""Home's list of things to do, and a menu that offers only what the lottery uses."""

import re
from html import unescape

from lottery.weeks.models import Lottery
from tests.support.lotteries import SOFTWARE, ok, start_game
from tests.support.paper import enter, issue, post_as, register, take_back
from tickets.orders.payments import confirm_payment
from tickets.orders.placing import place_order
from tickets.orders.terms import set_terms

HOME = "/staff/legion/"
FOR_A_TILL = {"Till", "Printing", "Volunteers"}
FOR_ORDERS = {"Online orders"}


def links(person, pattern, path=HOME):
    part = re.search(pattern, person.pages.get(path).text, re.S)[0]
    return [unescape(words) for words in re.findall(r"<a [^>]*>([^<]+)</a>", part)]


def to_do(person):
    return links(person, "To do now.*?</section>")


def menu(person):
    return set(links(person, '<nav class="menu".*?</nav>'))


def test_a_new_lottery_is_offered_both_the_till_and_paper(game, manager):
    assert to_do(manager)[:2] == ["Sell tickets", "Register a roll"]
    assert menu(manager) >= FOR_A_TILL
    assert not menu(manager) & {"Paper rolls", *FOR_ORDERS}


def test_a_pub_with_one_roll_meets_neither_the_till_nor_orders(game, manager, seller):
    register(game, on_sale=True)
    assert to_do(manager)[0] == "Run the draw night"
    assert "Sell tickets" not in to_do(manager)
    assert "Paper rolls" in menu(manager)
    assert not menu(manager) & (FOR_A_TILL | FOR_ORDERS)
    assert "Till" in menu(seller)
    assert "Till" in links(manager, "<main.*</main>", f"{HOME}all-settings/")

    game.sell()
    assert menu(manager) >= FOR_A_TILL


def test_a_spare_roll_in_stock_leaves_the_till_in_place(game, manager):
    register(game)
    assert to_do(manager)[0] == "Sell tickets"


def test_a_pub_with_free_slips_is_asked_to_count_them(manager):
    free = [{"tickets": 1, "price": "0.00"}]
    start_game(manager, preset="australia-pub", prices=free, rules={"slips": True})
    assert to_do(manager)[0] == "Count the slips"
    assert not {"Sell tickets", "Register a roll"} & set(to_do(manager))


def test_orders_and_envelopes_are_in_the_menu_only_when_used(manager):
    start_game(manager, rules=SOFTWARE)
    assert not menu(manager) & {"Envelopes", *FOR_ORDERS}
    Lottery.objects.update(takes_orders=True)
    assert menu(manager) >= FOR_ORDERS


def test_a_count_waits_for_someone_other_than_its_counter(game, manager, host):
    register(game, on_sale=True)
    ok(enter(game, "4001", "4001", "5.00"), 201)
    assert "Check and sign" in to_do(host)
    assert "Check and sign" not in to_do(manager)


def test_the_tills_cash_is_asked_for_after_the_night_until_it_is_counted(game, manager):
    game.sell()
    assert "Count the cash" not in to_do(manager)
    game.play_week("7H", tickets=1)
    assert to_do(manager)[1:3] == ["Pay prizes", "Count the cash"]
    count = {"takings": 1000, "counted": "10"}
    manager.pages.post(f"{HOME}cash/sellers/{manager.user.pk}/", count)
    assert "Count the cash" not in to_do(manager)


def test_a_flagged_sale_is_put_to_a_manager(game, manager, host):
    ok(game.post(f"sales/{game.sell()['id']}/flag", {"reason": "Rung up twice"}))
    assert "Void or keep" in to_do(manager)
    assert "Void or keep" not in to_do(host)


def test_unpaid_orders_and_refunds_are_listed(game, manager):
    terms = {"takes_orders": True, "transfer_to": "pay@x.example", "by": manager.actor}
    set_terms(lottery=game.lottery, **terms)
    buyer = {"name": "Sample Buyer", "email": "buyer@x.example", "of_age": True}
    order = place_order(lottery=game.lottery, bundle=1, **buyer)
    assert "See the orders" in to_do(manager)
    confirm_payment(lottery=game.lottery, reference=order.reference, amount=700, by=manager.actor)
    assert "See the orders" not in to_do(manager)
    assert "Buyers are owed $2.00." in manager.pages.get(HOME).text


def test_each_seller_is_asked_for_until_their_own_cash_is_counted(game, manager, seller, host):
    def asked():
        found = re.search("been counted: (.*?)\\.<", manager.pages.get(HOME).text)
        return found and found[1]

    ok(take_back(game, issue(game, register(game)), "4001", takings="5"))
    ok(post_as(seller, game, "sales", {"bundle": 3}), 201)
    assert asked() == "Sample Walker ($5.00)"
    game.play_week("7H", tickets=1)
    ok(game.post("cash-ups", {"seller": manager.user.pk, "counted": "5"}), 201)
    game.sell(), ok(post_as(host, game, "sales", {"bundle": 3}), 201)
    assert set(asked().split(", ")) == {"Sample seller ($10.00)", "Sample Walker ($5.00)"}


def test_a_seller_is_told_that_their_flagged_sale_was_kept(game, seller):
    sale = ok(post_as(seller, game, "sales", {"bundle": 3}), 201)["id"]
    ok(post_as(seller, game, f"sales/{sale}/flag", {"reason": "Rung up twice"}))
    ok(game.post(f"sales/{sale}/keep"))
    for page in ("", "till/", f"sales/{sale}/", f"cash/sellers/{seller.user.pk}/"):
        assert "a manager kept" in seller.pages.get(HOME + page).text


def test_a_cancelled_game_has_no_jackpot_and_says_where_it_went(game, manager):
    game.play_week("7H", tickets=11)
    ok(game.post("cancel", {"jackpot_to": "beneficiary", "reason": "The hall closed"}))
    home = manager.pages.get(HOME).text
    assert 'huge">$0.00<' in home and "The jackpot of $16.50 went to the beneficiary." in home
    assert "$16.50" not in manager.pages.get("/o/branch-85/").text


def test_the_bank_and_a_weeks_money_each_mark_their_tab(game, manager):
    for page, tab in (("bank/upload/", "Money"), ("weeks/1/", "Overview")):
        tabs = re.search("books-tabs.*?</nav>", manager.pages.get(f"{HOME}books/{page}").text, re.S)
        assert re.findall(r'aria-current="true">(\w+)', tabs[0]) == [tab]
