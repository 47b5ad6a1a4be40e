"""Who is who, who pays whom, and what becomes of a carried pot."""

from collections import Counter
from contextlib import suppress
from importlib import import_module
from random import Random

import pytest
from django.apps import apps

from games.events.models import Event
from games.events.services import create_event
from games.tables import corrections, deadlines, handover, playing, pots, seating
from games.tables.evening import Evening
from games.tables.models import Game, PotMove, Result, Table
from games.tables.opening import close_table, open_table
from games.tables.payments import payments
from games.tables.players import Player
from games.tables.shares import total
from lottery.errors import Refusal
from tests.games.tables import EVENTS, Sitting, allow_stakes, event_of, nets, refusal
from tests.games.test_pages import GAMES
from tests.support.lotteries import ok

CARRY = {"stake": "2", "lives": 1, "last_tie": "carry"}


@pytest.fixture(autouse=True)
def _limit(manager):
    allow_stakes(manager)


def paying(host, key=None):
    return [
        (*(who and who["label"] for who in (each["payer"], each["payee"])), each["amount"])
        for each in event_of(host, key)["payments"]
    ]


def void_game(host, stack):
    stack("4S 4H")
    table = Sitting(host, "Ann Ben", rules=CARRY)
    table.deal().all_stand()
    return table


@pytest.mark.parametrize("game", ["pub", "scorekeeper"])
def test_two_daves_keep_their_own_balances_until_the_host_says_they_are_one(host, stack, game):
    stack("9S 2H", "2S 9H")
    phone = None
    for other, loser in (("Ann", 2), ("Ben", 1)):
        if game == "pub":
            Sitting(host, f"Dave {other}", rules=CARRY).deal().all_stand()
        else:
            table = Sitting(host, "", game=game, rules=CARRY)
            phone = table.join(f"Dave,{other}", phone=phone)
            ok(table.deal().move(f"Dave,{other}", "lose", seats=[loser]))
    apart = {"Dave (Table 1)": "2.00", "Dave (Table 2)": "-2.00", "Ann": "-2.00", "Ben": "2.00"}
    assert nets(host) == apart
    event = event_of(host)
    (dave, ann), (other, _ben) = (each["players"] for each in event["games"])
    assert (dave["net"], other["net"]) == ("2.00", "-2.00")
    page, url = f"{GAMES}events/{event['key']}/", f"{EVENTS}{event['key']}/"
    assert "<strong>Ann</strong> pays <strong>Dave (Table 1)</strong>" in host.pages.get(page).text
    met = host.api.post(f"{url}same-person/", {"person": dave["person"], "same_as": ann["person"]})
    assert refusal(met) == (409, "same_game")
    host.pages.post(page, {"do": "same", "person": other["person"], "same_as": dave["person"]})
    assert paying(host) == [("Ann", "Ben", "2.00")]
    ok(host.api.post(f"{url}separate/", {"person": other["person"]}))
    assert nets(host) == apart


def test_a_seat_on_a_namesakes_phone_is_not_added_to_their_balance(host, stack):
    stack("9S 2H", "2S 9H")
    one, two = (Sitting(host, f"Dave {other}", rules=CARRY).deal() for other in ("Ann", "Ben"))
    code = ok(one.press("hand-over", seat=1), 201)["code"]
    ok(two.phones["Dave"].post("/api/v1/games/seats/", {"code": code}), 201)
    one.phones["Dave"] = two.phones["Dave"]
    for table in (one, two):
        table.all_stand()
    assert paying(host) == [("Ann", "Dave (Table 1)", "2.00"), ("Dave (Table 2)", "Ben", "2.00")]


def test_the_next_group_at_a_scorekeeper_has_its_own_dave(host):
    table = Sitting(host, "", game="scorekeeper", rules=CARRY)
    for names, loser in (("Dave,Ann", 2), ("Dave,Ben", 3)):
        phone = table.join(names)
        ok(table.deal().move(names, "lose", seats=[loser]))
        ok(phone.post(f"{table.url}leave/"))
    assert sorted(nets(host).values()) == ["-2.00", "-2.00", "2.00", "2.00"]


def test_one_device_cannot_seat_two_daves_at_once(host, anyone):
    table = Sitting(host, "", game="scorekeeper")
    response = anyone.post(f"{table.url}join/", {"names": ["Dave", "Ann", " dave"]})
    assert refusal(response) == (409, "name_taken")


