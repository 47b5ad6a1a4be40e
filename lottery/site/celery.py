import os
import warnings

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
# Django's checks are for whoever changes the code, and import every page.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

# Its warning to root is about pickled messages, and only JSON is accepted here.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery("chase-the-ace")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery sets up its own logs unless something answers this."""
