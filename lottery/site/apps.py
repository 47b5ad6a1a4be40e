from django.apps import AppConfig
from django.db.backends.signals import connection_created

from lottery.prepared import plan_for_growth


class Site(AppConfig):
    name = "lottery.site"

    def ready(self) -> None:
        # Without this, a task sent from a page would go to Celery's default broker.
        import lottery.site.celery  # noqa: F401

        connection_created.connect(plan_for_growth)
