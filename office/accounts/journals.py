"""A closed month, as each program's import describes its file. Neither program was tried."""

import csv
from collections.abc import Iterator
from io import StringIO

from babel.dates import format_date
from django.http import FileResponse
from django.utils.translation import gettext as _

from lottery.errors import Conflict
from lottery.languages import as_venue
from office.accounts.codes import codes_of, lacking
from office.accounts.models import AccountCodes, Month, Program
from office.files.download import download


def journal_file(month: Month, program: str) -> FileResponse:
    lottery, codes = month.lottery, codes_of(month.lottery, program)
    if missing := lacking(month, codes):
        detail = _("Give your %(program)s account for these first: %(accounts)s.")
        words = {"program": Program(program).label, "accounts": ", ".join(missing)}
        raise Conflict("codes_missing", detail % words)
    # No byte order mark, which an importer may take for part of the first heading.
    with as_venue(lottery.locale):
        rows = _xero(month, codes) if program == Program.XERO else _quickbooks(month, codes)
        csv.writer(text := StringIO()).writerows(rows)
    name = f"{lottery.slug}-{month}-{program}.csv"
    return download(name, lambda out: out.write(text.getvalue().encode()))


def _quickbooks(month: Month, codes: AccountCodes) -> Iterator[list[str]]:
    lottery, money = month.lottery, month.lottery.currency.text
    yield ["JournalNo", "JournalDate", "AccountName", "Debits", "Credits", "Description"]
    day = month.last_day.strftime("%m/%d/%Y" if lottery.locale.endswith("_US") else "%d/%m/%Y")
    for line in month.lines:
        sides = [money(side) if side else "" for side in (line.debit, line.credit)]
        about = f"{line.name} ({lottery.slug} {month})"
        yield [f"CTA{lottery.pk}-{month}", day, codes.codes[line.heading], *sides, about]


def _xero(month: Month, codes: AccountCodes) -> Iterator[list[str]]:
    lottery, day = month.lottery, format_date(month.last_day, "dd MMM y", locale="en_US")
    tracking = [f"Tracking{part}{n}" for n in (1, 2) for part in ("Name", "Option")]
    yield ["*Narration", "*Date", "Description", "*AccountCode", "*TaxRate", "*Amount", *tracking]
    for line in month.lines:
        amount = lottery.currency.text(line.debit - line.credit)
        account = [codes.codes[line.heading], codes.tax_rate]
        yield [f"Chase the Ace {lottery.slug} {month}", day, line.name, *account, amount, *[""] * 4]
