"""Mail is written in the same transaction as the thing that it tells of, and sent later."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import Conflict, NotFound
from lottery.languages import with_language
from lottery.outbox import allowance
from lottery.outbox.models import Mail, MailState

KEPT_FOR = timedelta(days=30)
STUCK_AFTER = timedelta(minutes=15)
LONGEST_SUBJECT = 200
SAMPLE_DOMAIN = "@demo.example"


def compose(
    *,
    organisation: Organisation | None,
    recipient: str,
    subject: str,
    text: str,
    headers: Mapping[str, str] | None = None,
    dedupe_key: str | None = None,
    keep_for: timedelta = KEPT_FOR,
    is_bulk: bool = False,
    language: str = "",
) -> Mail:
    """A mail, for `queue`. A buyer's has a `language` and a signature, and goes as HTML too.

    An organisation's mail with a given `dedupe_key` is only ever queued once. The text is erased
    when it is sent. The whole mail is erased after `keep_for`, sent or not, so pass the life of
    any secret link that it holds.
    """
    owner = organisation.pk if organisation else None
    mail = Mail(
        organisation=organisation,
        recipient=_one_line(recipient),
        subject=_one_line(subject)[:LONGEST_SUBJECT],
        text=_links_in_language(text),
        headers={name: _one_line(value) for name, value in (headers or {}).items()},
        message_id=uuid4(),
        is_bulk=is_bulk,
        erase_at=Clock() + keep_for,
    )
    if language:
        mail.headers["Content-Language"] = language
    if dedupe_key:
        # Hashed, because a key may hold an address and outlives the mail's erasure.
        mail.dedupe_digest = hashlib.sha256(f"{owner}:{dedupe_key}".encode()).hexdigest()
    return mail


def can_mail(organisation: Organisation | None) -> bool:
    """Sample data sends none, even to a real address."""
    return settings.MAIL_CONFIGURED and not (organisation and organisation.is_demo)


def require_mail_server() -> None:
    if not settings.MAIL_CONFIGURED:
        raise Conflict("no_mail", _("This lottery doesn't send email."))


def queue(mails: Iterable[Mail | None]) -> bool:
    """Write them in one statement. With no mail server this writes nothing, and returns False."""
    if settings.MAIL_CONFIGURED:
        real = (mail for mail in mails if mail and can_mail(mail.organisation))
        Mail.objects.bulk_create(real, ignore_conflicts=True)
    return settings.MAIL_CONFIGURED


def send_later(
    *,
    organisation: Organisation | None,
    recipient: str,
    subject: str,
    text: str,
    headers: Mapping[str, str] | None = None,
    dedupe_key: str | None = None,
    keep_for: timedelta = KEPT_FOR,
) -> bool:
    mail = compose(
        organisation=organisation,
        recipient=recipient,
        subject=subject,
        text=text + translation_note(),
        headers=headers,
        dedupe_key=dedupe_key,
        keep_for=keep_for,
    )
    return queue([mail]) and can_mail(organisation)


def translation_note() -> str:
    is_english = get_language() == settings.LANGUAGE_CODE
    return "" if is_english else "\n" + _("This message is machine-translated.") + "\n"


def undelivered(organisation: Organisation) -> QuerySet[Mail]:
    unsent = organisation.mail.filter(state__in=[MailState.WAITING, MailState.FAILED])
    return unsent.defer("text", "headers").order_by("state", "-pk")


def held_back(organisation: Organisation) -> int:
    return organisation.mail.filter(allowance.held_back(), state=MailState.WAITING).count()


def send_again(*, organisation: Organisation, mail_id: int | None = None, by: Actor) -> int:
    """Queue one failed mail afresh, or all of them. Returns how many."""
    by.require(Role.MANAGER, organisation)
    chosen = organisation.mail.all() if mail_id is None else organisation.mail.filter(pk=mail_id)
    if mail_id is not None and not chosen.exists():
        raise NotFound(_("There is no such mail."))
    count = chosen.filter(state=MailState.FAILED).update(
        state=MailState.WAITING, tries=0, error="", next_try_at=Clock()
    )
    if count:
        record(organisation, "mail_sent_again", by=by, count=count)
    elif mail_id is not None:
        raise Conflict("mail_not_failed", _("Only mail that has failed can be sent again."))
    return count


def try_again_now() -> None:
    """The mail server has changed, so nothing need wait out the old one's refusals."""
    allowance.resume()
    refused = Mail.objects.filter(state=MailState.WAITING).exclude(error="")
    refused.update(tries=0, error="", next_try_at=Clock())


def is_stuck(organisation: Organisation | None = None) -> bool:
    """Whether any mail has waited too long. A refused address is a failure, not a blockage."""
    late = Mail.objects.filter(
        Q(tries__gte=4) | Q(next_try_at__lt=Clock() - STUCK_AFTER), state=MailState.WAITING
    ).exclude(allowance.held_back())
    return (late.filter(organisation=organisation) if organisation else late).exists()


def erase_mail_to(address: str, *, organisation: Organisation | None) -> int:
    """Forget all of an organisation's mail to an address. What is still waiting is never sent."""
    return _erase(Mail.objects.filter(organisation=organisation, recipient__iexact=address.strip()))


def erase_old_mail() -> int:
    return _erase(Mail.objects.filter(erase_at__lte=Clock()))


def erase_sample_mail() -> int:
    """A sample person's reset link, and whatever an earlier release queued for sample data."""
    sample = Q(organisation__is_demo=True) | Q(recipient__endswith=SAMPLE_DOMAIN)
    return _erase(Mail.objects.filter(sample, state=MailState.WAITING))


def _erase(mail: QuerySet[Mail]) -> int:
    """The row stays, so that its dedupe key still holds."""
    return mail.exclude(state=MailState.ERASED).update(
        state=MailState.ERASED, recipient="", subject="", text="", headers={}, error=""
    )


def _links_in_language(text: str) -> str:
    ours = re.escape(settings.PUBLIC_URL) + r"/\S*[\w/=-]"
    return re.sub(ours, lambda link: with_language(link[0]), text)


def _one_line(text: str) -> str:
    """A line break in a header would start another header."""
    return " ".join(str(text).split())
