from datetime import UTC, datetime, timedelta

import pytest

from lottery.lifecycle.amending import withdraw_amendment
from office.lotteries.venue import change_time_zone
from office.recovery import sales, services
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


def shown(client, heading):
    """Whether the TV, the public page and the list of all notices have it."""
    paths = ON_THE_TV, "/l/legion/", "/l/legion/results/"
    return [heading in words(client.get(path)) for path in paths]


EVERYWHERE, ONLY_ON_RECORD = [True, True, True], [False, False, True]


@pytest.mark.parametrize(
    ("keep_selling", "then"),
    [(True, "close"), (False, "reopen"), (False, "draw"), (False, "wait")],
)
def test_a_postponement_goes_once_it_is_overtaken(game, client, clock, keep_selling, then):
    game.sell(5)
    until = (datetime.now(UTC) + timedelta(minutes=30)).isoformat()
    game.step("postpone", until=until, keep_selling=keep_selling, reason="Snow")
    if then == "draw":
        game.step("seal")
    assert shown(client, "Draw postponed") == EVERYWHERE
    if then == "wait":
        clock.advance(minutes=31)
    else:
        game.step(then, **{"number": "1"} if then == "draw" else {})
    assert shown(client, "Draw postponed") == ONLY_ON_RECORD


def test_a_postponed_claim_is_shown_until_it_is_made(game, client):
    game.sell(5)
    game.step("close")
    game.draw()
    game.step("postpone", until=(datetime.now(UTC) + timedelta(1)).isoformat(), reason="Snow")
    assert shown(client, "Draw postponed") == EVERYWHERE
    game.step("claim", name="Sample Winner")
    assert shown(client, "Draw postponed") == ONLY_ON_RECORD


def test_sales_are_not_said_to_be_reopened_once_they_close_again(game, client):
    game.sell(5)
    until = (datetime.now(UTC) + timedelta(1)).isoformat()
    game.step("postpone", until=until, reason="Snow")
    game.step("reopen")
    assert shown(client, "Sales reopened") == EVERYWHERE
    game.step("close")
    assert shown(client, "Sales reopened") == ONLY_ON_RECORD


def test_a_withdrawn_amendment_and_a_replaced_time_zone_are_only_on_record(game, client):
    game.sell()
    lottery, by = game.lottery, game.manager.actor
    ok(
        game.post(
            "amendments", {"from_week": 3, "rules": {"must_go_week": 9}, "reason": "Licence"}
        ),
        201,
    )
    change_time_zone(lottery=lottery, time_zone="America/Halifax", by=by)
    told = "The house rules change from week 3", "those of America/Halifax"
    assert [shown(client, each) for each in told] == [EVERYWHERE] * 2
    withdraw_amendment(lottery=lottery, from_week=3, reason="Mistake", by=by)
    change_time_zone(lottery=lottery, time_zone="America/Regina", by=by)
    assert [shown(client, each) for each in told] == [ONLY_ON_RECORD] * 2
    assert shown(client, "from week 3 is withdrawn") == EVERYWHERE


def test_catching_up_leaves_no_notice_that_has_stopped_being_true(game, client):
    services.hold_after_restore(backed_up_at=datetime.now(UTC))
    who = {"lottery": game.lottery, "by": game.manager.actor}
    sales.enter_missed_sales(week=1, last="1", amount=500, **who)
    wrong = sales.enter_missed_sales(week=1, last="2", amount=500, **who)
    sales.undo_missed_sales(sale_id=wrong.pk, reason="Mistake", **who)
    assert shown(client, "Tickets E 1, sold") == EVERYWHERE
    assert shown(client, "Tickets E 2, sold") == ONLY_ON_RECORD
    done = {"highest_ticket": "1", "weeks_finished": 0}
    ok(game.post("catch-up", done))
    services.reopen_catching_up(**who)
    assert shown(client, "is entering more") == EVERYWHERE
    ok(game.post("catch-up", done))
    assert shown(client, "is entering more") == ONLY_ON_RECORD


def test_the_public_page_never_says_both_suspended_and_running(game, client):
    ok(game.post("suspend", {"reason": "Flood"}))
    ok(game.post("resume", {}))
    assert shown(client, "suspended: Flood") == ONLY_ON_RECORD
    ok(game.post("suspend", {"reason": "Fire"}))
    assert shown(client, "running again") == ONLY_ON_RECORD
    ok(game.post("cancel", {"reason": "Burnt down", "jackpot_to": "beneficiary"}))
    assert shown(client, "suspended: Fire") == ONLY_ON_RECORD
