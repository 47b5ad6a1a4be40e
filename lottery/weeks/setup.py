"""Setting a lottery up, and changing its rules, schedule or details."""

import json
from collections.abc import Mapping
from typing import Any
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError, numbers
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.journal import store as journal
from lottery.money import Currency
from lottery.rules.conflicts import check_rules
from lottery.rules.house import Method, Rules, WhenTaken
from lottery.rules.presets import PRESETS, preset_rules
from lottery.rules.schedule import Schedule
from lottery.rules.spelling import proof_rules, write_rules
from lottery.weeks.calendar import next_deadlines, open_week
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, RuleSet, WeekState

DETAILS = ("name", "locale", "licence_number", "place", "contact", "minimum_age", "help_line")

_LOCALES = {"CAD": "en_CA", "USD": "en_US", "AUD": "en_AU", "NZD": "en_NZ", "EUR": "en_IE"}


def find_currency(code: str) -> Currency:
    if not numbers.is_currency(code := code.strip().upper()):
        raise BadInput("currency", _("Give a three-letter currency code, such as CAD."))
    return Currency(code, numbers.get_currency_precision(code))


@transaction.atomic
def create_lottery(
    *,
    organisation: Organisation,
    by: Actor,
    slug: str,
    currency: str,
    time_zone: str,
    preset: str,
    rules: Mapping[str, Any] = {},
    schedule: Schedule | None = None,
    **details: Any,
) -> Lottery:
    """`rules` changes the preset, and `details` are those of `DETAILS`. Week 1 goes on sale."""
    by.require(Role.MANAGER, organisation)
    money = find_currency(currency)
    house_rules = preset_rules(preset, money, rules)
    if time_zone not in available_timezones():
        raise BadInput("time_zone", _("Give a time zone by name, such as America/Toronto."))
    _check_unattended(schedule, house_rules)
    lottery = Lottery(
        organisation=organisation,
        slug=slug,
        currency_code=money.code,
        minor_digits=money.digits,
        time_zone=time_zone,
        preset=preset,
        locale=_LOCALES.get(money.code, "en_GB"),
        help_line=PRESETS[preset].help_line,
    )
    lottery.schedule = schedule
    _set_details(lottery, details)
    try:
        lottery.save()
    except IntegrityError:
        detail = _("Another lottery already has the address “%s”. Choose another.") % slug
        raise Conflict("slug_taken", detail, field="slug") from None
    _store(lottery, house_rules, from_week=1)
    open_week(lottery, 1)
    record(lottery, "created", _("Set the lottery up."), by=by)
    return lottery


def change_details(*, lottery: Lottery, by: Actor, **details: Any) -> None:
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        changed = {name: new for name, new in details.items() if getattr(lottery, name) != new}
        if changed:
            _set_details(lottery, changed)
            lottery.save(update_fields=changed)
            listed = "; ".join(f"{name.replace('_', ' ')}: {new}" for name, new in changed.items())
            record(lottery, "details_changed", _("Changed the details. %s") % listed, by=by)


def change_schedule(*, lottery: Lottery, schedule: Schedule | None, by: Actor) -> None:
    """A week that is on sale moves to the new schedule. One that has closed keeps its time."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        lottery.require_not_ended()
        if schedule == lottery.schedule:
            return
        week = lottery.latest_week()
        for later in [week.rule_set, *lottery.rule_sets.filter(from_week__gt=week.number)]:
            _check_unattended(schedule, later.rules)
        lottery.schedule = schedule
        lottery.save(update_fields=["schedule_json"])
        if week.state == WeekState.ON_SALE:
            week.change(**next_deadlines(lottery))
        summary = _("The schedule of draws has changed.")
        record(lottery, "schedule_changed", summary, by=by, public=lottery.is_frozen)


def change_rules(*, lottery: Lottery, rules: Rules, by: Actor) -> None:
    """Until the first sale, the rules can simply be replaced."""
    by.require(Role.MANAGER, lottery)
    check_rules(rules)
    with locked(lottery):
        if lottery.is_frozen:
            detail = _("The rules froze at the first sale. Amend them from a future week instead.")
            raise Conflict("rules_frozen", detail)
        _check_unattended(lottery.schedule, rules)
        lottery.latest_week().change(rule_set=_store(lottery, rules, from_week=1))
        record(lottery, "rules_changed", _("Changed the rules before the first sale."), by=by)


def amend_rules(*, lottery: Lottery, rules: Rules, from_week: int, reason: str, by: Actor) -> None:
    """A public change of the whole rules, from a week that isn't on sale yet."""
    by.require(Role.MANAGER, lottery)
    check_rules(rules)
    with locked(lottery):
        lottery.require_not_ended()
        _check_unattended(lottery.schedule, rules)
        if rules.deck != lottery.rule_set_for(1).rules.deck:
            raise BadInput(
                "rules.deck", _("The deck can't be amended once the lottery is under way.")
            )
        amended = proof_rules(rules, lottery.currency)
        journal.append(lottery, "amended", by=by, week=from_week, rules=amended)
        _store(lottery, rules, from_week=from_week)
        summary = _("The house rules change from week %(week)d: %(reason)s")
        summary %= {"week": from_week, "reason": reason}
        record(lottery, "amended", summary, by=by, week=from_week, public=True)


def _store(lottery: Lottery, rules: Rules, *, from_week: int) -> RuleSet:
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


def _check_unattended(schedule: Schedule | None, rules: Rules) -> None:
    if schedule is None or not schedule.unattended:
        return
    if not {rules.ticket_method, rules.card_method} <= {Method.SERVER, Method.BEACON}:
        reason = _("Nobody would be there to draw. Use the server or the beacon for both draws.")
    elif rules.claim_minutes or rules.absent_percent:
        reason = _("These rules depend on whether the winner is in the room.")
    elif rules.pre_chosen and rules.envelope_taken == WhenTaken.PHONE:
        reason = _("Nobody would be there to phone a winner whose envelope is taken.")
    else:
        return
    raise BadInput("schedule.unattended", _("These draws can't run unattended. %s") % reason)
