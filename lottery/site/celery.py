import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")

app = Celery("chase-the-ace")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
