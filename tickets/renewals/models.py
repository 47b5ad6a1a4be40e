from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery import clock
from lottery.clock import Clock
from lottery.web.address import public_url
from lottery.weeks.models import Changeable, Lottery, Week
from tickets.cards.models import CardAccount
from tickets.orders.models import Order
from tickets.orders.terms import closes_online_at


class State(models.TextChoices):
    ACTIVE = "active", _("Playing every week")
    PAUSED = "paused", _("Paused")
    STOPPED = "stopped", _("Stopped")


class Because(models.TextChoices):
    """Why it is paused or stopped, in words for the buyer."""

    BUYER = "buyer", _("You asked for this.")
    STAFF = "staff", _("The organiser did this.")
    PRICE = "price", _("The price has gone up, and we need you to agree to it.")
    BUNDLE = "bundle", _("That number of tickets is no longer sold online.")
    MISSES = "misses", _("We couldn't enter you in three draws running.")
    CARD = "card", _("We can no longer charge the card that you saved.")
    REPLACED = "replaced", _("Your new weekly entry has taken its place.")
    EXCLUDED = "excluded", _("We were asked not to sell tickets to this address.")
    ENDED = "ended", _("This lottery has ended.")


class Renewal(Changeable):
    """A buyer's consent to the same order in each week of one lottery, from a saved card."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="renewals")
    # The secret in its link. Each of its orders has it as `renewal_token`.
    token = models.CharField(max_length=32, unique=True)
    # The order that saved the card, which every later one copies.
    first = models.OneToOneField(Order, models.PROTECT, related_name="renewal")
    # The most that the buyer has agreed to pay for a week.
    amount = models.BigIntegerField()
    account = models.ForeignKey(CardAccount, models.PROTECT, related_name="+")
    # These three are emptied once Stripe has forgotten the card.
    customer_id = models.CharField(max_length=255)
    method_id = models.CharField(max_length=255)
    last4 = models.CharField(max_length=4, default="")
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    because = models.CharField(max_length=10, choices=Because, default="")
    changed_at = models.DateTimeField(db_default=Clock())
    # The last week for which it was ordered, or refused. It only rises, under the lottery's lock.
    last_week = models.PositiveIntegerField()
    # That week's order, until it has its tickets or has lapsed.
    pending = models.OneToOneField(Order, models.PROTECT, null=True, related_name="+")
    # The buyer has been told that the card wasn't charged for `pending`, and how to pay.
    is_declined = models.BooleanField(default=False)
    misses = models.PositiveSmallIntegerField(default=0)
    # The sweep leaves it alone until then.
    look_at = models.DateTimeField(db_default=Clock())
    # It came back from a backup of this time, and Stripe has yet to be asked what happened since.
    restored_from = models.DateTimeField(null=True)
    # When the buyer was told that the lottery had ended, which a correction can still undo.
    ended_at = models.DateTimeField(null=True)

    @property
    def standing(self) -> State:
        return State.STOPPED if self.lottery.has_ended else State(self.state)

    @property
    def why(self) -> Because | None:
        if self.lottery.has_ended and self.state != State.STOPPED:
            return Because.ENDED
        return Because(self.because) if self.because else None

    def price_in(self, week: Week) -> int | None:
        """None if its bundle is no longer sold."""
        same = (p for p in week.rules.prices_online if p.price and p.tickets == self.first.bundle)
        return next((price.price * self.first.quantity for price in same), None)

    @property
    def price_now(self) -> int | None:
        return self.price_in(self.lottery.latest_week())

    @property
    def next_week(self) -> int:
        week, now = self.lottery.latest_week(), clock.now()
        closes = closes_online_at(week)
        is_open = week.is_selling(now) and not (closes and closes <= now)
        return max(self.last_week + 1, week.number + (not is_open))

    @property
    def path(self) -> str:
        return reverse("weekly-entry", args=[self.lottery.slug, self.token])

    @property
    def url(self) -> str:
        return public_url(self.path)
