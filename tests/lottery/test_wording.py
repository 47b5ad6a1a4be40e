"""The log's sentences. `tests.support.log` also words every action that any test records."""

import ast
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.db import connection

import lottery
from draws.deck.models import DeckRecord
from draws.prizes.models import Kind
from draws.prizes.services import MARKS
from draws.results.notices import HEADINGS
from draws.schedule.changes import cancel_lottery
from lottery.accounts.actor import SYSTEM
from lottery.activity.log import record
from lottery.activity.models import Activity
from lottery.languages import speaking
from lottery.rules.shares import PrizeKind
from lottery.wording import search
from lottery.wording.actions import WORDINGS
from lottery.wording.notices import NOTICES
from lottery.wording.reading import fields, said, sentence
from lottery.wording.search import saying
from office.books.models import EntryKind
from tests.support.books import audit_lottery
from tests.support.log import VENUE, logged
from tests.support.lotteries import ok

APPS = ("lottery", "tickets", "draws", "public_site", "office", "games")
SAMPLES = {
    "": "Zoë",
    "money": 100550,
    "day": "2030-05-03",
    "when": "2030-05-03T23:00:00Z",
    "card": "QH",
    "role": "host",
    "prize": "miss",
    "code": "envelope_taken",
    "details": {"help_line": "555-0100"},
}


def every_wording():
    for action, wording in WORDINGS.items():
        for kind, words in wording.items() if isinstance(wording, dict) else [("", wording)]:
            yield action, {"kind": kind} | {name: SAMPLES[style] for name, style in fields(words)}


def record_calls():
    for app in APPS:
        for file in (Path(lottery.__file__).parents[1] / app).rglob("*.py"):
            text = file.read_text()
            for node in ast.walk(ast.parse(text)) if "record(" in text else ():
                if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "record":
                    yield node


def test_every_call_gives_the_facts_that_its_wording_needs():
    missing, checked = defaultdict(set), 0
    for call in record_calls():
        if isinstance(action := call.args[1], ast.Constant):
            assert len(call.args) == 2, f"{action.value} stores a finished sentence"
            wording, given = WORDINGS[action.value], {k.arg: k.value for k in call.keywords}
            if isinstance(wording, dict) and isinstance(given.get("kind"), ast.Constant):
                wording = wording[given["kind"].value]
            needed = {name for name, _ in fields(wording)}
            needed |= {"kind"} if isinstance(wording, dict) else set()
            if None not in given and needed - given.keys():
                missing[action.value] |= needed - given.keys()
            checked += 1
    assert (dict(missing), checked > 60) == ({}, True)


def test_every_choice_that_is_logged_has_a_wording():
    assert {f"deck_{kind}" for kind in DeckRecord.Kind} <= WORDINGS.keys()
    assert {f"prize_{status}" for status, _ in MARKS} <= WORDINGS.keys()
    assert set(WORDINGS["money_recorded"]) == set(WORDINGS["money_reversed"]) == set(EntryKind)
    assert HEADINGS.keys() == NOTICES.keys()


def test_every_wording_is_filled_and_each_notice_is_in_french():
    for action, facts in every_wording():
        english = sentence(action, facts, VENUE)
        with speaking("fr"):
            french = sentence(action, facts, VENUE)
        assert "{" not in english + french
        assert action not in NOTICES or english != french, action


def test_the_models_kinds_of_prize_are_the_rules():
    assert Kind.choices == [(kind.value, kind.label) for kind in PrizeKind]
    with speaking("fr"):
        assert Kind.JACKPOT.label == "Gros lot"


def test_facts_are_raw_and_a_notice_is_in_its_readers_language(game, client):
    game.sell(4)
    cancel_lottery(lottery=game.lottery, jackpot_to="reserve", reason="{Flood} 100%", by=SYSTEM)
    row = game.lottery.activity.get(action="cancelled")
    assert (row.summary, row.facts["refunds"]) == ("", 2000)
    for page in ("", "results/"):
        french = client.get(f"/l/legion/{page}?lang=fr").text
        assert "semaine 1, soit 20,00\N{NO-BREAK SPACE}$ en tout" in french
        assert "réserve. {Flood} 100%" in french
    assert "$20.00 in all" in game.get("notices")[0]["summary"]


def test_a_time_is_read_on_the_venues_clock(game):
    backed_up_at = datetime(2030, 5, 4, 1, 30, tzinfo=UTC)
    record(game.lottery, "restored", by=SYSTEM, backed_up_at=backed_up_at)
    assert "Fri May 3, 2030, 9:30" in logged(game.lottery.activity)[-1]


def test_a_stake_is_read_in_its_own_currency():
    facts = {"amount": 500, "currency": ["JPY", 0]}
    assert sentence("games.stake_limit", facts, VENUE).endswith("¥500")


def test_a_finished_sentence_is_kept_as_it_was_given(game, client):
    record(game.lottery, "suspended", "The hall is shut.", by=SYSTEM, week=1, public=True)
    assert game.get("notices")[0]["summary"] == "The hall is shut."
    assert '<span lang="en">The hall is shut.' in client.get("/l/legion/?lang=fr").text
    [row] = ok(game.manager.api.get(f"{game.url}tables/log/?q=hall+shut"))["rows"]
    assert row["summary"] == "The hall is shut."


def test_a_row_from_before_there_were_facts_keeps_its_checksum(game):
    row = Activity.objects.create(
        organisation=game.lottery.organisation, action="invited", summary="Invited someone."
    )
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT checksum = hash_record_extended(ROW(action, at, id, is_public, lottery_id,"
            " organisation_id, summary, user_id, week), 0) FROM lottery_activity WHERE id = %s",
            [row.pk],
        )
        assert cursor.fetchone() == (True,)
    assert audit_lottery(game.lottery) == []


@pytest.mark.parametrize("facts", [None, [], {}, {"amount": "x", "owed_on": 1}])
def test_a_damaged_row_shows_what_it_holds(facts):
    assert said(Activity(action="refunded", facts=facts), VENUE) == f"refunded {facts}"


def test_any_word_of_a_sentence_finds_it(game, monkeypatch):
    monkeypatch.setattr(search, "AT_ONCE", 20)
    venue = game.lottery
    for action, facts in every_wording():
        record(venue, action, by=SYSTEM, **facts | {"week": 37})
    every = dict(saying(venue.activity.all(), "", venue))
    assert list(every.values()) == logged(venue.activity)[::-1]
    for word in ["$1,005.50", "005.5", "ZOË", "queen", "May", "7:00", "37's", "cash-up", "Host."]:
        due = {pk: text for pk, text in every.items() if word.casefold() in text.casefold()}
        assert due and dict(saying(venue.activity.all(), word, venue)) == due, word
