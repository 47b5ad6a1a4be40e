import gc
import os
import sys

import django
from django.db import connection
from django.urls import get_resolver

from lottery.web.server import Application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
django.setup(set_prefix=False)

# Now, so that no visitor waits for every page to be imported.
get_resolver().reverse_dict  # noqa: B018

application = Application()

from lottery.site.options import applying  # noqa: E402

applying.refresh_if_possible()
connection.close()
applying.follow()

# A sale gives up the interpreter at each query, and a busy thread keeps it for this long each time.
sys.setswitchinterval(0.001)

# Or each full collection would walk everything that was imported, and stall every request.
gc.freeze()
