from django.db import models
from django.db.models.functions import Coalesce

from lottery.accounts.models import User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.ledger.models import Posting
from lottery.weeks.models import Lottery, Week

_CHANGING = ("signed_by_id", "signed_at", "undone", "restated")
# A corrected count is a new row that keeps the old one's place.
IN_TURN = ("through", "pk")


class CashUp(Checksummed):
    """A count of one seller's cash. It is posted, as `cash_up`, when a second person signs it."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="cash_ups")
    # The last week in which its cash was taken. It may have been counted in a later one.
    week = models.PositiveIntegerField()
    # With no seller, it is the cash from rolls that were sold at the bar.
    seller = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # It covers the ledger up to this posting, from where the seller's last cash-up stopped.
    through = models.BigIntegerField()
    takings = models.BigIntegerField()
    # What changes to its sales have since added to those takings: the sum of its restatements.
    restated = models.BigIntegerField(default=0, db_default=0)
    # Earlier cash of the bar's, which a week's entry didn't count, and so is still due.
    left = models.BigIntegerField(null=True)
    # The organiser's own money, which is never in the ledger.
    float_given = models.BigIntegerField(default=0)
    # Paper tickets are recorded as cash, so any that were paid for by card are declared here.
    card = models.BigIntegerField(default=0)
    counted = models.BigIntegerField()
    note = models.CharField(max_length=500, default="")
    counted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    counted_at = models.DateTimeField(db_default=Clock())
    signed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    signed_at = models.DateTimeField(null=True)
    undone = models.BooleanField(default=False)

    class Meta:
        triggers = [*append_only(but=_CHANGING), Checksum(but=_CHANGING, added=("left",))]
        indexes = [
            models.Index("lottery", Coalesce("seller", 0), "through", name="cash_ups_in_turn")
        ]
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(signed_by=models.F("counted_by")) | models.Q(signed_by=None),
                name="signed_by_a_second_person",
            )
        ]

    @property
    def expected(self) -> int:
        return self.float_given + self.takings + self.restated - self.card

    @property
    def difference(self) -> int:
        """Over if positive, and short if negative."""
        return self.counted - self.expected

    @property
    def gap(self) -> int:
        return abs(self.difference)

    def was_made_since(self, week: Week) -> bool:
        """In that week or a later one."""
        return self.week >= week.number or self.counted_at > week.opened_at

    def earlier(self) -> models.QuerySet["CashUp"]:
        """The seller's counts that stand before this one, in turn."""
        return self._others(through__lte=self.through).exclude(through=self.through, pk__gt=self.pk)

    def later(self) -> models.QuerySet["CashUp"]:
        return self._others(through__gte=self.through).exclude(through=self.through, pk__lt=self.pk)

    def _others(self, **where: int) -> models.QuerySet["CashUp"]:
        same = CashUp.objects.filter(lottery=self.lottery_id, seller=self.seller_id, undone=False)
        return same.filter(**where).exclude(pk=self.pk).order_by(*IN_TURN)

    @property
    def cash_change(self) -> int:
        """What signing it adds to the cash in the books."""
        return self.difference - self.card


class Restatement(Checksummed):
    """A later posting that belongs to a count, and so is no part of the seller's next one."""

    lottery_path = "cash_up__lottery"

    cash_up = models.ForeignKey(CashUp, models.PROTECT, related_name="restatements")
    posting = models.ForeignKey(Posting, models.PROTECT, related_name="restatements")
    amount = models.BigIntegerField()

    class Meta:
        triggers = [*append_only(), Checksum()]


class Deposit(Checksummed):
    """Cash taken to the bank. It is posted as `deposit`."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="deposits")
    week = models.PositiveIntegerField()
    amount = models.BigIntegerField()
    day = models.DateField()
    reference = models.CharField(max_length=100, default="")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())
    undone = models.BooleanField(default=False)

    class Meta:
        triggers = [*append_only(but=("undone",)), Checksum(but=("undone",))]
        constraints = [
            models.CheckConstraint(condition=models.Q(amount__gt=0), name="deposit_is_positive")
        ]
