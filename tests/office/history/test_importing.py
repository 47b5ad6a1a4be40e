import base64
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from draws.proof.verifier import verify
from lottery.accounts.models import Organisation
from lottery.lifecycle.next_game import own_seed
from lottery.lifecycle.setup import change_rules
from lottery.rules.presets import preset_rules
from lottery.weeks.models import Lottery
from tests.office.history.files import HEADER, ROWS, WEEKS, as_csv, as_xlsx, with_cell, with_column
from tests.support.lotteries import Game, ok, refused, start_game

PAGE = "/staff/legion/import/"


def send(game, rows=ROWS, **more):
    return game.post("history", {"file": base64.b64encode(as_csv(rows)).decode(), **more})


def statuses(game):
    report = verify(json.dumps(game.proof()).encode())
    assert report.holds, report.problems
    return [week.status for week in report.weeks]


def test_the_lottery_carries_on_from_the_file(game):
    answer, books = ok(send(game)), game.get("books")
    assert books == {name: answer[name] for name in books}
    assert books["jackpot"] == "901.65"
    assert (game.get()["week"], game.get()["cards_left"]) == (6, 47)
    assert game.get("weeks/1")["attempts"][0]["number"] == "0042"
    assert game.play_week("8H")["jackpot"] == "916.65"
    assert statuses(game) == ["imported"] * 5 + ["settled"]


def test_a_finished_lottery_comes_in_as_won(game):
    ok(send(game, with_cell(5, "Card", "AS")))
    assert (game.get()["status"], game.get("books")["jackpot"]) == ("won", "901.65")


def test_a_dry_run_or_a_wrong_file_changes_nothing(game):
    assert ok(send(game, dry_run=True))["weeks"] == 5
    assert "Row 6" in refused(send(game, with_cell(5, "Card", "7H")), "invalid", 400)["detail"]
    refused(game.post("history", {"file": "not base64!"}), "invalid", 400)
    assert (game.proof()["events"], game.get()["week"]) == ([], 1)


def test_a_second_file_must_go_on_where_the_first_stopped(game):
    ok(send(game, ROWS[:3]))
    assert "week 3 comes next" in refused(send(game), "invalid", 400)["detail"]
    assert ok(send(game, [HEADER, *WEEKS[2:]]))["jackpot"] == "901.65"


def put_a_roll_on_sale(game):
    roll = ok(game.post("rolls", {"series": "red", "first": "1", "last": "500"}), 201)
    assert game.post(f"rolls/{roll['id']}/on-sale", {"on_sale": True}).status_code == 200


@pytest.mark.parametrize("begin", [Game.sell, put_a_roll_on_sale, lambda game: game.step("close")])
def test_it_is_too_late_once_selling_has_begun(game, manager, begin):
    begin(game)
    refused(send(game), "too_late_to_import")
    refused(game.post("history/position", {"week": 9, "jackpot": "5"}), "too_late_to_import")
    assert "before any ticket is sold" in manager.pages.get(PAGE).text


def test_only_a_manager_imports(game, host):
    refused(send(Game(host, "legion")), "forbidden", 403)


def test_a_position_stands_for_all_the_weeks_so_far(game):
    position = {"week": 9, "jackpot": "2400.50", "cards": ["7H", "q♦"], "envelopes": [1, 30]}
    for wrong in ({"cards": ["7H", "7H"]}, {"cards": ["7H", "AS"]}, {"envelopes": [1]}):
        problem = refused(game.post("history/position", position | wrong), "invalid", 400)
        assert next(iter(wrong)) in json.dumps(problem)
    answer = ok(game.post("history/position", position))
    assert (answer["week"], answer["jackpot"], answer["cards_left"]) == (9, "2400.50", 50)
    [turn] = game.play_week("8H")["attempts"]
    assert (turn["envelope"], statuses(game)) == (2, ["imported", "settled"])


def test_a_position_cannot_span_a_reset_of_the_board(manager):
    game = start_game(manager, preset="queen-of-hearts")
    answer = game.post("history/position", {"week": 9, "jackpot": "5", "cards": ["7H", "X1", "X2"]})
    assert "reset the board" in refused(answer, "invalid", 400)["detail"]


def upload(person, data):
    page = person.pages.post(PAGE, {"file": SimpleUploadedFile("weeks", data)}).text
    return page, dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def test_the_upload_previews_under_the_lotterys_own_rules_and_saves_once(manager):
    game = start_game(manager, rules={"jackpot_percent": "50"})
    page, confirmation = upload(manager, as_xlsx())
    assert "$1,502.75" in page
    assert game.proof()["events"] == []
    for _ in range(2):
        assert manager.pages.post(PAGE, confirmation).status_code == 302
    assert (game.get()["week"], game.get()["jackpot"]) == (6, "1502.75")


def test_a_preview_that_the_rules_have_overtaken_is_shown_again(game, manager):
    _, confirmation = upload(manager, as_csv())
    rules = preset_rules("ontario", game.lottery.currency, {"jackpot_percent": "50"})
    change_rules(lottery=game.lottery, rules=rules, by=manager.actor)
    assert "has changed since your preview" in manager.pages.post(PAGE, confirmation).text
    assert game.proof()["events"] == []


def test_the_upload_lists_each_problem_as_text(game, manager):
    page, _ = upload(manager, as_csv(with_column("Sales", ["<b>", "x", "1", "1", "1"])))
    assert "<li>Row 2, Sales: “&lt;b&gt;” isn" in page
    assert "<li>Row 3, Sales" in page
    assert "larger than 1 MB" in upload(manager, b"x" * 2**21)[0]
    assert "required" in manager.pages.post(PAGE, {"previewed": "é"}).text


