"""Each subject keeps its own models. Django finds them here."""

# ruff: noqa: F401
import draws.deck.models
import draws.ineligible.models
import draws.night.models
import draws.prizes.models
import draws.timestamps.models
