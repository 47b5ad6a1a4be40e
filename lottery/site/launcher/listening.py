"""Where `up` listens. Without `--host`, that follows the operator's page."""

import time
from ipaddress import ip_address

from django.conf import settings
from django.core.management import CommandError

from lottery.private_files import write_privately
from lottery.site import environment
from lottery.site.folder import DataFolder
from lottery.site.launcher import checks
from lottery.web.address import hall_addresses

THIS_COMPUTER, EVERYWHERE = "127.0.0.1", "0.0.0.0"
# Time for the page that asked to load, before the web server stops under it.
NOTICE_SECONDS = 3


class Listening:
    def __init__(self, host: str | None, port: int) -> None:
        self.port = port
        self.host = checks.free_address(host or THIS_COMPUTER, port)
        self._is_fixed = host is not None
        self._opened = False
        self._agreed_at = time.monotonic()
        self._address = ""

    @property
    def local_url(self) -> str:
        return checks.url(checks.local_host(self.host), self.port)

    @property
    def environment(self) -> dict[str, str]:
        """For the web server, whose pages compare this with what the operator asked for."""
        switch = "" if self._is_fixed else "on" if self._opened else "off"
        return {"CHASE_LISTENING_ON": checks.url(self.host, self.port), "CHASE_WIFI_TRIED": switch}

    def should_move(self) -> bool:
        if self._is_fixed or self._opened == settings.OPEN_TO_WIFI:
            self._agreed_at = time.monotonic()
        return time.monotonic() - self._agreed_at > NOTICE_SECONDS

    def move(self) -> str:
        """While no web server runs. If it can't open, it stays on this computer and says why."""
        problem = ""
        if not self._is_fixed:
            self.host, self._opened = THIS_COMPUTER, settings.OPEN_TO_WIFI
            try:
                if self._opened:
                    self.host = checks.free_address(EVERYWHERE, self.port)
            except CommandError as error:
                problem = f"It can't open to the Wi-Fi. {error}"
        write_privately(DataFolder.chosen().local_address, self.local_url.encode())
        self.note_address()
        return problem

    def note_address(self) -> None:
        """The public address unless one is saved. A laptop may start before its Wi-Fi does."""
        if self._address and ip_address(self.host).is_unspecified and not hall_addresses():
            # It will probably come back under the same number.
            return
        chosen = environment.address("CHASE_PUBLIC_URL")
        address = chosen or checks.default_public_url(self.host, self.port)
        if address != self._address:
            write_privately(DataFolder.chosen().address, address.encode())
            self._address = address
