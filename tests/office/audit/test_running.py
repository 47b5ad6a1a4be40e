import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from draws.corrections.services import correct_card, correct_sale
from draws.prizes.models import Prize
from draws.prizes.services import mark_prize, pay_prize
from draws.schedule.changes import cancel_lottery
from draws.tasks import run_audits
from office.audit import checks, guards
from office.audit.services import latest_audit
from office.history.past import PastTurn, PastWeek
from office.history.services import import_weeks
from tests.support.books import audit_lottery, tamper
from tests.support.lotteries import WITNESSES


def command(*arguments):
    out, failure = StringIO(), None
    try:
        call_command("audit", *arguments, stdout=out, stderr=out)
    except CommandError as error:
        failure = error.returncode
    return failure, out.getvalue()


def test_every_step_of_an_eventful_lottery_passes(game, manager):
    lottery, who = game.lottery, {"lottery": game.lottery, "by": manager.actor}
    past = PastWeek(number=1, sales=79500, turns=(PastTurn(card="2C", ticket="0042"),))
    card = who | {"number": 3, "attempt": 1, "witnesses": WITNESSES, "reason": "Mistyped"}
    paper = {"series": "red", "first": "001", "last": "050", "amount": 5000}

    def prize():
        return {"prize_id": Prize.objects.earliest("pk").pk, **who}

    for n, step in enumerate([
        lambda: import_weeks(weeks=[past], **who),
        lambda: game.sell(10),
        lambda: game.step("close"),
        game.draw,
        lambda: game.step("claim", name="Sample Winner"),
        lambda: game.step("pick", envelope=5),
        lambda: game.step("reveal", card="7H", witnesses=WITNESSES),
        lambda: pay_prize(paid_by="cash", amount=1500, **prize()),
        lambda: correct_sale(number=2, reason="Found a roll", **paper, **who),
        lambda: mark_prize(status="disputed", note="", **prize()),
        lambda: mark_prize(status="forfeited", note="", **prize()),
        lambda: game.play_week("8H"),
        lambda: game.sell(4),
        lambda: correct_card(card="AS", **card),
        lambda: correct_card(card="9H", **card),
        lambda: game.sell(2),
        lambda: cancel_lottery(jackpot_to="reserve", reason="The hall shut", **who),
    ]):  # fmt: skip
        step()
        assert audit_lottery(lottery) == [], n


def test_the_command_exits_non_zero_and_names_the_row(played):
    assert command() == (None, "legion: sales, ledger, journal and deck agree.\n")
    assert command("nowhere")[0] == 2
    line = played.lottery.lines.earliest("pk")
    tamper(f"UPDATE lottery_line SET amount = amount + 1 WHERE id = {line.pk}")
    status, out = command("legion", "--json")
    (result,) = json.loads(out)["lotteries"]
    assert (status, result["passed"]) == (1, False)
    assert result["findings"][0].startswith(f"lottery_line row {line.pk} was changed")
    assert latest_audit(played.lottery).findings == result["findings"]
    status, out = command("--rebuild")
    assert status == 1
    assert "Nothing was rebuilt" in out


def test_every_running_total_is_rebuilt_from_the_records(played):
    before = played.get(), played.get("books"), list(Prize.objects.order_by("pk").values())
    tamper(
        "UPDATE lottery_week SET sales = 1, tickets = 1, numbers = '{7,8}'",
        "UPDATE lottery_week SET state = 'cancelled' WHERE number = 1",
        "UPDATE lottery_lottery SET head = 'x', events = 2, next_ticket = 1, status = 'won'",
        "UPDATE draws_prize SET amount = 1, owed = 1, overpaid = 1",
    )
    assert command()[0] == 1
    status, out = command("--rebuild")
    assert status is None
    assert "has sales $0.01, but the records give $60.00" in out
    after = played.get(), played.get("books"), list(Prize.objects.order_by("pk").values())
    assert after == before
    assert played.lottery.activity.filter(action="audit_passed").count() == 1


def test_the_nightly_run_happens_once_a_night(played, clock):
    lottery = played.lottery
    run_audits()
    assert latest_audit(lottery) is None
    created = lottery.created_at.astimezone(lottery.zone)
    clock.set(created.replace(hour=5) + timedelta(days=1))
    run_audits()
    first = latest_audit(lottery)
    tamper("UPDATE lottery_week SET tickets = 0")
    clock.advance(hours=20)
    run_audits()
    assert (latest_audit(lottery).at, first.findings) == (first.at, [])
    clock.advance(hours=5)
    run_audits()
    assert "has tickets 0" in latest_audit(lottery).findings[0]


@pytest.mark.django_db(transaction=True)
def test_a_week_played_during_the_audit_neither_waits_nor_upsets_it(played, monkeypatch):
    def play():
        try:
            return played.play_week("9H")["state"]
        finally:
            connection.close()

    def midway():
        with ThreadPoolExecutor(1) as pool:
            states.append(pool.submit(play).result(60))
        return real()

    states, real = [], guards.check_guards
    monkeypatch.setattr(checks.guards, "check_guards", midway)
    assert audit_lottery(played.lottery) == []
    assert states == ["settled"]
