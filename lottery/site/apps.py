from django.apps import AppConfig


class Site(AppConfig):
    name = "lottery.site"

    def ready(self) -> None:
        # Without this, a task sent from a page would go to Celery's default broker.
        import lottery.site.celery  # noqa: F401
