"""From set-up to the ace, through the pages alone."""

from playwright.sync_api import expect

from tests.browser.test_till import sell
from tests.support.browser import screenshot


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def run_night(page, ticket, envelope, card, shots):
    def look(name):
        if shots:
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
    page.get_by_role("radio", name=card).check()
    page.get_by_label("First witness").fill("Sample One")
    page.get_by_label("Second witness").fill("Sample Two")
    look("picked")
    press(page, "Check the card")
    expect(page.get_by_role("heading", name=f"Is it the {card}?")).to_be_visible()
    look("confirm")
    press(page, "Yes, announce it")


def test_a_lottery_is_played_from_set_up_to_the_ace(device, manager, auditor):
    page = device(manager)
    page.goto("/")
    screenshot(page, "no-lottery-yet")
    go(page, "Set up a lottery")
    screenshot(page, "presets")
    page.get_by_role("link", name="Atlantic Canada").click()
    page.get_by_label("Name of the lottery").fill("Friday Ace")
    page.get_by_label("Prices").fill("1 for $5\n3 for 12")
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
    run_night(page, "2", "17", "7 of hearts", shots=True)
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
    run_night(page, "4", "3", "ace of spades", shots=False)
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
