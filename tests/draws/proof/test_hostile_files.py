import json
import sys
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draws.proof.reading import LARGEST_PROOF
from draws.proof.verifier import verify
from lottery.journal import limits
from tests.support.proofs import (
    PLAIN,
    Chain,
    as_file,
    beacon_and_dice,
    eventful,
    many_cards,
    many_redraws,
    many_weeks,
    many_withdrawals,
    rechained,
)

HONEST = as_file(Chain().play().events)
PROOFS = [json.loads(as_file(chain.events)) for chain in (beacon_and_dice(), eventful())]


def places(value, path=()):
    """The path to everything inside a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield (*path, key)
        if isinstance(value[key], dict | list):
            yield from places(value[key], (*path, key))


def edited(proof, path, change):
    """`change` takes the old value, and answers the new one, or `...` to remove it."""
    holder = proof = deepcopy(proof)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = change(holder[path[-1]])
    if holder[path[-1]] is ...:
        del holder[path[-1]]
    return proof


def nudged(value):
    if isinstance(value, str):
        return value[:-1] + ("1" if value.endswith("0") else "0")
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else 0


@pytest.mark.parametrize("proof", PROOFS, ids=["beacon", "eventful"])
@pytest.mark.parametrize("change", [nudged, lambda _: ...], ids=["changed", "removed"])
def test_the_verifier_objects_to_each_field_changed_in_turn(proof, change):
    assert verify(json.dumps(proof).encode()).holds
    for path in places(proof):
        assert not verify(json.dumps(edited(proof, path, change)).encode()).holds, path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_proof_that_an_editor_saved_again_still_holds(encoding):
    chain = Chain(opened={"lottery": "légion"}).play()
    text = json.dumps(json.loads(as_file(chain.events)), indent=2, ensure_ascii=False)
    assert verify(text.replace("\n", "\r\n").encode(encoding)).head == chain.head


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (b"", "is empty"),
        (HONEST[:-9], "isn't JSON"),
        (b"\xff\x00\xfe", "isn't text"),
        (b"[]", "isn't a proof"),
        (b"[" * 200_000, "nested too deeply"),
        (HONEST.replace(b"proof/1", b"proof/2"), "is unknown here"),
        (HONEST.replace(b'"events"', b'"other"'), "a list of “events”"),
        (HONEST.replace(b'"won": false', b'"won": true, "w\\u006fn": false'), "“won” is repeated"),
        (HONEST.replace(b'"n": 2', b'"n": NaN'), "holds NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_proof_is_unreadable(text, reason):
    report = verify(text)
    assert (report.readable, report.holds) == (False, False)
    assert reason in report.as_text()


def test_an_oversized_file_is_refused_unread():
    assert "larger than 32 MB" in verify(HONEST + b" " * LARGEST_PROOF).problems[0]


@pytest.mark.parametrize(
    "number", [b"1.0", b"1e0", b"null", b"-0", b"9007199254740992", b"9" * 9999], ids=len
)
def test_a_fraction_a_null_or_a_number_out_of_range_does_not_hold(number):
    [problem] = verify(HONEST.replace(b'"number": 1', b'"number": ' + number)).problems
    assert problem.startswith("Event 3 (drawn, week 1): A proof holds no null, no fraction")


def test_what_the_verifier_does_not_know_is_named():
    Chain().add("bonus").fails("“bonus” is unknown")
    Chain().seal(note="x").fails("“note” is unknown")
    Chain(opened={"lottery": "\ud800"}).fails("isn't valid Unicode")
    assert "“key” is unknown" in verify(HONEST.replace(b"{", b'{"key": "", ', 1)).problems[0]


@pytest.mark.parametrize(
    "at", ["2030-01-01T00:00:00+00:00", "2030-01-01 00:00:00Z", "2030-01-01T00:00:00.5Z", "2030"]
)
def test_a_time_has_one_spelling(at):
    Chain().seal(at=at).fails("must be a time")


def test_text_from_the_file_cannot_redraw_the_terminal():
    trick = "\x1b[2J\r\nThe proof holds.\x9b\u202e\u2028"
    report = Chain(opened={"lottery": trick}).add(trick).report(seal=trick)
    lines = report.as_text().split("\n") + report.as_json()["problems"]
    assert all(line.isprintable() for line in lines)
    assert not any(line.startswith("The proof holds") for line in lines)


VALUES = st.recursive(
    st.sampled_from([..., None, True, False, 0, 1, 2, 53, 123, 2**53 - 1, 0.5])
    | st.sampled_from(["", "E", "AS", "X1", "0.00", "100", "beacon", "unsealed", "corrected"])
    | st.sampled_from(["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "9" * 18 + ".99"])
    | st.text(max_size=4),
    lambda inner: st.lists(inner.filter(lambda value: value is not ...), max_size=3),
    max_leaves=4,
)


def fuzz(data):
    events = data.draw(st.sampled_from(PROOFS))["events"]
    for _ in range(data.draw(st.integers(0, 2))):
        moved, to = (data.draw(st.integers(1, len(events) - 1)) for _ in range(2))
        events = [*events[:to], events[moved] | {"at": events[to]["at"]}, *events[to:]]
    path = data.draw(st.sampled_from([p for p in places(events) if len(p) > 1 and p[1] != "deck"]))
    report = verify(as_file(rechained(edited(events, path, lambda _: data.draw(VALUES)))))
    assert report.as_text().endswith("NOT hold.") != report.holds
    assert json.loads(json.dumps(report.as_json()))["holds"] == report.holds


@settings(max_examples=200)
@given(st.data())
def test_no_rebuilt_chain_crashes_the_verifier(data):
    fuzz(data)


@pytest.mark.slow
@settings(max_examples=3_000)
@given(st.data())
def test_no_rebuilt_chain_of_many_crashes_the_verifier(data):
    fuzz(data)


def lines_run(chain):
    text, lines = as_file(chain.events), 0

    def trace(_frame, _event, _argument):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        assert verify(text).holds
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("build", [many_weeks, many_redraws, many_cards, many_withdrawals])
def test_the_work_grows_in_step_with_the_file(build):
    assert lines_run(build(200)) < 4.2 * lines_run(build(50))


def test_what_would_take_quadratic_time_is_bounded(monkeypatch):
    accents = "a" + "\u0315\u0300" * 200_000
    Chain().seal([[accents, 1, 1]]).fails("at most 200 characters")
    Chain(target=accents).fails("is not a card")
    for name in ("MOST_WEEKS", "MOST_ATTEMPTS", "MOST_AMENDMENTS"):
        monkeypatch.setattr(limits, name, 1)
    Chain().play().seal().fails("at most 1 weeks")
    Chain().seal().draw().forfeit().draw().fails("at most 1 attempts")
    twice = Chain().add("amended", week=2, rules=PLAIN).add("amended", week=2, rules=PLAIN)
    twice.fails("at most 1 amendments")
    monkeypatch.setattr(limits, "most_corrections", lambda state: 1)
    Chain().seal().correct(1, sales="1.00").correct(1, sales="2.00").fails("at most 1 corrections")
