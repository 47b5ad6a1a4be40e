from celery import shared_task

from games.tables import deadlines


@shared_task
def play_due_moves() -> None:
    deadlines.play_due_moves()


@shared_task
def expire_idle_tables() -> None:
    deadlines.expire_idle_tables()
