from datetime import UTC, datetime, timedelta

from tests.public_site.page.test_public_page import words
from tests.support.lotteries import ok

ON_THE_TV = "/l/legion/tv/notices/"


def test_tv_shows_a_notice_until_the_draw_is_over(game, client):
    game.sell(5)
    game.step("close")
    game.step("unseal", reason="A <roll> was missed")
    told = "Seal withdrawn · The seal of week 1 was withdrawn before the draw: A &lt;roll&gt; was"
    assert told in words(client.get(ON_THE_TV)) and told in words(client.get("/l/legion/tv/"))
    game.step("seal")
    game.turn("7H")
    assert words(client.get(ON_THE_TV)) == ""
    assert "Seal withdrawn" in words(client.get("/l/legion/"))


def test_tv_gives_only_the_latest_postponement_and_none_after_a_win(game, client):
    for days, reason in ((2, "Snow"), (3, "Flood")):
        until = (datetime.now(UTC) + timedelta(days)).isoformat()
        game.step("postpone", until=until, keep_selling=True, reason=reason)
    told = words(client.get(ON_THE_TV))
    assert "Flood" in told and "Snow" not in told and ".." not in told
    game.play_week("AS", tickets=1)
    assert "Flood" not in words(client.get(ON_THE_TV))


def test_french_reader_is_told_what_a_notice_is_about(game, client):
    ok(game.post("suspend", {"reason": "Inondation"}))
    assert "Loterie suspendue" in words(client.get("/l/legion/results/?lang=fr"))


def test_suspension_is_on_every_buyers_page_once_and_leaves_the_tv_with_it(game, client):
    receipt = game.sell()["receipt_url"]
    ok(game.post("suspend", {"reason": "The hall is flooded"}))
    for path in (receipt, *(f"/l/legion/{end}" for end in ("tv/", "check/?ticket=1", "rules/"))):
        assert words(client.get(path)).count("The hall is flooded") == 1, path
    ok(game.post("resume", {}))
    assert words(client.get(ON_THE_TV)) == ""
