from celery import shared_task

from draws.prizes import services as prizes
from draws.schedule import sweep
from draws.timestamps.sweep import stamp_due


@shared_task
def run_schedules() -> None:
    sweep.run_schedules()


@shared_task
def stamp_seals() -> None:
    stamp_due()


@shared_task
def hold_prizes() -> None:
    prizes.hold_prizes()
