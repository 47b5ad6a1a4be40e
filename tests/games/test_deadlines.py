from django.conf import settings
from django.core.management import call_command
from django.utils.module_loading import import_string

from games import tasks
from games.events.models import Event
from games.tables.models import Table
from lottery.accounts.models import Organisation
from tests.games.tables import Sitting, refusal
from tests.support.lotteries import ok


def sweep():
    """Twice, and only what beat has the worker do."""
    for name in [*settings.CELERY_BEAT_SCHEDULE] * 2:
        if name.startswith(tasks.__name__):
            import_string(name)()


def test_a_bot_moves_for_someone_who_has_gone_to_the_bar(host, clock, stack):
    stack("2S 9H 5D")
    table = Sitting(host, turn_seconds=120).deal()
    clock.advance(seconds=60)
    sweep()
    assert table.whose_turn() == "Ann"
    clock.advance(seconds=61)
    sweep()
    assert table.whose_turn() == "Ben"
    assert table.look("Ann")["you"]["cards"] == ["9H"]
    assert table.seats()["Ann"]["away"]


def test_someone_away_gets_a_shorter_wait_until_they_move_again(host, clock, stack):
    stack("9S 2H", "9S 2H")
    table = Sitting(host, "Ann Ben", turn_seconds=120).deal()
    ok(table.move("Ann", "stand"))
    for seconds in (121, 8, 11):
        clock.advance(seconds=seconds)
        sweep()
    assert (table.look()["round"], table.whose_turn()) == (2, "Ann")


def test_a_table_with_no_timer_waits(host, clock):
    table = Sitting(host, turn_seconds=None).deal()
    clock.advance(hours=1)
    sweep()
    assert table.whose_turn() == "Ann"


def test_a_screen_can_prompt_a_deadline_but_not_hurry_it(host, anyone, clock):
    table = Sitting(host).deal()
    for seconds, turn in ((0, "Ann"), (31, "Ben"), (0, "Ben")):
        clock.advance(seconds=seconds)
        assert anyone.post(f"{table.url}nudge/").status_code == 204
        assert table.whose_turn() == turn


def test_a_pause_stops_moves_and_the_timer(host, clock):
    table = Sitting(host).deal()
    ok(table.press("pause"))
    clock.advance(minutes=10)
    sweep()
    assert refusal(table.move("Ann", "stand")) == (409, "table_paused")
    ok(table.press("resume"))
    sweep()
    assert table.whose_turn() == "Ann"


def test_an_idle_table_closes_and_its_names_go_after_90_days(host, anyone, clock):
    idle, busy = Sitting(host), Sitting(host)
    ok(anyone.post("/api/v1/games/private-tables/", {"name": "Ann", "bots": 1}), 201)
    clock.advance(minutes=90)
    busy.join("Dev")
    clock.advance(minutes=31)
    sweep()
    assert (idle.look()["status"], busy.look()["status"]) == ("closed", "lobby")
    assert refusal(anyone.post(f"{idle.url}join/", {"name": "Eve"})) == (409, "table_closed")
    clock.advance(days=1)
    sweep()
    assert Table.objects.count() == 2
    clock.advance(days=90)
    sweep()
    assert not Table.objects.exists()
    assert not Event.objects.exists()


def test_the_demo_table_is_made_once_and_is_ready_months_later(client, clock):
    Organisation.objects.create(slug="demo", name="Sample", is_demo=True)
    for _twice in range(2):
        call_command("demo_games")
    url = f"/play/{Table.objects.get().code}/"
    for _visit in range(2):
        assert url in client.get("/play/").text
        client.post(url, {"name": "Ann"})
        client.post(f"{url}button/", {"do": "deal"})
        assert (Table.objects.get().status, len(Table.objects.get().lineup)) == ("playing", 4)
        clock.advance(days=200)
        sweep()
        assert Table.objects.get().status == "lobby"
