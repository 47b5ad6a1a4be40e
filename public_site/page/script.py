"""What show.js needs and the feed lacks: the words, in the reader's language, and the formats."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from draws.prizes.models import Kind
from draws.results.tonight import SUSPENSE
from lottery import formats
from public_site.page.results import FORFEITS
from public_site.page.standing import Standing

# The page is fetched again when one of these changes. A sale changes none of them.
MILESTONES = ("head", "status", "week", "state", "draws_at", "closes_at", "claim_by", "must_go")


def script(standing: Standing) -> dict[str, Any]:
    lottery, rules = standing.lottery, standing.week.rules
    reset = _("Every card goes back on the board.")
    if rules.jokers_leave:
        reset = _("The board starts again. A joker that was turned stays out.")
    return {
        "locale": formats.locale(lottery).replace("_", "-"),
        "currency": lottery.currency_code,
        "digits": lottery.minor_digits,
        "sealCode": reverse("seal-code", args=[lottery.slug, "0" * 64]).replace("0" * 64, "{seal}"),
        "suspenseMs": SUSPENSE.total_seconds() * 1000,
        "milestones": {name: standing.body[name] for name in MILESTONES},
        "prizes": {kind.value: str(kind.label) for kind in Kind},
        "forfeits": {reason: str(words) for reason, words in FORFEITS.items()},
        "words": {
            "halted": {
                "suspended": _("This lottery is suspended."),
                "cancelled": _("This lottery was cancelled."),
            },
            "closed": _("Sales are closed"),
            "sealed": _("The draw is sealed"),
            "inTheDraw": _("Tickets in the draw: {tickets}"),
            "rolling": _("The dice are rolling"),
            "beacon": _("Public randomness arrives in"),
            "drawn": _("The ticket drawn is"),
            "claimIn": _("Time left to claim"),
            "timeIsUp": _("Time is up"),
            "claimed": _("We have a winner"),
            "choosing": _("Which envelope will it be?"),
            "again": _("Another ticket will be drawn."),
            "envelope": _("Envelope {envelope}"),
            "ticket": _("Ticket {ticket}"),
            "isIt": _("Is it a winning card?") if rules.other_targets else _("Is it the {card}?"),
            "cardOf": _("Card {card} of {cards}"),
            "runnerUp": _("Runner-up"),
            "runnerUpNext": _("A runner-up will be drawn next."),
            "alsoWon": _("Runner-up {ticket}: {amount}"),
            "won": _("The jackpot is won!"),
            "absent": _("The winner isn't here. A winner who is here takes {amount}."),
            "rollsOver": _("The jackpot rolls over."),
            "reset": reset,
            "prize": _("{prize}: {amount}"),
            "weekSeal": _("Seal of week {week}"),
            "cardSeal": _("Seal of this pick"),
        },
    }
