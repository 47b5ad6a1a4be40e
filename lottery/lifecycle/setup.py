"""Setting a lottery up, and changing its rules, schedule or details."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError, localedata, numbers
from django.db import IntegrityError, transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.languages import offered, speaking
from lottery.lifecycle.calendar import open_week, reschedule
from lottery.lifecycle.places import usual_help_line
from lottery.money import Currency
from lottery.rules.conflicts import check_rules
from lottery.rules.house import Method, Rules, WhenTaken
from lottery.rules.presets import PRESETS, preset_rules
from lottery.rules.schedule import Schedule
from lottery.rules.spelling import write_rules
from lottery.slugs import free_slug
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, RuleSet

LONGEST_NAME = 100
SLUG = r"^[a-z0-9][a-z0-9_-]*$"
DETAILS = ("name", "locale", "licence_number", "place", "contact", "minimum_age", "help_line")

_LOCALES = {"CAD": "en_CA", "USD": "en_US", "AUD": "en_AU", "NZD": "en_NZ", "EUR": "en_IE"}


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def find_currency(code: str) -> Currency:
    if not numbers.is_currency(code := code.strip().upper()):
        raise BadInput("currency", _("Give a three-letter currency code, such as CAD."))
    return Currency(code, numbers.get_currency_precision(code))


def check_time_zone(name: str) -> None:
    if name not in time_zones():
        raise BadInput("time_zone", _("Give a time zone by name, such as America/Toronto."))


def usual_locale(currency: Currency) -> str:
    return _LOCALES.get(currency.code, "en_GB")


def readers_locale(currency: Currency) -> str:
    """The usual one, in the reader's language if that country has it: fr_CA, but no fr_AU."""
    usual = usual_locale(currency)
    own = f"{offered(get_language())}_{usual.partition('_')[2]}"
    return own if localedata.exists(own) else usual


def draft_lottery(
    *, currency: str, time_zone: str, preset: str, slug: str = "", **details: Any
) -> Lottery:
    """Checked, but not saved. `details` are those of `DETAILS`."""
    money = find_currency(currency)
    check_time_zone(time_zone)
    lottery = Lottery(
        slug=slug,
        currency_code=money.code,
        minor_digits=money.digits,
        time_zone=time_zone,
        preset=preset,
        locale=usual_locale(money),
        help_line=usual_help_line(time_zone, money.code, PRESETS[preset]),
    )
    _set_details(lottery, details)
    return lottery


@transaction.atomic
def create_lottery(
    *,
    organisation: Organisation,
    by: Actor,
    currency: str,
    preset: str,
    rules: Mapping[str, Any] = {},
    schedule: Schedule | None = None,
    in_series_of: Lottery | None = None,
    **details: Any,
) -> Lottery:
    """`rules` changes the preset, and the rest is as for `draft_lottery`. Week 1 goes on sale."""
    by.require(Role.MANAGER, in_series_of or organisation)
    house_rules = preset_rules(preset, find_currency(currency), rules)
    check_unattended(schedule, house_rules)
    lottery = draft_lottery(currency=currency, preset=preset, **details)
    lottery.organisation, lottery.schedule = organisation, schedule
    lottery.first_game_id = in_series_of.series if in_series_of else None
    taken = Lottery.objects.values_list("slug", flat=True)
    lottery.slug = lottery.slug or free_slug(lottery.name, taken, otherwise="lottery")
    try:
        lottery.save()
    except IntegrityError:
        detail = _("Another lottery already has the address “%s”. Choose another.")
        raise Conflict("slug_taken", detail % lottery.slug, field="slug") from None
    store_rules(lottery, house_rules, from_week=1)
    open_week(lottery, 1)
    record(lottery, "created", by=by)
    return lottery


