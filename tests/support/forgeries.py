"""Proofs that no honest app wrote, each with its chain rebuilt. Some are sound, and most aren't."""

import json
from copy import deepcopy
from datetime import datetime

from tests.support.proofs import DICE, GENESIS, PLAIN, RANDOM, digest, dollars, rechained, stamp

CARDS = ["AS", "AH", "KS", "2S", "3S", "4S", "X1", "X2"]
ODD = [0, 1, 2, 55, 2**53 - 1, True, False, None, 1.5, -1, "", "0", "0.00", "1.0", "01", "100"]
ODD += ["101", "20.50", "E", "e", "Red", "AS", "X1", "drum", "constructor", [], {}, ["AS"], [[]]]
SUMS = ["0.01", "1.00", "7.77", "40.00", "250.00"]
PERCENTS = ["0.5", "10", "33.333333", "50"]
RULES = {
    "target": ["AS", "X1", ["AS", "AH"], ["AH", "AS"], ["AS", "X2"]],
    "ticket_method": ["drum", "server", "dice"],
    "card_method": ["envelopes", "server", "dice"],
    "reset_jokers": [1, 2],
    "cards_each_week": [1, 2, 3],
    "cards_by_week": [{}, {"1": 2}, {"2": 3, "3": 1}],
    "claim_minutes": [0, 1],
    "max_redraws": [0, 1],
    "must_go_week": [1, 2, 3],
    "cap_overflow": ["beneficiary", "reserve", "must_go"],
    "card_prizes": [{}, {"KS": "9.00", "AS": "2.00"}, {"QD": "1.00"}],
    "card_prizes_from": ["jackpot", "proceeds"],
    **dict.fromkeys(["reshuffle", "jokers_leave", "pot_lag", "misses_share"], (True, True, False)),
    **dict.fromkeys(["reserve_percent", "absent_percent", "winner_percent"], PERCENTS),
    **dict.fromkeys(["seed", "step", "guarantee", "cap", "round_prizes_to"], SUMS),
    **dict.fromkeys(["consolation", "miss_prize"], SUMS),
}
FIELDS = {
    **RULES,
    "absent": [True, False],
    "round": [1, 10**9],
    "entropy": [RANDOM, DICE],
    "envelope": [1, 2, 8],
    "sales": SUMS,
    "opening": SUMS,
    "funded": ["0.00"],
    "prizes": [[]],
    "if_absent": ["0", "0.00"],
    "day": ["2025-05-03", "2025-02-30", "20250503"],
    "minor_digits": [0, 2],
    "surprise": [1],
}


def _holders(value):
    """Every list and object in a JSON value."""
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from _holders(each)


def _near(value, random):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + random.choice([-1, 1])
    if isinstance(value, str) and value.endswith("Z"):
        return stamp(datetime.fromisoformat(value).timestamp() + random.choice([-61, -1, 1, 61]))
    if isinstance(value, str) and value[-1:].isdigit():
        return random.choice([value[:-1] + random.choice("0123456789"), f"{value}0", f"0{value}"])
    return random.choice(CARDS)


def edit(event, random):
    """Changes, drops or adds one thing, anywhere in an event."""
    holder = random.choice(list(_holders(event)))
    keys = sorted({*holder} - {"n", "prev"}) if isinstance(holder, dict) else range(len(holder))
    how = random.choice(["near", "near", "odd", "drop", "add"]) if keys else "add"
    if how == "add" and isinstance(holder, dict):
        name = random.choice(list(FIELDS))
        holder[name] = deepcopy(random.choice(random.choice([FIELDS[name], FIELDS[name], ODD])))
    elif how == "add":
        holder.append(deepcopy(random.choice(holder or ODD)))
    elif how == "drop":
        del holder[random.choice(keys)]
    else:
        key = random.choice(keys)
        holder[key] = _near(holder[key], random) if how == "near" else deepcopy(random.choice(ODD))


def forged(events, random):
    """An honest proof with one event edited, dropped, repeated or moved. It may end there."""
    events, place = deepcopy(events), random.randrange(len(events))
    match random.randrange(10):
        case 0:
            del events[place]
        case 1:
            events.insert(place, deepcopy(random.choice(events)))
        case 2:
            events.insert(random.randrange(len(events)), events.pop(place))
        case _:
            edit(events[place], random)
    return rechained(events[: random.choice([place + 1, None])])


