"""The words that a newcomer won't know. `{% explain %}` and the guide both read this list."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Term(NamedTuple):
    name: StrOrPromise
    meaning: StrOrPromise


TERMS = {
    "beacon": Term(
        _("Beacon"),
        _(
            "A public service on the internet, called drand, that publishes a new random number"
            " every few seconds. Each number is called a round. The draw uses a round that comes"
            " out after the seal, so nobody can know the result beforehand."
        ),
    ),
    "beneficiary": Term(
        _("Beneficiary"),
        _("The charity or cause that the lottery raises money for."),
    ),
    "bundle": Term(
        _("Bundle"),
        _(
            "A number of tickets that are sold together for one price, such as three for the"
            " price of two."
        ),
    ),
    "cash_up": Term(
        _("Cash-up"),
        _(
            "Counting the cash, and comparing it with what the tickets sold should have brought"
            " in. One person counts, and a second person checks the count and signs it off."
        ),
    ),
    "check_code": Term(
        _("Check code"),
        _(
            "A short code on the buyer’s receipt. The winner shows it to prove that the ticket is"
            " theirs. Tickets from a paper roll don’t have one."
        ),
    ),
    "claim": Term(
        _("Claim"),
        _(
            "The record of who came forward with the ticket that was drawn, and how you know that"
            " they are old enough to play."
        ),
    ),
    "float": Term(
        _("Float"),
        _(
            "The money that is put in the cash box before selling starts, so that sellers can"
            " give change. It isn’t part of the sales."
        ),
    ),
    "forfeit": Term(
        _("Forfeited"),
        _(
            "A ticket is forfeited when its holder doesn’t come forward in time, or isn’t allowed"
            " to play. That ticket wins nothing."
        ),
    ),
    "ledger": Term(
        _("Ledger"),
        _(
            "The list of every movement of the lottery’s money. Each movement is called a"
            " posting. A wrong posting is never erased: a second one cancels it."
        ),
    ),
    "must_go": Term(
        _("Must-go night"),
        _(
            "A night on which the jackpot has to be won. Tickets are drawn and cards are turned,"
            " one after another, until someone finds the winning card."
        ),
    ),
    "proof": Term(
        _("Proof"),
        _(
            "The public record of every seal, ticket drawn and card turned, which is also called"
            " the journal. Anyone can use it to check the draws and the sums. It holds no buyer’s"
            " name."
        ),
    ),
    "proxy": Term(
        _("Proxy"),
        _("Someone who claims on behalf of a ticket’s holder who can’t be there."),
    ),
    "range": Term(
        _("Range"),
        _("A run of ticket numbers with no gap, such as 4001 to 4120."),
    ),
    "reserve": Term(
        _("Reserve"),
        _(
            "Money that is kept back from this game, so that the next game’s jackpot doesn’t"
            " start from nothing."
        ),
    ),
    "runner_up": Term(
        _("Runner-up"),
        _("An extra ticket that is drawn for a smaller prize. Its holder doesn’t turn a card."),
    ),
    "seal": Term(
        _("Seal"),
        _(
            "Sealing locks the week’s list of tickets before the draw. The seal is a long code"
            " that is worked out from that list and made public. If anyone added or removed a"
            " ticket afterwards, the code would no longer match."
        ),
    ),
    "seed": Term(
        _("Seed"),
        _("Money that the organiser puts into the jackpot at the start of a game."),
    ),
    "stub": Term(
        _("Stub"),
        _(
            "The half of a ticket that goes into the drum. The buyer keeps the other half, which"
            " has the same number."
        ),
    ),
    "takings": Term(
        _("Takings"),
        _("The money that was taken for tickets, without the float."),
    ),
    "void": Term(
        _("Void"),
        _(
            "A void ticket has been cancelled. It isn’t in the draw, and its number is never used"
            " again."
        ),
    ),
}
