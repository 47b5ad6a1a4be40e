"""When draws fall, by the clock on the venue's wall."""

from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAYS_BETWEEN = {"daily": 1, "weekly": 7, "fortnightly": 14}


@dataclass(frozen=True)
class Schedule:
    repeat: str
    first_day: date
    time: time
    # Sales close this long before each draw.
    close_minutes: int = 0
    unattended: bool = False

    @property
    def lead(self) -> timedelta:
        return timedelta(minutes=self.close_minutes)

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"first_day": str(self.first_day), "time": f"{self.time:%H:%M}"}

    def draw_after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """The first draw later than `moment`, in UTC.

        A time that the clocks skip falls as much later as they jumped, and one that they repeat
        falls the first time round.
        """
        apart = DAYS_BETWEEN[self.repeat]
        passed = max((moment.astimezone(zone).date() - self.first_day).days // apart - 1, 0)
        day = self.first_day + timedelta(days=passed * apart)
        while (draw := datetime.combine(day, self.time, zone).astimezone(UTC)) <= moment:
            day += timedelta(days=apart)
        return draw
