"""Opening the app to the hall's Wi-Fi. The launcher does it, by starting the web server anew."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from lottery.errors import Conflict
from lottery.site.launcher.checks import url
from lottery.site.options import store, values
from lottery.web import address
from lottery.web.pages import PageRequest


def facts() -> dict[str, object]:
    listening = urlsplit(settings.LISTENING_ON)
    port, tried = listening.port or 8000, settings.WIFI_TRIED
    everywhere = listening.hostname in ("0.0.0.0", "::")
    is_open = bool(listening.hostname) and address.reach(listening.hostname or "") != "machine"
    numbers = address.hall_addresses() if everywhere else [listening.hostname or ""] * is_open
    return {
        "port": str(port),
        "launched": bool(listening.hostname),
        "can_switch": bool(tried) and not values.fixed_by("CHASE_WIFI"),
        "by_option": bool(listening.hostname) and not tried,
        "fixed_by": values.fixed_by("CHASE_WIFI") if tried else "",
        "is_wanted": settings.OPEN_TO_WIFI,
        "is_open": is_open or everywhere,
        "is_moving": bool(tried) and (tried == "on") != settings.OPEN_TO_WIFI,
        "has_failed": tried == "on" and not everywhere,
        "hall": [f"{url(number, port)}/" for number in numbers],
    }


def switch(request: PageRequest, *, on: bool) -> None:
    if not settings.WIFI_TRIED:
        detail = _("How the app was started decides this, so it can’t be changed here.")
        raise Conflict("set_in_environment", detail)
    if not on and address.reach(split_domain_port(request.get_host())[0]) != "machine":
        local = url("127.0.0.1", urlsplit(settings.LISTENING_ON).port or 8000)
        detail = _("That would lock you out. Do it at %s, on the computer that runs the app.")
        raise Conflict("would_lock_out", detail % local)
    store.save({"CHASE_WIFI": "on" if on else ""}, by=request.user)
