"""The organisation's own name or code for each line of a journal."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput
from lottery.weeks.models import Lottery
from office.accounts.headings import HEADINGS
from office.accounts.models import AccountCodes, Month, Program
from office.files.csv_file import as_text

LONGEST = {Program.QUICKBOOKS: 200, Program.XERO: 10}


def codes_of(lottery: Lottery, program: str) -> AccountCodes:
    which = {"organisation_id": lottery.organisation_id, "program": program}
    return AccountCodes.objects.filter(**which).first() or AccountCodes(**which)


def lacking(month: Month, codes: AccountCodes) -> list[str]:
    return [line.name for line in month.lines if line.heading not in codes.codes]


@transaction.atomic
def set_codes(
    *, lottery: Lottery, program: str, by: Actor, codes: Mapping[str, str], tax_rate: str = ""
) -> AccountCodes:
    """A blank takes a code away, and a heading that is left out keeps its own."""
    by.require(Role.MANAGER, lottery.organisation)
    lottery.require_real()
    for heading, code in codes.items():
        if heading not in HEADINGS:
            raise BadInput("codes", _("Use one of: %s.") % ", ".join(HEADINGS))
        if len(code) > (longest := LONGEST[Program(program)]):
            raise BadInput(heading, _("Use at most %d characters.") % longest)
    for name, text in {**codes, "tax_rate": tax_rate}.items():
        # In the file it would have to be altered, and would then match no account.
        if as_text([text]) != [text]:
            raise BadInput(name, _("A spreadsheet would take that for a formula. Retype it."))
    kept, _created = AccountCodes.objects.select_for_update().get_or_create(
        organisation_id=lottery.organisation_id, program=program
    )
    kept.codes = {heading: code for heading, code in {**kept.codes, **codes}.items() if code}
    kept.tax_rate = tax_rate or kept.tax_rate
    kept.save()
    record(lottery, "account_codes", by=by, program=kept.get_program_display())
    return kept
