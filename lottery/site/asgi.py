import os

import django

from lottery.web.server import Application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
django.setup(set_prefix=False)

application = Application()
