from celery import shared_task

from draws.audit import services as audits
from draws.schedule import sweep


@shared_task
def run_schedules() -> None:
    sweep.run_schedules()


@shared_task
def run_audits() -> None:
    audits.run_nightly_audits()
