"""What every API route shares: its access rule, its lottery, and idempotency."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any, ClassVar, TypeVar

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed, MethodNotAllowed
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation
from lottery.errors import BadInput, NotFound, Refusal
from lottery.web import groups
from lottery.web.access import Access, lottery_for
from lottery.web.commits import Asked, Repeat
from lottery.web.idempotency import Key
from lottery.web.lanes import Lane
from lottery.web.limits import Limit, visitor
from lottery.web.problems import refusal_as_problem
from lottery.web.text import LONGEST_TEXT, check_input, is_storable
from lottery.web.writes import Write
from lottery.weeks.models import Lottery

A = TypeVar("A", bound=Asked)

LONGEST_KEY = 255


class _AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Api(APIView):
    """A route with `slug` in its path gets `self.lottery`, if the caller may reach it.

    `self.actor` is set unless the method is open to anyone. A POST is one transaction.
    """

    access: ClassVar[Access]
    # True for an answer that holds a secret or personal data. It is then stored encrypted, and
    # only a repeat of the request can open it.
    secret_answers: ClassVar[bool] = False
    # Each POST without a member's token counts against the caller's address, even if it fails.
    limit: ClassVar[Limit | None] = None
    # For a route that is open to anyone but checks a bearer token of its own: what that token is.
    own_token: ClassVar[str] = ""
    # False for a public route that reads its lottery in some quicker way.
    finds_lottery: ClassVar[bool] = True
    # The threads that answer it, or only its POSTs. See `lottery.web.lanes`.
    lane: ClassVar[Lane | None] = None
    write_lane: ClassVar[Lane | None] = None
    # True if its POSTs are answered `with_others`, whose work stores their `idempotency_key`.
    grouped: ClassVar[bool] = False
    # False for a POST that calls an outside service. It runs its own transactions, and must be
    # safe to repeat, since no idempotency key is stored for it.
    atomic: ClassVar[bool] = True
    # True for a public route that a page on any other site may read. See `share_with_any_origin`.
    any_origin: ClassVar[bool] = False
    longest_text: ClassVar[int] = LONGEST_TEXT
    http_method_names = ["get", "head", "post"]
    content_negotiation_class = _AlwaysJson
    actor: Actor
    lottery: Lottery

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self._admit(request, kwargs.get("slug"))
        super().initial(request, *args, **kwargs)
        if request.method == "POST":
            if self.limit and not self._has_members_token():
                self.limit.spend(visitor(request))
            if self.atomic and not self.grouped:
                self.post: Callable[..., HttpResponseBase] = partial(self._once, self.post)

    def perform_authentication(self, request: Request) -> None:
        """Left until `request.auth` is read, since a route that is open to anyone needs none."""

    def _admit(self, request: Request, slug: str | None) -> None:
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))
        private = self.access.needs(request.method) != "anyone"
        if private:
            if not isinstance(request.auth, Actor):
                raise AuthenticationFailed(_("Send a token, as “Authorization: Bearer TOKEN”."))
            self.actor = request.auth
            self.headers["Cache-Control"] = "no-store"
        if not is_storable(request.path):
            raise NotFound(_("There is nothing at this address."))
        if slug and (private or self.finds_lottery):
            self.lottery = self.marked(lottery_for(request, slug))
        if private:
            own = Organisation(pk=self.actor.organisation_id)
            self.access.check(self.actor, request.method, getattr(self, "lottery", own))
        if request.META.get("QUERY_STRING"):
            check_input(request.query_params)

    def marked(self, lottery: Lottery) -> Lottery:
        """Whatever this route answers about a practice night says so in a header."""
        if lottery.is_practice:
            self.headers["Chase-Practice"] = "true"
        return lottery

    def _has_members_token(self) -> bool:
        try:
            return isinstance(self.request.auth, Actor)
        except AuthenticationFailed:
            return False

    @cached_property
    def organisation(self) -> Organisation:
        """The one that the token acts for."""
        assert self.actor.organisation_id
        return Organisation.objects.get(pk=self.actor.organisation_id)

    def body(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        if hasattr(self.request.data, "lists"):
            # An upload's form. JSON was checked as it was read.
            check_input(self.request.data, self.longest_text)
        serializer = shape(data=self.request.data, context={"view": self})
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def with_others(
        self,
        work: Callable[[Lottery, Sequence[A]], Sequence[object]],
        kind: type[A],
        body_of: Callable[[Any], object],
        status: int,
        **fields: Any,
    ) -> HttpResponse:
        """For a `grouped` route: asks `work` for one of `kind`, and answers with its result."""

        def answer(result: object) -> dict[str, Any]:
            return {"status": status, "body": body_of(result)}

        def respond(outcome: object) -> HttpResponse:
            if isinstance(outcome, Refusal):
                return refusal_as_problem(outcome)
            if isinstance(outcome, Exception):
                raise outcome
            given = outcome.answer if isinstance(outcome, Repeat) else answer(outcome)
            return JsonResponse(given["body"], status=given["status"])

        asked = kind(key=self.idempotency_key(), answer=answer, **fields)
        return groups.with_others(self.request, partial(work, self.lottery), asked, respond)

    def _once(
        self, post: Callable[..., HttpResponseBase], request: Request, **kwargs: Any
    ) -> HttpResponseBase:
        return Write(
            self.idempotency_key(), partial(post, request, **kwargs), _answer_in, _repeat
        ).once()

    def idempotency_key(self) -> Key | None:
        request = self.request
        sent = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if not sent:
            return None
        if len(sent) > LONGEST_KEY:
            raise BadInput("Idempotency-Key", _("Use at most %d characters.") % LONGEST_KEY)
        asked = [request.path, request.data]
        sender: object
        if actor := getattr(self, "actor", None):
            sender = [actor.user_id, actor.organisation_id]
        else:
            # A card player has a seat token. With no token at all, the request stands in.
            sender = request.META.get("HTTP_AUTHORIZATION") or asked
        return Key(sender=sender, key=sent, request=asked, secret=self.secret_answers)


def _answer_in(response: Response) -> object:
    if response.status_code >= HTTPStatus.BAD_REQUEST:
        return None
    return {"status": response.status_code, "body": getattr(response, "data", None)}


def _repeat(answer: dict[str, Any]) -> Response:
    return Response(answer["body"], status=answer["status"])
