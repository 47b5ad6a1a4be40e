"""Amending the live week, which depends on what it has sold, and declaring a night must-go."""

from dataclasses import replace

from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import BadInput, Conflict
from lottery.lifecycle.amending import amend_rules
from lottery.rules.house import Rules
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.orders.models import OrderStatus
from tickets.rolls.outstanding import uncounted_paper


def why_rules_stand(week: Week) -> str:
    """Empty while nobody can hold a ticket, or the promise of one, under this week's rules."""
    if week.state not in UNSEALED:
        return _("Week %d is sealed.") % week.number
    if week.tickets:
        return _("Week %d has sold tickets under its rules.") % week.number
    if order := week.orders.filter(status=OrderStatus.WAITING).first():
        return _("Order %s was placed under this week's rules, and is waiting for payment.") % order
    if any(uncounted_paper(week)):
        return _("Week %d may have sold paper tickets that aren't counted in yet.") % week.number
    return ""


def amend(*, lottery: Lottery, rules: Rules, from_week: int, reason: str, by: Actor) -> None:
    """From a later week, or from the live one where that takes nothing from a ticket's holder."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        lottery.require_not_ended()
        live = lottery.latest_week()
        is_refused = from_week == live.number and not _only_makes_must_go(live, rules)
        if is_refused and (why := why_rules_stand(live)):
            later = _("The rules can be amended from week %d.") % (live.number + 1)
            raise BadInput("week", f"{why} {later}")
        amend_rules(
            lottery=lottery, rules=rules, from_week=from_week, reason=reason, by=by, even_live=True
        )


def next_night(lottery: Lottery) -> int:
    """The first week that can still be made must-go."""
    live = lottery.latest_week()
    return live.number + bool(not live.is_selling(clock.now()) and why_rules_stand(live))


def before_must_go(lottery: Lottery, week: int) -> Rules | None:
    """That week's rules without the declaration, or None if it was never declared."""
    rules = lottery.rule_set_for(week).rules
    if not is_must_go(rules, week):
        return None
    earlier = (each.rules for each in lottery.rule_sets.filter(from_week__lte=week).order_by("-id"))
    was = next((each for each in earlier if not is_must_go(each, week)), None)
    return was and replace(
        rules,
        must_go_week=was.must_go_week,
        miss_prize=was.miss_prize,
        misses_share=was.misses_share,
    )


def take_back_must_go(*, lottery: Lottery, week: int, reason: str, by: Actor) -> None:
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        if (rules := before_must_go(lottery, week)) is None:
            raise Conflict("not_pending", _("Week %d hasn't been declared must-go.") % week)
        amend(lottery=lottery, rules=rules, from_week=week, reason=reason, by=by)


def is_must_go(rules: Rules, week: int) -> bool:
    return rules.must_go_week is not None and rules.must_go_week <= week


def _only_makes_must_go(week: Week, rules: Rules) -> bool:
    return (
        week.is_selling(clock.now())
        and is_must_go(rules, week.number)
        and not is_must_go(week.rules, week.number)
        and replace(rules, must_go_week=week.rules.must_go_week) == week.rules
    )
