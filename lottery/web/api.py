"""What every API route shares: its access rule, its lottery, and idempotency."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation
from lottery.errors import BadInput
from lottery.web.access import Access, find_lottery
from lottery.web.idempotency import Key
from lottery.weeks.models import Lottery

LONGEST_KEY = 255


class _AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Api(APIView):
    """A route with `slug` in its path gets `self.lottery`, if the caller may reach it.

    `self.actor` is set unless the method is open to anyone. A POST is one transaction.
    """

    access: ClassVar[Access]
    # False for an answer that holds a secret or personal data, which must not be stored.
    remembers_answers: ClassVar[bool] = True
    content_negotiation_class = _AlwaysJson
    actor: Actor
    lottery: Lottery

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.format_kwarg = None
        request.accepted_renderer, request.accepted_media_type = self.perform_content_negotiation(
            request
        )
        private = self.access.needs(request.method) != "anyone"
        if private:
            assert isinstance(request.auth, Actor)
            self.actor = request.auth
        if "slug" in kwargs:
            self.lottery = find_lottery(kwargs["slug"])
        if private:
            own = Organisation(pk=self.actor.organisation_id)
            self.access.check(self.actor, request.method, getattr(self, "lottery", own))
        if request.method == "POST" and (post := getattr(self, "post", None)):
            self.post: Callable[..., Response] = partial(self._once, post)

    def body(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        serializer = shape(data=self.request.data, context={"view": self})
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    @transaction.atomic
    def _once(self, post: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
        sent = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if not sent or not self.remembers_answers:
            return post(request, **kwargs)
        if len(sent) > LONGEST_KEY:
            raise BadInput("Idempotency-Key", _("Use at most %d characters.") % LONGEST_KEY)
        asked = [request.path, request.data]
        # With no token there is no sender to own the key, so the request itself stands in.
        actor: Actor | None = getattr(self, "actor", None)
        sender = [actor.user_id, actor.organisation_id] if actor else asked
        key = Key(sender=sender, key=sent, request=asked)
        if earlier := key.claim():
            return Response(earlier["body"], status=earlier["status"])
        response = post(request, **kwargs)
        key.remember({"status": response.status_code, "body": response.data})
        return response
