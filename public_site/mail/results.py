"""A settled week's result, and its correction. A long list must not hold the lottery's lock."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.results.snapshot import read_week
from lottery import formats
from lottery.activity.models import Activity
from lottery.journal.store import state_of
from lottery.look.cards import spoken_name
from lottery.outbox.mail import queue
from lottery.outbox.models import Mail
from lottery.sweeps import carrying_on
from lottery.web.address import public_url
from lottery.weeks.models import Lottery, Week, WeekState
from lottery.wording.reading import said
from public_site.mail.buyers import lottery_of
from public_site.mail.inviting import Invitations
from public_site.mail.models import Subscription
from public_site.mail.subscriptions import subscribe_buyers
from public_site.mail.suspense import NotYet, wait_for_the_tv
from public_site.page.results import Result, results_of
from tickets.buyers.excluded import exclusions_of, is_excluded
from tickets.buyers.mail import fact, in_language, lines, mail_to
from tickets.orders.details import with_their_addresses

# In one sweep, so that a long list holds up no other lottery's.
BATCH = 200


def send_results() -> None:
    """Only the latest week, however many a subscriber has missed."""
    if not settings.MAIL_CONFIGURED:
        return
    subscribe_buyers()
    settled = Week.objects.filter(lottery=OuterRef("lottery"), state=WeekState.SETTLED)
    latest = Subquery(settled.order_by("-number").values("number")[:1])
    behind = Subscription.objects.exclude(confirmed_at=None).filter(last_week__lt=latest)
    for slug, number in behind.values_list("lottery__slug", latest).distinct():
        with carrying_on("Mailing the results of week", number), suppress(NotYet):
            _send_batch(read_week(slug, number))


@transaction.atomic
def _send_batch(week: Week) -> None:
    lottery = week.lottery
    if week.state != WeekState.SETTLED:
        return
    wait_for_the_tv(week)
    behind = lottery.subscriptions.exclude(confirmed_at=None).filter(last_week__lt=week.number)
    batch = list(behind.select_for_update(skip_locked=True)[:BATCH])
    exclusions = exclusions_of(lottery.organisation_id).values_list("keys", flat=True)
    excluded = with_their_addresses(lottery.organisation_id, set().union(*exclusions))
    mails, invitations = [], Invitations(lottery, batch)
    for language in {subscription.language for subscription in batch}:
        with in_language(language, lottery):
            subject, news = _result(results_of([week])[0])
            for one in batch:
                if one.language == language and one.key not in excluded:
                    # The fingerprint stays last.
                    own = [*news[:-1], *invitations.to(one), news[-1]]
                    mails.append(_mail(lottery, one, subject, own))
    queue(mails)
    behind.filter(pk__in=[one.pk for one in batch]).update(last_week=week.number)


def subscribers_misled(action: Activity) -> QuerySet[Subscription]:
    """Those who were sent a result that this correction or cancellation has made untrue."""
    lottery = lottery_of(action)
    confirmed = lottery.subscriptions.filter(confirmed_at__lte=action.at)
    if action.action == "cancelled":
        return confirmed
    weeks = [action.week, *(action.facts or {}).get("restated", ())]
    settled = lottery.activity.filter(action="settled", week__in=weeks, pk__lt=action.pk)
    if (last := settled.order_by("pk").last()) is None:
        return confirmed.none()
    return confirmed.filter(confirmed_at__lte=last.at, last_week__gte=action.week or 0)


def correct_result(action: Activity, subscription: Subscription) -> None:
    lottery, number = lottery_of(action), action.week or 0
    if is_excluded(lottery, [subscription.key]):
        return
    with in_language(subscription.language, lottery):
        subject, news = _("the lottery is cancelled"), [said(action, lottery)]
        if action.action == "corrected":
            subject = _("a correction to the result of week %d") % number
            week, state = lottery.week(number), state_of(lottery)
            wait_for_the_tv(lottery.week(state.weeks[-1].number))
            if week.state != WeekState.SETTLED:
                news.append(_("The draw goes on. We will send its result when it ends."))
                lottery.subscriptions.filter(pk=subscription.pk).update(last_week=number - 1)
            else:
                news += _result(results_of([week])[0])[1]
            since = lottery.weeks.filter(state=WeekState.SETTLED, number__gt=number)
            if (latest := since.order_by("number").last()) and not lottery.has_ended:
                jackpot = formats.money(results_of([latest])[0].rolls_over_at, lottery)
                news.insert(1, _("With the weeks since, the jackpot now stands at %s.") % jackpot)
        queue([_mail(lottery, subscription, subject, news)])


def _mail(lottery: Lottery, to: Subscription, subject: str, news: list[str]) -> Mail | None:
    link = public_url(reverse("unsubscribe", args=[lottery.slug, to.token]))
    headers = {
        "List-Unsubscribe": f"<{link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    text = [*news, lines(_("To stop these emails:"), link)]
    return mail_to(to.email, lottery, subject, text, headers=headers, is_bulk=True)


def _result(result: Result) -> tuple[str, list[str]]:
    lottery, record = result.week.lottery, result.record
    outcome = _("Jackpot won: %s") if record.won else _("The jackpot rolls over at %s")
    jackpot = record.shares.jackpot if record.won else result.rolls_over_at
    pot = _("From a pot of %s") % formats.money(result.won_from, lottery) if result.won_from else ""
    turns = [
        lines(
            fact(_("Runner-up") if turn.runner_up else _("Ticket"), turn.ticket),
            turn.forfeit,
            fact(_("Winner"), turn.winner),
            fact(_("Envelope"), turn.envelope),
            fact(_("Card"), turn.card and spoken_name(turn.card)),
            *(fact(str(name), formats.money(amount, lottery)) for name, amount in turn.prizes),
        )
        for turn in result.turns
    ]
    return _("the result of week %d") % record.number, [
        lines(outcome % formats.money(jackpot, lottery), pot),
        *(turns or [_("No card was turned.")]),
        lines(_("Check your tickets:"), public_url(reverse("check", args=[lottery.slug]))),
        lines(
            _("Keep this fingerprint of the public record. It shows if the past is ever changed:"),
            lottery.head,
            public_url(reverse("proof", args=[lottery.slug])),
        ),
    ]
