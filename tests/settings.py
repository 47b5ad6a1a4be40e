import os

# No test, nor any process that one starts, asks a real relay.
os.environ.setdefault("CHASE_DRAND_RELAYS", "")
os.environ["CHASE_TIMESTAMP_AUTHORITIES"] = ""
# Nor Stripe: without a stand-in, a call goes to a port on loopback where nothing can listen.
if not os.environ.get("CHASE_STRIPE_API", "").startswith("http://127.0.0.1:"):
    os.environ["CHASE_STRIPE_API"] = "http://127.0.0.1:1"

from lottery.site.settings import *  # noqa: F403

SECRET_KEY = "only-for-tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# No worker runs beside most tests, so every staff page would say so.
WARN_ON_STAFF_PAGES = False
# Whole tracebacks, which the real logs leave out because they may quote personal data.
LOGGING["formatters"]["lines"] = {}  # noqa: F405
FRESH_READS_PER_SECOND = 10**6
