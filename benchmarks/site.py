"""The product's own settings and routes, with an empty view beside them to compare with."""

from lottery.site.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
