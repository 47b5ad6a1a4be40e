import os
import sys
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext

from lottery.site import environment
from lottery.site.database.cluster import Cluster
from lottery.site.folder import DataFolder
from lottery.site.options import values

django_stubs_ext.monkeypatch()
if sys.platform == "darwin":
    import truststore

    # python.org's Python trusts no certificates, so relays and mail would fail. Use the Keychain's.
    truststore.inject_into_ssl()

SITE_DIR = Path(__file__).resolve().parent
_folder = DataFolder.chosen()
DATA_DIR = _folder.path
environment.load(_folder.settings)

DEBUG = False
SECRET_KEY = os.environ.get("CHASE_SECRET_KEY") or _folder.read(_folder.secret_key)
# Links are made from the public address, never from a request's Host header.
ALLOWED_HOSTS = ["*"]
# The operator's page changes these while the app runs. See lottery.site.options.
OPTIONS_AT_START = _options = values.read(os.environ)
PUBLIC_URL: str = _options["PUBLIC_URL"]
TRUSTED_PROXIES: list[Any] = _options["TRUSTED_PROXIES"]
OPEN_TO_WIFI: bool = _options["OPEN_TO_WIFI"]
BACKUP_COPY_DIR: Path | None = _options["BACKUP_COPY_DIR"]
TIMESTAMP_AUTHORITIES: list[str] = _options["TIMESTAMP_AUTHORITIES"]
# Where `up` listens, as a URL. It is empty when something else started the web server.
LISTENING_ON = os.environ.get("CHASE_LISTENING_ON", "")
# "on" or "off": the choice that `up` has acted on. It is empty where the page has no say.
WIFI_TRIED = os.environ.get("CHASE_WIFI_TRIED", "")

# An https address in the environment turns all of these on. FrontDoor still lets the hall's own
# network use HTTP.
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^livez$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

WARN_ON_STAFF_PAGES = True

PRIVATE_DATABASE = not os.environ.get("DATABASE_URL")
DATABASES = {
    "default": dj_database_url.parse(
        environment.database("DATABASE_URL") or Cluster(_folder).url, conn_max_age=None
    )
}
# Only the statements of lottery.prepared can be prepared, and they always are.
DATABASES["default"].setdefault("OPTIONS", {})["prepare_threshold"] = 0
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "lottery.site",
    "lottery",
    "tickets",
    "draws",
    "public_site",
    "office",
    "games",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "pgtrigger",
    "rest_framework",
]
MIDDLEWARE = [
    "lottery.site.front_door.FrontDoor",
    "django.middleware.security.SecurityMiddleware",
    "lottery.web.middleware.security_headers",
    "lottery.web.middleware.api_shortcut",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "lottery.languages.visitors_language",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "lottery.site.urls"

# A wheel carries the templates inside the package; a checkout has them at its top level.
_packaged = SITE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_packaged if _packaged.is_dir() else SITE_DIR.parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "lottery.templatetags.components",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CSRF_FAILURE_VIEW = "lottery.look.error_pages.stale_form"
STATIC_URL = "/static/"
# `up` and the Docker image collect the files, compressed and under names that can be cached.
STATIC_ROOT = os.environ.get("CHASE_STATIC_ROOT")
WHITENOISE_USE_FINDERS = not STATIC_ROOT
if STATIC_ROOT:
    STORAGES = {
        "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
        "staticfiles": {"BACKEND": "lottery.site.storage.StaticFiles"},
    }

AUTH_USER_MODEL = "lottery.User"
SESSION_ENGINE = "lottery.people.sessions"
# A session names its backend, and those from 0.1.0 name Django's.
AUTHENTICATION_BACKENDS = [
    "lottery.people.sessions.Backend",
    "django.contrib.auth.backends.ModelBackend",
]
LOGIN_URL = "/sign-in/"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

MAIL_CONFIGURED: bool = _options["MAIL_CONFIGURED"]
EMAIL_HOST: str = _options["EMAIL_HOST"]
EMAIL_USE_TLS: bool = _options["EMAIL_USE_TLS"]
EMAIL_USE_SSL: bool = _options["EMAIL_USE_SSL"]
EMAIL_PORT: int = _options["EMAIL_PORT"]
EMAIL_HOST_USER: str = _options["EMAIL_HOST_USER"]
EMAIL_HOST_PASSWORD: str = _options["EMAIL_HOST_PASSWORD"]
MAIL_DAILY_LIMIT: int | None = _options["MAIL_DAILY_LIMIT"]
DEFAULT_FROM_EMAIL: str = _options["DEFAULT_FROM_EMAIL"]
EMAIL_TIMEOUT = 20

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
TIME_ZONE = "UTC"
USE_TZ = True

DRAND_RELAYS = os.environ.get(
    "CHASE_DRAND_RELAYS",
    "https://api.drand.sh https://api2.drand.sh https://api3.drand.sh https://drand.cloudflare.com",
).split()
# Nothing is sent there until a manager connects an account.
# An .mmdb file, for lotteries that sell only in some provinces or states.
LOCATION_DATABASE = environment.folder("CHASE_LOCATION_DATABASE")
STRIPE_API = environment.address("CHASE_STRIPE_API") or "https://api.stripe.com"
# Beyond this, readers of one public page share an answer that is up to half a second old.
FRESH_READS_PER_SECOND = 30

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["lottery.people.tokens.BearerToken"],
    "DEFAULT_PARSER_CLASSES": ["lottery.web.text.JsonObjectParser"],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "lottery.web.operations.Operation",
    "EXCEPTION_HANDLER": "lottery.web.problems.as_problem",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Chase the Ace",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["lottery.web.schema.declare_shared_parts"],
}

