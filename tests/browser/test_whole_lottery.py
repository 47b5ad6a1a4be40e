"""From set-up to the ace, through the pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_till import sell
from tests.support.browser import screenshot
from tests.support.lotteries import Game


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def check_card(page, card):
    page.get_by_role("radio", name=card).check()
    page.get_by_label("First witness").fill("Sample One")
    page.get_by_label("Second witness").fill("Sample Two")
    press(page, "Check the card")
    expect(page.get_by_role("heading", name=f"Is it the {card}?")).to_be_visible()


def turn_the_last_card(page, game, card):
    """The steps before the card are the same as in `run_night`, so the API takes them."""
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=3)
    page.goto(f"/staff/{game.slug}/night/")
    check_card(page, card)
    press(page, "Yes, announce it")


def run_night(page, ticket, envelope, card):
    def look(name):
        screenshot(page, f"night-{name}")

    go(page, "Draw night")
    look("on-sale")
    press(page, "Close sales")
    expect(page.get_by_role("heading", name="Count up, then seal")).to_be_visible()
    look("closed")
    press(page, "Seal the draw")
    page.get_by_label("Number on the stub").fill(ticket)
    look("sealed")
    press(page, "Announce this ticket")
    page.get_by_label("Winner's name").fill("Sample Winner")
    page.get_by_label("They have no receipt").check()
    page.get_by_label("Proof of age").select_option("passport")
    look("drawn")
    press(page, "Record the claim")
    page.get_by_role("radio", name=envelope, exact=True).check()
    look("claimed")
    press(page, "Pick this envelope")
    look("picked")
    check_card(page, card)
    look("confirm")
    press(page, "Yes, announce it")


def test_a_lottery_is_played_from_set_up_to_the_ace(device, manager):
    page = device(manager)
    page.goto("/")
    screenshot(page, "no-lottery-yet")
    go(page, "Set up a lottery")
    page.get_by_role("link", name="Atlantic Canada").click()
    page.get_by_label("Name of the lottery").fill("Friday Ace")
    page.get_by_label("Prices", exact=True).fill("1 for $5\n3 for 12")
    expect(page.locator("#preview")).to_contain_text("Tickets are 1 for $5.00 or 3 for $12.00.")
    page.get_by_label("Jackpot, % of sales").fill("90")
    page.get_by_label("The minimum age and the help line").check()
    press(page, "Put tickets on sale")
    expect(page.get_by_role("alert")).to_contain_text("The shares add up to 110% of sales")
    page.get_by_label("Jackpot, % of sales").fill("30")
    expect(page.locator("#preview")).to_contain_text("30% for the jackpot")
    screenshot(page, "set-up")
    press(page, "Put tickets on sale")
    screenshot(page, "lottery-home")

    go(page, "Sell tickets")
    sell(page)
    expect(page.get_by_role("heading", name="Sold: E 1–3")).to_be_visible()
    run_night(page, "2", "17", "7 of hearts")
    expect(page.get_by_role("heading", name="Week 1 is settled")).to_be_visible()
    screenshot(page, "night-settled")
    go(page, "Pay the weekly prize")
    expect(page.get_by_role("heading", name="Pay $2.40")).to_be_visible()
    screenshot(page, "prize")
    press(page, "Record the payment")
    go(page, "Receipt to sign")
    screenshot(page, "prize-receipt")

    go(page, "Till")
    sell(page, "1 ticket")
    expect(page.get_by_role("heading", name="Sold: E 4")).to_be_visible()
    turn_the_last_card(page, Game(manager, "friday-ace"), "ace of spades")
    expect(page.get_by_role("heading", name="The jackpot is won!")).to_be_visible()
    screenshot(page, "night-won")
    go(page, "Pay the jackpot")
    # 30% of $12 and of $5.
    expect(page.get_by_role("heading", name="Pay $5.10")).to_be_visible()

    buyer = device()
    buyer.goto("/")
    screenshot(buyer, "welcome")
    buyer.goto("/l/friday-ace/")
    expect(buyer.get_by_role("main")).to_contain_text("$5.10")


@pytest.mark.slow
def test_a_one_pot_game_is_set_up_without_a_script_and_played(device, manager):
    page = device(manager, java_script_enabled=False)
    page.goto("/o/branch-85/new/")
    go(page, "United States")
    page.get_by_role("link", name="Queen of Hearts").click()
    page.get_by_label("Name of the lottery").fill("One Pot")
    page.get_by_label("Time zone").select_option("America/Chicago")
    page.get_by_label("Prices", exact=True).fill("3 for 1000")
    expect(page.get_by_label("Prize 4: what wins it")).to_be_hidden()
    page.get_by_label("Prize 3: what wins it").select_option(label="Any card that misses")
    expect(page.get_by_label("Prize 4: what wins it")).to_be_visible()
    page.get_by_label("Prize 3: how much", exact=True).fill("50")
    page.get_by_label("Prize 3: paid from").select_option(label="the pot")
    page.get_by_label("Part 1: how much", exact=True).fill("80")
    page.get_by_label("Part 1: how much if absent").fill("")
    page.get_by_label("Part 2: who gets it").select_option(label="The beneficiary")
    expect(page.get_by_label("Gambling help line")).to_have_value(re.compile("1-800-MY-RESET"))
    page.get_by_label("Minimum age", exact=True).fill("21")
    page.get_by_label("The minimum age and the help line").check()
    press(page, "Put tickets on sale")
    expect(page.get_by_text("Your lottery is set up")).to_be_visible()

    game = Game(manager, "one-pot")
    game.sell(bundle=3)
    page = device(manager)
    page.goto("/staff/one-pot/rules/")
    screenshot(page, "one-pot-rules")
    game.step("close")
    game.turn("7H")
    page.goto("/staff/one-pot/night/")
    expect(page.get_by_role("heading", name="Week 1 is settled")).to_be_visible()
    game.sell(bundle=3)
    turn_the_last_card(page, game, "queen of hearts")
    go(page, "Pay the jackpot")
    # 80% of two weeks' $1,000, less the miss's $50.
    expect(page.get_by_role("heading", name="Pay $1,560.00")).to_be_visible()
    assert game.get("books")["beneficiary"] == "390.00"
