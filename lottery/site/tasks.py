from celery import shared_task

from lottery.site.backups import routine
from lottery.site.health import troubles


@shared_task
def note_worker() -> None:
    troubles.note_worker()


@shared_task
def back_up() -> None:
    routine.sweep()
