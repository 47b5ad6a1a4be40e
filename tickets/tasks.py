from collections.abc import Callable

from celery import shared_task

from lottery.sweeps import UNUSED
from tickets.cards import sweeps
from tickets.cards.models import CardAccount
from tickets.cards.provider import is_off
from tickets.orders import issuing
from tickets.renewals import sweep


@shared_task
def issue_queued_orders() -> None:
    issuing.issue_queued_orders()


@shared_task
def look_at_unpaid_cards() -> str | None:
    return if_cards_are_used(sweeps.look_at_unpaid)


@shared_task
def look_at_paid_cards() -> str | None:
    return if_cards_are_used(sweeps.look_at_paid)


@shared_task
def poll_stripe() -> str | None:
    return if_cards_are_used(sweeps.poll_accounts)


@shared_task
def renew_weekly_entries() -> str | None:
    return if_cards_are_used(sweep.renew)


def if_cards_are_used(work: Callable[[], object]) -> str | None:
    if not CardAccount.objects.exists() or is_off():
        return UNUSED
    work()
    return None
