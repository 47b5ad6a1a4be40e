from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from lottery.outbox import delivery
from lottery.people import links
from lottery.web import idempotency, limits


@shared_task
def forget_what_has_expired() -> None:
    idempotency.forget_old_keys()
    links.forget_expired_links()
    limits.forget_old_tallies()
    SessionStore.clear_expired()


@shared_task
def send_due_mail() -> None:
    delivery.send_due_mail()