def create_like(source: Lottery, rules: Rules, *, by: Actor, **changes: Any) -> Lottery:
    """With its details, currency, time zone and schedule. `changes` are as for `create_lottery`."""
    same = {name: getattr(source, name) for name in (*DETAILS, "time_zone", "preset", "schedule")}
    return create_lottery(
        organisation=source.organisation,
        by=by,
        currency=source.currency_code,
        rules=write_rules(rules, source.currency),
        **same | changes,
    )


def practice_name(name: str, locale: str) -> str:
    """Whatever names the lottery, such as a stub, a picture or a report, then says what it is."""
    with speaking(offered("", locale)):
        marked = _("PRACTICE: %s")
    return name if name.startswith(marked % "") else (marked % name)[:LONGEST_NAME]


def change_details(*, lottery: Lottery, by: Actor, **details: Any) -> None:
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        if lottery.is_practice and "name" in details:
            details["name"] = practice_name(details["name"], lottery.locale)
        changed = {name: new for name, new in details.items() if getattr(lottery, name) != new}
        if changed:
            _set_details(lottery, changed)
            lottery.save(update_fields=changed)
            record(lottery, "details_changed", by=by, kind="lottery", changed=changed)


def change_schedule(*, lottery: Lottery, schedule: Schedule | None, by: Actor) -> None:
    """A week on sale moves to the new schedule. A closed or postponed one keeps its time."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        lottery.require_not_ended()
        if schedule == lottery.schedule:
            return
        week = lottery.latest_week()
        pending = [each for each in lottery.rule_sets_in_force() if each.from_week > week.number]
        for later in [week.rule_set, *pending]:
            check_unattended(schedule, later.rules)
        lottery.schedule = schedule
        lottery.save(update_fields=["schedule_json"])
        was = week.closes_at, week.draws_at
        reschedule(week, by)
        moved = was != (week.closes_at, week.draws_at)
        record(lottery, "schedule_changed", by=by, public=lottery.is_frozen, moved=moved)


def change_rules(*, lottery: Lottery, rules: Rules, by: Actor) -> None:
    """Until the first sale, the rules can simply be replaced."""
    by.require(Role.MANAGER, lottery)
    check_rules(rules)
    with locked(lottery):
        if lottery.is_frozen:
            detail = _("The rules froze at the first sale. Amend them from a future week instead.")
            raise Conflict("rules_frozen", detail)
        if (rules.seed or 0) < lottery.carried_in:
            detail = _("The seed must include the %s carried over from the last game.")
            raise BadInput("rules.seed", detail % formats.money(lottery.carried_in, lottery))
        check_unattended(lottery.schedule, rules)
        lottery.latest_week().change(rule_set=store_rules(lottery, rules, from_week=1))
        record(lottery, "rules_changed", by=by)


def store_rules(lottery: Lottery, rules: Rules, *, from_week: int) -> RuleSet:
    text = json.dumps(write_rules(rules, lottery.currency))
    return lottery.rule_sets.create(from_week=from_week, text=text)


def _set_details(lottery: Lottery, details: Mapping[str, Any]) -> None:
    for name, value in details.items():
        assert name in DETAILS, name
        setattr(lottery, name, value)
    try:
        lottery.locale = str(Locale.parse(lottery.locale.replace("-", "_")))
    except (UnknownLocaleError, ValueError):
        raise BadInput("locale", _("Give a locale such as en_CA or fr_CA.")) from None


def check_unattended(schedule: Schedule | None, rules: Rules) -> None:
    if schedule is None or not schedule.unattended:
        return
    if not {rules.ticket_method, rules.card_method} <= {Method.SERVER, Method.BEACON}:
        reason = _("Nobody would be there to draw. Use the server or the beacon for both draws.")
    elif rules.claim_minutes is not None or rules.absence_matters:
        reason = _("These rules depend on whether the winner is in the room.")
    elif rules.pre_chosen and rules.envelope_taken == WhenTaken.PHONE:
        reason = _("Nobody would be there to phone a winner whose envelope is taken.")
    else:
        return
    raise BadInput("schedule.unattended", _("These draws can't run unattended. %s") % reason)
