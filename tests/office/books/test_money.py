from decimal import Decimal

from django.urls import reverse

from draws.corrections.consequences import consequences
from draws.corrections.services import correct_sale
from draws.schedule.changes import cancel_lottery
from office.lotteries.next_game import start_next_game
from tests.support.books import audit_lottery, rows_of, spend, tamper
from tests.support.lotteries import Game, ok, refused, start_game
from tickets.orders.refunds import pay_refund

MONEY = "/staff/legion/books/money/"


def position(game):
    now = game.get("reconciliation")
    held = sum(Decimal(now[name]) for name in ("bank", "cash", "from_organiser"))
    owed = ("jackpot", "prizes_owed", "refunds", "reserve", "beneficiary")
    assert held == sum(Decimal(now[name]) for name in owed)
    assert audit_lottery(game.lottery) == []
    return now


def test_expenses_and_payments_come_out_of_the_beneficiarys_share(played):
    books = played.get("books")
    spend(played, "15.00")
    spend(played, "50.00", "to_beneficiary")
    now = position(played)
    assert (now["cash"], now["jackpot"], now["prizes_owed"]) == ("113.00", "57.00", "26.00")
    assert (now["beneficiary"], now["covered"]) == ("30.00", True)
    assert played.get("books") == books


def test_a_seed_is_not_covered_until_the_organiser_pays_it_in(manager):
    game = start_game(manager, rules={"seed": "500.00"})
    game.play_week("7H")
    now = position(game)
    assert (now["from_organiser"], now["covered"]) == ("500.00", False)
    spend(game, "600.00", "from_organiser", paid_by="transfer")
    spend(game, "100.00", "to_organiser", paid_by="cheque")
    now = position(game)
    assert (now["bank"], now["from_organiser"], now["covered"]) == ("500.00", "0.00", True)
    game.play_week("AS")
    now = position(game)
    assert (now["jackpot"], now["prizes_owed"]) == ("0.00", "550.00")


def test_an_entry_is_reversed_once_with_a_reason(played):
    before, entry = position(played), spend(played, "15.00")
    path = f"entries/{entry['id']}/reverse"
    refused(played.post(path), "invalid", 400)
    reversal = ok(played.post(path, {"reason": "Paid by the bar"}), 201)
    assert (reversal["amount"], reversal["reverses"]) == ("-15.00", entry["id"])
    assert position(played) == before
    for again in (path, f"entries/{reversal['id']}/reverse"):
        refused(played.post(again, {"reason": "Again"}), "already_reversed")
    assert "Paid by the bar" in rows_of(played, "exceptions")[0]["what"]


def test_the_audit_misses_a_deleted_expense(played):
    entry = spend(played, "15.00")
    tamper("DELETE FROM draws_entry")
    assert f"lottery_posting row {entry['posting']}" in audit_lottery(played.lottery)[0]


def test_a_bad_entry_names_its_field_and_changes_nothing(manager):
    shares = [{"name": "Sample Hospice", "percent": "30"}, {"name": "Sample Rink", "percent": "20"}]
    game = start_game(manager, rules={"beneficiaries": shares})
    good = {"kind": "expense", "amount": "5.00", "paid_by": "cash", "note": "Printing"}
    for field, change in [
        ("amount", {"amount": "0.00"}),
        ("amount", {"amount": "-5"}),
        ("day", {"day": "2999-01-01"}),
        ("note", {"note": ""}),
        ("party", {"kind": "to_beneficiary", "party": "Someone Else"}),
    ]:
        assert field in refused(game.post("entries", good | change), "invalid", 400)["errors"]
    assert rows_of(game, "ledger") == []
    assert spend(game, "5.00", "to_beneficiary", party="sample rink")["party"] == "Sample Rink"


def test_cancelled_tickets_are_owed_until_they_are_refunded(played, manager):
    cancel_lottery(lottery=played.lottery, jackpot_to="reserve", reason="Shut", by=manager.actor)
    assert position(played)["refunds"] == "30.00"
    sale = played.lottery.sales.latest("pk").pk
    pay_refund(lottery=played.lottery, sale=sale, paid_by="cash", by=manager.actor)
    assert position(played)["refunds"] == "15.00"
    assert [row["amount"] for row in rows_of(played, "refunds")] == ["15.00"]


def test_a_reserve_moves_to_the_next_game_and_covers_its_seed(manager):
    game = start_game(manager, rules={"winner_percent": "90"})
    game.play_week("AS", tickets=100)
    assert position(game)["reserve"] == "15.00"
    start_next_game(lottery=game.lottery, slug="again", by=manager.actor)
    assert position(game)["reserve"] == "0.00"
    now = position(Game(manager, "again"))
    assert (now["bank"], now["jackpot"], now["from_organiser"]) == ("15.00", "15.00", "0.00")


def owed(game):
    sections = game.get("reports/draft")["sections"]
    return dict(next(each["rows"] for each in sections if each["key"] == "owed"))


