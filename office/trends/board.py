"""One sheet for the board. Every part has a fixed place, so that it never runs to a second."""

from collections.abc import Iterator

from django.http import FileResponse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery import formats
from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from lottery.pdf.document import Document, usual_paper
from lottery.weeks.models import Lottery
from office.audit.services import latest_audit
from office.books.position import position, verdict
from office.books.reading import one_moment
from office.counts.slices import Slice, Way, leading
from office.files.download import download
from office.trends.summary import Summary, summarise

MARGIN, GUTTER = 16, 10
MOST_BARS, MOST_WEEKS, MOST_LABELS = 5, 104, 26
BAR, GREY, RULE = (31, 105, 74), 95, 200


def board_file(lottery: Lottery) -> FileResponse:
    with one_moment(lottery):
        summary = summarise(lottery)
        sheet = _Sheet(lottery)
        sheet.head()
        sheet.figures(summary)
        sheet.weeks(summary)
        ways = (Way.CHANNEL, Way.BUNDLE, Way.OUTLET, Way.LINK)
        for n, way in enumerate(way for way in ways if summary.sales_by[way]):
            sheet.bars(str(way.label), summary.sales_by[way], column=n % 2, top=132 + n // 2 * 44)
        sheet.notes(list(_notes(lottery, summary)))
    name = f"{lottery.slug}-board-{lottery.today()}.pdf"
    return download(name, lambda out: out.write(sheet.output()))


def _notes(lottery: Lottery, summary: Summary) -> Iterator[str]:
    if pace := summary.pace:
        words = _("Week %(week)d has sold %(sales)s, against %(then)s at this point last week.")
        sales, then = (formats.money(each, lottery) for each in (pace.sales, pace.by_this_point))
        yield words % {"week": pace.week, "sales": sales, "then": then}
    if summary.buyers:
        words = _(
            "Buyers who gave a contact in week %(week)d: %(new)d new, %(returning)d returning."
        )
        yield words % summary.buyers[-1]._asdict()
    if summary.brought_in:
        words = _("%s was brought in from earlier records, and is only in the weekly totals.")
        yield words % formats.money(summary.brought_in, lottery)
    held = position(lottery)
    yield f"{_('By the books:')} {verdict(held.against(held.bank, held.cash), lottery)}"
    if (audit := latest_audit(lottery)) is None:
        yield _("Not audited yet") + "."
    elif audit.findings:
        yield _("The last audit failed") + "."
    else:
        yield _("The audit passed on %(when)s") % {"when": formats.day(audit.at, lottery)} + "."


class _Sheet(Document):
    def __init__(self, lottery: Lottery) -> None:
        super().__init__(_("Summary for the board"), usual_paper(lottery.locale))
        self.lottery = lottery
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(False)
        self.add_page()
        self.set_fill_color(*BAR)
        self.set_draw_color(RULE)

    def put(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        points: float = 9,
        *,
        align: str = "L",
        bold: bool = False,
        grey: bool = False,
    ) -> None:
        """One line. What is too long gets smaller, and is then cut short."""
        for share in (1, 0.9, 0.8, 0.7):
            self.use(points * share, bold=bold)
            if self.get_string_width(text) <= width:
                break
        while len(text) > 1 and self.get_string_width(text) > width:
            text = text[:-2] + "…"
        self.set_text_color(GREY if grey else 0)
        self.set_xy(x - self.c_margin, y)
        self.cell(width + 2 * self.c_margin, points / 2, text, align=align)

    def money(self, minor: int) -> str:
        return formats.money(minor, self.lottery)

    def head(self) -> None:
        lottery, organisation = self.lottery, self.lottery.organisation
        marks = [
            _("Summary for the board"),
            formats.day(lottery.today(), lottery),
            *[lottery.get_status_display()] * (lottery.status != "running"),
            *[_("Sample data")] * organisation.is_demo,
            *[_("Practice night")] * lottery.is_practice,
            *[_("Machine-translated.")] * (get_language() != "en"),
        ]
        self.put(lottery.name, MARGIN, 13, self.epw, 20, bold=True)
        self.put(" · ".join([*marks, organisation.name]), MARGIN, 23, self.epw, 10, grey=True)
        self.line(MARGIN, 31, MARGIN + self.epw, 31)

    def figures(self, summary: Summary) -> None:
        books = summary.books
        spent = balances(self.lottery, Account.EXPENSES, Account.BENEFICIARY_PAID)
        figures = {
            _("Raised, before expenses"): books.beneficiary,
            _("Sales"): books.sales,
            _("Jackpot"): books.jackpot,
            **{str(account.label): amount for account, amount in spent.items()},
            _("Weekly and other prizes"): books.weekly_prizes + books.other_prizes,
        }
        width = self.epw / 3
        for n, (label, amount) in enumerate(figures.items()):
            x, y = MARGIN + n % 3 * width, 35 + n // 3 * 18
            self.put(label, x, y, width - 4, grey=True)
            self.put(self.money(amount), x, y + 4.5, width - 4, 19 if n < 3 else 13, bold=True)

    def weeks(self, summary: Summary) -> None:
        weeks, top, foot = summary.weeks[-MOST_WEEKS:], 84, 121
        self.put(_("Sales by week"), MARGIN, 72, self.epw, 11, bold=True)
        most, left = max([0, *(week.sales for week in weeks)]), MARGIN + 22
        for share in (0, 0.5, 1) if most else (0,):
            y = foot - share * (foot - top)
            self.line(left, y, MARGIN + self.epw, y)
            self.put(self.money(round(most * share)), MARGIN, y - 2, 20, 8, align="R", grey=True)
        slot = (self.epw - 22) / max(len(weeks), 8)
        every = -(-len(weeks) // MOST_LABELS)
        for n, week in enumerate(weeks):
            if height := (foot - top) * week.sales / (most or 1):
                self.rect(left + slot * (n + 0.15), foot - height, slot * 0.7, height, "F")
            if n % every == 0:
                middle = left + slot * (n + 0.5)
                self.put(str(week.number), middle - 4, foot + 1, 8, 8, align="C", grey=True)

    def bars(self, title: str, found: list[Slice], *, column: int, top: float) -> None:
        width = (self.epw - GUTTER) / 2
        x, shown = MARGIN + column * (width + GUTTER), leading(found, MOST_BARS)
        longest = max(each.amount for each in shown) or 1
        self.put(title, x, top, width, 11, bold=True)
        for n, each in enumerate(shown):
            y = top + 6 + n * 7
            self.put(each.name, x, y, width - 28)
            self.put(self.money(each.amount), x + width - 26, y, 26, align="R")
            if each.amount:
                self.rect(x, y + 4.5, width * each.amount / longest, 1.4, "F")

    def notes(self, sentences: list[str]) -> None:
        self.line(MARGIN, 222, MARGIN + self.epw, 222)
        self.set_xy(MARGIN - self.c_margin, 225)
        self.set_text_color(0)
        self.use(9)
        for sentence in filter(None, [*sentences, self.missing_note()]):
            self.multi_cell(self.epw, 4.5, sentence, align="L", new_x="LEFT", new_y="NEXT")
            self.set_y(self.get_y() + 1)
            self.set_x(MARGIN - self.c_margin)
