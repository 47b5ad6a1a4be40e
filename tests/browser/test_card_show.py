import pytest
from playwright.sync_api import expect

from tests.browser.test_card_games import SMALL_TV, button, caught_up, phone_of, state
from tests.games.tables import Sitting
from tests.support.browser import MOTION
from tests.support.lotteries import ok

# Notes each different sight of the table, and counts the sounds that are started.
WATCH = """() => {
    window.sights = [];
    window.sounds = 0;
    const start = AudioScheduledSourceNode.prototype.start;
    AudioScheduledSourceNode.prototype.start = function (at) { sounds++; start.call(this, at); };
    new MutationObserver(() => {
        const count = (what) => document.querySelectorAll(what).length;
        const sight = [count(".cut .up"), count(".seat.won"), count(".confetti")].join(" ");
        if (sight !== sights[sights.length - 1]) sights.push(sight);
    }).observe(document.getElementById("game"), { subtree: true, childList: true });
}"""


@pytest.mark.slow
def test_the_tv_sounds_turns_the_cut_card_by_card_and_then_shows_the_leaders(device, host, stack):
    stack("5S 5H", "9S 9H", "KS 2H")
    table = Sitting(host, "Ann Ben", rules={"lives": 1, "last_tie": "cut"}, turn_seconds=None)
    ben = phone_of(device, table.deal(), "Ben", reduced_motion=MOTION)
    tv = device(size=SMALL_TV, reduced_motion=MOTION)
    tv.goto(f"/play/{table.code}/tv/")
    caught_up(tv, ben)
    for page in (tv, ben):
        page.evaluate(WATCH)
    if button(tv, "Turn the sound on").is_visible():
        button(tv, "Turn the sound on").click()
    expect(button(tv, "Turn the sound off")).to_be_visible()
    before = tv.evaluate("sounds")
    ok(table.move("Ann", "stand"))
    tv.wait_for_function("before => sounds > before", arg=before)
    ok(table.press("mute"))
    expect(button(tv, "Muted by the host")).to_be_disabled()
    before = tv.evaluate("sounds")

    ok(table.move("Ben", "stand"))
    expect(ben.locator(".cut").first).to_be_attached()
    assert ben.locator("#knocked-out").is_hidden()
    for page in (tv, ben):
        expect(page.locator("#headline")).to_have_text("Ann wins!")
    cuts = ["0 0 0", "1 0 0", "2 0 0", "1 0 0", "2 0 0"]
    assert tv.evaluate("sights")[:6] == [*cuts, "2 1 1"]
    assert ben.evaluate("sights") == [*cuts, "2 1 0"]
    assert tv.evaluate("sounds") == before
    expect(tv.get_by_role("table", name="Leaderboard")).to_contain_text("Ann")


def test_next_round_never_comes_under_a_finger_that_is_peeking(device):
    phone = device()
    phone.goto("/play/new/pub/")
    phone.get_by_label("Bots").fill("1")
    button(phone, "Start").click()
    button(phone, "Stand").click()
    phone.locator("#peek").hover()
    phone.mouse.down()
    expect(phone.locator("#next-round")).to_be_visible()
    expect(phone.locator("#next-round")).to_be_disabled()
    assert phone.locator("#peek:hover").count() == 1
    phone.mouse.up()
    button(phone, "Next round").click()
    expect(phone.locator("#round")).to_have_text("Round 2")
    assert state().state.score.round >= 2
