from celery import shared_task

from draws.schedule import sweep


# One may be waiting for a lock and one for a relay, while a third goes on.
@shared_task(at_once=3)
def run_schedules() -> None:
    sweep.run_schedules()
