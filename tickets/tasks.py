from celery import shared_task

from tickets.orders import issuing


@shared_task
def issue_queued_orders() -> None:
    issuing.issue_queued_orders()
