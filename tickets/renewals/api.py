from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import MoneyField, Shape
from tickets.orders.terms import terms_of
from tickets.paging import PAGE, page_of, paged
from tickets.renewals import services
from tickets.renewals.models import Renewal, State
from tickets.renewals.pages import CHANGES, HALTS
from tickets.sales.finding import ways_to_a_buyer


class WeeklyEntry(Shape):
    state = field.CharField(help_text="active, paused or stopped.")
    because = field.CharField(allow_null=True)
    tickets = field.IntegerField()
    amount = field.CharField(help_text="What the buyer has agreed to for a week.")
    last_week = field.IntegerField(help_text="The last week that it was ordered or refused for.")


class OwnWeeklyEntry(WeeklyEntry):
    price = field.CharField(allow_null=True, help_text="What those tickets cost now.")


class ListedWeeklyEntry(WeeklyEntry):
    id = field.IntegerField()
    order = field.CharField(help_text="The reference of the order that began it.")
    name = field.CharField(allow_blank=True)
    email = field.CharField(allow_blank=True)


class Halting(Shape):
    action = field.ChoiceField(list(HALTS))


class OwnChange(Shape):
    action = field.ChoiceField([*HALTS, "resume"])
    amount = MoneyField(required=False, help_text="To resume: the price that the buyer agrees to.")


class WeeklyOffer(Shape):
    weekly = field.BooleanField()


def entry_body(renewal: Renewal) -> dict[str, Any]:
    return {
        "state": renewal.standing,
        "because": renewal.why,
        "tickets": renewal.first.tickets,
        "amount": renewal.lottery.currency.text(renewal.amount),
        "last_week": renewal.last_week,
    }


def _own(renewal: Renewal) -> Response:
    price = renewal.price_now
    body = entry_body(renewal) | {"price": price and renewal.lottery.currency.text(price)}
    return Response(body, headers={"Cache-Control": "no-store"})


def _listed(renewal: Renewal) -> dict[str, Any]:
    buyer = renewal.first.buyer
    named = {"order": renewal.first.reference, "name": buyer.name, "email": buyer.contact}
    return entry_body(renewal) | named | {"id": renewal.pk}


class OwnEntry(Api):
    access = Access(read="anyone", write="anyone")
    limit = CHANGES

    @extend_schema(summary="A buyer's own weekly entry", responses=OwnWeeklyEntry)
    def get(self, request: Request, slug: str, token: str) -> Response:
        return _own(services.find_renewal(self.lottery, token=token))

    @extend_schema(summary="Pause, resume or stop it", request=OwnChange, responses=OwnWeeklyEntry)
    def post(self, request: Request, slug: str, token: str) -> Response:
        body, lottery = self.body(OwnChange), self.lottery
        pk = services.find_renewal(lottery, token=token).pk
        if state := HALTS.get(body["action"]):
            return _own(
                services.halt_renewal(lottery=lottery, renewal_id=pk, state=state, by=SYSTEM)
            )
        if "amount" not in body:
            raise BadInput("amount", _("Give the weekly price that the buyer agrees to."))
        return _own(services.resume_renewal(lottery=lottery, renewal_id=pk, amount=body["amount"]))


class Entries(Api):
    access = Access(read=Role.SELLER, write=Role.SELLER)

    @extend_schema(
        summary="Weekly entries, newest first",
        parameters=[OpenApiParameter("q", description="A name or an address."), PAGE],
        responses=page_of(ListedWeeklyEntry),
    )
    def get(self, request: Request, slug: str) -> Response:
        words = request.query_params.get("q", "").strip()
        ways = ways_to_a_buyer(words, "first__buyer") if words else []
        found = services.renewals().filter(lottery=self.lottery)
        return paged(request, found, lambda some: list(map(_listed, some)), ways)


class Halt(Api):
    access = Access(read=Role.SELLER, write=Role.SELLER)
    secret_answers = True

    @extend_schema(
        summary="Pause or stop one for its buyer", request=Halting, responses=ListedWeeklyEntry
    )
    def post(self, request: Request, slug: str, renewal_id: int) -> Response:
        state: State = HALTS[self.body(Halting)["action"]]
        return Response(
            _listed(
                services.halt_renewal(
                    lottery=self.lottery, renewal_id=renewal_id, state=state, by=self.actor
                )
            )
        )


class Offering(Api):
    access = Access(read=Role.SELLER, write=Role.MANAGER)

    @extend_schema(summary="Whether weekly entries are switched on", responses=WeeklyOffer)
    def get(self, request: Request, slug: str) -> Response:
        return Response({"weekly": terms_of(self.lottery).weekly})

    @extend_schema(summary="Switch them on or off", request=WeeklyOffer, responses=WeeklyOffer)
    def post(self, request: Request, slug: str) -> Response:
        services.offer_renewals(lottery=self.lottery, by=self.actor, **self.body(WeeklyOffer))
        return self.get(request, slug)
