import asyncio
import gc
import os
import sys

import django
from django.urls import get_resolver

from lottery.live.hub import Receive, Send
from lottery.web.server import Application, Scope

# Until all is imported, there is nothing to collect.
gc.disable()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
django.setup(set_prefix=False)

# Now, so that no visitor waits for every page to be imported.
get_resolver().reverse_dict  # noqa: B018

from lottery.site.options import applying  # noqa: E402


class _WithSavedSettings(Application):
    """It starts to follow them at its first request, so that importing this touches no database."""

    _first_look: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._first_look is None:
            self._first_look = asyncio.create_task(asyncio.to_thread(applying.follow))
        if not self._first_look.done():
            await asyncio.wait([self._first_look])
        await super().__call__(scope, receive, send)


application = _WithSavedSettings()

# A sale gives up the interpreter at each query, and a busy thread keeps it for this long each time.
sys.setswitchinterval(0.001)

# Or each full collection would walk everything that was imported, and stall every request.
gc.freeze()
gc.enable()
