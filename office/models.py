"""Each subject keeps its own models. Django finds them here."""

# ruff: noqa: F401
import office.accounts.models
import office.audit.models
import office.bank.models
import office.books.models
import office.counts.models
import office.privacy.models
import office.recovery.models
import office.reports.models
import office.workspace.models
