"""What the console does with a second phone, a stale screen and a mistake."""

import re

from tests.access.crawl import Page
from tests.support.lotteries import start_game
from tests.support.paper import register

NIGHT = "/staff/legion/night/"


def screen(person):
    return re.search(r'name="screen" value="(.*?)"', person.pages.get(NIGHT).text)[1]


def press(person, step, on=None, **fields):
    return person.pages.post(
        NIGHT, {"step": step, "screen": on or screen(person), **fields}, follow=True
    )


def test_a_second_phone_that_is_behind_changes_nothing(game, manager, host):
    game.sell(5)
    game.step("close")
    behind = screen(host)
    press(manager, "draw", number="2")
    page = press(host, "draw", behind, number="3")
    assert "The night had moved on" in page.text
    assert [attempt["number"] for attempt in game.get()["attempts"]] == ["2"]


def test_a_claim_typed_for_a_mistaken_ticket_is_not_given_the_right_one(game, host):
    game.sell(5)
    game.step("close")
    game.draw()
    behind = screen(host)
    game.step("corrections/ticket", attempt=1, number="4", reason="Misread")
    claim = {"name": "Sample Wrong Holder", "age_proof": "passport", "no_receipt": "on"}
    assert "The night had moved on" in press(host, "claim", behind, **claim).text
    assert game.get()["state"] == "drawn"


def test_a_usual_night_of_one_roll_and_a_drum_takes_twelve_presses(manager):
    """From Home to the prize paid. Each press must be on the page that the last one led to."""
    game = start_game(manager, preset="atlantic")
    register(game, on_sale=True)
    presses = {
        "Run the draw night": {},
        "Close sales": {},
        "Enter paper tickets": {},
        "Enter these tickets": {"row0-last": "4120", "counted": "450"},
        "Seal the draw": {},
        "Announce this ticket": {"number": "4077"},
        "Record the claim": {"name": "Sample Winner", "age_proof": "passport"},
        "Pick this envelope": {"envelope": "17"},
        "Check the card": {"card": "7H", "witnesses_0": "Sample A", "witnesses_1": "Sample B"},
        "Yes, announce it": {},
        "Pay the weekly prize": {},
        "Record the payment": {},
    }
    page = manager.pages.get("/staff/legion/")
    for words, typed in presses.items():
        before = re.match(rf"(?s).*<(a|button)\b[^>]*>\s*(?={words})", page.text)[0]
        read = Page(page.request["PATH_INFO"], before)
        tag, given = read.tags[-1]
        if tag == "a":
            page = manager.pages.get(given["href"])
        else:
            form, button = read.forms[-1], {given.get("name", "button"): given.get("value", "")}
            assert not any("data-confirm" in each for each in (given, _last_form(read)))
            page = manager.pages.post(form.action, form.values | typed | button, follow=True)
    assert [(prize["amount"], prize["owed"]) for prize in game.get("prizes")] == [("90.00", "0.00")]


def _last_form(page):
    return [given for tag, given in page.tags if tag == "form"][-1]


def test_a_stub_that_is_not_sealed_offers_two_ways_on(game, host):
    game.sell(5)
    game.step("close")
    page = press(host, "draw", number="99").text
    assert 'value="99"' in page
    assert "a manager corrects the numbers" in page
    assert "Correct the range" not in page
    assert "The stub is set aside" in press(host, "set-aside", number="99").text


def test_the_claim_asks_for_the_code_and_proof_of_age(game, host):
    sale = game.sell(5)
    game.step("close")
    game.draw()
    page = press(host, "claim", name="Sample Winner").text
    assert "Type the code" in page
    assert "old enough" in page
    press(host, "claim", name="Sample Winner", code=sale["code"], age_proof="passport")
    assert game.get()["state"] == "claimed"


def test_a_card_is_not_recorded_until_it_is_confirmed(game, host):
    game.play_week("7H")
    game.sell()
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=2)
    witnesses = {"witnesses_0": "Sample One", "witnesses_1": "Sample Two"}
    assert "ask a manager to correct" in press(host, "reveal", card="7H", **witnesses).text
    assert "Correct week 1" in press(game.manager, "reveal", card="7H", **witnesses).text
    assert "Is it the 8 of hearts?" in press(host, "reveal", card="8H", **witnesses).text
    assert game.get()["state"] == "picked"
    press(host, "reveal", card="8H", confirmed="", **witnesses)
    assert game.get()["previous"]["attempts"][0]["card"] == "8H"


def test_dice_show_as_they_fall_and_then_draw(manager, host):
    game = start_game(manager, rules={"ticket_method": "dice"})
    game.sell(5)
    game.step("close")
    press(host, "dice", dice="407")
    assert game.get()["dice"] == "407"
    assert "exactly 20 digits" in press(host, "draw", dice="407").text
    press(host, "draw", dice="40719 28365 09182 73645")
    assert (game.get()["state"], game.get()["dice"]) == ("drawn", None)


def test_a_paper_night_and_a_postponement_from_their_pages(game, manager, clock):
    game.sell(5)
    sheet = {"form-TOTAL_FORMS": 10, "form-INITIAL_FORMS": 0, "form-0-ticket": "4"}
    sheet |= {"form-0-envelope": 8, "form-0-card": "KD", "reason": "No laptop"}
    sheet |= {"witnesses_0": "Sample One", "witnesses_1": "Sample Two"}
    page = "/staff/legion/weeks/1/paper-night/"
    assert "Name the person" in manager.pages.post(page, sheet).text
    assert manager.pages.post(page, sheet | {"form-0-name": "Sample Winner"}).status_code == 302

    year = game.lottery.created_at.year + 1
    later = {"until": f"{year}-01-01T00:30", "reason": "Snow", "keep_selling": "on"}
    manager.pages.post("/staff/legion/weeks/2/postpone/", later)
    assert game.get()["draws_at"] == f"{year}-01-01T05:30:00Z"


def test_an_empty_week_offers_paper_entry_though_no_roll_is_registered(game, host):
    assert "paper tickets</a>" in press(host, "close").text


def test_a_roll_at_the_bar_is_asked_for_once(game, host):
    register(game, on_sale=True)
    assert press(host, "close").text.count("/week-entry/") == 1


def test_a_card_from_a_real_envelope_is_shown_at_once(game, host):
    game.play_week("7H")
    assert 'id="turning"' not in host.pages.get("/staff/legion/night/").text
