"""Each subject keeps its own models. Django finds them here."""

import games.events.models
import games.tables.models
import games.venue.models  # noqa: F401
