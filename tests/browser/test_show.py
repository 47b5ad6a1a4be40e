"""The TV and a buyer's phone, following a night."""

import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from draws.results.tonight import SUSPENSE
from tests.support.browser import LAPTOP, MOTION, TV, screenshot
from tests.support.lotteries import SOFTWARE, WITNESSES, ok, start_game
from tests.support.screens import listen, on_stage, watch

DICE = "31415926535897932384"


def test_sales_reach_a_phone_through_the_feed_alone(device, manager, clock):
    soon = (datetime.now().astimezone() + timedelta(days=3)).date().isoformat()
    game = start_game(manager, schedule={"repeat": "weekly", "first_day": soon, "time": "20:00"})
    for card in ("7H", "KS", "10D"):
        game.play_week(card, tickets=100)
    clock.advance(minutes=5)
    phone = watch(device, "", color_scheme="dark", reduced_motion=MOTION)
    tv = watch(device, "tv/", size=TV)
    fetched = []
    phone.on("request", lambda request: fetched.append(request.url))
    game.sell(1000)
    for screen in (phone, tv):
        expect(screen.locator("#jackpot")).to_have_text("$1,950")
        expect(screen.get_by_role("timer")).to_have_text(re.compile(r"\d+ d \d+ h"))
    expect(phone.locator(".odds")).to_contain_text("1 in 49,000")
    expect(phone.get_by_text("Your ticket is drawn first")).to_be_visible()
    assert [url for url in fetched if "/l/" in url] == []
    screenshot(phone, "public-phone")
    screenshot(tv, "tv-selling")
    phone.set_viewport_size(LAPTOP)
    phone.emulate_media(color_scheme="light")
    screenshot(phone, "public-laptop")


def test_first_visit_is_under_100_kb(device, game):
    for card in ("2C", "3C", "4C", "5C", "6C", "7C"):
        game.play_week(card, tickets=1)
    page = watch(device, "")
    sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize || 0)")
    assert 20_000 < sum(sizes) < 100_000


def test_dice_appear_as_they_fall_beside_the_seal(device, manager):
    game = start_game(manager, rules=SOFTWARE | {"ticket_method": "dice"})
    game.sell(50)
    tv = watch(device, "tv/", size=TV)
    seal = game.step("close")["seal"]
    on_stage([tv], f"{seal[:8]} {seal[8:16]}")
    code = tv.get_by_alt_text("QR code of the seal")
    expect(code).to_have_attribute("src", re.compile(seal))
    expect(code).not_to_have_js_property("naturalWidth", 0)
    for fallen in (DICE[:3], DICE[:2], DICE):
        game.step("dice", dice=fallen)
        expect(tv.locator(".dice")).to_have_text(fallen)
    screenshot(tv, "tv-dice")
    drawn = game.step("draw", dice=DICE)["attempts"][0]["number"]
    expect(tv.locator(".stage-ticket")).to_have_text(f"E {drawn}")
    game.step("claim", name="Sample Winner")
    pick = game.step("pick", envelope=1)["attempts"][0]["seal"]
    on_stage([tv], pick[:8])
    screenshot(tv, "tv-picked")


def test_card_turns_on_the_servers_clock_and_nothing_gives_it_away(device, game):
    game.sell(100)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=12)
    tv, phone = watch(device, "tv/", reduced_motion=MOTION, size=LAPTOP), device()
    phone.add_init_script("const real = Date.now; Date.now = () => real() + 3600e3;")
    phone.goto("/l/legion/")
    check = watch(device, "check/?ticket=1")
    on_stage([tv, phone], "Envelope 12")
    check.evaluate(
        """() => new MutationObserver(() => {
            if (document.querySelector("#verdicts").textContent.includes("Jackpot ·")) {
                window.toldAt ||= Date.now();
            }
        }).observe(document.querySelector("#verdicts"), { childList: true, subtree: true })"""
    )
    phone.evaluate(
        """() => {
            window.seen = [];
            new MutationObserver(() => seen.push([
                document.body.dataset.scene,
                document.querySelectorAll(".gone, .face, .results .badge.success").length > 0,
            ])).observe(document.body, { attributeFilter: ["data-scene"] });
        }"""
    )
    [turn] = game.step("reveal", card="AS", witnesses=WITNESSES)["attempts"]
    on_stage([tv, phone], "The jackpot is won!")
    # The confetti falls for ever.
    tv.emulate_media(reduced_motion="reduce")
    tv.set_viewport_size(TV)
    expect(check.get_by_text("Jackpot ·")).to_be_visible()
    turns_at = datetime.fromisoformat(turn["revealed_at"]) + SUSPENSE
    assert check.evaluate("toldAt") / 1000 > turns_at.timestamp() - 0.5
    expect(phone).to_have_title(re.compile("Jackpot won"), timeout=15000)
    seen = phone.evaluate("seen")
    assert seen[-2:] == [["suspense", False], ["won", True]]
    expect(phone.locator("#announcer")).to_contain_text("Jackpot: $150.00")
    expect(phone.locator(".results")).to_contain_text("Jackpot won")
    screenshot(tv, "tv-won")
    screenshot(phone, "public-won")


