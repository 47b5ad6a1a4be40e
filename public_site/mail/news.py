"""The sweep that mails people about logged actions. It takes no lottery's lock."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from lottery.activity.models import Activity, Untold
from lottery.clock import Clock
from lottery.sweeps import alone_at, carrying_on
from public_site.mail import buyers, results
from public_site.mail.managers import managers, tell_of_card, tell_of_wait
from public_site.mail.suspense import NotYet
from public_site.mail.winners import tell_new_contact, tell_winners, weeks_changed
from tickets.sales.mail import refunded_sales

# For one action in one sweep, so that a long list delays no winner.
BATCH = 200
RETRY_AFTER = timedelta(minutes=1)


class Mailing(NamedTuple):
    """After any of `actions`, `write` is called once with the action and each row of `about`.

    It may raise `NotYet` before it writes anything, and is then called again later.
    """

    actions: tuple[str, ...]
    about: Callable[[Activity], QuerySet[Any]]
    write: Callable[[Activity, Any], None]


# What changes when, or whether, the next draw is held.
_MOVES = ("postponed", "resumed", "schedule_changed", "suspended", "time_zone_changed")
# These share a name with actions that are mailed. Confirmations come in their thousands.
_ROUTINE = Q(action="order_payment", facts__kind="confirmed") | Q(lottery=None)
_ROUTINE |= Q(lottery__practice_of__isnull=False)

MAILINGS = {
    "winners": Mailing(
        (
            "drawn",
            "forfeited",
            "settled",
            "corrected",
            "postponed",
            "resumed",
            "prize_forfeited",
            "prize_owed",
        ),
        about=weeks_changed,
        write=lambda action, week: tell_winners(week),
    ),
    "waits": Mailing(("schedule_waiting",), about=managers, write=tell_of_wait),
    "cards": Mailing(
        ("card_dispute", "card_refund_failed", "card_stray"), about=managers, write=tell_of_card
    ),
    "claimants": Mailing(("claim_corrected",), about=weeks_changed, write=tell_new_contact),
    "refunds": Mailing(
        ("called_off",),
        about=lambda action: refunded_sales(weeks_changed(action).get()),
        write=buyers.tell_of_call_off,
    ),
    "withdrawn": Mailing(
        ("voided", "corrected"), about=buyers.withdrawn_sales, write=buyers.tell_of_withdrawal
    ),
    "order": Mailing(
        (
            "order_cancelled",
            "order_passed_back",
            "order_passed_on",
            "order_payment",
            "order_reinstated",
        ),
        about=buyers.named_order,
        write=buyers.tell_of_order,
    ),
    "paid_back": Mailing(
        ("refunded", "refund_undone"), about=buyers.named_refund, write=buyers.tell_of_refund
    ),
    "holders": Mailing(
        (*_MOVES, "details_changed"), about=buyers.tickets_moved, write=buyers.tell_ticket_holder
    ),
    "unpaid": Mailing(
        (*_MOVES, "order_terms", "orders_expired", "orders_revived"),
        about=buyers.unpaid_orders_affected,
        write=buyers.tell_unpaid_buyer,
    ),
    "subscribers": Mailing(
        ("corrected", "cancelled"), about=results.subscribers_misled, write=results.correct_result
    ),
}


def send_news() -> bool:
    """Returns whether there was any."""
    due = Untold.objects.filter(next_try_at__lte=Clock())
    if not due.exists():
        return False
    mailed = [a for each in MAILINGS.values() for a in each.actions if settings.MAIL_CONFIGURED]
    is_news = Q(action__in=mailed) & ~Exists(Activity.objects.filter(_ROUTINE, pk=OuterRef("pk")))
    due.exclude(is_news).delete()
    # Those not yet begun sort first.
    waiting = list(due.filter(is_news).order_by("progress", "pk"))
    for untold in waiting:
        with carrying_on("Mailing the news of action", untold.pk):
            try:
                _send_batch(untold)
            except Exception:
                due.filter(pk=untold.pk).update(next_try_at=Clock() + RETRY_AFTER)
                raise
    return bool(waiting)


def _send_batch(untold: Untold) -> None:
    """The mail and the note of how far it has got commit together, so nobody hears twice."""
    action = Activity.objects.get(pk=untold.pk)
    with alone_at(f"news {action.lottery_id}") as alone, transaction.atomic():
        # Another worker may have got further since this sweep began.
        row = Untold.objects.filter(pk=untold.pk)
        if not alone or (progress := row.values_list("progress", flat=True).first()) is None:
            return
        finished = True
        for name, mailing in MAILINGS.items():
            if action.action in mailing.actions:
                rest = mailing.about(action).filter(pk__gt=progress.get(name, 0)).order_by("pk")
                batch = list(rest[:BATCH])
                try:
                    for one in batch:
                        mailing.write(action, one)
                        progress[name] = one.pk
                except NotYet as wait:
                    finished = False
                    row.update(next_try_at=wait.until)
                finished &= len(batch) < BATCH
        if finished:
            row.delete()
        else:
            row.update(progress=progress)
