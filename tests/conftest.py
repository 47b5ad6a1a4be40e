import gc

import pytest
from django.conf import settings as django_settings
from hypothesis import settings
from hypothesis.internal.conjecture import providers

pytest_plugins = [
    "tests.support.database",
    "tests.support.people",
    "tests.support.lotteries",
    "tests.support.bank",
    "tests.support.books",
    "tests.support.options",
    "tests.support.orders",
    "tests.support.server",
    "tests.support.installation",
    "tests.support.log",
    "tests.support.mail",
    "tests.support.sweeps",
    "tests.support.drand",
    "tests.support.authority",
    "tests.support.stripe.fixtures",
    "tests.support.browser",
    "tests.support.verifier_page",
    "tests.games.tables",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis would also draw constants from whatever source is loaded, so that a seed's examples
# changed with every edit and with the order of the tests. It has no setting for that.
providers._get_local_constants = providers.Constants

# With the whole product in memory, collecting as often as usual takes a tenth of the time.
gc.set_threshold(50_000, 20, 50)
# Otherwise each test client would list every static file as it starts.
django_settings.WHITENOISE_AUTOREFRESH = True

# Their files are the longest, and one that began last would leave the other cores idle.
FIRST = ("site", "access", "browser", "simulator", "draws", "office", "tickets")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    def place(item):
        folder = item.nodeid.removeprefix("tests/").partition("/")[0]
        return (*FIRST, folder).index(folder), item.path

    items.sort(key=place)
