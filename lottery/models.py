"""Each subject keeps its own models. Django finds them here."""

import lottery.accounts.models
import lottery.activity.models
import lottery.branding.models
import lottery.health.models
import lottery.journal.models
import lottery.ledger.models
import lottery.outbox.models
import lottery.web.models
import lottery.weeks.models  # noqa: F401
