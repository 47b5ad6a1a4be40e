"""What the pictures say."""

from django.utils.translation import gettext as _

from lottery import formats
from lottery.errors import NotFound
from lottery.look.cards import spoken_name
from lottery.weeks.models import Lottery, Status, Week, WeekState
from public_site.page.picture import Picture
from public_site.page.results import results_of
from public_site.page.standing import Standing

MOST_NAMED = 4


def preview(now: Standing) -> Picture:
    lottery, week, target = now.lottery, now.week, now.week.rules.target
    headings = {
        Status.WON: _("Jackpot won"),
        Status.SUSPENDED: _("Suspended"),
    }
    small_print = (_conditions(lottery),)
    if lottery.status == Status.CANCELLED:
        return Picture(_("Week %d") % week.number, _("Cancelled"), (), None, small_print)
    lines = []
    if not now.is_over:
        lines.append(
            _("Week %(week)d · Cards left: %(cards)d")
            % {"week": week.number, "cards": len(now.board.cards)}
        )
    if now.guarantee:
        lines.append(_("At least %s is guaranteed.") % formats.money(now.guarantee, lottery))
    elif now.winner_takes < now.jackpot and not lottery.has_ended:
        lines.append(_("The winner takes %s") % formats.money(now.winner_takes, lottery))
    if now.won_from:
        lines.append(_("From a pot of %s") % formats.money(now.won_from, lottery))
    if now.joins_after_draw and not now.is_over:
        lines.append(
            _("%s more joins it after the draw") % formats.money(now.joins_after_draw, lottery)
        )
    if week.draws_at and lottery.status == Status.RUNNING and not now.is_over:
        lines.append(_("Next draw: %s") % formats.when(week.draws_at, lottery))
    heading = headings.get(Status(lottery.status), _("Jackpot"))
    amount = formats.headline(now.headline, lottery)
    return Picture(heading, amount, tuple(lines), target, small_print)


def result(week: Week) -> Picture:
    if week.state != WeekState.SETTLED:
        raise NotFound(_("Week %d has no result yet.") % week.number)
    lottery, (told,) = week.lottery, results_of([week])
    record, played = told.record, [turn for turn in told.turns if turn.card]
    jackpot = formats.headline(record.shares.jackpot, lottery)
    heading = [_("Week %d") % week.number, told.day and formats.day(told.day, lottery)]
    rolls_over = _("The jackpot rolls over at %s") % formats.money(told.rolls_over_at, lottery)
    if played:
        last = played[-1]
        opened = last.envelope and _("Envelope %d") % last.envelope
        prizes = [f"{name} {formats.money(amount, lottery)}" for name, amount in last.prizes]
        lines = [_joined(last.winner, opened, spoken_name(last.card)), _joined(*prizes)]
        if record.won:
            heading.append(_("Jackpot won"))
            headline = jackpot
            pot = told.won_from and _("From a pot of %s") % formats.money(told.won_from, lottery)
            lines.insert(0, _joined(last.ticket and f"{_('Ticket')} {last.ticket}", pot))
        else:
            heading.append(last.ticket and _("Winning ticket"))
            headline = last.ticket or spoken_name(last.card).capitalize()
            lines.append(rolls_over)
        others = [t.ticket for t in told.turns if t is not last and t.ticket and not t.forfeit]
        if others:
            named = ", ".join(others[:MOST_NAMED]) + "…" * (len(others) > MOST_NAMED)
            lines.append(_("Also drawn: %s") % named)
    else:
        headline, lines = jackpot, [_("No card was turned."), rolls_over]
    seal = record.seal and _("Seal: %s") % record.seal
    return Picture(
        _joined(*heading),
        headline,
        tuple(filter(None, lines)),
        played[-1].card if played else None,
        tuple(filter(None, [_conditions(lottery), seal])),
    )


def _conditions(lottery: Lottery) -> str:
    return _joined(
        lottery.organisation.is_demo and _("Sample data"),
        f"{lottery.minimum_age}+",
        lottery.said_help_line,
        lottery.licence_number and _("Licence %s") % lottery.licence_number,
    )


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)