def test_each_step_and_notice_of_a_night_is_read_out_once(device, manager, clock):
    game = start_game(manager, rules={"claim_minutes": 15})
    game.sell(100)
    tv, phone = watch(device, "tv/", size=TV), watch(device, "check/?ticket=1")
    listen(tv)
    listen(phone)
    game.step("close")
    on_stage([tv], "The draw is sealed")
    game.step("set-aside", series="E", number="900")
    expect(tv.get_by_text("Stub set aside")).to_be_visible()
    screenshot(tv, "tv-notice")
    game.draw()
    on_stage([tv], "The ticket drawn is")
    expect(phone.locator("#announcer")).not_to_be_empty()
    ok(game.post("suspend", {"reason": "Fire alarm"}))
    expect(tv.locator(".jackpot")).to_contain_text("Fire alarm")
    screenshot(tv, "tv-suspended")
    assert [re.sub(r"1[45]:\d\d", "15:00", line) for line in tv.evaluate("said")] == [
        "The draw is sealed. Tickets in the draw: 100.",
        "Stub set aside · Stub E 900 came out of the drum but isn't in the draw. It was set aside.",
        "The ticket drawn is: E 1. Time left to claim 15:00.",
        "This lottery is suspended. Fire alarm.",
    ]
    expect(phone.locator("#announcer")).to_contain_text("The lottery is suspended")
    heard, _suspended = phone.evaluate("said")
    assert heard.startswith("Your ticket was drawn! E 1 Week 1.") and "Claim it by" in heard


def test_must_go_night_goes_on_after_a_miss(device, manager, clock):
    rules = {"must_go_week": 1, "consolation": "25.00", "absent_percent": "50"}
    game = start_game(manager, rules=rules)
    game.play_week("2C")
    clock.advance(minutes=5)
    tv = watch(device, "tv/", size=TV)
    on_stage([tv], "Consolation prize: $25.00 Another ticket will be drawn.")
    screenshot(tv, "tv-miss")
    expect(tv.get_by_text("It must be won at this draw")).to_be_visible()
    game.draw()
    expect(tv.locator(".stage-ticket")).to_have_text("E 2")
    expect(tv.locator(".face")).to_have_count(0)
    game.step("claim", name="Sample Winner", absent=True)
    game.step("pick", envelope=2)
    game.step("reveal", card="AS", witnesses=WITNESSES)
    clock.advance(seconds=10)
    tv.reload()
    on_stage([tv], "Jackpot: $7.50 The winner isn't here. A winner who is here takes $15.00.")
    screenshot(tv, "tv-absent")


def test_french_reaches_the_page_the_stage_and_live_figures(device, game):
    game.sell(1000)
    page = watch(device, "")
    page.get_by_role("link", name="Français").click()
    expect(page.get_by_role("heading", name="Ai-je gagné")).to_be_visible()
    expect(page.get_by_text("traduite automatiquement")).to_be_visible()
    game.sell(1)
    game.step("close")
    on_stage([page], "Billets en jeu : 1 001")
    expect(page.locator("#jackpot")).to_have_text("1 501,50 $")
    screenshot(page, "public-french")
    page.goto("/l/legion/results/")
    expect(page.get_by_role("heading", name="Tous les résultats")).to_be_visible()


def test_the_tv_celebrates_at_the_card_and_then_goes_on_to_the_runners_up(device, manager, clock):
    game = start_game(manager, rules={"prize_table": [{"for": "runner_up", "amount": "10.00"}] * 2})
    game.play_week("AS")
    clock.advance(minutes=1)
    tv = watch(device, "tv/", size=TV)
    on_stage([tv], re.compile("The jackpot is won!.*15.00.*A runner-up will be drawn next", re.S))
    screenshot(tv, "tv-won-before-runners-up")
    game.draw()
    on_stage([tv], re.compile(r"Runner-up\s+E 2\s+Runner-up prize: \$10.00"))
    screenshot(tv, "tv-runner-up")
    game.step("claim", name="Sample Runner-up")
    on_stage([tv], "A runner-up will be drawn next")
    game.draw()
    game.step("claim", name="Sample Runner-up")
    on_stage([tv], re.compile(r"The jackpot is won!.*E 2: \$10.00.*E 3: \$10.00", re.S))
    screenshot(tv, "tv-won-with-runners-up")