class Wanderer:
    """Tries any event at any time on a tiny lottery, and keeps those that `judge` accepts.

    So it reaches orders of events that the app never writes. `judge` takes events, and gives the
    page's fault or None. A fault about money or the sampler names what would be right.
    """

    def __init__(self, random, judge):
        self.random, self.judge, self.events, self.spoilt = random, judge, [], []
        self.now, self.week, self.attempt = GENESIS, 1, 0

    def wander(self, steps):
        while not self.events:
            deck = [card for card in CARDS if self.random.random() < 0.9]
            self.rules = self.any_rules(PLAIN, self.random.randrange(9))
            self.offer("opened", lottery="sample", currency="CAD", deck=deck, rules=self.rules)
        usual = ["sealed", "drawn", "picked", "revealed", "settled"]
        rare = ["forfeited", "placed", "corrected"] * 3 + ["unsealed", "amended", "imported"]
        for _ in range(self.random.choice([0, 0, 0, 3])):
            self.step("imported")
        for n in range(steps):
            self.step(usual[n % 5])
            if self.random.random() < 0.6:
                self.step(self.random.choice(rare))
            if self.random.random() < 0.03:
                self.step(self.random.choice(["departed", "departed", "cancelled"]))
        self.judge.all(self.spoilt)

    def maybe(self, chance=0.3, **fields):
        return fields if self.random.random() < chance else {}

    def any_line(self, **line):
        sort, figures = self.random.choice([("amount", SUMS), ("percent", PERCENTS)])
        zero = "0.00" if sort == "amount" else "0"
        line[sort] = self.random.choice([*figures, zero])
        if sort == "percent" and "for" in line:
            line["of"] = self.random.choice(["sales", "pot"])
        return line | self.maybe(0.5, if_absent=self.random.choice([*figures, zero]))

    def any_rules(self, rules, changes):
        choice = self.random.choice
        occasions = ["drawn", "miss", "later_miss", "runner_up", "runner_up", ["KS", "AS"]]
        table = [
            self.any_line(**{"for": choice(occasions), "from": payer})
            for payer in self.random.choices(["proceeds", "pot", "organiser"], k=choice([1, 2, 4]))
        ]
        split = [self.any_line(to=to) for to in ("winner", "reserve", "beneficiary")]
        rest = choice(split)
        split[split.index(rest)] = {"to": rest["to"]}
        chosen = {name: choice(RULES[name]) for name in self.random.sample(list(RULES), changes)}
        return rules | chosen | self.maybe(0.6, prize_table=table) | self.maybe(pot_split=split)

    def step(self, kind):
        choice, maybe, week = self.random.choice, self.maybe, self.week
        if kind == "corrected":
            week = max(week - choice([0, 0, 1, 1, 2]), 1)
        first = 10 * week
        ticket = {"series": "E", "number": first + choice(range(5))}
        entries = choice([[], *([["E", first, first + n]] for n in (0, 1, 4, 4, 4, 9, 10))])
        sales, card = choice(["0.00", "0.03", "99.99", "500.00"]), choice(CARDS)
        envelope, absent = choice(range(1, 9)), choice([True, False])
        amounts = dict.fromkeys(["weekly_prize", "beneficiary", "jackpot"], "0.00") | {"won": False}
        turns = [
            {"card": choice(CARDS)} | maybe(envelope=choice(range(1, 9))) | maybe(**ticket)
            for _ in range(choice([0, 1, 1, 2, 3]))
        ]
        turn, earlier = {"attempt": self.attempt}, {"attempt": choice([1, 1, 2, self.attempt])}
        fields = {
            "sealed": {"entries": entries, "sales": sales},
            "drawn": {"attempt": self.attempt + 1} | ticket,
            "forfeited": turn | {"reason": choice(["unclaimed", "ineligible", "envelope_taken"])},
            "picked": turn | {"envelope": envelope} | maybe(absent=absent),
            "revealed": turn | {"card": card},
            "placed": turn | maybe(absent=absent),
            "settled": amounts,
            "amended": {"week": week + choice([0, 1, 2]), "rules": self.any_rules(self.rules, 1)},
            "cancelled": {"jackpot": "0.00", "jackpot_to": "reserve"},
            "imported": amounts
            | {"turns": turns}
            | (maybe(opening=sales, week=week + choice([0, 2])) or {"sales": sales}),
            "corrected": {"restated": []}
            | choice(
                [
                    earlier | ticket,
                    earlier | {"card": card} | maybe(envelope=envelope),
                    earlier | {"card": choice(["AS", "2S"])},
                    earlier | {"absent": absent},
                    maybe(0.6, entries=entries) | maybe(0.6, sales=sales),
                    maybe(0.5, opening=sales) or {"sales": sales},
                ]
            ),
        }.get(kind, {})
        self.now += choice([0, 1, 59, 60])
        self.offer(kind, **{"week": week} | fields)

    def offer(self, kind, **fields):
        prev = digest(self.events[-1]) if self.events else "0" * 64
        place = {"n": len(self.events) + 1, "prev": prev}
        event = json.loads(json.dumps({"type": kind, "at": stamp(self.now), **place, **fields}))
        for _try in range(4):
            if not (fault := self.judge([*self.events, event])):
                break
            if not (better := self.put_right(event, fault)):
                return
            event = event | better
        else:
            return
        self.week, self.attempt = self.judge.position
        edit(spoilt := deepcopy(event), self.random)
        self.spoilt.append([*self.events, spoilt])
        self.events.append(event)

    def put_right(self, event, fault):
        why, facts = fault["why"], fault.get("facts") or {}
        if "amounts" in facts:
            return _written(facts["amounts"])
        if why == "amount":
            return {"jackpot": dollars(facts["right"])}
        if why == "restated":
            return {"restated": [_written(amounts) for amounts in facts["restated"]]}
        if why == "wrongTicket":
            return {"number": int(facts["right"].split()[1])}
        if why == "wrongCard":
            return {"card": facts["rightCard"]}
        if facts.get("name") == "entropy" and why != "misplaced":
            return {"entropy": DICE if event.get("entropy") == RANDOM else RANDOM}
        return None


def _written(amounts):
    money = {"weekly_prize", "beneficiary", "jackpot", "funded", "reserve", "amount"}
    written = {name: dollars(n) if name in money else n for name, n in amounts.items()}
    return written | (
        {"prizes": [*map(_written, amounts["prizes"])]} if "prizes" in amounts else {}
    )
