"""A lost phone, a pot that waits a week, and a knockout."""

import re

import pytest
from playwright.sync_api import expect

from games.tables import deadlines
from games.tables.models import Table
from tests.browser.test_card_games import SMALL_TV, button, phone_of, settled
from tests.games.tables import EVENTS, Sitting, allow_stakes
from tests.games.test_pages import GAMES
from tests.support.browser import screenshot
from tests.support.lotteries import ok


def test_a_lost_phones_seat_goes_to_a_new_one_in_mid_game(device, host, stack):
    stack("2S 9H 5D 7C")
    names = ["Christopher M", "Christopher W"]
    table = Sitting(host, "", turn_seconds=None)
    for name in (*names, "Ann", "Ben"):
        table.join(name)
    lost = phone_of(device, table.deal(), names[0])
    console = device(host)
    console.goto(f"{GAMES}tables/{table.code}/")
    console.get_by_text("Hand a seat to a new phone").click()
    button(console, f"Code for {names[0]}").click()
    code = console.locator(".offer-code .code").inner_text()
    screenshot(console, "games-seat-code")

    new = device()
    new.goto("/play/")
    new.get_by_label("The table’s code").fill(code)
    button(new, "Find the table").click()
    screenshot(new, "games-new-phone")
    button(new, "Take the seat").click()
    new.locator("#peek").hover()
    new.mouse.down()
    expect(new.locator("#peek use[href$='-2S']")).to_be_attached()
    expect(lost.get_by_text("has gone to another phone")).to_be_visible()
    expect(console.locator(".offer-code")).to_have_count(0)
    assert new.locator(".seat .name").evaluate_all(
        "all => all.every((each) => each.scrollWidth <= each.clientWidth)"
    )
    ok(table.press("remove", seat=4))
    expect(new.locator("#notice")).to_contain_text("So the round is dealt afresh")
    settled(new, "games-removal")


def test_a_carried_pot_is_won_a_week_after_its_table_idled_out(device, manager, clock, stack):
    stack("4S 4H", "2S 9H")
    allow_stakes(manager)
    rules = {"stake": "2", "lives": 1, "last_tie": "carry"}
    Sitting(manager, "Ann Ben", rules=rules).deal().all_stand()
    clock.advance(days=7)
    deadlines.expire_idle_tables()
    console = device(manager)
    console.goto(GAMES)
    expect(console.get_by_text(re.compile("4.00 is waiting"))).to_be_visible()
    table = Sitting(manager, "Cat Dev", rules=rules)
    console.get_by_role("link", name="Table 1").click()
    button(console, "Play for it here").click()
    expect(console.locator(".terms")).to_contain_text("4.00 is carried over")
    table.deal().all_stand()
    expect(console.get_by_role("heading", name=re.compile("Dev wins .*8.00"))).to_be_visible()
    console.get_by_role("link", name=re.compile("^Card games, ")).click()
    expect(console.locator("#settle li")).to_have_text(
        [
            re.compile(r"carried pot pays Dev\s.*4.00", re.S),
            re.compile(r"Cat pays Dev\s.*2.00", re.S),
        ]
    )
    console.get_by_text("Each game").click()
    screenshot(console, "games-settling-up")


@pytest.mark.slow
def test_a_knockouts_winners_meet_at_a_final_on_the_tv(device, host, stack):
    stack("2S 9H", "9S 2H", "9S 2H")
    key = ok(host.api.post(EVENTS, {"name": "Sample Cup", "knockout": True}), 201)["key"]
    one, two = (
        Sitting(host, names, event=key, rules={"lives": 1}, turn_seconds=None)
        for names in ("Ann Ben", "Cat Dev")
    )
    tv = device(size=SMALL_TV)
    tv.clock.install()
    tv.goto(f"/play/events/{key}/tv/")
    ben = phone_of(device, one, "Ben")
    one.deal().all_stand()
    expect(tv.locator(".final strong")).to_have_text(["Ben"])
    screenshot(tv, "games-knockout-tv")
    two.deal().all_stand()

    console = device(host)
    console.goto(f"{GAMES}events/{key}/")
    button(console, "Open the final on phones").click()
    ben.get_by_role("link", name="You are in the final").click()
    button(ben, "Accept and play").click()
    expect(ben.get_by_role("heading", name="You’re in")).to_be_visible()
    phones = {"Ben": one.phones["Ben"], "Cat": two.phones["Cat"]}
    final = Sitting.at(host, Table.objects.get(is_final=True).code, phones).accept().deal()
    expect(tv.locator(".seat .name")).to_have_text(["Ben", "Cat"])
    expect(tv.locator("html")).to_have_attribute("data-feed", "live")
    final.all_stand()
    expect(tv.locator("#notice")).to_have_text("Ben is the champion!")
    settled(tv, "games-final-tv")
    tv.clock.fast_forward(13_000)
    expect(tv.locator(".champion")).to_have_text("Ben")
    screenshot(tv, "games-champion-tv")
