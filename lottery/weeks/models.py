from datetime import date, datetime, time
from functools import lru_cache
from itertools import pairwise
from json import loads

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from lottery import clock, prepared
from lottery.accounts.models import Organisation
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.chain import NO_HASH
from lottery.clock import Clock
from lottery.errors import Conflict, NotFound
from lottery.money import Currency
from lottery.prepared import Query, given
from lottery.rules.house import Rules
from lottery.rules.schedule import Schedule
from lottery.rules.spelling import read_rules
from lottery.venue import AtAVenue

HELP_LINES = (
    gettext_noop("Gambling Helpline"),
    gettext_noop("Gambling Information Line"),
    gettext_noop("Gambling: Help and Referral"),
    gettext_noop("Kamatsiaqtut Help Line"),
    gettext_noop("Manitoba Addictions Help Line"),
    gettext_noop("Mental Wellness and Substance Use Services"),
    gettext_noop("National Problem Gambling Helpline"),
    gettext_noop("NWT Help Line"),
    gettext_noop("Problem Gambling Help Line"),
    gettext_noop("Problem Gambling Resources Network"),
)


class Status(models.TextChoices):
    RUNNING = "running", _("Running")
    SUSPENDED = "suspended", _("Suspended")
    WON = "won", _("Won")
    CANCELLED = "cancelled", _("Cancelled")


class WeekState(models.TextChoices):
    ON_SALE = "on_sale", _("on sale")
    CLOSED = "closed", _("closed")
    SEALED = "sealed", _("sealed")
    DRAWN = "drawn", _("drawn")
    CLAIMED = "claimed", _("claimed")
    PICKED = "picked", _("picked")
    SETTLED = "settled", _("settled")
    CANCELLED = "cancelled", _("cancelled")


UNSEALED = (WeekState.ON_SALE, WeekState.CLOSED)
FINISHED = (WeekState.SETTLED, WeekState.CANCELLED)
# Far beyond a real lottery's numbers, so that its ticket check knows no practice ticket.
FIRST_PRACTICE_TICKET = 9_000_001


class Lottery(AtAVenue):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="lotteries")
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    currency_code = models.CharField(max_length=3)
    minor_digits = models.PositiveSmallIntegerField(default=2)
    time_zone = models.CharField(max_length=64)
    locale = models.CharField(max_length=16, default="en_CA")
    preset = models.CharField(max_length=30, default="")
    licence_number = models.CharField(max_length=50, default="")
    place = models.CharField(max_length=200, default="")
    # Whom a winner should get in touch with.
    contact = models.CharField(max_length=200, default="")
    minimum_age = models.PositiveSmallIntegerField(default=18)
    help_line = models.CharField(max_length=200, default="")
    schedule_json = models.JSONField(null=True)
    takes_orders = models.BooleanField(default=False)
    previous = models.OneToOneField("self", models.PROTECT, null=True, related_name="next_game")
    # The part of the seed that came from earlier games' reserves.
    carried_in = models.BigIntegerField(default=0)
    # Set on a copy that is for rehearsing. Lists of lotteries ask for `practice_of=None`.
    practice_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="practices")
    practice_ends_at = models.DateTimeField(null=True)
    # Set on a next game and a practice night. See `series`.
    first_game = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    # Set by lottery.branding. Without one, it wears the organisation's logo.
    logo_version = models.CharField(max_length=12, default="", db_default="")

    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    suspended_because = models.CharField(max_length=500, default="")
    next_ticket = models.BigIntegerField(default=1)
    # The journal's length and last hash, so that reading this row fixes the journal's state too.
    events = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_HASH)
    created_at = models.DateTimeField(db_default=Clock())

    def __str__(self) -> str:
        return self.name

    @property
    def schedule(self) -> Schedule | None:
        if not (saved := self.schedule_json):
            return None
        day, hour = date.fromisoformat(saved["first_day"]), time.fromisoformat(saved["time"])
        return Schedule(**saved | {"first_day": day, "time": hour})

    @schedule.setter
    def schedule(self, schedule: Schedule | None) -> None:
        self.schedule_json = None if schedule is None else schedule.as_json()

    @property
    def said_help_line(self) -> str:
        """In the reader's language, where it has one of the names that set-up suggests."""
        for name in HELP_LINES:
            if self.help_line.startswith(f"{name} "):
                return gettext(name) + self.help_line.removeprefix(name)
        return self.help_line

    @property
    def series(self) -> int:
        """The same for all of a lottery's games and practice nights. Staff are limited by it."""
        return self.first_game_id or self.pk

    @property
    def topic(self) -> str:
        """Its name among the live channels."""
        return f"lottery:{self.pk}"

    @property
    def is_frozen(self) -> bool:
        return self.events > 0

    @property
    def has_ended(self) -> bool:
        return self.status in (Status.WON, Status.CANCELLED)

    @property
    def is_practice(self) -> bool:
        return self.practice_of_id is not None

    @property
    def is_put_away(self) -> bool:
        """Only a practice night ever is, so a real lottery doesn't read the clock."""
        return self.practice_ends_at is not None and self.practice_ends_at <= clock.now()

    @property
    def first_ticket(self) -> int:
        return FIRST_PRACTICE_TICKET if self.is_practice else 1

    def open_practice(self) -> "Lottery | None":
        return self.practices.filter(practice_ends_at__gt=Clock()).first()

    def require_real(self) -> None:
        if self.is_practice:
            detail = gettext("This is a practice night. That can be done only in the real lottery.")
            raise Conflict("practice", detail)

    def require_running(self) -> None:
        if self.status == Status.SUSPENDED:
            detail = gettext("This lottery is suspended: %s") % self.suspended_because
            raise Conflict("suspended", detail)
        self.require_not_ended()

    def require_not_ended(self) -> None:
        if self.has_ended:
            raise Conflict("lottery_ended", gettext("This lottery has ended."))
        if self.is_put_away:
            detail = gettext("This practice night is over. Go to the real lottery.")
            raise Conflict("practice_over", detail)

    def week(self, number: int) -> "Week":
        """Every step of a night reads it, so the statement is prepared."""
        if not (rows := prepared.run(_NUMBERED_WEEK, [self.pk, number])):
            raise NotFound(gettext("This lottery has no week %d.") % number)
        week = _WEEK.take(row := list(rows[0]))
        week.lottery, week.rule_set = self, _RULES.take(row)
        return week

    def latest_week(self) -> "Week":
        [week] = LATEST_WEEK.all(lottery=self.pk)
        week.lottery = self
        return week

    def rule_sets_in_force(self) -> list["RuleSet"]:
        """In order of week, without any that was overridden, or that changes nothing."""
        standing: list[RuleSet] = []
        for new in self.rule_sets.order_by("id"):
            standing = [*(old for old in standing if old.from_week < new.from_week), new]
        return standing[:1] + [new for old, new in pairwise(standing) if new.rules != old.rules]

    def rule_set_for(self, week: int) -> "RuleSet":
        return self.rule_sets.filter(from_week__lte=week).latest("id")


