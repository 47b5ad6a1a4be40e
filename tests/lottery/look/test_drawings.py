from xml.etree import ElementTree

import pytest

from lottery.cards import ALL_CARDS
from lottery.look.cards import spoken_name
from lottery.look.chart import Chart


def test_every_card_is_drawn_with_as_many_pips_as_its_rank(client):
    sprite = ElementTree.fromstring(client.get("/cards.svg").content)
    drawn = {element.get("id"): element for element in sprite.iter()}
    assert {f"{face}-{card}" for card in ALL_CARDS for face in ("card", "tile")} <= set(drawn)
    for rank in range(2, 11):
        pips = [use for use in drawn[f"card-{rank}H"].iter() if use.get("href") == "#pip-H"]
        assert len(pips) == rank + 2  # One more in each corner.


def test_every_card_has_its_own_name():
    assert len({spoken_name(card) for card in (*ALL_CARDS, None)}) == 55
    assert spoken_name("QH") == "queen of hearts"


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([70000, 240000], "0 50000 100000 150000 200000 250000"),
        ([-15, 30], "-20 -10 0 10 20 30"),
        ([0.02, 0.28], "0.0 0.1 0.2 0.3"),
        ([0, 0], "0 1"),
        ([], "0 1"),
    ],
)
def test_chart_axis_spans_the_data_in_round_steps(values, ticks):
    layout = Chart("Sales", "Week", range(len(values)), {"Sales": values}).layout()
    assert " ".join(text for _, text in layout["ticks"]) == ticks


def test_bars_stand_on_zero():
    layout = Chart("Net", "Week", [1, 2], {"Net": [-20, 30]}, kind="bar").layout()
    below, above = layout["series"][0][1]
    assert (below["top"], below["height"]) == ("60.00", "40.00")
    assert (above["top"], above["height"]) == ("0.00", "60.00")
