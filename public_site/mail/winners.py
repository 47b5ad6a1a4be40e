"""Telling the holder of a drawn ticket: as it is drawn, once it is settled, and if corrected."""

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.night.step import ticket_named
from lottery import formats
from lottery.activity.models import Activity
from lottery.journal.store import record_of
from lottery.look.cards import spoken_name
from lottery.outbox.mail import queue
from lottery.outbox.models import Mail
from lottery.rules.entries import Ticket
from lottery.web.address import public_url
from lottery.weeks.models import FINISHED, Lottery, Week
from public_site.check.winnings import Winnings, winnings
from public_site.mail.models import WinnerTold
from public_site.mail.suspense import wait_for_the_tv
from tickets.buyers.contacts import email_in
from tickets.buyers.mail import fact, in_language, lines, mail_to, write_to
from tickets.sales.records import sale_of


def weeks_changed(action: Activity) -> QuerySet[Week]:
    """Each is read with its lottery's row, so that it agrees with the journal without a lock."""
    assert action.lottery_id
    weeks = Week.objects.filter(lottery__pk=action.lottery_id)
    if action.week is None:
        weeks = weeks.exclude(state__in=FINISHED)
    else:
        weeks = weeks.filter(number__in=[action.week, *(action.facts or {}).get("restated", ())])
    return weeks.select_related("lottery__organisation", "rule_set")


def tell_winners(week: Week) -> None:
    """It writes only what is news, and only how things stand now."""
    sealed = record_of(week)
    if not settings.MAIL_CONFIGURED or sealed is None or sealed.imported:
        return
    wait_for_the_tv(week)
    told = {row.attempt: row for row in week.winners_told.all()}
    schedule = week.lottery.schedule
    for attempt, turn in enumerate(sealed.attempts, 1):
        if turn.ticket is None:
            continue
        before = told.get(attempt)
        if before and (mistaken := Ticket(before.series, before.number)) != turn.ticket:
            _retract(week, mistaken, before)
            before = None
        # Nobody need come to an unattended draw, so one mail at its end says it all.
        if schedule and schedule.unattended and not (sealed.settled or before):
            continue
        won = winnings(week, attempt)
        news = "forfeited" if turn.forfeit else "drawn"
        if won.is_final and not turn.forfeit:
            news = f"{won.card} {won.total}" + (" lapsed" if won.has_lapsed else "")
        elif won.claim_by and not turn.forfeit:
            news = f"drawn {won.claim_by.timestamp():.0f}"
        # A claim ends the deadline, which is no news to whoever made it.
        if before and news in (before.news, before.news.partition(" ")[0]):
            continue
        is_correction = bool(before and before.was_final)
        mail = _tell(week, attempt, turn.ticket, None if turn.forfeit else won, is_correction)
        facts = {"news": news, "was_final": won.is_final, **turn.ticket._asdict()}
        facts["message_id"] = mail.message_id if mail else None
        WinnerTold.objects.update_or_create(week=week, attempt=attempt, defaults=facts)


def tell_new_contact(action: Activity, week: Week) -> None:
    """An address that was added to a claim, or put right, hasn't had the winner's mail."""
    facts, sealed = action.facts or {}, record_of(week)
    if sealed is None or "contact" not in facts["what"]:
        return
    wait_for_the_tv(week)
    for attempt, turn in enumerate(sealed.attempts, 1):
        # Older rows give the number alone.
        if turn.ticket and facts["ticket"] in (
            ticket_named(week, attempt),
            week.numbers[attempt - 1],
        ):
            sale = sale_of(week.lottery, turn.ticket)
            if not (sale and sale.buyer and email_in(sale.buyer.contact)):
                week.winners_told.filter(attempt=attempt).delete()
    tell_winners(week)


def _tell(
    week: Week, attempt: int, ticket: Ticket, won: Winnings | None, is_correction: bool
) -> Mail | None:
    lottery = week.lottery
    sale = sale_of(lottery, ticket)
    buyer, claim = sale and sale.buyer, week.claims.filter(attempt=attempt).first()
    contact = email_in(buyer.contact if buyer else "") or (claim.contact if claim else "")
    with in_language(buyer.language if buyer else "", lottery):
        named = {"ticket": f"{ticket.series} {week.numbers[attempt - 1]}", "week": week.number}
        news = [_("Your ticket %(ticket)s was drawn in week %(week)d.") % named]
        if won is None:
            subject = _("your ticket was forfeited")
            news.append(_("It wasn't claimed in time, or couldn't play under the house rules."))
        else:
            subject = _("your ticket was drawn")
            if won.is_final and won.total:
                subject = _("you have won %s") % formats.money(won.total, lottery)
            if won.runner_up:
                news.append(_("It was drawn as a runner-up, and turns no card."))
            news += _winnings(lottery, won)
        if is_correction:
            subject = _("a correction to your prize")
            news.insert(0, _("The record has been corrected. This replaces our earlier message."))
        link = (sale and sale.receipt_url) or public_url(reverse("public", args=[lottery.slug]))
        news.append(lines(_("You can check it here:"), link))
        queue([mail := mail_to(contact, lottery, subject, news)])
        return mail


def _winnings(lottery: Lottery, won: Winnings) -> list[str]:
    jackpot = won.plays_for and formats.money(won.plays_for, lottery)
    facts = lines(
        fact(_("Card"), won.card and spoken_name(won.card)),
        *(fact(str(kind.label), formats.money(amount, lottery)) for kind, amount in won.prizes),
        fact(_("Jackpot to play for"), jackpot),
        fact(_("Claim by"), won.claim_by and formats.when(won.claim_by, lottery)),
        _("The lottery is suspended. The time to claim starts again when it resumes.")
        * won.is_clock_stopped,
        fact(_("Collect by"), won.collect_by and formats.day(won.collect_by, lottery)),
    )
    whom = {"contact": lottery.contact or lottery.organisation.name}
    if won.has_lapsed:
        return [
            facts,
            _("A prize on this ticket is forfeited. To ask why, contact %(contact)s.") % whom,
        ]
    return [
        facts,
        _("Keep your ticket, and show it to the host or contact %(contact)s.") % whom,
        _("We never ask you to pay anything to collect a prize."),
    ]


def _retract(week: Week, ticket: Ticket, told: WinnerTold) -> None:
    lottery, sale = week.lottery, sale_of(week.lottery, ticket)
    buyer = sale and sale.buyer
    sent = told.message_id and lottery.organisation.mail.filter(message_id=told.message_id).first()
    contact = email_in(buyer.contact if buyer else "") or (sent.recipient if sent else "")
    with in_language(buyer.language if buyer else "", lottery):
        printed = sale.printed(ticket.number) if sale else ticket.number
        named = {"ticket": f"{ticket.series} {printed}", "week": week.number}
        sorry = _(
            "We told you that ticket %(ticket)s was drawn in week %(week)d. We are sorry: its"
            " number was entered by mistake, and another ticket was the one drawn."
        )
        link = public_url(reverse("results", args=[lottery.slug]))
        paragraphs = [sorry % named, lines(_("The correction is public:"), link)]
        write_to(contact, lottery, _("a correction to your prize"), paragraphs)
