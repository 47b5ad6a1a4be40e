"""What buyers are told: the right prize, at the right moment, and for the right game."""

import re
from datetime import timedelta

from django.utils.html import strip_tags

from lottery import clock as database_clock
from lottery import formats
from public_site.check.verdicts import ticket_news
from tests.support.lotteries import WITNESSES, ok, start_game
from tests.support.paper import enter, issue, register, take_back
from tests.support.people import ApiClient


def words(path, **query):
    html = re.sub(r"<script.*?</script>", "", ApiClient().get(path, query).text, flags=re.S)
    return " ".join(strip_tags(html.replace("<", " <")).split())


def check(game, ticket, /, **more):
    return words(f"/l/{game.slug}/check/", ticket=ticket, **more)


def stop_at(clock, moment):
    clock.define(clock.definition.replace("clock_timestamp()", f"'{moment}'::timestamptz"))


def test_a_guarantee_is_the_headline_the_preview_and_what_a_ticket_plays_for(manager, client):
    game = start_game(manager, rules={"guarantee": "10000.00"})
    assert "Jackpot · Week 1 $10,000 " in words("/l/legion/")
    assert '· Jackpot $10,000">' in client.get("/l/legion/").text
    assert (game.get()["jackpot"], game.get()["winner_takes"]) == ("0.00", "10000.00")
    game.sell(20)
    game.step("close")
    game.draw()
    assert "for the jackpot of $10,000.00." in check(game, 1)


def test_a_ticket_plays_for_the_winners_share_and_an_absent_winner_for_less(manager):
    game = start_game(manager, rules={"winner_percent": "90", "absent_percent": "50"})
    game.sell(20)
    game.step("close")
    game.draw()
    assert "for the jackpot of $27.00." in check(game, 1)
    game.step("claim", name="Sample Winner", absent=True)
    game.step("pick", envelope=1)
    assert "for the jackpot of $13.50." in check(game, 1)
    game.step("reveal", card="AS", witnesses=WITNESSES)
    assert "$13.50 The winner wasn't there." in (tv := words("/l/legion/tv/"))
    assert "a winner who is there takes $27.00" in tv


def test_a_miss_on_a_must_go_night_shows_what_it_is_sure_to_have_won(manager):
    rules = {"must_go_week": 1, "miss_prize": "25.00"}
    game = start_game(manager, rules=rules)
    game.play_week("2C")
    so_far = game.turn("3C")["prizes_so_far"]
    assert [(each["attempt"], each["amount"]) for each in so_far] == [(1, "10.00"), (2, "25.00")]
    assert "$25.00 Prize for a miss" in check(game, 2)
    assert "Prize for a miss $25.00" in words("/l/legion/")
    shared = start_game(manager, "shared", rules={"must_go_week": 1, "misses_share": True})
    assert shared.play_week("2C")["prizes_so_far"] == []


def test_no_page_opened_while_the_card_is_face_down_shows_it(game, client, clock):
    receipt = game.sell()["receipt_url"]
    pages = ["/l/legion/" + page for page in ("", "tv/", "results/", "check/?ticket=1")]
    pages += ["/l/legion/check/?ticket=2", receipt]
    game.play_week("7H")
    turns_at = ticket_news(game.slug)["turns_at"]
    stop_at(clock, turns_at - timedelta(seconds=1))
    assert [page for page in pages if "data-held" not in client.get(page).text] == []
    assert "<title>Jackpot · " in client.get("/l/legion/").text
    stop_at(clock, turns_at)
    assert [page for page in pages if "data-held" in client.get(page).text] == []


def test_a_number_that_a_count_shows_unsold_is_not_told_to_keep_its_ticket(game):
    roll = register(game, on_sale=True)
    ok(take_back(game, issue(game, roll, "4001", "4050"), "4045", takings="225.00"))
    assert "Keep your ticket" in check(game, 4045)
    assert "hasn't been counted yet" in check(game, 4060)
    ok(enter(game, "4051", "4051", "5"), 201)
    for number in (4046, 4060):
        text = check(game, number)
        assert "Not recorded as sold" in text and "keep" not in text.lower()


def test_a_range_handed_back_is_unsold_before_the_bar_is_counted(game):
    roll = register(game, on_sale=True)
    ok(take_back(game, issue(game, roll, "4001", "4050"), "4045", takings="225.00"))
    answer = ok(ApiClient().get(f"{game.url}check/", {"ticket": "4046-4060"}))
    assert [(run["result"], run["first"]) for run in (answer, *answer["others"])] == [
        ("waiting", "004051"),
        ("unknown", "4046"),
    ]


def test_the_old_posters_check_asks_which_game_and_each_verdict_names_its_own(game):
    game.play_week("AS")
    day = formats.day(database_clock.now(), game.lottery)
    assert f"Sample Legion Chase the Ace · Draw of {day}" in check(game, 7)
    ok(game.post("next-game", {"slug": "second", "name": "Second Game"}), 201)
    ok(game.manager.api.post("/api/v1/lotteries/second/sales/", {"bundle": 3, "quantity": 3}), 201)
    for ticket in (1, 7):
        page = ApiClient().get("/l/legion/check/", {"ticket": ticket}).text
        assert "Which game?" in page and 'id="verdicts"' not in page
    live, old = re.findall(r'href="(/l/\w+/check/\?ticket=7&amp;game=\w+)"', page)
    assert (live.split("/")[2], old.split("/")[2]) == ("second", "legion")
    assert "Keep your ticket E 7 Week 1 Second Game" in words("/l/second/check/", ticket=7)
    assert f"Draw of {day} · This game has ended." in check(game, 1, game="legion")
    answer = ok(ApiClient().get(f"{game.url}check/", {"ticket": 1}))
    assert (answer["game"], answer["next_game"]) == (game.lottery.name, "second") and answer["day"]


def test_a_night_of_several_cards_has_no_one_winning_ticket(manager):
    game = start_game(manager, rules={"cards_each_week": 2})
    game.play_week("2C")
    game.turn("3C")
    assert "Last card of week 1, for ticket E 2" in words("/l/legion/")
