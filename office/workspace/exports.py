"""One table as a file, or all of a lottery's records at one moment."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse

from draws.timestamps.api import timestamps_text
from lottery.accounts.actor import Reach
from lottery.journal.store import proof_text
from lottery.weeks.models import Lottery
from office.books.reading import one_moment
from office.files.csv_file import write_csv
from office.files.download import download
from office.files.sheet import ROWS_AT_ONCE, Sheet
from office.files.workbook import write_workbook
from office.reports import printing
from office.tables.catalogue import tables_for
from office.tables.log import LOG
from office.tables.table import Filters, Table

# Called between batches of rows. It raises to stop the work.
Check = Callable[[], object]


def file_name(lottery: Lottery, table: Table | None, extension: str) -> str:
    return f"{lottery.slug}{f'-{table.name}' if table else ''}-{lottery.today()}.{extension}"


def table_file(lottery: Lottery, table: Table, filters: Filters, extension: str) -> FileResponse:
    name = file_name(lottery, table, extension)
    return download(name, lambda out: write_table(out, lottery, table, filters, extension))


def full_export(lottery: Lottery, extension: str) -> FileResponse:
    name = file_name(lottery, None, extension)
    return download(name, lambda out: write_everything(out, lottery, extension))


def write_table(
    out: IO[bytes],
    lottery: Lottery,
    table: Table,
    filters: Filters,
    extension: str,
    check: Check = lambda: None,
) -> None:
    with one_moment(lottery), _sheet(lottery, table, filters, extension, check) as sheet:
        if extension == "csv":
            write_csv(out, sheet, lottery.currency)
        else:
            write_workbook(out, [sheet], lottery.currency)


def write_everything(
    out: IO[bytes],
    lottery: Lottery,
    extension: str = "zip",
    check: Check = lambda: None,
    reach: Reach = None,
) -> None:
    """A zip of CSV files with the proof, the rules and the filed reports, or one workbook."""
    with one_moment(lottery), ExitStack() as stack:
        sheets = {
            table.name: stack.enter_context(_sheet(lottery, table, {}, extension, check))
            for table in tables_for(lottery, reach)
            # The log only repeats the actions and the sales.
            if table.name != LOG.name
        }
        if extension == "xlsx":
            write_workbook(out, sheets.values(), lottery.currency)
            return
        with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as bundle:
            for name, sheet in sheets.items():
                with bundle.open(f"{name}.csv", "w", force_zip64=True) as part:
                    write_csv(part, sheet, lottery.currency)
            bundle.writestr("proof.json", proof_text(lottery))
            bundle.writestr("timestamps.json", timestamps_text(lottery))
            for n, rule_set in enumerate(lottery.rule_sets.order_by("pk"), 1):
                bundle.writestr(f"rules/{n}-from-week-{rule_set.from_week}.json", rule_set.text)
            for report in lottery.reports.order_by("number").iterator(1):
                with bundle.open(f"reports/{printing.filename(report, 'xlsx')}", "w") as part:
                    printing.write_xlsx(part, printing.copy_for(reach, report))


@contextmanager
def _sheet(
    lottery: Lottery, table: Table, filters: Filters, extension: str, check: Check
) -> Iterator[Sheet]:
    def checked(rows: Iterator[Any]) -> Iterator[list[Any]]:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            check()
            yield batch

    with table.sheet(lottery, filters, typed=extension == "xlsx") as sheet:
        yield sheet._replace(rows=chain.from_iterable(checked(iter(sheet.rows))))
