import pytest

from tests.support.lotteries import SOFTWARE, WITNESSES, ok, refused, start_game


@pytest.fixture
def drawn(game):
    sale = game.sell(5)
    game.step("close")
    game.draw()
    return sale


def test_a_week_goes_through_its_states_and_opens_the_next(manager):
    game = start_game(manager, rules=SOFTWARE)
    game.sell(4)
    states = [
        game.step("close")["state"],
        game.step("draw")["state"],
        game.step("claim", name="Sample Winner")["state"],
        game.step("pick", envelope=12)["state"],
        game.step("reveal")["state"],
    ]
    assert states == ["sealed", "drawn", "claimed", "picked", "settled"]
    types = [event["type"] for event in game.proof()["events"]]
    assert types == ["opened", "sealed", "drawn", "picked", "revealed", "settled"]
    assert game.get()["head"] == game.proof()["head"]
    assert game.get()["cards_left"] == 51


@pytest.mark.parametrize(
    ("step", "body"),
    [
        ("seal", {}),
        ("draw", {}),
        ("claim", {"name": "A"}),
        ("forfeit", {}),
        ("pick", {}),
        ("reveal", {}),
    ],
)
def test_a_step_out_of_turn_is_refused(game, step, body):
    assert refused(game.try_step(step, **body), "wrong_state")["state"] == "on_sale"


def test_a_stale_screen_changes_nothing(game, drawn):
    refused(game.try_step("claim", name="Sample Winner", attempt=2), "stale")
    assert game.step("claim", name="Sample Winner", attempt=1)["state"] == "claimed"


def test_a_week_with_no_entries_rolls_over_and_turns_no_card(game):
    game.play_week("7H")
    sale = game.sell()
    ok(game.post(f"sales/{sale['id']}/void", {"reason": "Sample"}))
    week = game.step("close")
    assert (week["state"], week["attempts"], week["jackpot"]) == ("settled", [], "15.00")
    assert (game.get()["week"], game.get()["cards_left"]) == (3, 51)


def test_a_close_that_came_too_soon_can_be_undone(game):
    game.sell()
    game.step("close")
    game.step("unseal", reason="Too soon")
    refused(game.post("sales", {"bundle": 1}), "sales_closed")
    assert game.get("books")["jackpot"] == "1.50"
    game.step("reopen")
    game.sell()
    assert game.step("close")["tickets"] == 2
    assert game.get("books")["jackpot"] == "3.00"


def test_a_stub_that_is_not_in_the_seal_can_be_set_aside(game):
    void = game.sell()
    game.sell()
    ok(game.post(f"sales/{void['id']}/void", {"reason": "Sample"}))
    game.step("close")
    refused(game.try_step("draw", series="E", number="1"), "ticket_not_in_draw")
    refused(game.try_step("draw", series="E", number="one"), "invalid", 400)
    refused(game.try_step("set-aside", number="2"), "ticket_in_draw")
    game.step("set-aside", number="1")
    assert "set aside" in game.get("notices")[0]["summary"]
    assert game.step("draw", number=" #002")["attempts"][0]["number"] == "2"


def test_input_for_another_method_is_refused(manager):
    game = start_game(manager, rules=SOFTWARE)
    game.sell(3)
    game.step("close")
    refused(game.try_step("draw", series="E", number="1"), "invalid", 400)
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=1)
    refused(game.try_step("reveal", card="AS", witnesses=WITNESSES), "invalid", 400)


def test_a_forfeit_waits_for_the_claim_clock_and_every_attempt_is_kept(manager, clock):
    game = start_game(manager, preset="atlantic", rules={"max_redraws": 1})
    game.sell(10)
    game.step("close")
    game.draw()
    early = game.try_step("forfeit")
    refused(early, "claim_clock_running")
    assert 800 < int(early["Retry-After"]) <= 900
    refused(game.try_step("claim", name="Sample", absent=True), "must_be_present")
    clock.advance(minutes=15)
    assert game.step("forfeit")["state"] == "sealed"
    refused(game.try_step("draw", number="1"), "ticket_already_drawn")
    game.draw()
    clock.advance(minutes=15)
    week = game.step("forfeit")

    assert [attempt["forfeited"] for attempt in week["attempts"]] == ["unclaimed"] * 2
    # The redraws have run out, so the weekly prize rolls into the jackpot.
    assert (week["state"], week["weekly_prize"], week["jackpot"]) == ("settled", "0.00", "25.00")


def test_with_no_minutes_to_claim_staff_may_forfeit_at_once(manager):
    game = start_game(manager, rules={"claim_minutes": 0})
    game.sell(2)
    game.step("close")
    game.draw()
    assert game.step("forfeit")["state"] == "sealed"


def test_without_a_claim_clock_a_ticket_stands(game, drawn):
    refused(game.try_step("forfeit"), "no_claim_clock")


def test_a_claim_checks_the_code_and_the_proxy_rule(game, drawn):
    refused(game.try_step("claim", name="Sample", code="ZZZZZZZ"), "wrong_code")
    refused(game.try_step("claim", name="Sample", proxy="Sample Friend"), "proxy_not_allowed")
    typed = drawn["code"].lower().replace("0", "o")
    game.step("claim", name="Sample", code=f"{typed[:3]} {typed[3:]}", age_proof="passport")
    claim = game.lottery.week(1).claims.get()
    assert (claim.code_checked, claim.age_proof) == (True, "passport")


