"""A released task keeps its name, whichever app now holds it."""

from celery import shared_task

from lottery.tasks import send_due_mail
from public_site.mail import news, results


@shared_task(name="draws.tasks.send_results")
def send_results() -> None:
    results.send_results()


@shared_task
def send_news() -> None:
    # A winner may have only minutes to claim, so this doesn't wait for the outbox's own sweep.
    if news.send_news():
        send_due_mail.delay()
