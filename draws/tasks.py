from celery import shared_task
from django.conf import settings

from draws.prizes import services as prizes
from draws.schedule import sweep
from draws.timestamps.sweep import stamp_due
from lottery.sweeps import UNUSED
from tickets.tasks import if_cards_are_used


@shared_task
def run_schedules() -> None:
    sweep.run_schedules()


@shared_task
def stamp_seals() -> str | None:
    stamp_due()
    return None if settings.TIMESTAMP_AUTHORITIES else UNUSED


@shared_task
def hold_prizes() -> str | None:
    return if_cards_are_used(prizes.hold_prizes)
