from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import MoneyField, ReasonBody, Shape, text
from lottery.web.lanes import CARDS
from tickets.cards import connecting, payouts, troubles
from tickets.cards.checkout import start_checkout
from tickets.cards.events import take_webhook
from tickets.cards.models import CardAccount
from tickets.cards.refunding import try_refund_again

MANAGER = Access(read=Role.MANAGER, write=Role.MANAGER)


class StripeSecrets(Shape):
    secret_key = field.CharField(max_length=300)
    webhook_secret = text(300, help_text="Without it, payments are found by polling alone.")


class StripeAccount(Shape):
    connected = field.BooleanField()
    mode = field.ChoiceField(["live", "test"], allow_null=True)
    account = field.CharField(allow_blank=True, help_text="Stripe's id for it.")
    webhook_url = field.CharField(allow_null=True)
    has_webhook_secret = field.BooleanField()
    trouble = field.CharField(allow_blank=True, help_text="The code of what is wrong, if anything.")


class CheckoutAnswer(Shape):
    url = field.CharField(help_text="Where the buyer pays.")


class CardCase(Shape):
    id = field.IntegerField()
    order = field.CharField()
    amount = field.CharField()
    status = field.CharField(allow_blank=True)


class CardSummary(Shape):
    with_stripe = field.CharField(help_text="The clearing account's balance.")
    unanswered = field.IntegerField(help_text="The live week's sessions that are still open.")
    failed_refunds = CardCase(many=True)
    disputes = CardCase(many=True)
    strays = CardCase(many=True, help_text="Payments that fit no order, in Stripe's own units.")


class CardPayout(Shape):
    id = field.IntegerField(read_only=True)
    amount = MoneyField()


class StrayAnswer(Shape):
    refund = field.BooleanField(help_text="False if its tickets have been entered again.")


def _account_body(account: CardAccount | None) -> dict[str, Any]:
    forbidden = "provider_permission" if account and account.lacks_permission else ""
    return {
        "connected": bool(account),
        "mode": account and ("live" if account.is_live else "test"),
        "account": account.stripe_id if account else "",
        "webhook_url": account and account.webhook_url,
        "has_webhook_secret": bool(account and account.encrypted_webhook_secret),
        "trouble": (account and account.trouble) or forbidden,
    }


class CallsStripe(Api):
    access = MANAGER
    write_lane = CARDS
    atomic = False


class Connection(CallsStripe):
    @extend_schema(summary="The organisation's Stripe account", responses=StripeAccount)
    def get(self, request: Request) -> Response:
        return Response(_account_body(connecting.account_of(self.organisation)))

    @extend_schema(summary="Connect Stripe", request=StripeSecrets, responses=StripeAccount)
    def post(self, request: Request) -> Response:
        secrets = self.body(StripeSecrets)
        account = connecting.connect(organisation=self.organisation, by=self.actor, **secrets)
        return Response(_account_body(account))


class Disconnect(CallsStripe):
    @extend_schema(summary="Forget Stripe's keys", request=None, responses=StripeAccount)
    def post(self, request: Request) -> Response:
        connecting.disconnect(organisation=self.organisation, by=self.actor)
        return Response(_account_body(None))


class Webhook(CallsStripe):
    access = Access(read="anyone", write="anyone")

    @extend_schema(
        summary="Stripe's webhook", request=OpenApiTypes.OBJECT, responses=OpenApiTypes.OBJECT
    )
    def post(self, request: Request, token: str) -> Response:
        take_webhook(token, request.body, request.headers.get("Stripe-Signature", ""))
        return Response({})


class Checkout(CallsStripe):
    access = Access(read=Role.SELLER, write=Role.SELLER)

    @extend_schema(
        summary="The order's Checkout Session",
        request=None,
        responses={200: CheckoutAnswer, 201: CheckoutAnswer},
    )
    def post(self, request: Request, slug: str, reference: str) -> Response:
        """An order has one open session at a time, so a repeat gets the same one."""
        charge, is_new = start_checkout(lottery=self.lottery, reference=reference, by=self.actor)
        return Response({"url": charge.url}, status=201 if is_new else 200)


class OfLottery(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)

    def summary(self) -> Response:
        lottery, money = self.lottery, self.lottery.currency.text

        def case(row: Any, status: str) -> dict[str, Any]:
            order = row.charge.order.reference
            return {"id": row.pk, "order": order, "amount": money(row.amount), "status": status}

        strays = [
            {"id": s.pk, "order": s.reference, "amount": f"{s.amount} {s.currency}", "status": ""}
            for s in troubles.strays(lottery)
        ]
        return Response(
            {
                "with_stripe": money(payouts.with_stripe(lottery)),
                "unanswered": troubles.unanswered(lottery.latest_week()).count(),
                "failed_refunds": [case(r, r.failure) for r in troubles.failed_refunds(lottery)],
                "disputes": [case(d, d.status) for d in troubles.disputes_of(lottery)],
                "strays": strays,
            }
        )


class Summary(OfLottery):
    @extend_schema(summary="How card payments stand", responses=CardSummary)
    def get(self, request: Request, slug: str) -> Response:
        return self.summary()


class GoOn(OfLottery):
    @extend_schema(summary="Stop waiting for Stripe", request=ReasonBody, responses=CardSummary)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """The week can then be sealed. Whoever turns out to have paid is refunded."""
        body = self.body(ReasonBody)
        troubles.go_on_without(lottery=self.lottery, number=number, by=self.actor, **body)
        return self.summary()


class RefundAgain(OfLottery):
    @extend_schema(summary="Try a failed refund again", request=None, responses=CardSummary)
    def post(self, request: Request, slug: str, reference: str) -> Response:
        try_refund_again(lottery=self.lottery, reference=reference, by=self.actor)
        return self.summary()


class Stray(OfLottery):
    write_lane = CARDS
    atomic = False

    @extend_schema(summary="Settle a stray payment", request=StrayAnswer, responses=CardSummary)
    def post(self, request: Request, slug: str, lead_id: int) -> Response:
        body = self.body(StrayAnswer)
        troubles.settle_stray(lottery=self.lottery, lead_id=lead_id, by=self.actor, **body)
        return self.summary()


class Payouts(OfLottery):
    @extend_schema(
        summary="Record a manual payout", request=CardPayout, responses={201: CardPayout}
    )
    def post(self, request: Request, slug: str) -> Response:
        entry = payouts.record_payout(lottery=self.lottery, by=self.actor, **self.body(CardPayout))
        return Response({"id": entry.pk, "amount": self.lottery.currency.text(entry.amount)}, 201)


class UndoPayout(OfLottery):
    @extend_schema(summary="Undo a manual payout", request=ReasonBody, responses=CardSummary)
    def post(self, request: Request, slug: str, cardentry_id: int) -> Response:
        body = self.body(ReasonBody)
        payouts.undo_payout(lottery=self.lottery, entry_id=cardentry_id, by=self.actor, **body)
        return self.summary()
