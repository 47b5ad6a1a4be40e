"""One table as a file, or all of a lottery's records at one moment."""

from contextlib import ExitStack
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse

from lottery.journal.store import proof_text
from lottery.weeks.models import Lottery
from office.books.reading import one_moment
from office.files.csv_file import write_csv
from office.files.download import download
from office.files.workbook import write_workbook
from office.reports import printing
from office.tables.catalogue import TABLES
from office.tables.log import LOG
from office.tables.table import Filters, Table

# The log only repeats the actions and the sales.
_EVERYTHING = [table for table in TABLES if table is not LOG]


def table_file(lottery: Lottery, table: Table, filters: Filters, extension: str) -> FileResponse:
    def write(out: IO[bytes]) -> None:
        with one_moment(lottery), table.sheet(lottery, filters, extension == "xlsx") as sheet:
            if extension == "csv":
                write_csv(out, sheet, lottery.currency)
            else:
                write_workbook(out, [sheet], lottery.currency)

    return download(f"{lottery.slug}-{table.name}-{lottery.today()}.{extension}", write)


def full_export(lottery: Lottery, extension: str) -> FileResponse:
    name = f"{lottery.slug}-{lottery.today()}.{extension}"
    return download(name, lambda out: write_everything(out, lottery, extension))


def write_everything(out: IO[bytes], lottery: Lottery, extension: str = "zip") -> None:
    """A zip of CSV files with the proof, the rules and the filed reports, or one workbook."""
    with one_moment(lottery):
        if extension == "xlsx":
            with ExitStack() as stack:
                sheets = [stack.enter_context(t.sheet(lottery, {}, True)) for t in _EVERYTHING]
                write_workbook(out, sheets, lottery.currency)
            return
        with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as bundle:
            for table in _EVERYTHING:
                with (
                    table.sheet(lottery, {}) as sheet,
                    bundle.open(f"{table.name}.csv", "w", force_zip64=True) as part,
                ):
                    write_csv(part, sheet, lottery.currency)
            bundle.writestr("proof.json", proof_text(lottery))
            for n, rule_set in enumerate(lottery.rule_sets.order_by("pk"), 1):
                bundle.writestr(f"rules/{n}-from-week-{rule_set.from_week}.json", rule_set.text)
            for report in lottery.reports.order_by("number").iterator(1):
                with bundle.open(f"reports/{printing.filename(report, 'xlsx')}", "w") as part:
                    printing.write_xlsx(part, report)
