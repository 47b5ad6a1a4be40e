"""Closing a month: which postings are its own, and what they come to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time

from babel.dates import format_date
from django.db.models import Q
from django.utils.translation import gettext as _

from draws.prizes.models import Payout
from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict, NotFound
from lottery.ledger.models import Account
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.accounts.headings import SALES, SHARED_OUT
from office.accounts.models import Month, month_after
from office.books.reading import fetch

_SPLITS = ("split", "settlement")

_LINES = """
    SELECT account, posting_id = ANY(%(splits)s::bigint[]), sum(amount)::bigint FROM (
        SELECT posting_id, account, amount FROM lottery_line
        WHERE posting_id > %(after)s AND posting_id <= %(through)s AND lottery_id + 0 = %(lottery)s
            AND posting_id <> ALL(%(taken)s::bigint[])
        UNION ALL
        SELECT posting_id, account, amount FROM lottery_line
        WHERE posting_id = ANY(%(late)s::bigint[])
    ) lines GROUP BY 1, 2
"""
# The lock puts a lottery's postings in order of time, so this stops at the month's end.
_NEXT_MONTHS_FIRST = """
    SELECT id FROM lottery_posting
    WHERE id > %(after)s AND lottery_id + 0 = %(lottery)s AND at >= %(end)s ORDER BY id LIMIT 1
"""
_MONTHS_LAST = """
    SELECT id FROM lottery_posting
    WHERE id > %(after)s AND id < %(before)s AND lottery_id + 0 = %(lottery)s AND at < %(end)s
    ORDER BY id DESC LIMIT 1
"""


def month_name(day: date, lottery: Lottery) -> str:
    return format_date(day, "LLLL y", locale=formats.locale(lottery))


def next_to_close(lottery: Lottery, closed: Sequence[Month]) -> date:
    if closed:
        return month_after(closed[-1].first_day)
    return lottery.day_of(lottery.created_at).replace(day=1)


def find_month(lottery: Lottery, number: int) -> Month:
    """Months are numbered from 1, in the order in which they closed."""
    if 0 < number <= len(closed := list(lottery.months.all())):
        return closed[number - 1]
    raise NotFound(_("That month hasn't been closed."))


def draft_month(lottery: Lottery, closed: Sequence[Month]) -> Month:
    """The month after those, as it would be if it were closed now."""
    month = Month(lottery=lottery, first_day=next_to_close(lottery, closed))
    end = datetime.combine(month_after(month.first_day), time(), lottery.zone)
    after = closed[-1].through if closed else 0
    where = {"lottery": lottery.pk, "after": after, "end": end}
    [(before,)] = fetch(_NEXT_MONTHS_FIRST, **where) or [(2**63 - 1,)]
    [(month.through,)] = fetch(_MONTHS_LAST, **where, before=before) or [(after,)]
    month.late = sorted(_entered_late(month) - _taken(closed))
    month.amounts = _amounts(month, closed)
    return month


def close_months(*, lottery: Lottery, month: date, by: Actor) -> Month:
    """That month, and any before it that are open. What is entered later goes in a later month."""
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    month, name = month.replace(day=1), month_name(month, lottery)
    if month >= lottery.today().replace(day=1):
        raise Conflict("month_not_over", _("%s isn't over yet.") % name, field="month")
    closed, new = list(lottery.months.all()), list[Month]()
    # A month's sales are added up before the lock is taken, so that the till doesn't wait.
    while next_to_close(lottery, closed + new) <= month:
        new.append(draft_month(lottery, closed + new))
    with held(lottery):
        if not new or lottery.months.count() != len(closed):
            detail = _(
                "%s has been closed, or is from before this lottery. Look at the list again."
            )
            raise Conflict("month_closed", detail % name, field="month")
        for each in new:
            each.user_id = by.user_id
            each.save()
            record(lottery, "month_closed", by=by, last=each.last_day, amount=each.total)
    return new[-1]


def balances_after(months: Sequence[Month]) -> Counter[str]:
    balances: Counter[str] = Counter()
    for month in months:
        balances.update(month.amounts)
    return balances


def has_imports(month: Month, closed: Sequence[Month]) -> bool:
    """Then some of its money may already be in the organisation's accounts."""
    between = {"pk__gt": closed[-1].through if closed else 0, "pk__lte": month.through}
    return month.lottery.postings.filter(kind="import", **between).exists()


def check_months(lottery: Lottery) -> Iterator[str]:
    """For the audit."""
    months = list(lottery.months.all())
    for n, month in enumerate(months):
        if month.amounts != _amounts(month, months[:n]):
            yield _("The journal of %(month)s in %(table)s differs from the ledger.") % {
                "month": month,
                "table": Month._meta.db_table,
            }


def _taken(closed: Sequence[Month]) -> set[int]:
    return {posting for month in closed for posting in month.late}


def _entered_late(month: Month) -> set[int]:
    """Postings since its end, of what was given a day in it or before it."""
    lottery, last = month.lottery, month.last_day
    entries = lottery.entries.filter(day__lte=last, posting__gt=month.through)
    payouts = Payout.objects.filter(
        Q(paid_on__lte=last) | Q(reverses__paid_on__lte=last),
        payee__prize__week__lottery=lottery,
        posting__gt=month.through,
    )
    deposits = lottery.deposits.filter(day__lte=last).values_list("pk", flat=True)
    nights = lottery.weeks.filter(held_on__lte=last).values_list("number", flat=True)
    postings = lottery.postings.filter(pk__gt=month.through)
    banked = postings.filter(kind="deposit", subject__in=list(map(str, deposits)))
    played = postings.filter(kind__in=("sale", *_SPLITS), week__in=list(nights))
    # An imported week is given a day too, but its takings and its split must stay together.
    imported = lottery.postings.filter(kind="import").values_list("week", flat=True)
    return {
        *entries.values_list("posting", flat=True),
        *payouts.values_list("posting", flat=True),
        *banked.values_list("pk", flat=True),
        *played.exclude(week__in=list(imported)).values_list("pk", flat=True),
    }


def _amounts(month: Month, closed: Sequence[Month]) -> dict[str, int]:
    splits = month.lottery.postings.filter(kind__in=_SPLITS).values_list("pk", flat=True)
    amounts: Counter[str] = Counter()
    for account, is_split, amount in fetch(
        _LINES,
        lottery=month.lottery_id,
        after=closed[-1].through if closed else 0,
        through=month.through,
        taken=list(_taken(closed)),
        late=month.late,
        splits=list(splits),
    ):
        takings = SHARED_OUT if is_split else SALES
        amounts[takings if account == Account.TAKINGS else account] += amount
    return {heading: amount for heading, amount in amounts.items() if amount}
