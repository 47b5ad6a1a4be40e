from functools import cached_property
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from lottery.clock import Clock
from lottery.venue import AtAVenue

# A volunteer gives only a name, so their address is made up, in a domain that can't exist.
VOLUNTEER_DOMAIN = "@volunteers.invalid"


class Role(models.TextChoices):
    MANAGER = "manager", _("Manager")
    HOST = "host", _("Host")
    SELLER = "seller", _("Seller")
    AUDITOR = "auditor", _("Auditor")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email__iexact=username)


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    # Of their pages and mail. Until they choose, pages follow the browser, and mail the venue.
    language = models.CharField(max_length=10, default="", db_default="")
    # Runs the installation: may create organisations and download backups.
    is_operator = models.BooleanField(default=False)
    # The authenticator app's key, and its last code's time step, since a code works only once.
    totp_key = models.CharField(max_length=32, default="")
    totp_step = models.BigIntegerField(default=0)
    recovery_digests = ArrayField(models.CharField(max_length=64), default=list)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="one_user_per_email")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_volunteer(self) -> bool:
        return self.email.endswith(VOLUNTEER_DOMAIN)

    @property
    def has_second_factor(self) -> bool:
        return bool(self.totp_key)

    def get_session_auth_hash(self) -> str:
        """A new password or second factor signs every other device out."""
        secrets = f"{self.password}:{self.totp_key}"
        return salted_hmac("session", secrets, algorithm="sha256").hexdigest()


class Organisation(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    is_demo = models.BooleanField(default=False)
    # Set by lottery.branding, and kept here so that a page needs no second query to wear them.
    colour = models.CharField(max_length=7, default="")
    logo_version = models.CharField(max_length=12, default="")
    # Those that its TV offers. If none are given, they follow from each lottery's place.
    languages = ArrayField(models.CharField(max_length=10), default=list, db_default=[])
    requires_second_factor = models.BooleanField(default=False)
    # Someone else's copy of the one-page verifier, which every receipt links to.
    verifier_url = models.CharField(max_length=300, default="", db_default="")

    def __str__(self) -> str:
        return self.name

    @cached_property
    def venue(self) -> AtAVenue:
        """It has no time zone or locale of its own, so it takes its newest lottery's."""
        real = self.lotteries.filter(practice_of=None)
        return real.order_by("pk").last() or real.model(time_zone="UTC")


class CurrentMembers(models.Manager["Membership"]):
    def get_queryset(self) -> models.QuerySet["Membership"]:
        return super().get_queryset().filter(models.Q(ends_at=None) | models.Q(ends_at__gt=Clock()))


class Membership(models.Model):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # A volunteer sells for one lottery, for one shift.
    only_lottery = models.ForeignKey("lottery.Lottery", models.PROTECT, null=True, related_name="+")
    ends_at = models.DateTimeField(null=True)
    # Staff may be limited to chosen lotteries: the `series` of each. Null is no limit.
    reach = ArrayField(models.BigIntegerField(), null=True)

    objects: ClassVar[CurrentMembers] = CurrentMembers()
    past_and_present: ClassVar[models.Manager["Membership"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "user"], name="one_role_per_member")
        ]


class Token(models.Model):
    """Acts as one member. Only a hash is kept, so a copy of the database can't use it."""

    membership = models.ForeignKey(Membership, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(db_default=Clock())


class Purpose(models.TextChoices):
    """Each value is also the name of the page that its links open."""

    SETUP = "first-organisation"
    INVITATION = "invitation"
    RESET = "reset-password"
    TILL = "till-pass"


class Link(models.Model):
    """A secret address that lets its holder in. As with a token, only a hash is kept."""

    purpose = models.CharField(max_length=20, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # On whose authority. Both are null for a link from a command or from "forgotten password".
    organisation = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="links")
    issued_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    email = models.EmailField(default="")
    role = models.CharField(max_length=10, choices=Role, default=Role.SELLER)
    lottery = models.ForeignKey("lottery.Lottery", models.PROTECT, null=True, related_name="+")
    # What an invitation's member will have.
    reach = ArrayField(models.BigIntegerField(), null=True)
    clears_second_factor = models.BooleanField(default=False)
