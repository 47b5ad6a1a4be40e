import re

from playwright.sync_api import expect

from tests.browser.test_show import on_stage, watch
from tests.support.browser import TV, screenshot
from tests.support.lotteries import WITNESSES, start_game


def test_console_tv_and_phone_follow_a_night_with_a_forfeit(device, manager, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(200)
    screens = tv, phone = watch(device, "tv/", size=TV), watch(device, "")
    phone.get_by_label("Ticket number").fill("42")

    game.step("close")
    on_stage(screens, "Tickets in the draw: 200")
    screenshot(tv, "tv-sealed")

    game.step("draw", number="117")
    on_stage(screens, "E 117")
    expect(tv.get_by_role("timer")).to_have_text(re.compile(r"1[345]:\d\d"))
    expect(phone.locator("#announcer")).to_contain_text("The ticket drawn is. E 117")
    screenshot(tv, "tv-drawn")
    screenshot(phone, "public-drawn")

    clock.advance(minutes=16)
    game.step("forfeit")
    on_stage(screens, "Not claimed in time")
    screenshot(tv, "tv-forfeited")

    game.step("draw", number="42")
    on_stage(screens, "E 42")
    game.step("claim", name="Sample Winner")
    on_stage(screens, "We have a winner")
    game.step("pick", envelope=12)
    on_stage(screens, "Envelope 12")
    game.step("reveal", card="QH", witnesses=WITNESSES)
    on_stage(screens, "Queen of hearts")
    on_stage(screens, "Weekly prize: $200.00")
    for screen in screens:
        expect(screen.locator("[data-card=QH]")).to_have_class("gone")
    expect(phone.locator(".results")).to_contain_text("E 117 · Not claimed in time")
    expect(phone.locator(".results")).to_contain_text("Weekly prize $200.00")
    expect(phone.get_by_label("Ticket number")).to_have_value("42")
    screenshot(tv, "tv-turned")
