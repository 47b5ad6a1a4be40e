from typing import Any

from django.core.management.base import BaseCommand

from draws.demo import ensure_demo_lottery


class Command(BaseCommand):
    help = "Give the sample organisation a lottery that is well under way."

    def handle(self, *args: Any, **options: Any) -> None:
        ensure_demo_lottery()