def test_each_dave_who_sits_down_at_one_shared_device_has_his_own_balance(host):
    table, phone = Sitting(host, "", game="scorekeeper", rules=CARRY), None
    for names, loser in (("Dave,Ann", 2), ("Dave,Ben", 3), ("DAVE,Cat", 5)):
        phone = table.join(names, phone=phone)
        ok(table.deal().move(names, "lose", seats=[loser]))
        ok(phone.post(f"{table.url}leave/"))
    assert sorted(nets(host).values()) == ["-2.00"] * 3 + ["2.00"] * 3
    first, second, _third = (game["players"][0]["person"] for game in event_of(host)["games"])
    same = {"person": second, "same_as": first}
    ok(host.api.post(f"{EVENTS}{event_of(host)['key']}/same-person/", same))
    assert sorted(nets(host).values()) == ["-2.00", "-2.00", "0.00", "2.00", "2.00"]


def test_a_game_with_no_fresh_ante_is_free_to_a_player_who_left_and_came_back(host, stack):
    table = void_game(host, stack)
    assert "4.00 is left in its pot" in host.pages.get(GAMES).text
    ok(table.press("rematch", ante=False))
    ok(table.phones["Ann"].post(f"{table.url}leave/"))
    table.join("Ann", phone=table.phones["Ann"])
    table.join("Cat")
    assert table.accept().deal().look()["stakes"]["pot"] == "6.00"


def test_payments_settle_everyone_and_groups_that_cancel_out_save_one_each():
    assert len(payments({"a": -7, "b": -5, "c": -4, "d": 9, "e": 3, "f": 4})) == 4
    assert len(payments({"a": -10, "b": 7, "c": 3, "d": -8, "e": -1, "f": 9})) == 4
    random = Random(1)
    for people in range(1, 60):
        balances = {str(who): random.randint(-900, 900) for who in range(people)}
        balances["last"] = -sum(balances.values())
        paid, left = payments(balances), Counter(balances)
        for payer, payee, amount in paid:
            assert balances[payer] < 0 < balances[payee] and amount > 0
            left.update({payer: amount, payee: -amount})
        assert not any(left.values()) and len(paid) <= people


def test_a_pot_whose_table_idles_out_is_played_for_next_week(host, anyone, clock, stack):
    old = void_game(host, stack)
    first = event_of(host)["key"]
    for days in (7, 100):
        clock.advance(days=days)
        deadlines.expire_idle_tables()
    assert "4.00 is waiting" in host.pages.get(GAMES).text
    assert "4.00 is kept" in anyone.get(f"/play/{old.code}/").text
    assert ok(host.api.get("/api/v1/games/pots/"))[0]["amount"] == "4.00"
    assert ok(old.press("pot/move", to=Sitting(host, "").code), 400)["errors"].keys() == {"to"}
    stack("2S 9H")
    new = Sitting(host, "Cat Dev", rules=CARRY)
    ok(old.press("pot/move", to=new.code))
    assert refusal(old.press("pot/move", to=new.code)) == (409, "no_pot")
    assert "4.00 is carried" in " ".join(new.look()["terms"])
    new.deal()
    assert refusal(new.press("pot/return")) == (409, "table_state")
    new.all_stand()
    assert paying(host, first) == [("Ann", None, "2.00"), ("Ben", None, "2.00")]
    assert paying(host) == [(None, "Dev", "4.00"), ("Cat", "Dev", "2.00")]

    move = event_of(host, first)["pot_moves"][0]["id"]
    assert refusal(old.press("games/1/strike")) == (409, "pot_played")
    assert refusal(old.press("pot/undo", move=move)) == (409, "pot_played")
    assert ok(new.press("games/1/strike"))["stakes"]["carried"] == "4.00"
    assert ok(old.press("pot/undo", move=move))["stakes"]["carried"] == "4.00"
    assert new.look()["stakes"]["carried"] == "0.00"


def test_a_pot_goes_back_to_those_who_staked_it_as_they_staked_it(host, stack):
    table = void_game(host, stack)
    ok(table.press("rematch"))
    stack("4S 4H 4D")
    table.join("Cat")
    table.accept().deal().all_stand()
    ok(table.press("rematch", ante=False))
    page = f"{GAMES}tables/{table.code}/"
    assert "10.00 will wait for you" in host.pages.get(page).text
    table.accept()
    host.pages.post(f"{page}pot/", {"return": ""})
    returned = event_of(host)["pot_moves"][0]["returned_to"]
    assert [line["net"] for line in returned] == ["4.00", "4.00", "2.00"]
    assert (set(nets(host).values()), paying(host)) == ({"0.00"}, [])
    # They had accepted a free game for a pot that has now gone.
    assert table.look()["terms"][0].startswith("Each player stakes")
    assert refusal(table.press("deal")) == (409, "not_accepted")
    host.pages.post(f"{page}pot/", {"undo": PotMove.objects.get().pk})
    assert table.look()["notice"].count("which is now") == 1
    assert host.pages.post(page, {"do": "close"}).url == f"{page}pot/"
    assert "10.00" in host.pages.get(f"{page}pot/").text


