"""Each subject keeps its own models. Django finds them here."""

# ruff: noqa: F401
import tickets.buyers.models
import tickets.cards.models
import tickets.cash.models
import tickets.links.models
import tickets.members.models
import tickets.orders.models
import tickets.printing.models
import tickets.renewals.models
import tickets.rolls.models
import tickets.sales.models
import tickets.till.models