def test_an_ineligible_person_is_stopped_however_the_name_is_written(game, manager, drawn):
    ok(manager.api.post("/api/v1/ineligible/", {"name": "Zoë O'Sample"}), 201)
    for name in ("zoe osample", "O’Sample, Zoe", "Zoe M. O'Sample"):
        refused(game.try_step("claim", name=name), "ineligible")
    refused(game.try_step("forfeit", reason="ineligible"), "invalid", 400)
    game.step("forfeit", reason="ineligible", note="An organiser")
    game.draw()
    assert game.step("claim", name="Zoe O'Sample", namesake=True)["state"] == "claimed"
    assert "Sample" not in str(game.proof())


def test_a_physical_card_needs_two_witnesses_and_must_still_be_in_the_deck(game):
    game.play_week("7H")
    game.sell()
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    refused(game.try_step("pick", envelope=1), "envelope_taken")
    refused(game.try_step("pick", envelope=53), "invalid", 400)
    game.step("pick", envelope=2)
    for witnesses in ([], ["Sample A"], ["Sample A", " sample  a"], ["Sample A", "."]):
        refused(game.try_step("reveal", card="8H", witnesses=witnesses), "invalid", 400)
    refused(game.try_step("reveal", card="X1", witnesses=WITNESSES), "invalid", 400)
    stop = refused(game.try_step("reveal", card="7♥", witnesses=WITNESSES), "card_gone")
    assert "already left the deck in week 1" in stop["detail"]

    rebuild = {"kind": "rebuilt", "witnesses": WITNESSES, "keeper": "Sample", "note": "Two sevens"}
    assert len(ok(game.post("deck", rebuild), 201)["cards"]) == 51
    assert "Two sevens" in game.get("notices")[0]["summary"]
    assert game.step("reveal", card="8H", witnesses=WITNESSES)["state"] == "settled"


def test_the_envelopes_left_at_the_end_are_compared_with_the_board(game):
    log = {"kind": "left_over", "witnesses": WITNESSES}
    refused(game.post("deck", log), "lottery_running")
    game.play_week("AS")
    found = [card for card in game.state().board.cards if card != "KH"] + ["AS"]
    entry = ok(game.post("deck", log | {"found": found}), 201)
    assert (entry["missing"], entry["unexpected"]) == (["KH"], ["AS"])


def test_a_night_run_on_paper_is_entered_whole_or_not_at_all(manager):
    game = start_game(manager, preset="atlantic", rules=SOFTWARE)
    game.sell(10)
    night = {"reason": "Power cut", "witnesses": WITNESSES}
    played = {"number": "7", "name": "Sample Winner", "envelope": 4, "card": "9C"}
    refused(game.try_step("paper-night", turns=[{"number": "3"}], **night), "invalid", 400)
    assert (game.get()["state"], len(game.proof()["events"])) == ("on_sale", 1)

    week = game.step("paper-night", turns=[{"number": "3"}, played], **night)
    assert [(a["number"], a["card"]) for a in week["attempts"]] == [("3", None), ("7", "9C")]
    assert game.state().week(1).departed
    assert game.play_week()["attempts"][0]["card"]


def test_a_paper_night_by_the_usual_methods_is_not_a_departure(game):
    game.sell(10)
    turn = {"number": "7", "name": "Sample Winner", "envelope": 4, "card": "9C"}
    game.step("paper-night", turns=[turn], reason="No laptop", witnesses=WITNESSES)
    assert not game.state().week(1).departed
    assert [notice["action"] for notice in game.get("notices")] == ["late_entry"]


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ({"number": "4"}, "Ticket E 1"),
        ({"envelope": 9}, "12"),
        ({"name": "Sample Other"}, "Sample Winner"),
        ({"name": "", "card": ""}, "Sample Winner"),
    ],
)
def test_a_paper_night_must_agree_with_the_turn_under_way(game, drawn, slip, said):
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=12)
    turn = {"number": "1", "name": "Sample Winner", "envelope": 12, "card": "7H"}
    night = {"reason": "Power cut", "witnesses": WITNESSES}
    problem = refused(game.try_step("paper-night", turns=[turn | slip], **night), "invalid", 400)
    assert said in problem["detail"]
    assert game.step("paper-night", turns=[turn], **night)["state"] == "settled"


@pytest.mark.parametrize(("absent", "jackpot"), [(False, "90.00"), (True, "45.00")])
def test_a_paper_night_must_agree_on_whether_the_winner_was_there(manager, absent, jackpot):
    game = start_game(manager, preset="queen-of-hearts")
    game.sell(20)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner", absent=not absent)
    turn = {"number": "1", "name": "Winner", "absent": absent, "envelope": 4, "card": "QH"}
    night = {"turns": [turn], "reason": "Power cut", "witnesses": WITNESSES}
    assert "disagree" in refused(game.try_step("paper-night", **night), "invalid", 400)["detail"]
    game.step("corrections/claim", attempt=1, absent=absent)
    game.step("paper-night", **night)
    assert game.get("prizes")[0]["amount"] == jackpot
