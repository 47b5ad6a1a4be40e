from datetime import UTC, datetime

import pytest
from py_arkworks_bls12381 import G1Point

from lottery.journal import beacon
from tests.support.proofs import GENESIS, PUBLISHED

FIELD = int(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
    "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
    16,
)


@pytest.mark.parametrize("number", PUBLISHED)
def test_a_published_signature_is_that_of_its_own_round_alone(number):
    assert beacon.is_signature(number, PUBLISHED[number])
    assert not beacon.is_signature(number + 1, PUBLISHED[number])


def test_rounds_fall_every_three_seconds_from_genesis():
    assert beacon.due(123) == datetime(2023, 8, 23, 15, 15, 33, tzinfo=UTC)
    waits = [-9, 0, 0.5, 3, 4]
    assert [beacon.first_round_from(GENESIS + wait) for wait in waits] == [1, 1, 2, 2, 3]


def other_spellings(signature):
    point = int(signature, 16)
    yield from (signature.upper(), f" {signature}", f"{signature}00", signature[:-2], "", "zz")
    yield from (f"{point ^ (1 << flag):096x}" for flag in (381, 382, 383))
    yield f"{point + FIELD:096x}"
    yield "c0" + "00" * 47


@pytest.mark.parametrize("number", PUBLISHED)
def test_a_signature_has_no_second_spelling(number):
    assert not any(beacon.is_signature(number, s) for s in other_spellings(PUBLISHED[number]))


def test_a_signature_moved_off_the_subgroup_is_refused():
    """Adding a point of order 3 leaves the pairing as it was, and would give a second seed."""
    packed = int(PUBLISHED[123], 16)
    x = packed % 2**381
    y = pow(x**3 + 4, (FIELD + 1) // 4, FIELD)
    y = max(y, FIELD - y) if packed >> 381 & 1 else min(y, FIELD - y)
    slope = (y - 2) * pow(x, -1, FIELD) % FIELD
    moved_x = (slope**2 - x) % FIELD
    moved_y = (slope * (x - moved_x) - y) % FIELD
    moved = f"{1 << 383 | (moved_y > FIELD - moved_y) << 381 | moved_x:096x}"
    assert G1Point.from_compressed_bytes_unchecked(bytes.fromhex(moved))
    assert not beacon.is_signature(123, moved)
