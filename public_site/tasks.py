"""A released task keeps its name, whichever app now holds it."""

from celery import shared_task

from public_site.mail import results


@shared_task(name="draws.tasks.send_results")
def send_results() -> None:
    results.send_results()