def test_the_organiser_makes_up_a_carried_reserve_that_a_correction_shrinks(manager):
    game = start_game(manager, rules={"reserve_percent": "10"})
    game.play_week("AS", tickets=100)
    start_next_game(lottery=game.lottery, slug="again", by=manager.actor)
    less = {"number": 1, "sale": game.lottery.sales.get().pk, "amount": 40000, "reason": "Mistyped"}
    less |= {"lottery": game.lottery, "by": manager.actor}
    asked = consequences(less["lottery"], lambda: correct_sale(**less))
    assert "make up $10.00" in " ".join(asked)
    for amount, reserve, short in [(40000, "0.00", "10.00"), (60000, "10.00", "0.00")]:
        sale = game.lottery.sales.sold().get().pk
        why = {"reason": "Mistyped", "by": manager.actor}
        correct_sale(lottery=game.lottery, number=1, sale=sale, amount=amount, **why)
        now = position(game)
        assert (now["reserve"], now["from_organiser"]) == (reserve, short)
        assert owed(game)["Reserve"] == reserve
        assert owed(game).get("Reserve made up by the organiser", "0.00") == short
        assert position(Game(manager, "again"))["jackpot"] == "50.00"


def test_a_reserve_that_was_paid_out_seeds_no_game(manager):
    game = start_game(manager, rules={"reserve_percent": "10"})
    game.play_week("AS", tickets=100)
    mistake = spend(game, "250.00", "to_beneficiary")
    assert (position(game)["reserve"], position(game)["beneficiary"]) == ("0.00", "0.00")
    ok(game.post(f"entries/{mistake['id']}/reverse", {"reason": "Mistyped"}), 201)
    assert position(game)["reserve"] == "50.00"
    spend(game, "225.00", "to_beneficiary")
    spend(game, "5.00")
    assert (owed(game)["Reserve"], owed(game)["Net proceeds not yet paid"]) == ("20.00", "0.00")
    assert ok(game.post("next-game", {"slug": "again"}), 201)["jackpot"] == "20.00"
    now = position(game)
    assert (now["reserve"], now["beneficiary"], now["reserve_spent"]) == ("0.00", "0.00", "30.00")


def test_an_unusual_entry_is_questioned_with_its_consequence(manager):
    game = start_game(manager, rules={"reserve_percent": "10"})
    game.play_week("AS", tickets=100)
    usual = {"amount": "20", "paid_by": "cheque", "day": game.lottery.today(), "note": "Printing"}

    def doubts(path, **changes):
        answer = manager.pages.post(path, usual | changes)
        return " ".join(answer.context["form"].doubts) if answer.status_code == 200 else ""

    def entry(kind):
        return reverse("new-entry", args=["legion", kind])

    assert doubts(entry("expense")) == ""
    assert "already recorded" in doubts(entry("expense"))
    assert "Jan 5, 2016 was" in doubts(entry("expense"), day="2016-01-05")
    assert "only $500.00 in cash" in doubts(entry("expense"), amount="501", paid_by="cash")
    assert "the $0.00 that the organiser owes" in doubts(entry("from_organiser"))
    assert "own money here, $0.00" in doubts(entry("to_organiser"))
    assert doubts(entry("to_beneficiary"), amount="50000") == (
        "$50,000.00 is $49,820.00 more than the $180.00 of net proceeds not yet paid."
        " $50.00 comes out of the reserve, and won't seed the next game."
        " Net proceeds would be overspent by $49,770.00."
    )
    assert "books say $480.00" in doubts(reverse("reconcile", args=["legion"]), bank=0, cash=4800)
    assert "has passed" not in doubts(reverse("licence", args=["legion"]), expires_on="2016-01-01")
    assert "three years" in doubts(reverse("licence", args=["legion"]), expires_on="2062-01-01")
    assert "limit of $9.00" in doubts(reverse("licence", args=["legion"]), prize_limit="9")
    assert game.lottery.entries.count() == 1
    asked = manager.pages.post(entry("expense"), usual).context["form"]
    assert doubts(entry("expense"), sure=asked.doubts_mark) == ""
    assert doubts(entry("to_beneficiary"), amount="160") == ""


def test_a_reconciliation_says_whether_the_prizes_are_covered(played, auditor):
    tried = auditor.pages.get(MONEY, {"bank": "$50", "cash": "32,99"}).text
    assert "$0.01 short" in tried
    assert "$95.01 less than the books say" in tried
    assert position(played)["last"] is None
    count = ok(played.post("reconciliation", {"bank": "50.00", "cash": "32.99"}), 201)
    assert (count["covered"], count["surplus"], count["difference"]) == (False, "-0.01", "-95.01")
    assert [each["code"] for each in played.get("reminders")] == ["not_covered"]
    assert ok(played.post("reconciliation", {"bank": "50.00", "cash": "33.00"}), 201)["covered"]
    assert played.get("reminders") == []
