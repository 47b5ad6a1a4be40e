"""Writes xlsx directly, because openpyxl needs minutes for a million rows."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import chain, islice
from typing import IO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from lottery.money import Currency
from office.files.sheet import Kind, Sheet, Speller, spelt_rows

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's limits. One row of a sheet holds the headings.
MOST_ROWS = 2**20 - 1
LONGEST_CELL = 32_767

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Excel would read this as an escaped character.
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
# Words with single spaces between them, of which XML and Excel change nothing.
_PLAIN = re.compile(r"[0-9A-Za-z–]++(?: [0-9A-Za-z–]++)*+").fullmatch
_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_DAY = timedelta(days=1)
_WIDTHS = {Kind.TEXT: 22, Kind.MONEY: 14, Kind.DAY: 12, Kind.TIME: 20}

# In the order of the cells' `s`: plain, text, a heading, money, a day and a time.
_STYLES = f"""<styleSheet {_MAIN}><numFmts count="3"><numFmt numFmtId="164" formatCode="%s"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="166" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="6"><xf/>
<xf numFmtId="49" applyNumberFormat="1"/><xf fontId="1" applyFont="1"/>
<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>
<xf numFmtId="166" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FROZEN_HEADINGS = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>'
)


def write_workbook(out: IO[bytes], sheets: Iterable[Sheet], currency: Currency) -> None:
    """A table that is too long for one sheet goes on in the next."""
    titles: list[str] = []
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for sheet in chain.from_iterable(map(_parts, sheets)):
            titles.append(_unused_title(sheet.title, titles))
            with book.open(f"xl/worksheets/sheet{len(titles)}.xml", "w") as part:
                _write_sheet(part, sheet, currency)
        money = ("#,##0." + "0" * currency.digits).rstrip(".")
        book.writestr("xl/styles.xml", _STYLES % money)
        for name, xml in _contents(titles).items():
            book.writestr(name, xml)


def _parts(sheet: Sheet) -> Iterator[Sheet]:
    rows = iter(sheet.rows)
    yield sheet._replace(rows=islice(rows, MOST_ROWS))
    while first := list(islice(rows, 1)):
        yield sheet._replace(rows=chain(first, islice(rows, MOST_ROWS - 1)))


def _unused_title(title: str, used: list[str]) -> str:
    title = re.sub(r"[\[\]:*?/\\]", " ", title)[:27].strip(" '")
    choices = [title, *(f"{title} {n}" for n in range(2, len(used) + 2))]
    return next(choice for choice in choices if choice not in used)


def _texts(texts: list[str], style: int = 1) -> list[str]:
    start = f'<c s="{style}" t="inlineStr"><is><t'
    if _PLAIN(joined := " ".join(texts)) and len(joined) <= LONGEST_CELL:
        return [f"{start}>{text}</t></is></c>" for text in texts]
    texts = [_NOT_XML.sub("\ufffd", text[:LONGEST_CELL]) for text in texts]
    texts = [escape(_LIKE_AN_ESCAPE.sub("_x005F_", text)) for text in texts]
    return [f'{start} xml:space="preserve">{text}</t></is></c>' for text in texts]


def _numbers(numbers: list[int]) -> list[str]:
    return [f"<c><v>{number}</v></c>" for number in numbers]


def _days(days: list[date]) -> list[str]:
    return [f'<c s="4"><v>{(day - _EPOCH.date()).days}</v></c>' for day in days]


def _times(moments: list[datetime]) -> list[str]:
    return [f'<c s="5"><v>{(moment - _EPOCH) / _DAY:.9f}</v></c>' for moment in moments]


def _write_sheet(out: IO[bytes], sheet: Sheet, currency: Currency) -> None:
    spell: dict[Kind, Speller] = {
        Kind.TEXT: _texts,
        Kind.NUMBER: _numbers,
        Kind.COUNT: _numbers,
        Kind.MONEY: lambda sums: [f'<c s="3"><v>{currency.text(n)}</v></c>' for n in sums],
        Kind.DAY: _days,
        Kind.TIME: _times,
    }
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{_width(sheet, n - 1)}" customWidth="1"/>'
        for n in range(1, len(sheet.headings) + 1)
    )
    top = "".join(_texts([heading.label for heading in sheet.headings], style=2))
    start = f"<worksheet {_MAIN}>{_FROZEN_HEADINGS}<cols>{widths}</cols><sheetData>"
    out.write(f"{start}<row>{top}</row>".encode())
    for rows in spelt_rows(sheet, spell, blank="<c/>", between=""):
        out.write(f"<row>{'</row><row>'.join(rows)}</row>".encode())
    out.write(b"</sheetData></worksheet>")


def _width(sheet: Sheet, index: int) -> int:
    heading = sheet.headings[index]
    # A first column of text names its rows, and such names are long.
    usual = 40 if (index, heading.kind) == (0, Kind.TEXT) else _WIDTHS.get(heading.kind, 9)
    return max(usual, len(heading.label) + 2)


def _contents(titles: list[str]) -> dict[str, str]:
    """The parts that list the others."""

    def relations(parts: list[tuple[str, str]]) -> str:
        listed = "".join(
            f'<Relationship Id="rId{n}" Type="{_RELATION}/{kind}" Target="{path}"/>'
            for n, (kind, path) in enumerate(parts, 1)
        )
        return (
            f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'
        )

    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(titles) + 1)]
    parts.append(("styles", "styles.xml"))
    family = CONTENT_TYPE.removesuffix(".sheet")
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{family}.{kind}+xml"/>'
        for kind, path in [*parts, ("sheet.main", "workbook.xml")]
    )
    sheets = "".join(
        f'<sheet name={quoteattr(title)} sheetId="{n}" r:id="rId{n}"/>'
        for n, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels"'
            f' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{types}</Types>"
        ),
        "_rels/.rels": relations([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": relations(parts),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets></workbook>"
        ),
    }
