"""Asking for each week's result by email, confirming it, and stopping it."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.clock import Clock
from lottery.errors import NotFound
from lottery.journal.store import state_of
from lottery.languages import offered
from lottery.lifecycle.next_game import later_games, this_and_earlier
from lottery.outbox.mail import require_mail_server
from lottery.web.address import public_url
from lottery.web.limits import Limit
from lottery.weeks.models import Lottery
from public_site.mail.models import Subscription
from tickets.buyers.contacts import contact_keys
from tickets.buyers.excluded import is_excluded
from tickets.buyers.mail import check_plain_address, in_language, lines, write_to
from tickets.orders.models import Order, OrderStatus

CONFIRM_WITHIN = timedelta(days=7)
REQUESTS = Limit("subscriptions", 300, minutes=10)
REQUESTS_EACH = Limit("subscriptions_of_one", 3, minutes=24 * 60)


def require_mail(lottery: Lottery) -> None:
    lottery.require_real()
    lottery.require_not_ended()
    require_mail_server()


@transaction.atomic
def subscribe(*, lottery: Lottery, email: str, language: str | None = None) -> None:
    """It answers alike whoever asks, so it tells nobody who subscribes or is excluded."""
    require_mail(lottery)
    check_plain_address(email)
    keys, language = contact_keys(email), offered(language, lottery.locale)
    REQUESTS_EACH.spend(lottery.pk, keys)
    if is_excluded(lottery, keys):
        return
    asked = {"email": email, "language": language, "asked_at": Clock()}
    subscription, _is_new = Subscription.objects.get_or_create(
        lottery=lottery, key=keys[0], defaults=asked | {"token": secrets.token_urlsafe(16)}
    )
    if subscription.confirmed_at:
        return
    if subscription.email != email:
        # A link must confirm only the spelling that it was sent to.
        subscription.token = secrets.token_urlsafe(16)
    Subscription.objects.filter(pk=subscription.pk).update(token=subscription.token, **asked)
    link = public_url(reverse("confirm-subscription", args=[lottery.slug, subscription.token]))
    with in_language(language, lottery):
        paragraphs = [
            lines(_("To get each draw's result by email, confirm it here:"), link),
            _("If you didn't ask for this, do nothing, and you won't hear from us."),
        ]
        subject = _("confirm that you want the results")
        write_to(email, lottery, subject, paragraphs, keep_for=CONFIRM_WITHIN)


def find_subscription(lottery: Lottery, token: str) -> Subscription:
    if subscription := lottery.subscriptions.filter(token=token).first():
        return subscription
    raise NotFound(_("This link no longer works."))


def confirm_subscription(*, lottery: Lottery, token: str) -> None:
    """Results start with the next draw."""
    unconfirmed = lottery.subscriptions.filter(token=token, confirmed_at=None)
    unconfirmed.update(confirmed_at=Clock(), last_week=state_of(lottery).live_week - 1)
    for game in later_games(lottery):
        carry_subscribers(lottery.subscriptions.filter(token=token), to=game)


def subscribe_buyers() -> None:
    """Those who ticked for results. Paying for the tickets stands in for confirming."""
    paid = Order.objects.filter(wants_results=True, status=OrderStatus.PAID)
    for order in paid.select_related("lottery", "week", "buyer"):
        lottery, buyer = order.lottery, order.buyer
        with transaction.atomic():
            is_ours = paid.filter(pk=order.pk).update(wants_results=False)
            if not (is_ours and buyer.keys) or is_excluded(lottery, buyer.keys):
                continue
            theirs = lottery.subscriptions.filter(key=buyer.keys[0])
            theirs.filter(confirmed_at=None).delete()
            new = {
                "email": buyer.contact,
                "language": buyer.language,
                "token": secrets.token_urlsafe(16),
                "confirmed_at": order.placed_at,
                "last_week": order.week.number - 1,
            }
            lottery.subscriptions.get_or_create(key=buyer.keys[0], defaults=new)
            for game in later_games(lottery):
                carry_subscribers(theirs, to=game)


def carry_subscribers(subscriptions: QuerySet[Subscription], *, to: Lottery) -> None:
    """They are copied, since the last game may still have a result or a correction to send."""
    kept = ("email", "key", "language", "asked_at", "confirmed_at")
    place = {"lottery": to, "last_week": state_of(to).live_week - 1}
    copies = [
        Subscription(token=secrets.token_urlsafe(16), **place, **row)
        for row in subscriptions.exclude(confirmed_at=None).values(*kept)
    ]
    Subscription.objects.bulk_create(copies, batch_size=1000, ignore_conflicts=True)


def unsubscribe(*, lottery: Lottery, token: str) -> None:
    """A link from any game stops the mail of them all."""
    if found := lottery.subscriptions.filter(token=token).first():
        games = [*this_and_earlier(lottery), *later_games(lottery)]
        Subscription.objects.filter(lottery__in=games, key=found.key).delete()


def forget_unconfirmed() -> None:
    Subscription.objects.filter(confirmed_at=None, asked_at__lt=Clock() - CONFIRM_WITHIN).delete()