@pytest.fixture
def file(tmp_path):
    (tmp_path / "weeks.csv").write_bytes(as_csv())
    return str(tmp_path / "weeks.csv")


def test_a_dry_run_needs_no_database_and_only_a_preset(file, tmp_path):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("DATABASE", "DJANGO"))}
    command = [sys.executable, Path(__file__).parents[3] / "manage.py", "import-history", file]
    done = subprocess.run(
        [*command, "--preset", "ontario", "--dry-run", "--json"],
        env=clean | {"CHASE_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["jackpot"] == "901.65"
    assert not (tmp_path / "data").exists()


def test_the_command_creates_a_lottery_unless_it_is_a_dry_run_or_fails(file, manager, capsys):
    asked = ["import_history", file, "--preset=atlantic", "--lottery=old", '--rules={"seed":"5"}']
    call_command(*asked, "--dry-run")
    assert "47 cards are left. Week 6 is next. Nothing was saved." in capsys.readouterr().out
    with pytest.raises(CommandError, match="time_zone"):
        call_command(*asked, "--time-zone=Mars")
    assert not Lottery.objects.exists()
    call_command(*asked)
    assert Game(manager, "old").get()["jackpot"] == "906.65"


def test_a_new_lottery_goes_to_the_real_organisation_beside_the_sample_ones(file, organisation):
    Organisation.objects.create(slug="demo", name="Sample Legion (demo)", is_demo=True)
    call_command("import_history", file, "--preset=ontario", "--lottery=old")
    assert Lottery.objects.get().organisation == organisation


def test_the_command_fills_an_existing_lottery_under_its_own_rules(file, game):
    with pytest.raises(CommandError, match="already exists, with the ontario preset"):
        call_command("import_history", file, "--lottery=legion", "--preset=atlantic")
    call_command("import_history", file, "--lottery=legion")
    assert game.get()["week"] == 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset=ontario"], "--lottery"),
        (["--dry-run"], "--preset"),
        (["--dry-run", "--preset=ontario", "--rules={"], "--rules: This isn't valid JSON"),
        (["--lottery=new", "--preset=ontario"], "needs an organisation"),
        (["--lottery=New one", "--preset=ontario"], "slug"),
    ],
)
def test_the_command_says_what_it_lacks(file, db, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("import_history", file, *options)


VAGUE = [["Amount", "Card"], ["300", "2H"], ["525", "3H"], ["660", "4H"]]


def test_the_page_shows_each_column_and_asks_about_one_with_two_meanings(game, manager):
    page, carried = upload(manager, as_csv(VAGUE))
    assert "“Amount” could be the sales or the running pot." in page
    assert "--column" not in page
    assert "300 · 525 · 660" in page
    chosen = carried | {"column-1": "sales", "column-2": "card"}
    page = manager.pages.post(PAGE, chosen | {"again": ""}).text
    chosen["seen"] = re.search(r'name="seen" value="(\w+)"', page)[1]
    page = manager.pages.post(PAGE, chosen | {"column-1": "pot"}).text
    assert "a column has changed since your preview" in page
    assert game.proof()["events"] == []
    chosen |= {"column-1": "pot", "seen": re.search(r'name="seen" value="(\w+)"', page)[1]}
    assert manager.pages.post(PAGE, chosen).status_code == 302
    assert (game.get("books")["jackpot"], game.get("books")["sales"]) == ("660.00", "2200.00")


def test_what_a_pot_already_held_is_this_games_seed_and_not_the_next_ones(game):
    rows = [["Sales", "Total", "Card"], ["100", "530", "2H"], ["200", "590", "3H"]]
    answer = ok(send(game, rows, columns={"Total": "pot"}))
    assert answer["columns"][1] == {"heading": "Total", "meaning": "pot", "values": ["530", "590"]}
    assert (game.get("books")["jackpot"], game.get("books")["funded"]) == ("590.00", "500.00")
    assert (statuses(game), own_seed(game.lottery)) == (["imported"] * 2, 0)


def test_the_command_takes_a_columns_meaning(tmp_path, capsys):
    (file := tmp_path / "weeks.csv").write_bytes(as_csv(VAGUE))
    asked = ["import_history", file, "--preset=ontario", "--dry-run"]
    with pytest.raises(CommandError, match='--column "Amount='):
        call_command(*asked)
    call_command(*asked, "--column", "Amount=weekly_prize")
    printed = capsys.readouterr().out
    assert re.search(r"Amount +weekly_prize +300 \| 525 \| 660.*Sales +7425.00", printed, re.S)


def test_a_ticket_that_came_with_no_series_is_shown_by_its_number_alone(game, manager, client):
    ok(send(game))
    pages = [client.get(f"/l/legion/{end}?lang=fr") for end in ("", "results/", "tv/")]
    pages += [
        manager.pages.get(path) for path in ("/staff/legion/night/", "/staff/legion/corrections/1/")
    ]
    for page in pages:
        assert page.status_code == 200 and not re.search(r"\bpaper [0-9]", page.text)
    assert "<strong>Billet 0042</strong>" in pages[1].text
    assert game.get("weeks/1")["attempts"][0]["series"] == "paper"
    assert '"series": "paper"' in json.dumps(game.proof())
