from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from lottery.rules.schedule import Schedule


def draws(schedule, zone, start, many):
    moment, found = datetime.fromisoformat(start).replace(tzinfo=UTC), []
    for _ in range(many):
        moment = schedule.draw_after(moment, ZoneInfo(zone))
        found.append(f"{moment:%m-%d %H:%M}")
    return found


def test_a_weekly_draw_keeps_its_time_on_the_wall_when_the_clocks_change():
    schedule = Schedule("weekly", date(2027, 3, 5), time(20))
    found = draws(schedule, "America/St_Johns", "2027-01-01", 3)
    assert found == ["03-05 23:30", "03-12 23:30", "03-19 22:30"]


def test_a_skipped_time_falls_an_hour_later_on_the_same_day():
    schedule = Schedule("daily", date(2027, 3, 13), time(2, 30))
    found = draws(schedule, "America/Toronto", "2027-03-13", 3)
    assert found == ["03-13 07:30", "03-14 07:30", "03-15 06:30"]


def test_a_repeated_time_has_one_draw():
    schedule = Schedule("daily", date(2027, 11, 6), time(1, 30))
    found = draws(schedule, "America/Toronto", "2027-11-06", 3)
    assert found == ["11-06 05:30", "11-07 05:30", "11-08 06:30"]


def test_a_fortnightly_draw_keeps_its_own_weeks():
    schedule = Schedule("fortnightly", date(2027, 1, 1), time(19))
    assert draws(schedule, "Australia/Sydney", "2027-03-27", 2) == ["04-09 09:00", "04-23 09:00"]
