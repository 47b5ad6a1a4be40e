import html
import re
import subprocess

import pytest

from draws.night.paper import depart
from lottery.accounts.actor import SYSTEM
from office.history.past import PastTurn, PastWeek
from office.history.services import import_weeks
from tests.support.lotteries import SOFTWARE, start_game
from tests.support.proofs import DICE, PUBLISHED

PAGE = "/l/legion/proof/"


def read(client, **query):
    answer = client.get(PAGE, query)
    assert answer.status_code == 200
    return " ".join(html.unescape(answer.text).split())


def redo_in_a_shell(client, game, folder):
    """Runs the page's commands, compares what they print with the page, and answers that."""
    (folder / "proof.json").write_bytes(client.get(f"{game.url}proof.json").content)
    text = client.get(PAGE).text
    _verify, *commands = map(html.unescape, re.findall("<pre><code>(.*?)</code>", text, re.S))
    script = "\n".join(commands)
    done = subprocess.run(["sh", "-e"], input=script, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    promised = re.findall("<samp[^>]*>(.*?)</samp>", text, re.S)
    assert done.stdout.split() == " ".join(promised).split()
    return done.stdout.split()


def test_the_commands_redo_a_beacon_draw_its_redraws_and_its_card(
    manager, anyone, at_round, tmp_path
):
    at_round(123, -60)
    game = start_game(manager, rules={"ticket_method": "beacon", "card_method": "dice"})
    game.sell(2)
    game.post(f"sales/{game.sell(3)['id']}/void", {"reason": "A mistake."})
    game.sell(2)
    seal = game.step("close")["seal"]
    assert "It doesn't exist until" in read(anyone)
    at_round(123)
    game.step("draw", signature=PUBLISHED[123])
    for _ in range(3):
        game.step("forfeit", reason="ineligible", note="An organiser.")
        game.step("draw")
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=5)
    pick_seal = game.get()["head"]
    assert "hasn't been turned yet" in read(anyone)
    turns = game.step("reveal", dice=DICE)["attempts"]
    positions = [str(["1", "2", "6", "7"].index(turn["number"]) + 1) for turn in turns]
    assert redo_in_a_shell(anyone, game, tmp_path) == [
        seal,
        *positions,
        pick_seal,
        turns[3]["card"],
    ]
    page = read(anyone)
    assert f"The calculation gives position {positions[0]} of 4" in page
    assert all(words in page for words in ("drand's members", "dice were rolled", "/public/123"))
    assert "Sample Winner" not in page


def test_a_drum_week_claims_no_more_than_its_seal(game, anyone, tmp_path):
    seal = game.play_week("7H")["seal"]
    page = read(anyone)
    assert "It came out of the drum" in page
    assert "held the 7 of hearts" in page
    assert "random value" not in page
    assert redo_in_a_shell(anyone, game, tmp_path) == [seal]


def test_a_noted_seal_opens_its_own_week(game, anyone):
    first, second = game.play_week("7H")["seal"], game.play_week("8H")["seal"]
    assert second in read(anyone)
    assert second not in read(anyone, week=1)
    page = read(anyone, seal=f" {first[:32].upper()} {first[32:]}")
    assert "This seal is in the record." in page
    assert second not in page
    assert "This seal is in the record." in read(anyone, seal=game.get()["head"])


def test_a_seal_that_was_withdrawn_is_foreign_or_is_mistyped_says_so(game, manager, anyone):
    game.sell()
    withdrawn = game.step("close")["seal"]
    game.step("unseal", reason="A roll was missed.")
    assert "was withdrawn" in read(anyone, seal=withdrawn)
    game.step("seal")
    assert "This seal was withdrawn" in read(anyone, seal=withdrawn)
    assert "A roll was missed." in read(anyone)
    foreign = start_game(manager, "other").play_week("7H")["seal"]
    assert "isn't in the record" in read(anyone, seal=foreign)
    assert 'value="abc"' in read(anyone, seal="abc")
    assert "isn't a whole seal" in read(anyone, seal="abc")


def test_weeks_that_cannot_be_proved_say_so(manager, anyone):
    game = start_game(manager, rules=SOFTWARE)
    assert "haven't been sealed yet" in read(anyone)
    past = PastWeek(number=4, opening=70050, turns=(PastTurn(card="7H"),))
    import_weeks(lottery=game.lottery, weeks=[past], by=SYSTEM)
    assert "its draw can't be checked" in read(anyone)
    game.step("close")
    assert "No tickets were sold" in read(anyone)
    game.sell(5)
    game.step("close")
    game.step("draw")
    game.step("forfeit", reason="ineligible", note="An organiser.")
    depart(lottery=game.lottery, number=6, reason="A power cut.", by=SYSTEM)
    game.turn("8H")
    page = read(anyone)
    assert all(
        words in page for words in ("finished by hand", "The calculation gives", "out of the drum")
    )


@pytest.mark.parametrize("week", ["0", "9", "-1", "one", "9" * 5000])
def test_a_week_that_does_not_exist_is_not_found(game, anyone, week):
    assert anyone.get(PAGE, {"week": week}).status_code == 404


def test_the_queries_do_not_grow_with_the_weeks(game, anyone, django_assert_max_num_queries):
    seals = [game.play_week(card)["seal"] for card in ("7H", "8H", "9H")]
    with django_assert_max_num_queries(6):
        read(anyone, seal=seals[0])
