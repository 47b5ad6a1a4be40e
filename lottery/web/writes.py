"""A POST is one transaction, which stores its idempotency key and its answer too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import HttpResponseBase

from lottery.web import idempotency


@dataclass(frozen=True)
class Write:
    key: idempotency.Key | None
    respond: Callable[[], HttpResponseBase]
    # What to remember of a response, or None if it is a refusal and nothing may be kept.
    answer_in: Callable[[Any], object]
    repeat: Callable[[Any], HttpResponseBase]

    def once(self) -> HttpResponseBase:
        """A repeat that arrives while the first is running waits for it."""
        with transaction.atomic():
            claimed = idempotency.claim([self.key] if self.key else [])
            if self.key and not claimed:
                return self.repeat(self.key.earlier_answer())
            response = self.respond()
            if (answer := self.answer_in(response)) is None:
                transaction.set_rollback(True)
            else:
                idempotency.settle(claimed, dict.fromkeys(claimed, answer))
            return response
