"""The house rules in plain words. The set-up form's preview and the public page both show this."""

from collections.abc import Callable, Iterator

from babel import dates
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery import formats
from lottery.cards import ALL_CARDS, PACK
from lottery.journal.sampler import dice_needed
from lottery.look.prizes import PrizeWords, card_names
from lottery.rules.house import MemberEntry, Method, Overflow, Price, WhenTaken
from lottery.rules.shares import (
    Play,
    among_beneficiaries,
    every_runner_up,
    if_won,
    must_go,
    settle,
    split,
)

Sentences = Iterator[str]

EXAMPLE_SALES = 1000
EXAMPLE_WEEKS = 5


class HouseRules(PrizeWords):
    def sections(self) -> list[tuple[str, list[str]]]:
        parts: dict[str, Callable[[], Sentences]] = {
            _("Tickets"): self._tickets,
            _("The draw"): self._draw,
            _("The cards"): self._cards,
            _("The money"): self._shares,
            _("Prizes"): self._prizes,
            _("Must-go night"): self._must_go,
            _("Who may play"): self._people,
        }
        written = [(title, list(sentences())) for title, sentences in parts.items()]
        return [(title, sentences) for title, sentences in written if sentences]

    def example(self) -> tuple[str, list[tuple[str, str]]]:
        """A few weeks' money, worked out by the code that runs the real ones."""
        rules = self.rules
        sales = 0 if rules.is_free else EXAMPLE_SALES * 10**self.lottery.minor_digits
        weeks, carried = [], 0
        for last in range(1, EXAMPLE_WEEKS + 1):
            shares = split(rules, week=last, sales=sales, carried=carried)
            if last == EXAMPLE_WEEKS or must_go(rules, week=last, jackpot=shares.pot):
                break
            misses = [Play(n + 1, "") for n in range(rules.cards_in(last))]
            weeks.append(settle(rules, shares, misses, every_runner_up(rules, after=len(misses))))
            carried = weeks[-1].jackpot
        weeks.append(won := if_won(rules, shares))

        def total(name: str) -> int:
            return sum(getattr(week, name) for week in weeks)

        shared = among_beneficiaries(rules, total("beneficiary"))
        rows = [
            (_("Ticket sales"), total("sales")),
            (_("Funded by the organiser"), total("funded")),
            (_("Weekly prizes"), total("weekly_prize")),
            (_("Other prizes"), total("other_prizes")),
            (_("The jackpot") if won.jackpot == shares.pot else _("The winner"), won.jackpot),
            (_("Kept for the next game"), total("reserve")),
            *((name or _("The beneficiary"), amount) for name, amount in shared.items()),
        ]
        story = _("Suppose that the %(card)s is found in week %(week)d.")
        story %= {"card": self.targets, "week": last}
        if sales:
            story += " " + _("Each week's tickets sell for %s.") % self.money(sales)
        if won.jackpot != shares.pot:
            story += " " + _("The pot then stands at %s.") % self.money(shares.pot)
        if any(line.cards for line in rules.prize_lines):
            story += " " + _("No card with a prize of its own is turned.")
        return story, [(label, self.money(amount)) for label, amount in rows if amount]

    def _prices(self, prices: tuple[Price, ...]) -> str:
        each = _("%(tickets)d for %(price)s")
        return self.listed(
            [each % {"tickets": p.tickets, "price": self.money(p.price)} for p in prices], "or"
        )

    def _online_and_limits(self) -> Sentences:
        rules = self.rules
        if rules.online_prices:
            yield _("Online, tickets are %s.") % self._prices(rules.online_prices)
        if minutes := rules.online_close_minutes:
            yield (
                ngettext(
                    "Online sales close %d minute before the draw.",
                    "Online sales close %d minutes before the draw.",
                    minutes,
                )
                % minutes
            )
        if rules.member_entry:
            yield _("Each paid-up member may have one free entry in each draw.")
        if rules.member_entry == MemberEntry.CODE:
            yield _("Ask the staff for it, or scan the code on the TV.")
        if most := rules.tickets_per_person:
            yield _("Tickets are limited to %s for each person in a draw.") % formats.count(
                most, self.lottery
            )
        if most := rules.tickets_per_draw:
            yield _("Tickets are limited to %s in each draw.") % formats.count(most, self.lottery)

    def _tickets(self) -> Sentences:
        rules = self.rules
        if not rules.is_free:
            yield _("Tickets are %s.") % self._prices(rules.prices)
        else:
            yield _("Entry is free.")
        yield from self._online_and_limits()
        if rules.slips:
            yield _("You may enter on an unnumbered slip.")
        yield _("A ticket plays in one week's draw only. Keep it until that week is settled.")
        if rules.pre_chosen:
            yield _("You choose an envelope when you buy your ticket.")

    def _draw(self) -> Sentences:
        rules = self.rules
        yield from self._schedule()
        yield _("When sales have closed, the list of tickets is sealed and published.")
        yield {
            Method.DRUM: _("One ticket is drawn from a drum, in the room."),
            Method.SERVER: _("One ticket is drawn by the organiser's computer."),
            Method.DICE: _("One ticket is drawn by %d rolls of a die.") % dice_needed(rules)[0],
            Method.BEACON: _("One ticket is drawn by drand, a public random beacon."),
        }[rules.ticket_method]
        if minutes := rules.claim_minutes:
            yield (
                ngettext(
                    "Its holder has %d minute to claim, or another ticket is drawn.",
                    "Its holder has %d minutes to claim, or another ticket is drawn.",
                    minutes,
                )
                % minutes
            )
        elif minutes == 0:
            yield _("Its holder must claim when it is called, or another ticket is drawn.")
        else:
            yield _("You needn't be there to win.")
        if rules.proxy:
            yield _("Someone else may claim for you, as your proxy.")
        if rules.max_redraws is not None:
            yield _("Redraws are limited to %d a night.") % rules.max_redraws
        if (cards := rules.cards_each_week or 1) > 1:
            said = _("Each night, %d tickets each pick a card, unless one wins first.")
            yield said % cards
        for week, cards in rules.cards_by_week:
            yield ngettext(
                "In week %(week)d, %(cards)d ticket picks a card.",
                "In week %(week)d, %(cards)d tickets each pick a card, unless one wins first.",
                cards,
            ) % {"week": week, "cards": cards}
        yield _("If no ticket plays, no card is turned, and the week's prize money rolls over.")

    def _schedule(self) -> Sentences:
        if (schedule := self.lottery.schedule) is None:
            return
        locale = formats.locale(self.lottery)
        day = dates.format_date(schedule.first_day, "EEEE", locale=locale)
        how_often = {
            "daily": _("every day"),
            "weekly": _("every %s") % day,
            "fortnightly": _("every second %s") % day,
        }
        yield _("There is a draw %(often)s at %(time)s (%(zone)s time), from %(first)s.") % {
            "often": how_often[schedule.repeat],
            "time": dates.format_time(schedule.time, "short", locale=locale),
            "first": formats.day(schedule.first_day, self.lottery),
            "zone": self.lottery.time_zone.rpartition("/")[2].replace("_", " "),
        }
        if minutes := schedule.close_minutes:
            yield (
                ngettext(
                    "Sales close %d minute before it.", "Sales close %d minutes before it.", minutes
                )
                % minutes
            )

    def _cards(self) -> Sentences:
        rules = self.rules
        yield _(
            "The holder picks a numbered envelope. The deck starts with %(cards)d cards, and the"
            " %(target)s wins the jackpot and ends the lottery. Any other card leaves the deck."
        ) % {"cards": len(rules.deck), "target": self.targets}
        if not set(PACK) <= set(rules.deck):
            yield _("The deck holds: %s.") % self.listed(card_names(rules.deck, ALL_CARDS))
        yield {
            Method.ENVELOPES: _(
                "Each envelope holds a real card, and is opened before two witnesses."
            ),
            Method.SERVER: _("After the pick, the organiser's computer draws the card."),
            Method.DICE: _("After the pick, %d rolls of a die draw the card.")
            % dice_needed(rules)[0],
            Method.BEACON: _("After the pick, drand, a public random beacon, draws the card."),
        }[rules.card_method]
        if rules.reshuffle:
            yield _("The cards that are left are shuffled and numbered afresh for each pick.")
        else:
            yield _("Envelopes keep their numbers, and each is opened once.")
        if rules.second_choice:
            yield _("You may name a second envelope, in case your first is already open.")
        if rules.pre_chosen:
            yield (
                (
                    _("If neither is left, %s")
                    if rules.second_choice
                    else _("If your envelope is blank or already open, %s")
                )
                % {
                    WhenTaken.LOWEST: _("you get the lowest one left."),
                    WhenTaken.NEXT_HIGHER: _("you get the next higher one."),
                    WhenTaken.NEAREST: _("you get the nearest one left, or the lower of two."),
                    WhenTaken.PHONE: _("we phone you to choose another."),
                    WhenTaken.REDRAW: _("your ticket is void, and another is drawn."),
                }[rules.envelope_taken]
            )
        if rules.choose_again:
            yield _("If you are there when your ticket is drawn, you may choose another envelope.")
        if rules.reset_jokers == 1:
            yield _("A joker puts every card back, and the jackpot carries on.")
        elif rules.reset_jokers:
            yield _("The second joker puts every card back, and the jackpot carries on.")
        if rules.jokers_leave:
            yield _("The jokers that did so stay out of the new deck.")

    def _shares(self) -> Sentences:
        rules = self.rules
        shares = [
            (_("the weekly prize"), rules.weekly_percent),
            (_("the jackpot"), rules.jackpot_percent),
            (_("a reserve for the next game"), rules.reserve_percent),
            *((b.name, b.percent or rules.beneficiary_percent) for b in rules.beneficiaries),
            (_("the beneficiary"), None if rules.beneficiaries else rules.beneficiary_percent),
        ]
        if not rules.is_free:
            parts = [
                _("%(share)s for %(use)s") % {"share": self.percent(share), "use": use}
                for use, share in shares
                if share
            ]
            said = _("Each week's sales are shared out: %s.") % self.listed(parts)
            yield said if rules.round_prizes_to else said + " " + _("Prizes round down.")
        if unit := rules.round_prizes_to:
            said = _("A percentage prize, other than the jackpot, is rounded to the nearest %s.")
            yield said % self.money(unit)
        if rules.pot_lag:
            yield _(
                "A week's share joins the jackpot only after that week's draw."
                " If that draw is won, the share seeds the next game."
            )
        if rules.seed:
            yield _("The jackpot starts with %s.") % self.money(rules.seed)
        if rules.step:
            yield _("From the second week, the organiser adds %s a week.") % self.money(rules.step)
        if rules.guarantee:
            yield _("The jackpot is guaranteed to be at least %s.") % self.money(rules.guarantee)
        if rules.cap and rules.cap_overflow != Overflow.MUST_GO:
            yield _("The jackpot stops growing at %s.") % self.money(rules.cap)
            if rules.jackpot_percent and rules.cap_overflow == Overflow.RESERVE:
                yield _("Its share then goes to the reserve for the next game.")
            elif rules.jackpot_percent:
                yield _("Its share then goes to the beneficiary.")

    def _prizes(self) -> Sentences:
        rules = self.rules
        if rules.weekly_percent:
            yield _("The ticket that plays wins the weekly prize, whichever card it turns.")
        if rules.misses_share:
            yield _("On a night of several cards, the tickets that miss share the weekly prize.")
        elif rules.weekly_percent and rules.can_turn_several:
            yield _("On a night of several cards, only the first ticket wins the weekly prize.")
        yield from self.pot()
        yield from (sentence for _line, sentence in self.prizes())
        if months := rules.unclaimed_months:
            yield (
                ngettext(
                    "An unclaimed prize is held for %d month, and then goes to the beneficiary.",
                    "An unclaimed prize is held for %d months, and then goes to the beneficiary.",
                    months,
                )
                % months
            )

    def _must_go(self) -> Sentences:
        rules = self.rules
        if rules.must_go_week:
            yield _("The jackpot must go in week %d.") % rules.must_go_week
        if rules.cap and rules.cap_overflow == Overflow.MUST_GO:
            yield _("The jackpot must go once it reaches %s.") % self.money(rules.cap)
        if rules.can_be_must_go:
            yield _("That night, tickets are drawn until the %s is found.") % self.targets

    def _people(self) -> Sentences:
        if self.rules.members_only:
            yield _("Only paid-up members may play.")
        yield _("You must be at least %d, and a winner must prove it.") % self.lottery.minimum_age
        yield _("Those who run the lottery, and anyone else whom it has listed, may not play.")
        if self.lottery.help_line:
            yield _("For help with gambling: %s.") % self.lottery.said_help_line
