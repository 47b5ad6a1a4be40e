"""A test message, and what the mail server made of it in plain words."""

import smtplib
import socket
import ssl
from contextlib import suppress

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.utils.translation import gettext as _

from lottery.outbox.mail import translation_note
from lottery.outbox.replies import About, about, as_text
from lottery.site.options import values

PATIENCE_SECONDS = 10


def send_test(given: values.Given, to: str) -> list[str]:
    """Nothing if the server took it. Otherwise what to do, and then any reply of the server's."""
    mail = values.mail(given)
    server = EmailBackend(
        host=mail["EMAIL_HOST"],
        port=mail["EMAIL_PORT"],
        username=mail["EMAIL_HOST_USER"],
        password=mail["EMAIL_HOST_PASSWORD"],
        use_tls=mail["EMAIL_USE_TLS"],
        use_ssl=mail["EMAIL_USE_SSL"],
        timeout=PATIENCE_SECONDS,
    )
    subject = _("A test from Chase the Ace")
    text = _("Mail works. Receipts, results and invitations will come from this address.") + "\n"
    text += translation_note()
    try:
        server.open()
        EmailMessage(subject, text, mail["DEFAULT_FROM_EMAIL"], [to], connection=server).send()
    except (OSError, ValueError) as error:
        reply = _reply_in(error)
        if password := mail["EMAIL_HOST_PASSWORD"]:
            reply = reply.replace(password, "…")
        where = {"host": mail["EMAIL_HOST"], "port": mail["EMAIL_PORT"]}
        said = [_("The server said: %s") % reply] if reply else []
        return [_refusal(error, reply) if reply else _failure(error) % where, *said]
    finally:
        with suppress(OSError):
            server.close()
    return []


def _reply_in(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return as_text(*next(iter(error.recipients.values())))
    # Another kind of server's greeting has no code.
    if isinstance(error, smtplib.SMTPResponseException) and error.smtp_code > 0:
        return as_text(error.smtp_code, error.smtp_error)
    return ""


def _refusal(error: Exception, reply: str) -> str:
    to_the_address = isinstance(error, smtplib.SMTPRecipientsRefused)
    cause = about(reply, to_the_address=to_the_address)
    if cause == About.A_LIMIT:
        return _("This account has reached a sending limit. Try again later.")
    if reply.startswith("4"):
        return _("The server can’t take mail just now. Try again in a few minutes.")
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return _(
            "The server refused the user name or the password. Gmail, Yahoo and iCloud need an "
            "app password, which you make in that account’s security settings."
        )
    if reply.startswith("530"):
        return _("The server wants encryption, a user name and a password. Check all three.")
    if to_the_address and cause == About.THIS_MAIL:
        return _("The server refused the address that the test was for. Check it, or try another.")
    return _(
        "The server won’t send this mail for you. Check the user name, and that the sender’s "
        "address belongs to that account."
    )


def _failure(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return _("%(host)s can’t be found. Check its spelling, and this computer’s internet.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return _(
            "The certificate of %(host)s can’t be trusted, so no password was sent. Check the "
            "server’s name, and this computer’s date."
        )
    if isinstance(error, ConnectionRefusedError):
        return _("%(host)s takes no mail on port %(port)d. Check the port.")
    if isinstance(error, ssl.SSLError | smtplib.SMTPNotSupportedError):
        return _(
            "%(host)s doesn’t offer that encryption or sign-in on port %(port)d. STARTTLS usually "
            "goes with port 587, and TLS with 465."
        )
    if isinstance(error, UnicodeError):
        return _("The user name and password for %(host)s can’t have accented letters.")
    return _(
        "No mail server answered at %(host)s on port %(port)d. Check the port, the encryption and "
        "this computer’s internet. Some networks block mail."
    )
