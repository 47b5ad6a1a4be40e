from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, MoneyField, Shape
from lottery.web.limits import visitor
from public_site.mine import links
from public_site.mine.purchases import Mailbox, Purchase
from tickets.orders.again import find_earlier_sale, same_again
from tickets.orders.answers import PlacedOrder, order_body, placed_order
from tickets.orders.placing import ORDERS
from tickets.orders.setting_limits import set_own_limits
from tickets.paging import PageQuery


class LinkWanted(Shape):
    email = field.EmailField(max_length=200)
    language = field.CharField(max_length=8, required=False)


class OwnLimits(Shape):
    draw = MoneyField(required=False, allow_null=True)
    month = MoneyField(required=False, allow_null=True)


class OwnRecords(Shape):
    count = field.IntegerField()
    purchases = field.ListField(child=field.DictField())
    weekly_entries = field.ListField(child=field.URLField())
    limits = field.DictField(child=field.DictField())
    excluded_until = field.DateTimeField(allow_null=True)


class Repetition(Shape):
    of_age = field.BooleanField()
    week = CountField(required=False)
    amount = MoneyField(required=False)


class BuyersApi(Api):
    access = Access(read="anyone", write="anyone")
    limit = links.REQUESTS
    secret_answers = True

    def finalize_response(self, *args: Any, **kwargs: Any) -> HttpResponseBase:  # type: ignore[override]
        self.headers["Cache-Control"] = "no-store"
        return super().finalize_response(*args, **kwargs)


class AskForLink(BuyersApi):
    @extend_schema(summary="Email a link to My tickets", request=LinkWanted, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The answer is the same for any address."""
        links.send_link(lottery=self.lottery, **self.body(LinkWanted))
        return Response(status=204)


class MyTickets(BuyersApi):
    @extend_schema(
        operation_id="my_tickets_read",
        summary="A buyer's tickets and limits",
        parameters=[PageQuery],
        responses=OwnRecords,
    )
    def get(self, request: Request, slug: str, secret: str) -> Response:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        mine = Mailbox(self.lottery, links.owner_of(self.lottery, secret))
        return Response(_records(mine, query.validated_data["page"]))

    @extend_schema(
        operation_id="my_tickets_set_limits",
        summary="Set a buyer's own limits",
        request=OwnLimits,
        responses=OwnRecords,
    )
    def post(self, request: Request, slug: str, secret: str) -> Response:
        """A lower limit holds at once, and a higher one, or none, after seven days."""
        email = links.owner_of(self.lottery, secret)
        set_own_limits(lottery=self.lottery, email=email, **self.body(OwnLimits))
        return Response(_records(Mailbox(self.lottery, email), 1))


class SameAgain(BuyersApi):
    limit = ORDERS

    @extend_schema(summary="Order the same again", request=Repetition, responses={201: PlacedOrder})
    def post(self, request: Request, slug: str, secret: str) -> Response:
        offer = same_again(find_earlier_sale(self.lottery, secret))
        order = offer.place(ip_address=visitor(request), **self.body(Repetition))
        return Response(placed_order(order), status=201)


def _records(mine: Mailbox, number: int) -> dict[str, Any]:
    page, purchases = mine.purchases(number)
    text = mine.lottery.currency.text
    sums = ("spent", "organisers", "own", "wanted")
    return {
        "count": page.paginator.count,
        "purchases": list(map(_purchase, purchases)) if page.number == number else [],
        "weekly_entries": [renewal.url for renewal in mine.renewals],
        "limits": {
            each.period: {"rises_at": each.rises_at}
            | {name: None if (n := getattr(each, name)) is None else text(n) for name in sums}
            for each in mine.allowances
        },
        "excluded_until": mine.excluded_until,
    }


def _purchase(purchase: Purchase) -> dict[str, Any]:
    return {
        "lottery": purchase.lottery.slug,
        "order": purchase.order and order_body(purchase.order),
        "tickets": [
            {
                "tickets": str(sale),
                "week": sale.week.number,
                "result": result,
                "receipt_url": sale.receipt_url,
                "again_url": sale.again_url,
            }
            for sale, result in purchase.tickets
        ],
    }
