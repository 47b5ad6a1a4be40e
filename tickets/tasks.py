from celery import shared_task

from tickets.cards import sweeps
from tickets.cards.models import CardAccount
from tickets.orders import issuing
from tickets.renewals import sweep


@shared_task
def issue_queued_orders() -> None:
    issuing.issue_queued_orders()


@shared_task
def look_at_unpaid_cards() -> None:
    if _cards_are_used():
        sweeps.look_at_unpaid()


@shared_task
def look_at_paid_cards() -> None:
    if _cards_are_used():
        sweeps.look_at_paid()


@shared_task
def poll_stripe() -> None:
    if _cards_are_used():
        sweeps.poll_accounts()


@shared_task
def renew_weekly_entries() -> None:
    if _cards_are_used():
        sweep.renew()


def _cards_are_used() -> bool:
    """Most venues take no cards, and these sweeps come every few seconds."""
    return CardAccount.objects.exists()
