"""What every page shares: its access rule, its organisation or lottery, and idempotency.

A POST is one transaction. It is kept if the view redirects, and otherwise rolled back, so a form
that is shown again with errors has changed nothing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.forms import BaseForm
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    HttpResponseRedirect,
)
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Organisation, User
from lottery.errors import BadInput, Conflict, Forbidden, NotFound, Refusal, Removed
from lottery.languages import follow_account
from lottery.prepared import Query, given
from lottery.web.access import Access, Who, lottery_for, shared_lottery
from lottery.web.idempotency import Key
from lottery.web.limits import Limit, visitor
from lottery.web.text import LONGEST_TEXT, check_input, is_storable, read_json
from lottery.web.writes import Write
from lottery.weeks.models import Lottery

View = Callable[..., HttpResponseBase]
METHODS = ("GET", "HEAD", "POST")

_MEMBER = Query(lambda: Membership.objects.filter(user=given("user"), organisation=given("owner")))


class PageRequest(HttpRequest):
    """`lottery` comes from a `slug` in the path, and `organisation` from that or an `org`."""

    user: User
    actor: Actor
    organisation: Organisation
    lottery: Lottery
    read_only: bool


def page(
    read: Who,
    *,
    write: Who | None = None,
    atomic: bool = True,
    limit: Limit | None = None,
    longest_text: int = LONGEST_TEXT,
    crowd: bool = False,
    narrowed: bool = False,
    shared: bool = False,
) -> Callable[[View], View]:
    """Declare who may use a page. With `atomic=False` the view runs its own transactions.

    Each POST counts against `limit` for the visitor's address, whether or not it succeeds.
    A `crowd` shares one `request.lottery`, which in a rush is up to half a second old.
    `narrowed` and `shared` are as in `Access`.
    """
    access = Access(read, write or read, narrowed, shared)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, **kwargs: Any) -> HttpResponseBase:
            if request.method not in METHODS:
                return HttpResponseNotAllowed(METHODS)
            who = access.needs(request.method)
            if who != "anyone" and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if who != "anyone":
                follow_account(request)
            try:
                _scope(request, kwargs.pop("slug", None), kwargs.pop("org", None), crowd)
                if who not in ("anyone", "signed_in"):
                    _admit(request, access)
                    if _lacks_second_factor(request):
                        return redirect_to_login(request.get_full_path(), reverse("second-factor"))
                _check_input(request, longest_text)
                if request.method == "POST" and limit:
                    limit.spend(visitor(request))
                if request.method == "POST" and atomic:
                    response = once(request, lambda: view(request, **kwargs))
                else:
                    response = view(request, **kwargs)
            except Refusal as refusal:
                response = _refused(request, refusal)
            if who != "anyone":
                add_never_cache_headers(response)
            return response

        guarded.access = access  # type: ignore[attr-defined]
        return guarded

    return decorate


@contextmanager
def errors_on(form: BaseForm, *, atomic: bool = True) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what the person typed."""
    try:
        with transaction.atomic() if atomic else nullcontext():
            yield
    except (BadInput, Conflict) as refusal:
        field = (refusal.field or "").rpartition(".")[2]
        form.add_error(field if field in form.fields else None, refusal.detail)


def render_privately(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """For a buyer's page whose address is its secret: no cache or search engine may keep it."""
    response = render(request, template, context, status=status)
    add_never_cache_headers(response)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def posted_number(request: HttpRequest, name: str) -> int | None:
    """The id that a button carries as its value, or None if another button was pressed."""
    if name not in request.POST:
        return None
    if not re.fullmatch("[1-9][0-9]{0,17}", value := request.POST[name]):
        raise BadInput(name, _("That button is out of date. Reload the page."))
    return int(value)


def _scope(request: PageRequest, slug: str | None, org: str | None, crowd: bool) -> None:
    if not is_storable(request.path):
        raise NotFound(_("There is nothing at this address."))
    if slug is not None:
        request.lottery = shared_lottery(slug) if crowd else lottery_for(request, slug)
        request.organisation = request.lottery.organisation
    elif org is not None:
        found = Organisation.objects.filter(slug=org).first()
        if found is None:
            raise NotFound(_("There is nothing at this address."))
        request.organisation = found


def _admit(request: PageRequest, access: Access) -> None:
    member = _MEMBER.first(user=request.user.pk, owner=request.organisation.pk)
    if member is None:
        raise _not_a_member(request.user, request.organisation)
    request.actor = Actor.of(member)
    lottery = getattr(request, "lottery", None)
    access.check(request.actor, request.method, lottery or request.organisation)
    if lottery and member.only_lottery_id not in (None, lottery.pk):
        raise Forbidden(_("Your till code was for another lottery. Ask a manager."))
    request.read_only = access.is_read_only(request.actor)


def _not_a_member(user: User, organisation: Organisation) -> Refusal:
    removals = organisation.activity.filter(lottery=None, action="member_removed")
    if removals.filter(facts__account=user.pk).exists():
        detail = _("A manager has removed you from %s. Ask them if that is a mistake.")
        return Removed("removed", detail % organisation.name)
    if user.is_volunteer and not user.memberships.exists():
        return Removed("removed", _("Your shift has ended. Ask a manager for a new till code."))
    return NotFound(_("There is nothing at this address."))


def _lacks_second_factor(request: PageRequest) -> bool:
    """A volunteer has no password to strengthen: a manager let them in, in person."""
    user = request.user
    return request.organisation.requires_second_factor and not (
        user.has_second_factor or user.is_volunteer
    )


def _check_input(request: PageRequest, longest_text: int) -> None:
    try:
        if request.META.get("QUERY_STRING"):
            check_input(request.GET)
        if request.method == "POST":
            check_input(request.POST, longest_text)
            if request.content_type == "application/json" and request.body:
                read_json(request.body, longest_text)
    except BadInput as refusal:
        raise BadInput(refusal.field, f"{refusal.field}: {refusal.detail}") from None


def once(request: PageRequest, respond: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    return Write(form_key(request), respond, _redirect_in, HttpResponseRedirect).once()


def form_key(request: PageRequest) -> Key | None:
    """Its stored answer is the address to which the form led."""
    if not (sent := request.POST.get("key")):
        return None
    # A form that is changed and sent again is a new request, not a reused key.
    fields = {name: values for name, values in request.POST.lists() if "csrf" not in name}
    asked = [request.path, fields, dict(request.FILES.lists())]
    return Key(sender=[request.user.pk, asked], key=sent, request=asked)


def _redirect_in(response: HttpResponseBase) -> str | None:
    return response.url if isinstance(response, HttpResponseRedirect) else None


def _refused(request: PageRequest, refusal: Refusal) -> HttpResponseBase:
    back = request.headers.get("Referer", "")
    if (
        request.method == "POST"
        and isinstance(refusal, BadInput | Conflict)
        and url_has_allowed_host_and_scheme(back, request.get_host())
    ):
        messages.error(request, refusal.detail)
        return HttpResponseRedirect(back)
    context = {"status": refusal.status, "detail": refusal.detail, "code": refusal.code}
    response = render(request, "refused.html", context, status=refusal.status)
    if refusal.retry_after is not None:
        response["Retry-After"] = refusal.retry_after
    return response
