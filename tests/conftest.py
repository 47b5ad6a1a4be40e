import gc

from hypothesis import settings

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

# With the whole product in memory, collecting as often as usual takes a tenth of the time.
gc.set_threshold(50_000, 20, 50)
