"""Lotteries under random rules, played with every kind of mishap."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from draws.corrections import services as corrections
from draws.night import cards, claims, drawing, paper, sealing
from draws.night.stubs import ruling
from draws.prizes.models import Prize
from draws.prizes.services import pay_prize
from draws.proof.verifier import verify
from draws.results.snapshot import read_lottery
from draws.schedule import changes
from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.errors import Refusal
from lottery.journal.books import books
from lottery.journal.store import board_of, proof_text, state_of
from lottery.lifecycle.amending import amend_rules
from lottery.lifecycle.setup import create_lottery
from lottery.money import Currency
from lottery.rules.presets import PRESETS, preset_rules
from lottery.rules.spelling import read_rules, write_rules
from tests.support.books import audit_lottery
from tests.support.lotteries import WITNESSES
from tickets.sales.services import sell_tickets
from tickets.till.mistakes import void_sale

CAD = Currency("CAD")
DICE = "12345612345612345612345612"
amounts = st.integers(1, 9000).map(CAD.text)
percents = st.sampled_from(["0.5", "12.5", "20", "33.33"])
cuts = st.fixed_dictionaries({}, optional={"if_absent": st.sampled_from(["0", "0.01"])})
prize_lines = st.builds(
    lambda what, how_much, cut: what | how_much | cut,
    st.fixed_dictionaries(
        {"for": st.sampled_from(["runner_up", "drawn", "miss", "later_miss", ["KS", "AD"]])},
        optional={"from": st.sampled_from(["proceeds", "pot", "organiser"])},
    ),
    st.fixed_dictionaries({"amount": amounts})
    | st.fixed_dictionaries({"percent": percents, "of": st.sampled_from(["sales", "pot"])}),
    cuts,
)
pot_splits = st.builds(
    lambda percent, cut, amount, rest: [
        {"to": "winner", "percent": percent} | cut,
        {"to": "reserve", "amount": amount},
        {"to": rest},
    ],
    percents,
    cuts,
    amounts,
    st.sampled_from(["beneficiary", "reserve"]),
)
OPTIONS = {
    "prize_table": st.lists(prize_lines, min_size=1, max_size=4),
    "pot_split": pot_splits,
    "round_prizes_to": st.sampled_from(["0.05", "1.00", "5.00"]),
    "target": st.sampled_from(["X1", ["AS", "AH"], ["QH", "QD", "AC"]]),
    "cards_each_week": st.integers(1, 3),
    "cards_by_week": st.dictionaries(st.sampled_from(["1", "2", "3"]), st.integers(1, 4)),
    "tickets_per_draw": st.integers(10, 30),
    "online_prices": st.just([{"tickets": 1, "price": "3.50"}]),
    "online_close_minutes": st.integers(1, 60),
    **dict.fromkeys(
        ["pot_lag", "jokers_leave", "pre_chosen", "second_choice", "choose_again"], st.booleans()
    ),
    "withhold_percent": percents,
    "withhold_above": amounts,
    "ticket_method": st.sampled_from(["drum", "server", "dice"]),
    "card_method": st.sampled_from(["envelopes", "envelopes", "server", "dice"]),
    "deck": st.integers(2, 44) | st.integers(45, 54) | st.integers(53, 54),
    "reshuffle": st.booleans(),
    "reset_jokers": st.sampled_from([None, 1]),
    "claim_minutes": st.just(5),
    "max_redraws": st.integers(0, 2),
    "must_go_week": st.integers(2, 4),
    "misses_share": st.booleans(),
    "cap_overflow": st.sampled_from(["reserve", "beneficiary", "must_go"]),
    "card_prizes": st.dictionaries(st.sampled_from(["KS", "KH", "AD"]), amounts),
    "card_prizes_from": st.sampled_from(["jackpot", "proceeds"]),
    "envelope_taken": st.sampled_from(["lowest", "next_higher", "nearest", "phone"]),
    **dict.fromkeys(["seed", "step", "guarantee", "cap", "consolation", "miss_prize"], amounts),
    **dict.fromkeys(
        ["weekly_percent", "reserve_percent", "winner_percent", "absent_percent"], percents
    ),
}
picks = st.integers(0, 10_000)
reached = Counter()


def choose(things, pick):
    return things[pick % len(things)]


def valid_rules(preset, wished):
    """As many of the wished-for rules as agree with each other."""
    kept = {"prices": [{"tickets": 1, "price": "3.33"}], "dice_sides": 6}
    for name, value in [*wished.items()] * 2:
        with suppress(Refusal):
            preset_rules(preset, CAD, kept | {name: value})
            kept[name] = value
    return kept


class AnyLottery(RuleBasedStateMachine):
    def __init__(self, organisation, time):
        super().__init__()
        self.organisation, self.time, self.lottery = organisation, time, None
        self.savepoint = transaction.savepoint()

    @initialize(
        preset=st.sampled_from(list(PRESETS)), wished=st.fixed_dictionaries({}, optional=OPTIONS)
    )
    def set_up(self, preset, wished):
        self.lottery = create_lottery(
            organisation=self.organisation,
            by=SYSTEM,
            name="Sample",
            currency="CAD",
            time_zone="UTC",
            preset=preset,
            rules=valid_rules(preset, wished),
        )
        # A second opinion on the takings, by sale.
        self.taken = {}

    def do(self, service, **arguments):
        return service(lottery=self.lottery, by=SYSTEM, **arguments)

    def attempt(self, service, **arguments):
        """The lottery's state may well forbid it. Then nothing changes."""
        try:
            with transaction.atomic():
                done = self.do(service, **arguments)
        except Refusal:
            self.lottery.refresh_from_db()
            return None
        reached[service.__name__] += 1
        return done

    @property
    def week(self):
        return self.lottery.latest_week()

    def card(self, pick):
        board = state_of(self.lottery).board
        targets = board.rules.targets
        special = [card for card in board.cards if card in ("KS", "KH", "AD", "X1", "X2", "QS")]
        ordinary = [card for card in board.cards if card not in targets]
        misses = special + ordinary[:3]
        return choose(targets if pick % 11 == 10 or not misses else misses, pick)

    def step(self, pick):
        """The usual next step, which must never be refused."""
        week, sealed = self.week, state_of(self.lottery).latest
        where = {"number": week.number}
        if week.state == "on_sale":
            if not week.tickets and pick % 7 != 6:
                return self.sell(pick)
            self.do(sealing.close_week, **where)
        elif week.state == "closed":
            self.do(sealing.seal_week, **where)
        elif week.state == "sealed":
            if sealed.ticket_method == "drum":
                drawn = {attempt.ticket for attempt in sealed.attempts}
                left = [
                    t for n in range(sealed.tickets) if (t := sealed.entries.at(n + 1)) not in drawn
                ]
                where["ticket"] = str(choose(left, pick).number)
            elif sealed.ticket_method == "dice" and not sealed.entropy:
                where["dice"] = DICE
            self.do(drawing.draw_ticket, **where)
        elif week.state == "drawn":
            absent = week.rules.winner_may_be_absent and pick % 2 == 1
            self.do(claims.claim_ticket, name="Sample", absent=absent, **where)
        elif week.state == "claimed":
            stub = ruling(week, week.claims.get(attempt=len(sealed.attempts)))
            envelope = (stub.binds and stub.envelope) or choose(sealed.board.envelopes, pick)
            self.do(cards.pick_envelope, envelope=envelope, **where)
        else:
            physical = {"card": self.card(pick), "witnesses": WITNESSES}
            given = {"envelopes": physical, "dice": {"dice": DICE}}.get(sealed.card_method, {})
            self.do(cards.reveal_card, **where, **given)
        return None

    @rule(steps=st.integers(1, 9), pick=picks)
    def carry_on(self, steps, pick):
        for _ in range(steps):
            if self.lottery.status == "running":
                self.step(pick)

    @rule(pick=picks)
    def sell(self, pick):
        rules, left = self.week.rules, board_of(self.week).envelopes
        names = ["envelope", "second_envelope"][: rules.pre_chosen + rules.second_choice]
        chosen = dict(zip(names, left[pick % 2 :], strict=False))
        if sale := self.attempt(sell_tickets, bundle=1, quantity=2 + pick % 9, **chosen):
            self.taken[sale.pk] = 333 * (2 + pick % 9)

    @rule(pick=picks)
    def void(self, pick):
        if not self.taken:
            self.sell(pick)
        sale_id = choose([*reversed(self.taken)] or [0], pick)
        if self.attempt(void_sale, sale_id=sale_id, reason="Sample"):
            del self.taken[sale_id]

    @rule(pick=picks, ineligible=st.booleans())
    def draw_and_forfeit(self, pick, ineligible):
        while self.lottery.status == "running" and self.week.state in (
            "on_sale",
            "closed",
            "sealed",
        ):
            self.step(pick * 7)
        self.time.advance(minutes=16)
        why = {"reason": "ineligible", "note": "Sample"} if ineligible else {}
        self.attempt(drawing.forfeit_ticket, number=self.week.number, **why)

    @rule(pick=picks, keep_selling=st.booleans())
    def postpone(self, pick, keep_selling):
        until = clock.now() + timedelta(days=300)
        change = {"number": self.week.number, "until": until, "keep_selling": keep_selling}
        self.attempt(changes.postpone_night, reason="Sample", **change)

    @rule(pick=picks, what=st.sampled_from(["card", "ticket", "sum", "absence"]))
    def correct(self, pick, what):
        if not state_of(self.lottery).weeks:
            self.carry_on(7, pick)
        if not (weeks := state_of(self.lottery).weeks):
            return
        sealed = choose(weeks[::-1], pick)
        where = {"number": sealed.number, "reason": "Sample"}
        attempt = max(len(sealed.attempts) - pick % 3, 1)
        if what == "card":
            card = {"card": self.card(pick // 3), "witnesses": WITNESSES}
            self.attempt(corrections.correct_card, attempt=attempt, **where, **card)
        elif what == "absence":
            self.attempt(corrections.correct_claim, attempt=attempt, absent=pick % 2 == 0, **where)
        elif what == "ticket" and sealed.tickets:
            ticket = str(sealed.entries.at(1 + pick % sealed.tickets).number)
            self.attempt(corrections.correct_ticket, attempt=attempt, ticket=ticket, **where)
        else:
            sale = self.lottery.sales.sold().filter(week__number=sealed.number).first()
            if sale and self.attempt(corrections.correct_sale, sale=sale.pk, amount=pick, **where):
                del self.taken[sale.pk]
                self.taken[self.lottery.sales.latest("pk").pk] = pick

    @rule()
    def pay_prizes(self):
        for prize in Prize.objects.filter(owed__gt=0):
            # Not in cash, since a prize that the organiser funds may be more than is in hand.
            self.do(pay_prize, prize_id=prize.pk, paid_by="cheque", reference="1")

    @rule(pick=picks, wished=st.fixed_dictionaries({}, optional=OPTIONS))
    def do_something_rare(self, pick, wished):
        why = {"reason": "Sample"}
        if pick % 9 == 8:
            self.attempt(
                changes.cancel_lottery, jackpot_to=choose(["reserve", "beneficiary"], pick), **why
            )
        elif pick % 3 == 2:
            self.attempt(paper.depart, number=self.week.number, **why)
        else:
            with suppress(Refusal):
                rules = read_rules(
                    write_rules(self.week.rules, CAD) | dict([*wished.items()][:2]), CAD
                )
                self.attempt(amend_rules, rules=rules, from_week=self.week.number + 1, **why)

    @invariant()
    def the_books_balance(self):
        totals = asdict(books(self.lottery))
        refunded = set(self.lottery.sales.filter(status="refunded").values_list("pk", flat=True))
        assert totals["sales"] == sum(n for pk, n in self.taken.items() if pk not in refunded)
        assert min(totals.values()) >= 0
        assert totals.pop("sales") + totals.pop("funded") == sum(totals.values())
        # A lagging share is in the books before it is advertised.
        if self.lottery.status != "cancelled" and not self.week.rules.pot_lag:
            assert read_lottery(self.lottery.slug)["jackpot"] == CAD.text(totals["jackpot"])

    @invariant()
    def no_prize_is_negative_or_made_up(self):
        weeks = [week for week in state_of(self.lottery).weeks if week.settled]
        for week in weeks:
            money = week.shares
            assert all(award.amount > 0 for award in money.awards)
            due = money.weekly_prize + money.other_prizes + money.jackpot * week.won
            assert sum(award.amount for award in money.awards) == due
        awarded = sum(award.amount for week in weeks for award in week.shares.awards)
        assert sum(Prize.objects.values_list("amount", flat=True)) == awarded

    @invariant()
    def the_deck_is_consistent(self):
        now, board = read_lottery(self.lottery.slug), board_of(self.week)
        deck, latest = board.deck, state_of(self.lottery).latest
        gone = now["cards_gone"]
        assert len(set(gone)) == len(gone) == len(deck) - now["cards_left"]
        assert set(gone) <= set(deck)
        runners_up_to_come = bool(latest and latest.won and not latest.settled)
        is_found = not set(gone).isdisjoint(board.rules.targets)
        assert is_found == (now["status"] == "won" or runners_up_to_come)

    def teardown(self):
        try:
            if self.lottery:
                connection.check_constraints()
                assert audit_lottery(self.lottery) == []
                assert verify(proof_text(self.lottery).encode()).problems == []
                reached[self.lottery.status] += 1
        finally:
            transaction.savepoint_rollback(self.savepoint)
            self.time.advance()


@pytest.mark.parametrize("lotteries", [14, pytest.param(300, marks=pytest.mark.slow)])
def test_any_lottery_keeps_its_invariants(organisation, clock, lotteries):
    run_state_machine_as_test(
        lambda: AnyLottery(organisation, clock),
        settings=settings(
            max_examples=lotteries, stateful_step_count=25, suppress_health_check=list(HealthCheck)
        ),
    )
    assert {"void_sale", "forfeit_ticket", "postpone_night", "correct_sale"} <= set(reached)
