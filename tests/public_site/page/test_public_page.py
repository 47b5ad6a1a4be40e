import gzip
import re

import pytest
from django.test import Client
from django.utils.html import strip_tags

from draws.corrections.services import correct_card
from draws.schedule.changes import cancel_lottery, suspend_lottery
from tests.support.lotteries import WITNESSES, ok, start_game

PAGE = "/l/legion/"


def words(response):
    assert response.status_code == 200
    html = re.sub(r"<script.*?</script>", "", response.text, flags=re.S)
    return " ".join(strip_tags(html.replace("<", " <")).split())


def test_page_gives_the_jackpot_odds_board_and_results_with_no_script(game, client):
    game.play_week("7H", tickets=159)
    game.sell(86)
    text = words(client.get(PAGE))
    assert "Jackpot · Week 2 $367.50" in text  # 30% of $795 and $430.
    assert "Weekly prize $86 Tickets 86 Cards left 51" in text
    assert "drawn first 1 in 86" in text and "wins the jackpot 1 in 4,386" in text
    assert "Ticket E 1 · Envelope 1 Weekly prize $159.00" in text
    assert "Cards gone: 7 of hearts" in text and "Envelopes left: 2, 3," in text
    assert "18 or over" in text and game.lottery.help_line in text


def test_drawn_ticket_and_its_deadline_show_before_the_week_is_settled(manager, client):
    game = start_game(manager, rules={"claim_minutes": 15})
    game.sell()
    seal = game.step("close")["seal"]
    game.draw()
    text = words(client.get(PAGE))
    assert "Under way Ticket E 1 Claim it by" in text and seal in text


def test_winner_is_named_only_with_consent(game, client):
    game.play_week("2C", name="Sample Shy")
    game.play_week("3C", name="Sample <Proud>", may_publish=True)
    for path in ("", "tv/", "results/", "results.html"):
        assert "Shy" not in client.get(PAGE + path).text
    assert "Sample &lt;Proud&gt;" in client.get(PAGE).text


def test_won_lottery_shows_the_prize_and_no_odds(game, client):
    game.play_week("AS", tickets=100)
    text = words(client.get(PAGE))
    assert "Jackpot won · Week 1 $150 " in text and "The odds" not in text


def test_ticket_has_no_odds_until_some_are_counted(game, client):
    rows = re.compile(r"<div data-once-sold( hidden)?>")
    assert rows.findall(client.get(PAGE).text) == [" hidden"] * 2
    game.sell()
    assert rows.findall(client.get(PAGE).text) == [""] * 2


def test_last_winning_ticket_is_beside_the_check_until_the_next_draw_begins(game, client):
    game.play_week("7H")
    assert "Check my ticket Winning ticket of week 1 E 1" in words(client.get(PAGE))
    assert "Winning ticket of week 1 E 1" in words(client.get(PAGE + "tv/"))
    game.sell()
    game.step("close")
    assert "Winning ticket" not in words(client.get(PAGE))


def test_old_poster_and_tv_lead_to_the_next_game(game, client):
    game.play_week("AS")
    assert "next game" not in words(client.get(PAGE))
    ok(game.post("next-game", {"slug": "second"}), 201)
    for path in ("", "tv/"):
        assert f'href="/l/second/{path}">Go to the next game' in client.get(PAGE + path).text


def test_lottery_cancelled_before_a_draw_promises_none(game, client, manager):
    cancel_lottery(lottery=game.lottery, jackpot_to="beneficiary", reason="Fire", by=manager.actor)
    assert "Results No draw was held." in words(client.get(PAGE))


def test_link_shared_in_french_is_previewed_in_french(game, client, manager):
    share = manager.pages.get("/staff/legion/share/?lang=fr").text
    link = re.search(r'value="(http[^"]*/l/legion/\?[^"]*)"', share)[1]
    page = client.get(link).text
    assert f'og:url" content="{link}"' in page and "preview.png?lang=fr" in page


def test_suspension_and_its_notice_are_public(game, client, manager):
    suspend_lottery(lottery=game.lottery, reason="The <hall> is flooded", by=manager.actor)
    text = words(client.get(PAGE))
    assert "This lottery is suspended. The &lt;hall&gt; is flooded" in text
    assert "Notices and corrections" in text and "1 ticket $5" not in text


def everywhere(client, week):
    """The public page's words, once every other view of the lottery has been seen to work."""
    for path in ("tv/", "results/", "results.html", "preview.png", f"results/{week}.png"):
        assert client.get(PAGE + path).status_code == 200, path
    return words(client.get(PAGE))


