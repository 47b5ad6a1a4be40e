"""A licence report as a page's tables, a PDF or a workbook."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import IO, Any, TypeVar, cast

from django.http import FileResponse
from django.utils import translation
from django.utils.translation import gettext as _
from fpdf.fonts import FontFace

from lottery import formats
from lottery.accounts.actor import Reach
from lottery.pdf.document import Document, usual_paper
from office.bank.accounts import is_out_of_reach
from office.files.download import download
from office.files.sheet import Heading, Kind, Sheet
from office.files.workbook import write_workbook
from office.reports.models import Report
from office.reports.sections import as_sheet, without_the_bank
from office.tables.showing import NUMERIC, Cell, spell

MARGIN = 16
SIGNATURES_HEIGHT = 62

Work = TypeVar("Work", bound=Callable[..., Any])


@dataclass(frozen=True)
class Printed:
    key: str
    title: str
    note: str
    headings: list[Cell]
    # Each with whether it is bold.
    rows: list[tuple[list[Cell], bool]]


def _in_its_language(work: Work) -> Work:
    """A filed report reads the same for everyone. The report is the last argument."""

    @wraps(work)
    def worded(*arguments: Any, **named: Any) -> Any:
        with translation.override((named.get("report") or arguments[-1]).language):
            return work(*arguments, **named)

    return cast(Work, worded)


@_in_its_language
def copy_for(reach: Reach, report: Report) -> Report:
    """What limited staff may read of it."""
    if is_out_of_reach(report.lottery, reach):
        report.sections = without_the_bank(report.sections)
    return report


@_in_its_language
def title_of(report: Report) -> str:
    return _("Licence report %d") % report.number if report.number else _("Draft licence report")


@_in_its_language
def standing_of(report: Report) -> str:
    words = _("Filed on %s.") if report.number else _("Not filed. As the books stood on %s.")
    standing = words % formats.day(report.at, report.lottery)
    return standing if report.language == "en" else f"{standing} {_('Machine-translated.')}"


@_in_its_language
def printed(report: Report) -> list[Printed]:
    tables = []
    for section in report.sections:
        sheet = as_sheet(section)
        headings = [Cell(each.label, each.label, each.kind in NUMERIC) for each in sheet.headings]
        rows = [
            [
                Cell(each.label, spell(each, value, report.lottery), each.kind in NUMERIC)
                for each, value in zip(sheet.headings, row, strict=True)
            ]
            for row in sheet.rows
        ]
        marked = [(row, n in section["bold"]) for n, row in enumerate(rows)]
        tables.append(Printed(section["key"], sheet.title, section["note"], headings, marked))
    return tables


def filename(report: Report, extension: str) -> str:
    which = report.number or f"draft-{report.first_day}-to-{report.last_day}"
    return f"{report.lottery.slug}-licence-report-{which}.{extension}"


def report_file(report: Report, extension: str) -> FileResponse:
    write = write_pdf if extension == "pdf" else write_xlsx
    return download(filename(report, extension), lambda out: write(out, report))


def _declaration() -> str:
    return _("We have checked this report against the lottery's records, and it is correct.")


def _blanks() -> list[str]:
    return [_("Name"), _("Position"), _("Signature"), _("Date")]


@_in_its_language
def write_xlsx(out: IO[bytes], report: Report) -> None:
    details, *sheets = map(as_sheet, report.sections)
    details = details._replace(rows=[(title_of(report), standing_of(report)), *details.rows])
    lines = [(), *([["_" * 20] * 4, ()] * 2), (_declaration(),)]
    rows = [[*line, *[""] * (4 - len(line))] for line in lines]
    signatures = Sheet(_("Signatures"), [Heading(label, Kind.TEXT) for label in _blanks()], rows)
    write_workbook(out, [details, *sheets, signatures], report.lottery.currency)


class _Pages(Document):
    foot = ""

    def footer(self) -> None:
        self.set_y(-12)
        self.use(8)
        self.cell(self.epw - 25, 4, self.foot)
        self.cell(25, 4, _("Page %d") % self.page_no(), align="R")


@_in_its_language
def write_pdf(out: IO[bytes], report: Report) -> None:
    pdf = _Pages(title_of(report), usual_paper(report.lottery.locale))
    pdf.foot = f"{report.lottery.slug} · {title_of(report)} · {standing_of(report)}"
    pdf.set_creation_date(report.at)
    pdf.set_margins(MARGIN, MARGIN)
    pdf.set_auto_page_break(True, MARGIN + 2)
    pdf.add_page()
    pdf.use(20, bold=True)
    pdf.cell(0, 10, title_of(report), new_x="LMARGIN", new_y="NEXT")
    _paragraph(pdf, standing_of(report), 10)
    for table in printed(report):
        _table(pdf, table)
    _signatures(pdf)
    if note := pdf.missing_note():
        _paragraph(pdf, note, 8)
    out.write(pdf.output())


def _paragraph(pdf: Document, text: str, points: int) -> None:
    pdf.use(points)
    pdf.multi_cell(0, points / 2, text, align="L", new_x="LMARGIN", new_y="NEXT")


def _title(pdf: Document, text: str, room: float) -> None:
    if pdf.will_page_break(room):
        pdf.add_page()
    pdf.ln(4)
    pdf.use(12, bold=True)
    pdf.cell(0, 7, text, new_x="LMARGIN", new_y="NEXT")


def _table(pdf: Document, table: Printed) -> None:
    _title(pdf, table.title, 32)
    if not table.rows:
        _paragraph(pdf, _("None in this period."), 9)
        return
    pdf.use(9 if len(table.headings) < 8 else 7)
    pdf.set_draw_color(190)
    headed, bold = table.key not in ("details", "owed"), FontFace(emphasis="BOLD")
    with pdf.table(
        col_widths=_widths(table),
        text_align=["RIGHT" if each.is_number else "LEFT" for each in table.headings],
        borders_layout="HORIZONTAL_LINES",
        first_row_as_headings=headed,
        headings_style=FontFace(emphasis="BOLD", fill_color=236),
        line_height=4,
        padding=(0.7, 1.2),
    ) as grid:
        for cells, is_bold in [*[(table.headings, False)] * headed, *table.rows]:
            grid.row([cell.text for cell in cells], style=bold if is_bold else None)
    if table.note:
        pdf.ln(1)
        _paragraph(pdf, table.note, 8)


def _widths(table: Printed) -> tuple[int, ...]:
    """In characters. Headings and long text wrap, and a figure never does."""
    columns = zip(table.headings, *(cells for cells, _bold in table.rows), strict=True)
    return tuple(
        3 + max(*map(len, heading.text.split()), *(min(len(cell.text), 64) for cell in cells))
        for heading, *cells in columns
    )


def _signatures(pdf: Document) -> None:
    _title(pdf, _("Signatures"), SIGNATURES_HEIGHT)
    _paragraph(pdf, _declaration(), 9)
    pdf.set_draw_color(0)
    pdf.use(8)
    for _signer in range(2):
        pdf.ln(14)
        for label, share in zip(_blanks(), (0.28, 0.2, 0.36, 0.16), strict=True):
            pdf.cell(pdf.epw * share - 4, 5, label, border="T")
            pdf.set_x(pdf.get_x() + 4)
        pdf.ln(5)
