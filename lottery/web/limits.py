"""Rate limits for what strangers can do. They are counted in PostgreSQL, so processes share them.

A whole hall shares one address, so a limit for each visitor must allow for a full room.

    ORDERS = Limit("orders", 600, minutes=10)

    @page("anyone", limit=ORDERS)         # Each POST counts against the visitor's address.
    class Orders(Api): limit = ORDERS     # The same.
    ORDERS.spend(email)                   # Any other subject. A rollback undoes it.
    with CODES.guessing(visitor(request)) # Counts only if the block raises. Use it outside a
                                          # transaction: in a GET, or with `atomic=False`.
"""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db.models import F
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from lottery import prepared
from lottery.clock import Clock
from lottery.errors import TooMany
from lottery.web.models import Tally

_SPEND = """
INSERT INTO lottery_tally AS old VALUES (%s, 1, lottery_clock() + %s * interval '1 minute')
ON CONFLICT (digest) DO UPDATE SET
    spent = CASE WHEN old.resets_at > lottery_clock() THEN old.spent + 1 ELSE 1 END,
    resets_at = CASE WHEN old.resets_at > lottery_clock()
        THEN least(old.resets_at, excluded.resets_at) ELSE excluded.resets_at END
RETURNING spent, extract(epoch FROM resets_at - lottery_clock())
"""


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    minutes: int = field(kw_only=True)

    def spend(self, *subject: object) -> None:
        [(spent, seconds)] = prepared.run(_SPEND, [self._digest(subject), self.minutes])
        if spent > self.most:
            minutes = max(1, math.ceil(seconds / 60))
            detail = ngettext(
                "There have been too many tries. Wait %d minute, then try again.",
                "There have been too many tries. Wait %d minutes, then try again.",
                minutes,
            )
            raise TooMany("too_many", detail % minutes, retry_after=max(1, math.ceil(seconds)))

    @contextmanager
    def guessing(self, *subject: object) -> Iterator[None]:
        """Paid first and refunded if right, so a burst of guesses can't outrun the count."""
        self.spend(*subject)
        yield
        Tally.objects.filter(digest=self._digest(subject), spent__gt=0).update(spent=F("spent") - 1)

    def _digest(self, subject: tuple[object, ...]) -> str:
        return salted_hmac(self.name, ascii(subject), algorithm="sha256").hexdigest()


def visitor(request: HttpRequest) -> str:
    """The caller's address. One IPv6 customer has a whole /64 to choose from."""
    given: str = request.META.get("REMOTE_ADDR", "")
    try:
        address = ipaddress.IPv6Address(given)
    except ValueError:
        return given
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def forget_old_tallies() -> None:
    Tally.objects.filter(resets_at__lt=Clock()).delete()
