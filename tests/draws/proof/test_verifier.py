import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from draws.proof.verifier import verify
from tests.support.proofs import Chain, as_file, beacon_and_dice, due, eventful


def test_an_empty_proof_holds():
    report = verify(as_file([]))
    assert (report.holds, report.head, report.weeks) == (True, "0" * 64, [])
    assert not verify(as_file([], "1" * 64)).holds


def test_each_week_is_told_with_what_it_leaves_on_trust():
    chain = beacon_and_dice()
    text = chain.holds().as_text()
    for words in (
        "159 tickets were sealed",
        "by the drand beacon (round 1000, whose signature is true)",
        "weekly prize 86.00, beneficiary 215.00. The jackpot of 367.50 CAD carries over.",
        "On trust: drand's members",
        "On trust: the room, that the dice",
        "rebuilt or cut short",
        f"The proof holds. It has 13 events, and its head is {chain.head}.",
    ):
        assert words in text


def test_everything_out_of_the_ordinary_is_listed():
    chain = eventful()
    expected = [
        "Week 1: imported",
        "Week 3: the rules were amended from this week (ticket_method from drum to server)",
        f"Week 2: the seal {chain.events[4]['prev']} was withdrawn",
        "Week 2: corrected the ticket from E 101 to E 105",
        "Week 2: corrected the card from the three of spades to the four of spades",
        "had 100 and now has 99 and the sales from 100.00 to 110.00 CAD",
        "was forfeited (ineligible)",
        "Week 3: unproved, because it departed from its methods, although the order",
        "Week 4: cancelled, and the jackpot of 103.00 CAD went to the reserve",
    ]
    for words, notice in zip(expected, chain.holds().notices, strict=True):
        assert words in notice
    assert "Week 1: unfinished. It is waiting for its card" in (
        Chain().seal().draw().pick().holds().as_text()
    )


@pytest.mark.parametrize(("second", "warned"), [(due(123) - 1, False), (due(123), True)])
def test_departing_after_the_round_is_out_is_pointed_out(second, warned):
    chain = Chain(ticket_method="beacon").seal(round=123).at(second).this_week("departed")
    assert ("its result could be known" in chain.holds().notices[0]) == warned


def test_a_noted_seal_must_be_in_the_chain_and_still_stand():
    chain = Chain().seal()
    withdrawn = chain.sealed
    chain.this_week("unsealed").wait(1).play()
    spaced = " ".join(chain.sealed.upper()[i : i + 8] for i in range(0, 64, 8))
    for seal in (chain.sealed, chain.picked, chain.head, spaced):
        assert chain.report(seal=seal).holds
    assert "was withdrawn" in chain.report(seal=withdrawn).problems[0]
    assert "isn't in this chain" in chain.report(seal="a" * 64).problems[0]
    for seal in ("", chain.sealed[:16]):
        assert "64 hex digits" in chain.report(seal=seal).problems[0]


def test_a_ticket_must_have_been_in_a_draw():
    chain = Chain().seal([["E", 1, 3], ["red", 41, 42]]).draw().forfeit().turn().settle()
    chain.correct(1, entries=[["E", 1, 3], ["red", 41, 43]])
    chain.seal([["E", 9, 9]]).this_week("unsealed").seal([["E", 8, 8]])
    for ticket, words in {
        "E:1": "week 1, and was drawn, then forfeited.",
        "e:2": "week 1, and was drawn.",
        "Red:0042": "week 1, and wasn't drawn.",
        "red:43": "a correction added it.",
        "E:8": "week 2, and hasn't been drawn so far.",
    }.items():
        assert chain.report(ticket=ticket).confirmed[0].endswith(words)
    for ticket in ("E:4", "E:9", "blue:41", "42", "E:", ""):
        report = chain.report(ticket=ticket)
        assert not report.holds
        assert "is consistent, but it does NOT hold the seal or ticket" in report.as_text()


def test_a_broken_chain_confirms_nothing():
    chain = Chain().play()
    report = verify(as_file(chain.events[:-1], chain.head), chain.sealed, "E:1")
    assert "cut short" in report.problems[0]
    assert report.confirmed == []
    assert report.as_text().endswith("The proof does NOT hold.")


@pytest.mark.parametrize(
    ("text", "asked", "status"),
    [
        (as_file(Chain().play().events), [], 0),
        (as_file(Chain().play().events), ["--ticket", "E:101"], 1),
        (as_file(Chain().play().events), ["--seal", "a" * 64], 1),
        (as_file(Chain().seal().settle().events), [], 1),
        (b"<html>", [], 2),
        (None, [], 2),
    ],
    ids=["holds", "ticket", "seal", "forged", "unreadable", "missing"],
)
def test_the_exit_status_and_the_json_agree(tmp_path, capsys, text, asked, status):
    if text:
        (tmp_path / "proof.json").write_bytes(text)
    try:
        call_command("verify", str(tmp_path / "proof.json"), "--json", *asked)
        exited = 0
    except SystemExit as stop:
        exited = stop.code
    answer = json.loads(capsys.readouterr().out)
    assert (exited, answer["holds"], bool(answer["problems"])) == (status, not status, bool(status))
    assert {"head", "weeks"} <= answer.keys()


def test_the_command_needs_no_database_and_leaves_nothing_behind(tmp_path):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("DATABASE", "DJANGO"))}
    done = subprocess.run(
        [sys.executable, Path(__file__).parents[3] / "manage.py", "verify", "-"],
        input=as_file(beacon_and_dice().events),
        env=clean | {"CHASE_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        check=True,
    )
    assert b"The proof holds." in done.stdout
    assert not list(tmp_path.iterdir())