_log_level = environment.choice("CHASE_LOG_LEVEL", "warning", "info").upper()
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": "lottery.site.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "_granian": {"handlers": [], "level": "ERROR", "propagate": True},
        "lottery.requests": {"level": _log_level},
    },
}

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "filesystem://localhost"
if CELERY_BROKER_URL.startswith("filesystem:"):
    CELERY_BROKER_TRANSPORT = "lottery.site.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(_folder.broker), "polling_interval": 0.2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULER = "lottery.site.beat:Scheduler"
CELERY_RESULT_EXPIRES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "housekeeping"
# For each queue of lottery.site.celery, its sweeps and the seconds between them. Every task finds
# its work in the database, so a lost or repeated message does no harm.
_SWEEPS: dict[str, dict[str, int]] = {
    "draws": {
        "draws.tasks.run_schedules": 2,
        "games.tasks.play_due_moves": 2,
        "lottery.site.tasks.note_worker": 15,
        "tickets.tasks.issue_queued_orders": 15,
    },
    "mail": {
        "public_site.tasks.send_news": 2,
        "draws.tasks.send_results": 15,
        "lottery.tasks.send_due_mail": 5,
        # It waits on outside servers as mail does, and so keeps no draw waiting for a thread.
        "draws.tasks.stamp_seals": 2,
    },
    "cards": {
        "tickets.tasks.look_at_unpaid_cards": 2,
        "tickets.tasks.look_at_paid_cards": 3,
        "tickets.tasks.poll_stripe": 3,
        "tickets.tasks.renew_weekly_entries": 5,
        "draws.tasks.hold_prizes": 5,
    },
    "exports": {"office.tasks.make_exports": 2},
    "housekeeping": {
        "lottery.site.tasks.back_up": 20,
        "draws.tasks.remind_managers": 3600,
        "draws.tasks.run_audits": 600,
        "office.tasks.keep_counts": 120,
        "draws.tasks.end_retention": 3600,
        "office.tasks.collect_for_the_bank": 120,
        "games.tasks.expire_idle_tables": 60,
        "lottery.tasks.forget_what_has_expired": 3600,
    },
}
CELERY_TASK_ROUTES = {name: {"queue": queue} for queue in _SWEEPS for name in _SWEEPS[queue]}
CELERY_TASK_ANNOTATIONS = {
    # One may be waiting for a lock and one for a relay, while a third goes on.
    "draws.tasks.run_schedules": {"at_once": 3},
    "lottery.tasks.send_due_mail": {"at_once": 3},
    "tickets.tasks.look_at_unpaid_cards": {"at_once": 3},
    "tickets.tasks.renew_weekly_entries": {"at_once": 3},
}
CELERY_BEAT_SCHEDULE = {
    name: {"task": name, "schedule": seconds, "options": {"expires": seconds * 2}}
    for sweeps in _SWEEPS.values()
    for name, seconds in sweeps.items()
}
