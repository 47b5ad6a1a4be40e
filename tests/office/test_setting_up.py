import html

import pytest
from django.core.management import call_command

from draws.demo import ensure_demo_lottery
from draws.proof.verifier import verify
from draws.rules.form import RulesForm
from lottery.accounts.actor import Actor
from lottery.journal.store import proof_text
from lottery.money import Currency
from lottery.people.demo import ensure_demo_accounts
from lottery.rules.presets import PRESETS, preset_rules
from lottery.rules.spelling import KINDS
from lottery.weeks.models import Lottery
from office.bank.models import BankReconciliation
from office.home.to_do import to_do
from tests.support.books import audit_lottery
from tests.support.lotteries import PRICES, Game, ok, refused, start_game

NEW = "/o/branch-85/new/rules/?preset="
BODY = {"slug": "a", "name": "A", "currency": "CAD", "time_zone": "UTC", "preset": "ontario"}


def submit(person, page, **changes):
    """The form as the page shows it, with these fields changed."""
    form = person.pages.get(page).context["form"]
    shown = {field.name: field.value() for field in form} | {"confirmed": True} | changes
    return person.pages.post(page, {k: v for k, v in shown.items() if v not in (None, False)})


@pytest.mark.parametrize("preset", PRESETS)
def test_the_untouched_form_gives_exactly_its_preset(manager, preset):
    assert submit(manager, NEW + preset).status_code == 302
    lottery = Lottery.objects.get(slug="sample-legion")
    assert lottery.latest_week().rules == preset_rules(preset, Currency(lottery.currency_code))


@pytest.mark.parametrize("preset, locale", [("atlantic", "fr_CA"), ("australia-pub", "en_AU")])
def test_set_up_in_french_it_speaks_french_if_its_country_does(manager, preset, locale):
    manager.pages.defaults["HTTP_ACCEPT_LANGUAGE"] = "fr"
    assert submit(manager, NEW + preset).status_code == 302
    assert Lottery.objects.get().locale == locale


def test_the_preview_is_the_text_of_the_public_house_rules(manager, anyone):
    rules = {"guarantee": "$2,000", "beneficiaries": "Sample A, 20\nSample B: 30%", "deck": 53}
    rules |= {"card_prizes": "joker: 12,50\nKH 5", "repeat": "weekly", "first_day": "2031-01-03"}
    previewed = submit(manager, NEW + "ontario", preview="1", **rules).context["words"]
    assert not Lottery.objects.exists()
    submit(manager, NEW + "ontario", **rules)

    public = html.unescape(anyone.get("/l/sample-legion/rules/").text)
    sentences = [sentence for _title, section in previewed.sections() for sentence in section]
    assert [sentence for sentence in sentences if sentence not in public] == []
    assert "The jackpot is guaranteed to be at least $2,000.00." in sentences
    assert "20% for Sample A" in public
    assert "every Friday at 8:00" in public
    assert ("Funded by the organiser", "$500.00") in previewed.example()[1]


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"prices": "three for ten"}, "prices"),
        ({"seed": "lots"}, "seed"),
        ({"currency": "ZZZ"}, "currency"),
        ({"locale": "xx_YY"}, "locale"),
        ({"repeat": "weekly"}, "first_day"),
        ({"repeat": "daily", "first_day": "2031-01-03", "unattended": True}, "unattended"),
        ({"card_prizes": "rook: 5"}, "card_prizes"),
        ({"claim_minutes": 10**12}, "claim_minutes"),
        ({"confirmed": False}, "confirmed"),
        ({"this_week": 3, "jackpot": "50", "gone": ["AS"]}, "gone"),
        ({"this_week": 3, "jackpot": "50", "gone": ["2S", "3S"], "opened": "4, 4"}, "opened"),
        ({"gone": ["2S"]}, "this_week"),
    ],
)
def test_a_mistake_is_shown_on_its_field_and_keeps_what_was_typed(manager, changes, field):
    page = submit(manager, NEW + "ontario", name="Typed name", **changes)
    assert list(page.context["form"].errors) == [field]
    assert 'value="Typed name"' in page.text
    assert not Lottery.objects.exists()


def test_a_lottery_that_is_already_under_way_carries_on_from_there(manager):
    position = {
        "this_week": 4,
        "jackpot": "489.00",
        "gone": ["7H", "KD", "2C"],
        "opened": "17 3 44",
    }
    submit(manager, NEW + "ontario", slug="legion", **position)
    game = Game(manager, "legion")
    now = game.get()
    assert (now["week"], now["jackpot"], now["cards_left"]) == (4, "489.00", 49)
    assert game.play_week("AS")["jackpot"] == "504.00"
    assert audit_lottery(game.lottery) == []


