"""A released task keeps its name, whichever app now holds it."""

from celery import shared_task

from office.audit import services as audits
from office.bank import items
from office.counts import keeping
from office.privacy import retention
from office.reports import mail as reminder_mail
from office.workspace import export_queue


@shared_task(name="draws.tasks.run_audits")
def run_audits() -> None:
    audits.run_nightly_audits()


@shared_task(name="draws.tasks.end_retention")
def end_retention() -> None:
    retention.end_retention()


@shared_task(name="draws.tasks.remind_managers")
def remind_managers() -> None:
    reminder_mail.remind_managers()


@shared_task
def collect_for_the_bank() -> None:
    items.collect_all()


@shared_task
def make_exports() -> None:
    export_queue.make_exports()


@shared_task
def keep_counts() -> None:
    keeping.keep_counts()
