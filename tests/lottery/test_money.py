from contextlib import suppress
from decimal import Decimal

import pytest
from django.forms import ValidationError
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from lottery.errors import BadInput
from lottery.money import Currency, allocate, percent_of
from lottery.web.forms import as_typed, typed_amount
from tests.support.typed_money import TYPED_MONEY

CAD, JPY, KWD = Currency("CAD"), Currency("JPY", 0), Currency("KWD", 3)


@pytest.mark.parametrize(
    ("currency", "minor", "text"),
    [(CAD, 70050, "700.50"), (CAD, 0, "0.00"), (JPY, 500, "500"), (KWD, 5, "0.005")],
)
def test_text_has_exactly_the_currencys_decimals(currency, minor, text):
    assert currency.text(minor) == text
    assert currency.parse(text) == minor


@pytest.mark.parametrize("text", ["5.001", "-5", "1e3", "NaN", "", "٥", "5,00", 5.0, 5, None])
def test_anything_but_an_exact_decimal_string_is_refused(text):
    with pytest.raises(BadInput):
        CAD.parse(text)


def test_a_share_rounds_down():
    assert percent_of(999, Decimal("33.33")) == 332


def test_margarees_jackpot_splits_in_two():
    assert allocate(122263900, [1, 1]) == [61131950, 61131950]


@given(st.integers(0, 10**12), st.lists(st.integers(1, 100), min_size=1, max_size=9))
def test_a_split_keeps_every_cent_and_is_within_one_of_exact(amount, weights):
    parts = allocate(amount, weights)
    assert sum(parts) == amount
    for part, weight in zip(parts, weights, strict=True):
        assert abs(part * sum(weights) - amount * weight) < sum(weights)


def test_a_form_reads_typed_money():
    def read(text, digits):
        with suppress(ValidationError):
            return typed_amount(text, Currency("XXX", digits))

    assert [(text, digits, read(text, digits)) for text, digits, _ in TYPED_MONEY] == TYPED_MONEY


def test_a_form_shows_money_with_the_readers_decimal_mark_and_reads_it_back():
    assert as_typed(1250, CAD) == "12.50"
    with translation.override("fr"):
        for currency, text in (CAD, "12,50"), (JPY, "1250"), (KWD, "1.250"):
            assert (as_typed(1250, currency), typed_amount(text, currency)) == (text, 1250)
