"""The sweep that hands waiting mail to the mail server."""

import logging
import smtplib
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction

from lottery import clock
from lottery.clock import Clock
from lottery.outbox import allowance
from lottery.outbox.as_html import as_html
from lottery.outbox.mail import erase_old_mail, erase_sample_mail
from lottery.outbox.models import Mail, MailState
from lottery.outbox.replies import About, about, as_text

logger = logging.getLogger(__name__)

MOST_TRIES = 15
LONGEST_WAIT = timedelta(hours=4)
# Other workers leave a mail alone this long. If its worker dies, it then comes due again.
LEASE = timedelta(minutes=10)
# On a worker that takes every queue, a scheduled draw may be waiting for this thread.
LONGEST_SWEEP = timedelta(seconds=10)
# RFC 5322's limit.
LONGEST_LINE = 998


def send_due_mail() -> None:
    erase_old_mail()
    if not settings.MAIL_CONFIGURED or allowance.is_paused():
        return
    erase_sample_mail()
    stop_at = clock.now() + LONGEST_SWEEP
    server = get_connection()
    try:
        while (mail := _lease_next()) and _deliver(mail, server) and clock.now() < stop_at:
            pass
    finally:
        with suppress(OSError):
            server.close()


@transaction.atomic
def _lease_next() -> Mail | None:
    due = Mail.objects.filter(state=MailState.WAITING, next_try_at__lte=clock.now())
    due = due.exclude(allowance.held_back())
    mail = due.select_for_update(skip_locked=True).order_by("is_bulk", "next_try_at").first()
    if mail:
        mail.tries += 1
        _update(mail, tries=mail.tries, next_try_at=Clock() + LEASE)
    return mail


def _deliver(mail: Mail, server: BaseEmailBackend) -> bool:
    """Returns whether the server is fit to be given another."""
    try:
        server.open()
        if not server.send_messages([_message(mail)]):
            raise ValueError("There is no address to send it to.")
    except smtplib.SMTPRecipientsRefused as refusal:
        return _refused(mail, *next(iter(refusal.recipients.values())), to_the_address=True)
    except smtplib.SMTPDataError as refusal:
        return _refused(mail, refusal.smtp_code, refusal.smtp_error, to_the_address=False)
    except smtplib.SMTPResponseException as refusal:
        # A refused password or sender is a fault of the settings, whatever its code says.
        reply = as_text(refusal.smtp_code, refusal.smtp_error)
        is_limit = about(reply, to_the_address=False) == About.A_LIMIT
        if is_limit or refusal.smtp_code >= 500:
            return _pause(mail, reply, is_limit=is_limit)
        _retry(mail, reply)
        return False
    except OSError as error:
        _retry(mail, str(error) or type(error).__name__)
        return False
    except ValueError as error:
        _fail(mail, str(error))
        return True
    # The time of its last try is what counts against the daily limit.
    _update(mail, state=MailState.SENT, text="", headers={}, error="", next_try_at=Clock())
    allowance.resume()
    return True


class _Unfolded(EmailMultiAlternatives):
    """A long link would be folded straight after its header's colon, which can break DKIM."""

    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        message.policy = message.policy.clone(max_line_length=LONGEST_LINE)
        return message


def _message(mail: Mail) -> EmailMessage:
    # The same on every try, so that a mailbox can drop a repeat after a crash.
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Message-ID": f"<{mail.message_id}@{domain}>", "Auto-Submitted": "auto-generated"}
    message = _Unfolded(
        mail.subject, mail.text, to=[mail.recipient], headers=headers | mail.headers
    )
    if language := mail.headers.get("Content-Language"):
        message.attach_alternative(as_html(mail, language), "text/html")
    return message


def _refused(mail: Mail, code: int, words: bytes | str, *, to_the_address: bool) -> bool:
    reply = as_text(code, words)
    if (cause := about(reply, to_the_address=to_the_address)) != About.THIS_MAIL:
        return _pause(mail, reply, is_limit=cause == About.A_LIMIT, to_the_address=to_the_address)
    (_fail if code >= 500 else _retry)(mail, reply)
    # 421 is the server hanging up.
    return code != 421


def _pause(mail: Mail, reply: str, *, is_limit: bool, to_the_address: bool = False) -> bool:
    allowance.pause()
    if is_limit:
        # It keeps its tries, however long the limit lasts, and its place too, unless the limit
        # may be its recipient's.
        place = Clock() + 2 * allowance.PAUSE if to_the_address and mail.error else mail.next_try_at
        _update(mail, error=reply, tries=mail.tries - 1, next_try_at=place)
    else:
        # Others go first after the pause, in case the fault is this mail's after all.
        _retry(mail, reply, at_least=2 * allowance.PAUSE)
    return False


def _retry(mail: Mail, error: str, at_least: timedelta = timedelta()) -> None:
    if mail.tries >= MOST_TRIES:
        _fail(mail, error)
        return
    wait = min(timedelta(minutes=2 ** (mail.tries - 1)), LONGEST_WAIT)
    _update(mail, error=error, next_try_at=Clock() + max(wait, at_least))


def _fail(mail: Mail, error: str) -> None:
    # The error may quote the address, so it stays out of the log.
    logger.warning("Mail %d failed on try %d", mail.pk, mail.tries)
    _update(mail, state=MailState.FAILED, error=error)


def _update(mail: Mail, **changes: object) -> None:
    """Mail that was erased while it was on its way stays erased."""
    Mail.objects.filter(pk=mail.pk, state=MailState.WAITING).update(**changes)
