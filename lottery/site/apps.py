from django.apps import AppConfig
from django.db.backends.signals import connection_created


class Site(AppConfig):
    name = "lottery.site"

    def ready(self) -> None:
        # Without this, a task sent from a page would go to Celery's default broker.
        import lottery.site.celery  # noqa: F401
        from lottery.web.lanes import limit_connection

        connection_created.connect(limit_connection)