def test_lottery_begun_on_paper_says_so(game, client):
    position = {"week": 9, "jackpot": "2400.50", "cards": ["7H", "QD"], "envelopes": [1, 30]}
    ok(game.post("history/position", position))
    text = everywhere(client, game.get()["previous"]["week"])
    assert "$2,400.50" in text and "earlier records" in text
    assert "Cards gone: 7 of hearts, queen of diamonds" in text


def test_correction_changes_the_board_and_is_announced(game, client, manager):
    game.play_week("7H")
    fix = {"card": "7D", "witnesses": WITNESSES, "reason": "Misread the suit"}
    correct_card(lottery=game.lottery, number=1, attempt=1, by=manager.actor, **fix)
    text = everywhere(client, 1)
    assert "Cards gone: 7 of diamonds" in text and "Misread the suit" in text


def test_cancelled_lottery_keeps_its_results_and_sells_nothing(game, client, manager):
    game.play_week("7H")
    game.sell()
    game.step("close")
    cancel_lottery(lottery=game.lottery, jackpot_to="beneficiary", reason="Fire", by=manager.actor)
    text = everywhere(client, 1)
    assert "This lottery was cancelled." in text and "Ticket E 1" in text
    assert "The odds" not in text and "1 ticket $5" not in text


def test_guarantee_is_shown_until_the_jackpot_passes_it(manager, client):
    game = start_game(manager, rules={"guarantee": "100.00"})
    assert "At least $100.00 is guaranteed." in words(client.get(PAGE))
    game.sell(100)
    assert "guaranteed" not in words(client.get(PAGE))


@pytest.mark.parametrize("preset", ["ontario", "atlantic", "australia-pub", "queen-of-hearts"])
def test_every_public_page_works_under_each_preset(manager, client, preset):
    prices = [{"tickets": 1, "price": "0.00" if preset == "australia-pub" else "5.00"}]
    game = start_game(manager, preset=preset, prices=prices)
    game.step("close")
    game.play_week("9D")
    for path in ("", "tv/", "results/", "results.html"):
        assert re.search("Week [23]", words(client.get(PAGE + path)))
    assert "no card was turned" in words(client.get(PAGE))
    assert client.get(PAGE).text.count("#tile-") == len(game.state().board.rules.deck)


def test_page_is_the_same_for_everyone_and_sets_no_cookie(game, client, manager):
    stranger, member = client.get(PAGE + "?fbclid=private"), manager.pages.get(PAGE)
    assert stranger.content == member.content
    assert not stranger.cookies and not member.cookies


def test_queries_do_not_grow_with_history(game, client, django_assert_num_queries):
    for rank in "23456789":
        game.play_week(f"{rank}C", tickets=1)
    with django_assert_num_queries(4):
        assert words(client.get(PAGE)).count("· Envelope") == 6
    with django_assert_num_queries(4):
        assert words(client.get(PAGE + "results/")).count("· Envelope") == 8


def test_crowd_shares_one_rendering_for_each_language(
    game, settings, monkeypatch, django_assert_num_queries
):
    settings.FRESH_READS_PER_SECOND = 0
    monkeypatch.setattr("lottery.web.sharing._recent", {})
    monkeypatch.setattr("lottery.web.sharing.time", type("Still", (), {"monotonic": lambda: 0}))
    english, french = Client().get(PAGE), Client().get(PAGE + "?lang=fr")
    with django_assert_num_queries(0):
        packed = Client().get(PAGE, headers={"Accept-Encoding": "gzip"})
        again = Client().get(PAGE, headers={"Accept-Language": "fr"})
    assert gzip.decompress(packed.content) == english.content != french.content == again.content
    assert french.cookies and not again.cookies


def test_crowd_never_gets_one_visitors_refusal(game, settings, monkeypatch):
    settings.FRESH_READS_PER_SECOND = 0
    monkeypatch.setattr("lottery.web.sharing._recent", {})
    monkeypatch.setattr("lottery.web.sharing.time", type("Still", (), {"monotonic": lambda: 0}))
    assert Client().options(PAGE).status_code == 405
    assert Client().get(PAGE).status_code == 200


@pytest.mark.parametrize("path", ["", "tv/", "results/", "results.html", "preview.png"])
def test_unknown_lottery_is_not_found(client, db, path):
    assert client.get(f"/l/nowhere/{path}").status_code == 404


def test_a_suggested_help_line_is_named_in_the_readers_language(game, client):
    ok(game.post("settings", {"help_line": "Gambling: Help and Referral 1-800-461-0140"}))
    page = client.get("/l/legion/", headers={"Accept-Language": "fr"})
    assert "aide et référence 1-800-461-0140" in page.text