# A week that went on sale only because the winning card was first mistyped.
AFTER_THE_WIN = models.Q(state=WeekState.CANCELLED) & ~models.Q(lottery__status=Status.CANCELLED)
LATEST_WEEK: "Query[Week]" = Query(
    lambda: (
        Week.objects.filter(lottery=given("lottery")).exclude(AFTER_THE_WIN).order_by("-number")[:1]
    ),
    "rule_set",
)


class RuleSet(Checksummed):
    """The whole house rules from one week on. A later row overrides an earlier one."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="rule_sets")
    from_week = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(db_default=Clock())

    class Meta:
        triggers = [*append_only(), Checksum()]

    @property
    def rules(self) -> Rules:
        return stored_rules(self.text, self.lottery.currency)


@lru_cache(maxsize=256)
def stored_rules(text: str, currency: Currency) -> Rules:
    return read_rules(loads(text), currency)


class Changeable(models.Model):
    class Meta:
        abstract = True

    def change(self, **fields: object) -> None:
        """Save only these fields. Call it with the lottery locked."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)


class Week(Changeable):
    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="weeks", db_index=False)
    number = models.PositiveIntegerField()
    rule_set = models.ForeignKey(RuleSet, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=WeekState, default=WeekState.ON_SALE)
    opened_at = models.DateTimeField(db_default=Clock())
    closes_at = models.DateTimeField(null=True)
    draws_at = models.DateTimeField(null=True)
    claim_by = models.DateTimeField(null=True)
    # Where the night was entered afterwards, or its day was corrected. See `lifecycle.nights`.
    held_on = models.DateField(null=True)
    # Running totals of the sales that stand.
    sales = models.BigIntegerField(default=0)
    tickets = models.BigIntegerField(default=0)
    # Each attempt's ticket number as printed. The journal drops leading zeros.
    numbers = ArrayField(models.CharField(max_length=20), default=list)
    # The dice that have fallen so far, for the room to see.
    dice = models.CharField(max_length=26, default="")
    # Why the schedule can't go on by itself.
    waiting_for = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lottery", "number"], name="one_week_per_number"),
            models.UniqueConstraint(
                fields=["lottery"], condition=~models.Q(state__in=FINISHED), name="one_live_week"
            ),
            models.CheckConstraint(
                condition=models.Q(sales__gte=0, tickets__gte=0), name="week_totals_not_negative"
            ),
        ]

    @property
    def rules(self) -> Rules:
        return stored_rules(self.rule_set.text, self.lottery.currency)

    @property
    def running_claim_by(self) -> datetime | None:
        """None while the lottery is suspended, since resuming starts the clock again."""
        return None if self.lottery.status == Status.SUSPENDED else self.claim_by

    def is_past_deadline(self, now: datetime) -> bool:
        return self.closes_at is not None and self.closes_at <= now

    def is_selling(self, now: datetime) -> bool:
        """Sales stop at the deadline, even if no worker has closed the week yet."""
        return self.state == WeekState.ON_SALE and not self.is_past_deadline(now)

    def expect(self, *states: WeekState) -> None:
        if self.state not in states:
            detail = gettext("Week %(week)d is %(now)s, and this needs it to be %(needed)s.") % {
                "week": self.number,
                "now": self.get_state_display(),
                "needed": gettext(" or ").join(str(state.label) for state in states),
            }
            raise Conflict("wrong_state", detail, state=self.state)


_WEEK, _RULES = prepared.Columns(Week, "w"), prepared.Columns(RuleSet, "r")
_NUMBERED_WEEK = f"""
SELECT {_WEEK}, {_RULES} FROM lottery_week w JOIN lottery_ruleset r ON r.id = w.rule_set_id
WHERE w.lottery_id = %s AND w.number = %s
"""
