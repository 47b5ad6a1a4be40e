from celery import shared_task

from lottery.web import idempotency


@shared_task
def forget_old_keys() -> None:
    idempotency.forget_old_keys()