def test_a_struck_game_for_the_carried_pot_alone_is_played_again_with_no_ante(host, stack):
    table = void_game(host, stack)
    ok(table.press("rematch", ante=False))
    ok(table.accept().deal().press("remove", seat=2))
    body = ok(table.press("games/2/strike"))
    assert body["stakes"]["carried"] == "4.00" and "no fresh ante" in body["terms"][0]


def test_released_results_add_up_by_name_and_their_pot_can_go_back(host, stack):
    _other, table = (void_game(host, stack) for _table in range(2))
    Result.objects.update(person="")
    Game.objects.update(pot_before_data=[], pot_after_data=[])
    Table.objects.update(pot_data=[])
    migration = import_module("games.migrations.0004_who_staked_each_pot")
    migration.find_who_staked_each_pot(apps, None)
    assert nets(host) == {"Ann": "-4.00", "Ben": "-4.00"}
    ok(table.press("pot/return"))
    assert nets(host) == {"Ann": "-2.00", "Ben": "-2.00"}


def test_tonights_table_keeps_out_of_next_weeks_event_and_a_stray_one_can_move(host, clock, stack):
    stack("2S 9H")
    dated = ok(host.api.post(EVENTS, {"name": "Next week", "day": "2099-01-01"}), 201)["key"]
    ok(host.api.post(EVENTS, {"name": "Some day"}), 201)
    stray = Sitting(host, "Ann Ben", event=dated, rules=CARRY)
    stray.deal().all_stand()
    Sitting(host, "")
    tonight = event_of(host)
    assert tonight["name"].startswith("Card games") and len(tonight["tables"]) == 1
    assert host.pages.post(f"{GAMES}tables/{stray.code}/move/", {"event": ""}).status_code == 302
    assert [table["name"] for table in event_of(host)["tables"]] == ["Table 2", "Table 1"]
    assert (nets(host), nets(host, dated)) == ({"Ben": "2.00", "Ann": "-2.00"}, {})
    clock.advance(days=100)
    for _sweep in range(2):
        deadlines.expire_idle_tables()
    assert [event.key for event in Event.objects.all()] == [dated]


def test_the_lists_of_tables_hear_of_each_change_that_they_show(host, monkeypatch):
    table, heard = Sitting(host, "Ann"), []
    monkeypatch.setattr("games.tables.store.announce", heard.append)
    feeds = [f"/play/events/{event_of(host)['key']}/live/", f"{GAMES}live/"]
    seen = set()
    for change in (lambda: table.join("Ben"), table.deal, lambda: table.press("call-off")):
        heard.clear()
        change()
        for stream in map(host.pages.get, feeds):
            assert stream.topic in heard
            seen.add(stream.shared())
    assert len(seen) == 6


