"""What a licence report says, as plain tables that a page, a PDF and a workbook all print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery import formats
from lottery.lifecycle.reserve import divide_reserve
from lottery.weeks.models import Lottery
from office.bank.reconciling import for_a_report
from office.books.weeks import funding_name, jackpot_reasons
from office.files.sheet import Heading, Kind, Sheet
from office.reports.items import Item
from office.reports.licence import licence_of
from office.reports.period import Period, total
from office.tables.draws import turns_of

# With `key`, `title`, `columns`, `rows`, `bold` (row numbers) and `note`. Days are ISO text.
Section = dict[str, Any]


def figure_names(lottery: Lottery | None = None) -> dict[str, str]:
    return {
        "tickets": _("Tickets"),
        "sales": _("Sales"),
        "funded": funding_name(lottery) if lottery else _("Funded by the organiser"),
        "weekly_prizes": _("Weekly prizes"),
        "other_prizes": _("Other prizes"),
        "jackpot": _("Added to the jackpot"),
        "reserve": _("Added to the reserve"),
        "beneficiary": _("Beneficiaries' share"),
        "prizes_lapsed": _("Prizes forfeited"),
        "expenses": _("Expenses"),
        "net_proceeds": _("Net proceeds"),
        "beneficiary_paid": _("Paid to beneficiaries"),
        "jackpot_won": _("Jackpot won"),
        "prizes_paid": _("Prizes paid"),
        "tax_withheld": _("Tax withheld from prizes"),
        "tax_paid": _("Paid to the tax office"),
        "deposits": _("Deposits"),
        "paid_in": _("Paid in by the organiser"),
        "organiser_cost": _("Shortages and overpaid prizes"),
        "reserve_carried": _("Reserve carried to the next game"),
    }


# Shown even when there is nothing, since a regulator's form asks for them.
_ALWAYS = {"sales", "weekly_prizes", "jackpot", "beneficiary", "expenses", "net_proceeds"}
_ALWAYS |= {"beneficiary_paid", "prizes_paid", "deposits"}


def sections_of(lottery: Lottery, period: Period) -> list[Section]:
    own = period.own
    return [
        _details(lottery, period),
        _summary(lottery, period),
        _owed(period.to_date),
        *_changes(lottery, period),
        _weeks(lottery, [item for item in own if item.money]),
        *_from_the_pot(lottery, own),
        _cards(own),
        _listed("expenses", own),
        _listed("beneficiary_paid", own),
        _listed("deposits", own),
        *(_listed(n, own) for n in ("paid_in", "tax_paid") if any(n in i.figures for i in own)),
        *_bank(lottery, period),
    ]


def as_sheet(section: Section) -> Sheet:
    headings = [Heading(column["label"], Kind(column["kind"])) for column in section["columns"]]
    rows = [
        [
            date.fromisoformat(value) if value and heading.kind == Kind.DAY else value
            for heading, value in zip(headings, row, strict=True)
        ]
        for row in section["rows"]
    ]
    return Sheet(section["title"], headings, rows)


def _section(
    key: str,
    title: str,
    columns: dict[str, Kind],
    rows: Sequence[Sequence[Any]],
    bold: Sequence[int] = (),
    note: str = "",
) -> Section:
    return {
        "key": key,
        "title": title,
        "columns": [{"label": label, "kind": kind.value} for label, kind in columns.items()],
        "rows": [[v.isoformat() if isinstance(v, date) else v for v in row] for row in rows],
        "bold": list(bold),
        "note": note,
        "language": get_language(),
    }


def _details(lottery: Lottery, period: Period) -> Section:
    licence, days = licence_of(lottery), (period.first_day, period.last_day)
    weeks = [item.money for item in period.own if item.money]
    tickets = formats.count(total(period.own)["tickets"], lottery)
    if weeks and all(money.imported for money in weeks):
        tickets = _("Not known")
    elif any(money.imported for money in weeks):
        tickets = _("%s, without the weeks that were brought in") % tickets
    facts = {
        _("Licensee"): lottery.organisation.name,
        _("Lottery"): lottery.name,
        _("Licence number"): lottery.licence_number,
        _("Licence expires"): licence.expires_on and formats.day(licence.expires_on, lottery),
        _("Limit on all prizes"): licence.prize_limit
        and formats.money(licence.prize_limit, lottery),
        _("Place"): lottery.place,
        _("Period"): " – ".join(formats.day(day, lottery) for day in days),
        _("Draws"): str(len(weeks)),
        _("Tickets sold"): tickets,
        _("Currency"): lottery.currency_code,
        _("Journal's head"): lottery.head,
    }
    rows = [(name, value) for name, value in facts.items() if value]
    return _section("details", _("Details"), {_("Item"): Kind.TEXT, _("Detail"): Kind.TEXT}, rows)


def _with_net(sums: Counter[str]) -> Counter[str]:
    sums["net_proceeds"] = sums["beneficiary"] + sums["prizes_lapsed"] - sums["expenses"]
    return sums


def _summary(lottery: Lottery, period: Period) -> Section:
    sums = {_("This period"): _with_net(total(period.own))}
    if period.changes:
        sums[_("Corrections")] = _with_net(total(period.changes))
    sums[_("To date")] = _with_net(total(period.to_date))
    names = figure_names(lottery)
    shown = [n for n in names if n in _ALWAYS or any(column[n] for column in sums.values())]
    shown = [name for name in shown if name != "tickets"]
    return _section(
        "summary",
        _("Summary"),
        {_("Item"): Kind.TEXT} | dict.fromkeys(sums, Kind.MONEY),
        [[names[name], *(column[name] for column in sums.values())] for name in shown],
        bold=[shown.index("sales"), shown.index("net_proceeds")],
        note=_(
            "A week counts on the day of its draw. Net proceeds are the beneficiaries' share, plus"
            " forfeited prizes, less expenses."
        ),
    )


def _owed(items: list[Item]) -> Section:
    sums = _with_net(total(items))
    proceeds = sums["net_proceeds"] - sums["beneficiary_paid"]
    ended = bool(sums["jackpot_won"]) or any(item.key == "cancellation" for item in items)
    uncarried = sums["reserve"] - sums["reserve_carried"]
    reserve = divide_reserve(uncarried, proceeds=proceeds, ended=ended)
    reserves = {
        _("Reserve spent on expenses and payments"): reserve.spent,
        _("Reserve made up by the organiser"): reserve.short,
    }
    awarded = sums["weekly_prizes"] + sums["other_prizes"] + sums["jackpot_won"]
    jackpot = sums["jackpot"] - sums["jackpot_won"]
    tax = sums["tax_withheld"] - sums["tax_paid"]
    weeks = [item.money for item in items if item.money]
    theirs = weeks[-1].never_a_prize(jackpot) if weeks else 0
    rows = [
        (_("Jackpot owed"), jackpot),
        *([(_("Of that, the beneficiaries' part when it is won"), theirs)] if theirs else []),
        (_("Prizes won and not yet paid"), awarded - sums["prizes_paid"] - sums["prizes_lapsed"]),
        *([(_("Tax withheld and not yet paid"), tax)] if sums["tax_withheld"] or tax else []),
        (_("Net proceeds not yet paid"), proceeds + reserve.spent),
        *([(_("Reserve"), reserve.left)] if sums["reserve"] else []),
        *((name, amount) for name, amount in reserves.items() if amount),
        (_("All prizes so far, with the jackpot"), awarded + jackpot - theirs),
    ]
    columns = {_("Item"): Kind.TEXT, _("Amount"): Kind.MONEY}
    return _section("owed", _("At the end of the period"), columns, rows, bold=[0])


def _changes(lottery: Lottery, period: Period) -> Iterator[Section]:
    names, rows = figure_names(lottery), list[list[Any]]()
    for change in period.changes:
        was, now = change.was, change.now
        unfiled = _("Brought in") if now.brought_in else _("Not reported")
        for name, amount in change.figures.items():
            spell = formats.count if name == "tickets" else formats.money
            before = spell(was.figures.get(name, 0), lottery) if was else unfiled
            after = spell(now.figures.get(name, 0), lottery)
            money = None if name == "tickets" else amount
            rows.append([now.shown_day, now.what, names[name], before, after, money])
        if was and was.draw != now.draw:
            rows.append(
                [now.shown_day, now.what, _("Ticket / envelope / card"), was.draw, now.draw, None]
            )
        if was and change.is_redated:
            days = [formats.day(item.day, lottery) for item in (was, now)]
            rows.append([now.day, now.what, _("Draw night"), *days, None])
    if rows:
        words = dict.fromkeys([_("What"), _("Figure"), _("As filed"), _("Now")], Kind.TEXT)
        columns = {_("Day"): Kind.DAY} | words | {_("Change"): Kind.MONEY}
        yield _section("corrections", _("Corrections to earlier reports"), columns, rows)


def _weeks(lottery: Lottery, items: list[Item]) -> Section:
    sums, names = total(items), figure_names(lottery)
    usual = ("sales", "weekly_prizes", "jackpot", "beneficiary")
    every = (
        "sales",
        "funded",
        "weekly_prizes",
        "other_prizes",
        "jackpot",
        "reserve",
        "beneficiary",
    )
    shown = [n for n in every if n in usual or any(item.figures[n] for item in items)]
    columns = {_("Week"): Kind.TEXT, _("Day"): Kind.DAY, names["tickets"]: Kind.COUNT}
    columns |= {names[name]: Kind.MONEY for name in shown}
    rows: list[list[Any]] = [
        [
            i.what,
            i.shown_day,
            None if i.brought_in else i.figures["tickets"],
            *map(i.figures.get, shown),
        ]
        for i in items
    ]
    tickets = None if any(item.brought_in for item in items) else sums["tickets"]
    rows += [[_("Total"), None, tickets, *(sums[name] for name in shown)]] if rows else []
    return _section("weeks", _("Draws"), columns, rows, bold=[len(items)])


def _from_the_pot(lottery: Lottery, items: list[Item]) -> Iterator[Section]:
    """Why a week can add less than its share to the jackpot, or less than nothing."""
    reasons = jackpot_reasons(lottery, [item.money for item in items if item.money])
    rows = [(r.words, -r.amount) for r in reasons if r.code in ("cards", "lagged", "kept", "given")]
    if rows:
        columns = {_("Item"): Kind.TEXT, _("Amount"): Kind.MONEY}
        note = _("What was added to the jackpot is shown after these.")
        yield _section("from_jackpot", _("Taken from the jackpot"), columns, rows, note=note)


def _cards(items: list[Item]) -> Section:
    """It names no winner, because a filed report can't be erased."""
    columns = {_("Week"): Kind.NUMBER, _("Day"): Kind.DAY, _("Ticket"): Kind.TEXT}
    columns |= {_("Envelope"): Kind.NUMBER, _("Card"): Kind.TEXT, _("Outcome"): Kind.TEXT}
    columns |= {_("Prizes"): Kind.MONEY}
    keys = ("week", "day", "ticket", "envelope", "card", "outcome", "prizes")
    turns = [turn for item in items if item.money for turn in turns_of(item.money)]
    return _section("cards", _("Card log"), columns, [[turn[k] for k in keys] for turn in turns])


