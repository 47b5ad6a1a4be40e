"""There is one lock: the lottery's row. Read its state and the clock only after taking it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from lottery.live.response import announce
from lottery.weeks.models import Lottery


@contextmanager
def held(lottery: Lottery) -> Iterator[None]:
    """Lock the lottery, and read its row afresh. For work that the public doesn't see."""
    with transaction.atomic():
        lottery.refresh_from_db(from_queryset=Lottery.objects.select_for_update(no_key=True))
        yield


@contextmanager
def locked(lottery: Lottery, *, urgent: bool = True) -> Iterator[None]:
    """As `held`, and live screens are told when the change commits."""
    with held(lottery):
        yield
        announce(lottery.topic, urgent=urgent)