class Pub:
    """Three tables over two events, at which a host and five phones do things at random."""

    def __init__(self, organisation, by, clock, seed):
        self.random, self.by, self.clock, self.done = Random(seed), by, clock, Counter()
        self.organisation = organisation
        self.events = [create_event(organisation=organisation, by=by) for _event in range(2)]
        # A scorekeeper's games are quick, and can be made to end in a tie.
        self.games = ["pub", "scorekeeper", "scorekeeper"]
        self.phones = [Player(f"phone {number}") for number in range(5)]

    def open_table(self):
        rules = {
            "lives": 1,
            "stake": self.random.choice(["0.35", "1.01"]),
            "stakes": self.random.choice(["pot", "piles"]),
            "last_tie": self.random.choice(["carry", "carry", "share"]),
        }
        game, event = self.random.choice(self.games), self.random.choice(self.events)
        open_table(organisation=self.organisation, game=game, event=event, rules=rules, by=self.by)

    def play(self, table):
        """Takes a table on by a stage: seats and deals it, plays it, or starts its rematch."""
        host = {"code": table.code, "by": self.by}
        if table.status == "finished":
            playing.rematch(ante=self.random.random() < 0.7, **host)
        elif table.status == "lobby":
            for name in self.random.sample("ABCDE", 3 - len(table.seats)):
                held = table.one_device and table.seats
                phone = Player(table.seats[0].device) if held else self.random.choice(self.phones)
                with suppress(Refusal):
                    table = seating.join(code=table.code, names=[name], adult=True, by=phone)
            if table.game == "pub" and len(table.seats) < 3:
                seating.add_bots(**host)
            for device in {seat.device for seat in table.seats} - {""}:
                seating.accept_terms(code=table.code, by=Player(device))
            playing.deal(**host)
        elif table.game == "pub":
            for _turn in range(4):
                self.clock.advance(seconds=121)
                deadlines.nudge(table.code)
        else:
            still_in = [table.lineup[place].id for place in table.state.score.order]
            self.move(table, "lose", self.random.choice([still_in, still_in, still_in[1:]]))

    def move(self, table, action, seats=()):
        phone = Player(table.seated[0].device if table.seated else "")
        playing.make_move(code=table.code, step=table.step, action=action, seats=seats, by=phone)

    def act(self):
        pick, tables = self.random.choice, list(Table.objects.order_by("pk"))
        live = [table for table in tables if table.status != "closed"]
        if len(live) < 3:
            return self.open_table()
        table = pick(live)
        past = pick([each for each in tables if each.carried] or tables)
        between_games = pick([each for each in live if each.status != "playing"] or live)
        game = pick([*Game.objects.filter(is_finished=True).order_by("pk")][-5:] or [None])
        struck = Game.objects.filter(struck__isnull=False).order_by("pk").last()
        moved = pick([*PotMove.objects.order_by("pk")] or [None])
        here, there = ({"code": each.code, "by": self.by} for each in (table, past))
        seat = pick([seat.id for seat in table.seated] or [0])

        def hand_over():
            code = handover.offer_seat(seat_id=seat, **here).letters
            return handover.take_seat(seat_code=code, by=pick(self.phones))

        def correct(service, game):
            return game and service(code=game.table.code, number=game.number, by=self.by)

        def join_people():
            people = [*Evening(table.event).people] or [""]
            asked = {"person": pick(people), "same_as": pick(people)}
            corrections.join_people(event=table.event, by=self.by, **asked)
            return True

        acts = {
            "play": lambda: self.play(table),
            "undo": lambda: self.move(table, "undo"),
            "remove": lambda: seating.remove_seat(seat_id=seat, **here),
            "call off": lambda: playing.call_off(**here),
            "close": lambda: close_table(**here),
            "hand over": hand_over,
            "strike": lambda: correct(corrections.strike_result, game),
            "restore": lambda: correct(corrections.restore_result, struck),
            "send pot": lambda: pots.move_pot(to=between_games.code, **there),
            "return pot": lambda: pots.return_pot(**there),
            "undo pot": lambda: (
                moved and pots.undo_pot_move(code=moved.table.code, move=moved.pk, by=self.by)
            ),
            "move table": lambda: corrections.move_table(event=pick(self.events), **there),
            "join people": join_people,
        }
        if self.random.random() < 0.5:
            names = ["play"]
        else:
            # The least done go first, so that a short story meets every kind.
            names = sorted(self.random.sample(list(acts), 4), key=self.done.__getitem__)
        for name in names:
            with suppress(Refusal):
                if acts[name]() or name == "play":
                    self.done[name] += 1
                    break
        return None


@pytest.mark.parametrize(
    ("seed", "acts"),
    [(1, 120), *(pytest.param(seed, 500, marks=pytest.mark.slow) for seed in (2, 3, 4))],
)
def test_balances_always_sum_to_zero(manager, organisation, clock, stack, seed, acts):
    pub = Pub(organisation, manager.actor, clock, seed)
    for _act in range(acts):
        pub.act()
        evenings = [Evening(event) for event in pub.events]
        tables = [table for evening in evenings for table in evening.tables]
        people = [person for evening in evenings for person in evening.people.values()]
        assert sum(person.net for person in people) + sum(each.carried for each in tables) == 0
        assert all(table.carried == total(table.pot) >= 0 for table in tables)
        for evening in evenings:
            left = Counter({key: person.net for key, person in evening.people.items()})
            for payment in evening.payments:
                left[payment.payer and payment.payer.key] += payment.amount
                left[payment.payee and payment.payee.key] -= payment.amount
            assert left.pop(None, 0) == -evening.pot_net and not any(left.values())
    wanted = {"remove", "hand over", "strike", "restore", "send pot", "return pot", "undo pot"}
    assert wanted <= set(+pub.done)


def test_a_pot_whose_game_is_struck_out_went_nowhere(host, stack):
    table, later = void_game(host, stack), Sitting(host, "Cat Dan", rules=CARRY)
    pots.move_pot(code=table.code, to=later.code, by=host.actor)
    corrections.strike_result(code=table.code, number=1, by=host.actor)
    assert event_of(host)["pot_moves"] == []
    corrections.restore_result(code=table.code, number=1, by=host.actor)
    assert [Table.objects.get(code=each.code).carried for each in (table, later)] == [400, 0]
