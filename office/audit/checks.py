"""The audit: every record of a lottery against every other, at one moment and with no lock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import islice

from django.db import DataError, transaction
from django.utils.translation import gettext as _

from lottery import clock
from lottery.errors import Refusal
from lottery.weeks.models import Lottery, RuleSet
from office.accounts.months import check_months
from office.audit import (
    cards,
    guards,
    impossible,
    ledger,
    nights,
    postings,
    prizes,
    rows,
    sales,
    stamps,
    totals,
)
from office.audit.evidence import Evidence
from office.audit.models import AuditResult
from office.books.reading import one_moment
from office.counts.keeping import check_counts

MOST_OF_A_KIND = 100

_OF_SALES = (
    postings.check_postings,
    sales.check_statuses,
    sales.check_numbers,
    cards.check_clearing,
)
_AGAINST_THE_JOURNAL = (
    sales.check_seals,
    nights.check_rules,
    nights.check_weeks,
    nights.check_deck,
    nights.check_log,
    prizes.check_prizes,
    ledger.check_ledger,
    stamps.check_timestamps,
)
# What rows that have been tampered with can make the product's own code raise.
_UNREADABLE = (Refusal, ValueError, LookupError, TypeError, ArithmeticError, DataError)


@dataclass(frozen=True)
class Examination:
    at: datetime
    evidence: Evidence
    # Records that were changed, and running totals that only need to be rebuilt.
    damage: list[str]
    drift: list[str]
    baseline: rows.Baseline
    # What people got wrong, in records that are otherwise sound.
    mistakes: list[str] = field(default_factory=list)

    @property
    def findings(self) -> list[str]:
        return self.damage + self.drift + self.mistakes


def examine(lottery: Lottery) -> Examination:
    with one_moment(lottery):
        at, evidence, now = clock.now(), Evidence(lottery), rows.Baseline()
        results = AuditResult.objects.filter(lottery=lottery)
        before = results.values_list("baseline", flat=True).first() or {}
        damage = _run(guards.check_guards) + _run(partial(rows.check_rows, lottery, before, now))
        broken = evidence.fold_journal()
        damage += [broken] if broken else []
        for check in _OF_SALES if broken else _OF_SALES + _AGAINST_THE_JOURNAL:
            damage += _run(partial(check, evidence))
        damage += _run(partial(check_months, lottery))
        drift = [] if broken else _run(partial(totals.check_totals, evidence))
        drift += [] if damage else _run(partial(check_counts, lottery))
        # These read the running totals, so they mean nothing until those are right.
        possible = () if damage or drift else impossible.CHECKS
        mistakes = [found for check in possible for found in _run(partial(check, evidence))]
    return Examination(at, evidence, list(dict.fromkeys(damage)), drift, now, mistakes)


def _run(check: Callable[[], Iterator[str]]) -> list[str]:
    """A check that damaged rows stop is itself a finding, and the other checks go on."""
    found: list[str] = []
    try:
        with transaction.atomic():
            found.extend(islice(check(), MOST_OF_A_KIND))
    except RuleSet.DoesNotExist:
        found.append(_("The house rules are missing from %s.") % RuleSet._meta.db_table)
    except _UNREADABLE as error:
        found.append(_("A check couldn't finish, as a row can't be read: %r") % error)
    return found
