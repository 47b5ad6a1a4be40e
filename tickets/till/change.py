"""The change that a seller is likely to need."""

_NOTES = [step * 10**power for power in range(13) for step in (1, 2, 5)]


def likely_change(amount: int, digits: int) -> list[tuple[int, int]]:
    """The next three round sums that a buyer might hand over, each with its change."""
    notes = [note for note in _NOTES if note >= max(5 * 10**digits, amount // 10)]
    handed = sorted({-(-amount // note) * note for note in notes} - {amount})
    return [(given, given - amount) for given in handed[:3]]
