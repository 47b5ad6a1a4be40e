"""What the room and each phone are told, and how the bots behave."""

import re

import pytest

from games.odds.comparison import published
from games.odds.hints import best
from games.tables import bots, deadlines
from games.tables.models import Table
from tests.games.cards import dealt
from tests.games.tables import Sitting, allow_stakes
from tests.support.lotteries import ok


@pytest.mark.parametrize(
    ("dealer", "does"), [("timer", "drew"), ("bot", "drew"), ("easy bot", "stood")]
)
def test_the_timer_and_the_best_bot_never_stand_on_a_certain_loss(host, clock, stack, dealer, does):
    stack("8S JH")
    table = Sitting(host, "Ann Ben" if dealer == "timer" else "Ann", rules={"dealer_swap": "top"})
    if dealer != "timer":
        ok(table.press("bots", easy=dealer == "easy bot"))
    ok(table.deal().move("Ann", "swap"))
    clock.advance(seconds=31)
    deadlines.play_due_moves()
    assert table.look()["happenings"][-1]["kind"] == does


def test_a_hint_calls_a_loss_certain_only_when_it_is(host, stack):
    stack("8S JH", "9S 3H")
    table = Sitting(host, "Ann Ben").deal()
    ok(table.move("Ann", "swap"))
    hint = table.look("Ben")["you"]["hint"]
    assert hint["text"] == "Swap. Standing is certain to lose."
    assert "100% if you stand, 92% if you swap" in hint["chances"]
    assert hint["assumes"] == "That is exact: you know everyone’s card."
    table = Sitting(host, "Ann Ben").deal()
    ok(table.move("Ann", "stand"))
    assert "over 99% if you stand" in table.look("Ben")["you"]["hint"]["chances"]


def test_a_live_stream_counts_nothing_on_the_event_loop(host):
    table = Sitting(host).deal()
    stream = table.phones["Ann"].get(f"{table.url}live/")
    best.cache_clear()
    reading = stream.shared()
    assert best.cache_info().misses == 1
    assert stream.tailor(reading)["you"]["hint"] and best.cache_info().misses == 1


def test_bots_have_names_and_a_pace_that_varies_but_tells_nothing(host, monkeypatch):
    table = Sitting(host, "pixel")
    names = [seat["name"] for seat in ok(table.press("bots", bots=25))["seats"]]
    assert names == ["pixel", *bots.NAMES[1:]]
    waits = {bots.thinking(dealt("2S 9H"), 1.3) for _turn in range(20)}
    assert len(waits) > 1 and max(waits) < 3.5
    monkeypatch.setattr(bots, "varied", lambda seconds: seconds)
    assert len({bots.thinking(dealt(f"{card} 9H"), 1.3) for card in ("AS", "7S", "KS")}) == 1


def test_a_phone_speaks_to_its_holder_and_says_how_far_they_are_up_or_down(manager, clock, stack):
    stack("2S 9H KD", "5S 5H 2D")
    allow_stakes(manager)
    table = Sitting(manager, rules={"lives": 2, "stakes": "piles", "stake": "1"}).deal()

    def told(name):
        you = table.look(name)["you"]
        return you["says"]["happenings"], you["says"]["round_result"], you["standing"]

    for name, action in (("Ann", "swap"), ("Ben", "swap"), ("Cat", "stand")):
        ok(table.move(name, action))
    assert told("Ben") == (
        ["Ann swaps with you.", "Cat blocks you with a King!", "Cat stands."],
        "You lose a life.",
        "This game: CA$1.00 down",
    )
    assert told("Cat") == (
        ["Ann swaps with Ben.", "You block Ben with a King!", "You stand."],
        "You are safe! Ben loses a life.",
        "This game: even",
    )
    assert table.look()["round_result"] == "Ben loses a life."
    winner = next(seat["name"] for seat in table.run_out(clock)["seats"] if seat["won"])
    you = table.look(winner)["you"]
    assert you["says"]["result"].startswith("You win CA$") and you["net"] == "4.00"
    assert you["standing"] == "This game: CA$4.00 up"


@pytest.mark.parametrize(("last_tie", "red"), [("share", []), ("cut", ["Ben"])])
def test_whoever_wins_a_last_tie_is_not_marked_as_a_loser(host, stack, last_tie, red):
    stack("5S 5H", "KS 2H")
    table = Sitting(host, "Ann Ben", rules={"lives": 1, "last_tie": last_tie}).deal()
    assert [seat["name"] for seat in table.all_stand()["seats"] if seat["lost"]] == red
    says = "You win!" if red else "You share the win with Ben!"
    assert table.look("Ann")["you"]["says"]["result"] == says


def test_a_phone_adds_up_its_holders_games_at_every_table(manager, client, stack):
    allow_stakes(manager)
    for cards, said in (("9S 2H", "CA$2.00 down"), ("9S 2H", "CA$4.00 down")):
        stack(cards)
        table = Sitting(manager, "Ann", rules={"lives": 1, "stake": "2"})
        url = f"/play/{table.code}/"
        client.post(url, {"name": "Ben", "adult": "on"})
        ok(table.deal().move("Ann", "stand"))
        client.post(f"{url}move/", {"step": table.look()["step"], "action": "stand"})
        assert f"All your finished games: {said}" in client.get(url).text


def test_old_maid_tells_its_loser_plainly_and_kindly(host, clock, stack):
    table = Sitting(host, "Ann Ben", game="old_maid").deal()
    safe, loser = (
        s["name"] for s in sorted(table.run_out(clock)["seats"], key=lambda s: s["lost"])
    )
    says = table.look(loser)["you"]["says"]
    assert says["result"] == "You have the ace, so you lose this one."
    assert "well played" in says["round_result"]
    assert table.look(safe)["you"]["says"]["result"].startswith(f"You are safe! {loser} has the")


def test_the_host_mutes_the_tv_which_shows_the_leaders_between_games(host, client, stack):
    stack("9S 2H")
    table = Sitting(host, "Ann Ben", rules={"lives": 1}).deal()
    console, tv = f"/o/branch-85/games/tables/{table.code}/", f"/play/{table.code}/tv/"
    host.pages.post(console, {"do": "mute"})
    assert table.look()["muted"] and "Unmute the TV" in host.pages.get(console).text
    assert table.phones["Ann"].post(f"{table.url}unmute/").status_code == 401
    assert not ok(table.press("unmute"))["muted"]
    assert "<table" not in client.get(tv).text
    table.all_stand()
    assert re.findall(r'<th scope="row">(\w+)', client.get(tv).text) == ["Ann", "Ben"]


def test_solo_play_offers_the_british_and_american_games_by_name(client, db):
    page, american = client.get("/play/").text, "/play/new/pub/?preset=american"
    assert "The British game" in page and "The American game" in page and american in page
    form = client.get(american).context["form"]
    typed = {field.name: field.value() or field.field.choices[0][0] for field in form.rule_fields()}
    typed |= {"name": "Ann", "bots": 1, "easy": "on"}
    assert "needs 3 players or more" in client.post(american, typed).text
    client.post(american, typed | {"bots": 2})
    table = Table.objects.get()
    assert (table.rules.lives, table.has_stakes) == (4, False)
    assert [seat.easy for seat in table.seats] == [False, True, True]


def test_the_odds_page_has_the_comparison_with_its_margins(client, db):
    page = client.get("/play/odds/").text
    assert all(f"{row.saved:.2f} ± {row.margin:.2f}" in page for row in published())
