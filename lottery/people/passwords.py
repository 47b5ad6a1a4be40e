"""Three ways back into an account: by mail, by a manager's link, and by a command."""

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Link, Organisation, Purpose, User
from lottery.activity.log import record
from lottery.errors import Conflict, TooMany
from lottery.outbox.mail import send_later
from lottery.people.links import LIFE, Issued, dead_link, issue_link, use_up
from lottery.people.members import belongs_only_to, find_member, lock_people
from lottery.people.users import check_strength, find_user, record_everywhere, withdraw_reset_links
from lottery.web.limits import Limit

RESET_MAILS = Limit("reset-mails", 3, minutes=60)


@transaction.atomic
def set_password(user: User, password: str, *, clear_second_factor: bool = False) -> None:
    check_strength(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    if clear_second_factor:
        user.totp_key, user.recovery_digests = "", []
        user.save(update_fields=["totp_key", "recovery_digests"])
    withdraw_reset_links(user)
    record_everywhere(user, "password_changed")


@transaction.atomic
def mail_reset_link(*, email: str) -> None:
    """Says nothing either way, so that it can't be used to learn who has an account."""
    user = find_user(email)
    if user is None or user.is_volunteer or not settings.MAIL_CONFIGURED:
        return
    try:
        RESET_MAILS.spend(user.pk)
    except TooMany:
        return
    with translation.override(user.language or translation.get_language()):
        send_later(
            organisation=None,
            recipient=user.email,
            subject=_("Choose a new password for Chase the Ace"),
            text=_(
                "Open this link within 24 hours to choose a new password:\n%s\n\n"
                "If you didn't ask for it, ignore this message."
                " Your password hasn't changed.\n"
            )
            % issue_link(Purpose.RESET, email=user.email).url,
            keep_for=LIFE[Purpose.RESET],
        )


@transaction.atomic
def reset_link_for_member(
    *, organisation: Organisation, user_id: int, clear_second_factor: bool = False, by: Actor
) -> Issued:
    user = find_member(organisation, user_id, lock_people(organisation, by, narrowed=True)).user
    if user.is_volunteer:
        raise Conflict("volunteer", _("A volunteer has no password. Show them a new till code."))
    if user_id == by.user_id:
        # Or a stolen token or an unlocked phone would be enough to take the whole account.
        raise Conflict("own_account", _("Change your own password on your account page."))
    if not belongs_only_to(user, organisation):
        raise Conflict(
            "account_shared",
            _(
                "This account is also used outside your organisation, so you can't reset it. They "
                "can use “Forgotten your password?”, or ask whoever runs this installation."
            ),
        )
    withdraw_reset_links(user)
    record(organisation, "reset_link_made", by=by, account=user_id)
    return issue_link(
        Purpose.RESET,
        organisation=organisation,
        issued_by_id=by.user_id,
        email=user.email,
        clears_second_factor=clear_second_factor,
    )


@transaction.atomic
def reset_password(*, link: Link, password: str) -> User:
    user = find_user(link.email, lock=True)
    # The account may have joined another organisation since a manager made the link.
    if user is None or (link.organisation and not belongs_only_to(user, link.organisation)):
        raise dead_link()
    use_up(link)
    set_password(user, password, clear_second_factor=link.clears_second_factor)
    return user
