"""Lays out a line or bar chart. Positions are percentages, so text keeps its size on a phone."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

MOST_LABELS = 6


@dataclass(frozen=True)
class Chart:
    """`series` maps a name to one value for each label. `show` spells a value for people."""

    title: str
    axis: str
    labels: Sequence[object]
    series: Mapping[str, Sequence[float]]
    show: Callable[[Any], str] = str
    kind: Literal["line", "bar"] = "line"

    def layout(self) -> dict[str, Any]:
        values = [float(value) for row in self.series.values() for value in row]
        ticks = _ticks(min([0, *values]), max([0, *values]))
        slot = 100 / max(len(self.labels), 1)
        width = slot * 0.8 / max(len(self.series), 1)

        def height(value: float) -> float:
            return 100 * (ticks[-1] - float(value)) / (ticks[-1] - ticks[0])

        def marks(order: int, row: Sequence[float]) -> list[dict[str, str]]:
            return [
                {
                    "x": f"{slot * (i + 0.5):.2f}",
                    "y": f"{height(value):.2f}",
                    "left": f"{slot * (i + 0.1) + order * width:.2f}",
                    "top": f"{min(height(value), height(0)):.2f}",
                    "height": f"{abs(height(value) - height(0)):.2f}",
                }
                for i, value in enumerate(row)
            ]

        every = math.ceil(len(self.labels) / MOST_LABELS)
        return {
            "chart": self,
            "bar_width": f"{width:.2f}",
            "ticks": [(f"{height(tick):.2f}", self.show(tick)) for tick in ticks],
            "labels": [
                (f"{slot * (i + 0.5):.2f}", label)
                for i, label in enumerate(self.labels)
                if i % every == 0
            ],
            "series": [
                (name, marks(order, row)) for order, (name, row) in enumerate(self.series.items())
            ],
            "rows": [
                (label, [self.show(row[i]) for row in self.series.values()])
                for i, label in enumerate(self.labels)
            ],
        }


def _ticks(low: float, high: float) -> list[float]:
    """Round values that span the data. Whole steps stay integers, as money must."""
    rough = (high - low or 5) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [round(i * step, 10) for i in range(first, max(math.ceil(high / step), first + 1) + 1)]
