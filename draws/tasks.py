from celery import shared_task

from draws.schedule import sweep


@shared_task
def run_schedules() -> None:
    sweep.run_schedules()
