"""What selling has to finish between a week's close and its seal."""

from dataclasses import dataclass

from lottery.accounts.actor import Actor
from lottery.weeks.models import Week


@dataclass(frozen=True)
class Outstanding:
    code: str
    detail: str
    # The staff page on which to deal with it.
    path: str


def blockers(week: Week) -> list[Outstanding]:
    """What stops the seal, because a paid ticket might miss the draw."""
    return []


def reminders(week: Week) -> list[Outstanding]:
    """What staff should see before they seal, though it doesn't stop them."""
    return []


def finish_selling(week: Week, by: Actor) -> None:
    """Runs, with the lottery locked, as the week is sealed or cancelled."""
