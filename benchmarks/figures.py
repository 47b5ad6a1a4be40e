"""A measured figure beside its goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    goal: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.measured} | {self.goal} | {'yes' if self.met else 'NO'} |"


def spread(values: Sequence[float], style: str = ",.0f") -> str:
    """The median, with the lowest and the highest."""
    return f"{median(values):{style}} ({min(values):{style}}–{max(values):{style}})"


def ratios(these: Sequence[float], those: Sequence[float]) -> list[float]:
    return [this / that for this, that in zip(these, those, strict=True)]


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]