def _listed(name: str, items: list[Item]) -> Section:
    items = [item for item in items if name in item.figures]
    words = dict.fromkeys([_("What"), _("Paid to"), _("Reference")], Kind.TEXT)
    rows: list[list[Any]] = [[i.day, i.what, i.party, i.reference, i.figures[name]] for i in items]
    rows += [[None, _("Total"), "", "", total(items)[name]]] if rows else []
    columns = {_("Day"): Kind.DAY} | words | {_("Amount"): Kind.MONEY}
    return _section(name, figure_names()[name], columns, rows, bold=[len(items)])


def _bank(lottery: Lottery, period: Period) -> Iterator[Section]:
    """It has none of the bank's text, because a filed report can't be erased.

    Nor does it name or itemise other lotteries, which are no concern of this one's regulator.
    """
    if not (now := for_a_report(lottery, period.last_day)):
        return
    day, figures = formats.day(now.day, lottery), [*now.figures_for(lottery), *now.causes]
    note = _("%(account)s, at the end of %(day)s.") % {"account": now.account.name, "day": day}
    if now.causes:
        note += " " + _("The rows after the difference say what it is.")
    yield _section(
        "bank",
        _("Bank reconciliation"),
        {_("Item"): Kind.TEXT, _("Amount"): Kind.MONEY},
        [(figure.words, figure.amount) for figure in figures],
        bold=[place for place, figure in enumerate(figures) if figure.is_total],
        note=" ".join([note, *now.warnings]),
    )
    columns = {_("Day"): Kind.DAY, _("What"): Kind.TEXT, _("Amount"): Kind.MONEY}
    booked = [(x.day, x.what, x.amount) for x in now.on_the_way if x.lottery == lottery]
    unlisted = now.number_on_the_way - len(now.on_the_way)
    if others := [x.amount for x in now.on_the_way if x.lottery != lottery]:
        booked.append((now.day, _("The account's other lotteries"), sum(others)))
    lines = [
        (x.day, _("Entered later") if x.match_id else _("Line %d") % x.pk, x.amount)
        for x in now.lines
    ]
    for key, title, rows, count in (
        ("not_at_bank", _("In the books, not yet at the bank"), booked, len(booked) + unlisted),
        ("not_in_books", _("At the bank, not yet in the books"), lines, now.line_count),
    ):
        more = _("These are %(shown)s of %(total)s.") % {"shown": len(rows), "total": count}
        if rows:
            yield _section(key, title, columns, rows, note=more * (count > len(rows)))


def without_the_bank(sections: list[Section]) -> list[Section]:
    """For a reader to whom the account isn't open."""
    kept = [each for each in sections if each["key"] not in ("bank", "not_at_bank", "not_in_books")]
    if len(kept) == len(sections):
        return kept
    why = _("This bank account also serves a lottery that isn't yours. Ask a manager.")
    columns = {_("Item"): Kind.TEXT, _("Detail"): Kind.TEXT}
    rows = [(_("Left out of this copy"), why)]
    return [*kept, _section("bank", _("Bank reconciliation"), columns, rows)]
