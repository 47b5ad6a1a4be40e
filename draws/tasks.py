from celery import shared_task

from draws.audit import services as audits
from draws.mail import results
from draws.privacy import retention
from draws.reports import mail as reminder_mail
from draws.schedule import sweep


@shared_task
def run_schedules() -> None:
    sweep.run_schedules()


@shared_task
def run_audits() -> None:
    audits.run_nightly_audits()


@shared_task
def send_results() -> None:
    results.send_results()


@shared_task
def end_retention() -> None:
    retention.end_retention()


@shared_task
def remind_managers() -> None:
    reminder_mail.remind_managers()
