"""Group commit: POSTs that arrive together are answered in three steps, on one thread.

1. Each view checks and parses its request, and returns what it wants done, by `with_others`.
2. The work is done once for them all.
3. Each view's `respond` makes the answer from its own outcome.

A route asks for this with `grouped`. Anywhere else, `with_others` does the work at once.
"""

from collections.abc import Callable, Iterable, Sequence
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from lottery.internals import with_error_pages
from lottery.web.turning_away import after_outage

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The key in `request.META` that says that the server will finish the answer.
GROUPED = "chase.grouped"


class Pending(HttpResponse):
    """Stands in for the answer, and collects the middleware's headers and cookies for it."""

    def __init__(
        self,
        request: HttpRequest,
        work: Callable[..., Any],
        item: Any,
        respond: Callable[..., HttpResponse],
    ) -> None:
        super().__init__()
        self.request, self.work, self.item = request, work, item
        # The context holds the request's language.
        self.respond = partial(copy_context().run, respond)
        self.when_answered: Callable[[HttpResponseBase], None] = lambda answer: None

    def answer(self, outcome: object) -> HttpResponseBase:
        def respond(request: HttpRequest) -> HttpResponse:
            try:
                return self.respond(outcome)
            except (OperationalError, InterfaceError) as error:
                return after_outage(request, error)

        answer = with_error_pages(respond)(self.request)
        del self["Content-Length"]
        for name, value in self.items():
            answer.setdefault(name, value)
        answer.cookies.update(self.cookies)
        self.when_answered(answer)
        return answer


def with_others(
    request: HttpRequest,
    work: Callable[[list[Item]], Sequence[Outcome]],
    item: Item,
    respond: Callable[[Outcome], HttpResponse],
) -> HttpResponse:
    """`work` gives an outcome for each item, and doesn't raise.

    One member's `work` is used for the whole group, who all ask one route of one lottery.
    """
    if request.META.get(GROUPED):
        return Pending(request, work, item, respond)
    return respond(work([item])[0])


def answer_together(views: Iterable[Callable[[], HttpResponseBase]]) -> list[HttpResponseBase]:
    responses = [view() for view in views]
    pending = [each for each in responses if isinstance(each, Pending)]
    outcomes = iter(pending[0].work([each.item for each in pending]) if pending else ())
    return [
        each.answer(next(outcomes)) if isinstance(each, Pending) else each for each in responses
    ]
