"""A POST is one transaction, which stores its idempotency key and its answer too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpResponseBase
from rest_framework.exceptions import APIException

from lottery.batches import run_batch, together
from lottery.errors import Refusal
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
        while (response := together(_commit, self)) is None:
            pass
        return response


@transaction.atomic
def _commit(writes: Sequence[Write]) -> list[HttpResponseBase | Exception | None]:
    """A batch's writes share one commit, so a batched route must refuse before it writes anything.

    The second use of a key in one batch gets None, and must ask again.
    """
    first_uses = {write.key.digest: write.key for write in reversed(writes) if write.key}
    claimed = idempotency.claim(list(first_uses.values()))
    answers: list[tuple[idempotency.Key | None, object]] = []

    def attempt(write: Write) -> HttpResponseBase | None:
        if key := write.key:
            if first_uses[key.digest] is not key:
                return None
            if key not in claimed:
                return write.repeat(key.earlier_answer())
        response = write.respond()
        if (answer := write.answer_in(response)) is not None:
            answers.append((key, answer))
        return response

    outcomes = run_batch([partial(attempt, write) for write in writes])
    for outcome in outcomes:
        # Nobody knows what it left half done.
        if isinstance(outcome, Exception) and not isinstance(outcome, Refusal | APIException):
            raise outcome
    if answers:
        idempotency.settle(claimed, {key: answer for key, answer in answers if key})
    else:
        transaction.set_rollback(True)
    return outcomes
