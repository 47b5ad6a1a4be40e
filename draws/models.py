"""Each subject keeps its own models. Django finds them here."""

# ruff: noqa: F401
import draws.audit.models
import draws.books.models
import draws.deck.models
import draws.ineligible.models
import draws.mail.models
import draws.night.models
import draws.privacy.models
import draws.prizes.models
import draws.recovery.models
import draws.reports.models