def test_the_rules_page_amends_once_the_rules_have_frozen(game, manager, anyone):
    page = "/staff/legion/rules/"
    submit(manager, page, seed="25")
    game.sell()
    submit(manager, page, weekly_percent="10", reason="A smaller weekly prize")
    assert game.get()["jackpot"] == "26.50"
    assert "20% for the weekly prize" in anyone.get("/l/legion/rules/").text
    assert "10% for the weekly prize" in anyone.get("/l/legion/rules/?from=2").text


@pytest.mark.parametrize(
    "changes",
    [
        {"currency": "dollars"},
        {"time_zone": "../etc"},
        {"preset": "mars"},
        {"slug": "A B"},
        {"prices": [{"tickets": 0, "price": "5.00"}]},
        {"schedule": {"repeat": "weekly"}},
    ],
)
def test_the_api_names_the_field_that_is_wrong(manager, changes):
    problem = refused(manager.api.post("/api/v1/lotteries/", BODY | changes), "invalid", 400)
    assert next(iter(problem["errors"])).startswith(next(iter(changes)))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_same_short_body_is_enough_under_any_preset(manager, preset):
    game = start_game(manager, preset=preset, prices=PRICES)
    week = game.play_week("7H")
    for _line in game.lottery.latest_week().rules.runner_up_lines:
        game.draw()
        week = game.step("claim", name="Sample Runner-up")
    assert week["state"] == "settled"


def test_an_address_belongs_to_one_lottery(game, outsider):
    refused(outsider.api.post("/api/v1/lotteries/", BODY | {"slug": "legion"}), "slug_taken")
    assert ok(outsider.api.get("/api/v1/lotteries/")) == []


def test_a_reserve_too_big_for_the_cap_waits_for_the_game_after(manager):
    game = start_game(manager, rules={"seed": "10.00", "cap": "50.00", "cap_overflow": "reserve"})
    refused(game.post("next-game"), "lottery_running")
    game.play_week("AS", 60)
    assert game.get("books")["reserve"] == "50.00"
    second = Game(manager, ok(game.post("next-game"), 201)["slug"])
    assert second.get()["jackpot"] == "50.00"
    refused(second.post("rules", {"rules": {"seed": None}}), "invalid", 400)
    second.play_week("AS", 2)
    assert ok(second.post("next-game"), 201)["jackpot"] == "23.00"


def test_a_game_cancelled_before_its_first_seal_hands_its_reserve_back(manager):
    game = start_game(manager, rules={"reserve_percent": "10"})
    game.play_week("AS")
    second = Game(manager, ok(game.post("next-game"), 201)["slug"])
    mistyped = {"attempt": 1, "card": "AC", "witnesses": ["A", "B"], "reason": "Sample"}
    refused(game.try_step("corrections/card", **mistyped), "cannot_correct")
    ok(second.post("cancel", {"jackpot_to": "reserve", "reason": "Sample"}))

    assert ok(second.post("next-game"), 201)["jackpot"] == "5.00"
    assert audit_lottery(game.lottery) == audit_lottery(second.lottery) == []


def test_the_forecast_starts_from_where_the_lottery_stands(game, auditor):
    game.play_week("7H", 100)
    weeks = ok(auditor.api.get(f"{game.url}forecast/?growth_percent=10"))
    assert [(w["week"], w["jackpot"]) for w in weeks[:2]] == [(2, "300.00"), (3, "465.00")]
    assert (len(weeks), weeks[-1]["ended_by"]) == (51, 1)


def test_the_demo_is_well_under_way_and_holds_up(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    ensure_demo_accounts()
    for _ in range(2):
        ensure_demo_lottery()
        call_command("demo_story")
        call_command("demo_books")
    lottery = Lottery.objects.get()
    manager = Actor.of(lottery.organisation.memberships.get(role="manager"))
    tasks = [task.button for task in to_do(lottery.latest_week(), manager)]
    assert tasks == ["Sell tickets", "See the orders", "Open the books"]
    assert lottery.cause.photo_id and BankReconciliation.objects.get().difference == 0
    assert (lottery.latest_week().number, lottery.latest_week().state) == (12, "on_sale")
    assert audit_lottery(lottery) == []
    assert verify(proof_text(lottery).encode()).holds


def test_every_house_rule_has_a_field_so_that_saving_the_form_drops_none():
    assert RulesForm.base_fields.keys() == {*KINDS, "deck"}
