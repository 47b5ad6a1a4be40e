"""The sweep that mails a settled week's result. A long list must not hold the lottery's lock."""

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.results.snapshot import read_week
from lottery import formats
from lottery.look.cards import spoken_name
from lottery.outbox.mail import queue
from lottery.sweeps import carrying_on
from lottery.web.address import public_url
from lottery.weeks.models import Week, WeekState
from public_site.mail.models import Subscription
from public_site.page.results import Result, results_of
from tickets.buyers.excluded import exclusions_of
from tickets.buyers.mail import fact, in_language, lines, mail_to

# In one sweep, so that a long list holds up no other lottery's.
BATCH = 200


def send_results() -> None:
    """Only the latest week, however many a subscriber has missed."""
    if not settings.MAIL_CONFIGURED:
        return
    settled = Week.objects.filter(lottery=OuterRef("lottery"), state=WeekState.SETTLED)
    latest = Subquery(settled.order_by("-number").values("number")[:1])
    behind = Subscription.objects.exclude(confirmed_at=None).filter(last_week__lt=latest)
    for slug, number in behind.values_list("lottery__slug", latest).distinct():
        with carrying_on("Mailing the results of week", number):
            _send_batch(read_week(slug, number))


@transaction.atomic
def _send_batch(week: Week) -> None:
    lottery = week.lottery
    if week.state != WeekState.SETTLED:
        return
    behind = lottery.subscriptions.exclude(confirmed_at=None).filter(last_week__lt=week.number)
    batch = list(behind.select_for_update(skip_locked=True)[:BATCH])
    exclusions = exclusions_of(lottery.organisation_id).values_list("keys", flat=True)
    excluded = {key for keys in exclusions for key in keys}
    mails = []
    for language in {subscription.language for subscription in batch}:
        with in_language(language, lottery):
            subject, news = _result(results_of([week])[0])
            for one in batch:
                if one.language == language and one.key not in excluded:
                    link = public_url(reverse("unsubscribe", args=[lottery.slug, one.token]))
                    headers = {
                        "List-Unsubscribe": f"<{link}>",
                        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
                    }
                    leaving = lines(_("To stop these emails:"), link)
                    text = [*news, leaving]
                    mails.append(
                        mail_to(one.email, lottery, subject, text, headers=headers, is_bulk=True)
                    )
    queue(mails)
    behind.filter(pk__in=[one.pk for one in batch]).update(last_week=week.number)


def _result(result: Result) -> tuple[str, list[str]]:
    lottery, record = result.week.lottery, result.record
    outcome = _("Jackpot won: %s") if record.won else _("The jackpot rolls over at %s")
    turns = [
        lines(
            fact(_("Ticket"), turn.ticket),
            turn.forfeit,
            fact(_("Winner"), turn.winner),
            fact(_("Envelope"), turn.envelope),
            fact(_("Card"), turn.card and spoken_name(turn.card)),
            *(fact(str(name), formats.money(amount, lottery)) for name, amount in turn.prizes),
        )
        for turn in result.turns
    ]
    return _("the result of week %d") % record.number, [
        outcome % formats.money(record.shares.jackpot, lottery),
        *(turns or [_("No card was turned.")]),
        lines(_("Check your tickets:"), public_url(reverse("check", args=[lottery.slug]))),
        lines(
            _("Keep this fingerprint of the public record. It shows if the past is ever changed:"),
            lottery.head,
            public_url(reverse("proof", args=[lottery.slug])),
        ),
    ]
