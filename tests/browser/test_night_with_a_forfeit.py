import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_whole_lottery import press
from tests.support.browser import LAPTOP, TV, screenshot
from tests.support.lotteries import start_game
from tests.support.screens import on_stage, watch


@pytest.mark.slow
def test_console_tv_and_phone_follow_a_night_with_a_forfeit(device, manager, host, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(200)
    screens = tv, phone = watch(device, "tv/", size=TV), watch(device, "")
    phone.get_by_label("Ticket number").fill("42")

    console = device(host, LAPTOP)
    console.goto("/staff/legion/night/")
    press(console, "Close sales")
    on_stage(screens, "Sales are closed")
    press(console, "Seal the draw")
    on_stage(screens, "Tickets in the draw: 200")
    screenshot(tv, "tv-sealed")

    console.get_by_label("Number on the stub").fill("117")
    press(console, "Announce this ticket")
    on_stage(screens, "E 117")
    expect(tv.get_by_role("timer")).to_have_text(re.compile(r"1[345]:\d\d"))
    expect(phone.locator("#announcer")).to_contain_text("The ticket drawn is: E 117")
    screenshot(tv, "tv-drawn")
    screenshot(phone, "public-drawn")

    clock.advance(minutes=16)
    console.reload()
    console.once("dialog", lambda dialog: dialog.accept())
    console.get_by_role("button", name="Forfeit").first.click()
    on_stage(screens, "Not claimed in time")
    screenshot(tv, "tv-forfeited")

    console.get_by_label("Number on the stub").fill("42")
    press(console, "Announce this ticket")
    on_stage(screens, "E 42")
    console.get_by_label("Winner's name").fill("Sample Winner")
    console.get_by_label("They have no receipt").check()
    console.get_by_label("Proof of age").select_option("passport")
    press(console, "Record the claim")
    on_stage(screens, "We have a winner")
    console.get_by_role("radio", name="12", exact=True).check()
    press(console, "Pick this envelope")
    on_stage(screens, "Envelope 12")
    console.get_by_role("radio", name="queen of hearts").check()
    console.get_by_label("First witness").fill("Sample One")
    console.get_by_label("Second witness").fill("Sample Two")
    press(console, "Check the card")
    press(console, "Yes, announce it")
    expect(console.get_by_role("heading", name="Week 1 is settled")).to_be_visible()
    on_stage(screens, "Queen of hearts")
    on_stage(screens, "Weekly prize: $200.00")
    for screen in screens:
        expect(screen.locator("[data-card=QH]")).to_have_class("gone")
    expect(phone.locator(".results")).to_contain_text("E 117 · Not claimed in time")
    expect(phone.locator(".results")).to_contain_text("Weekly prize $200.00")
    expect(phone.get_by_label("Ticket number")).to_have_value("42")
    screenshot(tv, "tv-turned")
