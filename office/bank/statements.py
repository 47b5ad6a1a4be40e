"""Bringing in a bank statement, and taking one out again."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import Conflict, NotFound
from lottery.weeks.models import Lottery
from office.bank.accounts import account_held, account_of, accounts_for, choose_account
from office.bank.columns import WORDS, find_table, layout_of, settle
from office.bank.files import Choices, File, Read, check_lines
from office.bank.items import collect
from office.bank.matches import take_apart
from office.bank.models import BankAccount, BankLine, Match, MatchKind, Statement
from office.bank.ofx import is_ofx, read_ofx
from office.bank.overlap import already_held
from office.bank.references import orders_named
from office.bank.rows import read_table
from office.sheets.columns import Table, folded
from office.sheets.sheet import read_sheets

# A bank dates a weekend's payments on the next working day.
DAYS_AHEAD = 7
_TAKEN_OUT = r"\b(fees?|charges?|frais|withdrawals?|retraits?)\b"
ON_STATEMENT = BankLine.statements.through


@dataclass
class Upload:
    """A file, with its table if it isn't OFX."""

    data: bytes
    table: Table | None


@dataclass
class Outcome:
    file: File
    # For each of the file's lines, the one that an earlier statement brought.
    held: list[BankLine | None]
    # What a person should check before they agree.
    doubts: list[str] = field(default_factory=list)
    statement: Statement | None = None

    @property
    def new(self) -> list[Read]:
        return [line for line, old in zip(self.file.lines, self.held, strict=True) if not old]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii([self.new, self.file.closing]).encode()).hexdigest()

    @property
    def repeated(self) -> int:
        return sum(map(bool, self.held))

    @property
    def money_in(self) -> int:
        return sum(line.amount for line in self.new if line.amount > 0)

    @property
    def money_out(self) -> int:
        return -sum(line.amount for line in self.new if line.amount < 0)


def open_file(lottery: Lottery, data: bytes, columns: Mapping[str, str] = {}) -> Upload:
    """`columns` gives meanings by heading, or as "column 3"."""
    if is_ofx(data):
        return Upload(data, None)
    table = find_table(read_sheets(data, WORDS.most_rows))
    settle(table, lottery.currency, _remembered(lottery, table).get("columns", {}), columns)
    return Upload(data, table)


def _remembered(lottery: Lottery, table: Table) -> dict[str, dict[str, str]]:
    account = account_of(lottery)
    return dict(account.layouts.get(layout_of(table), {})) if account else {}


def import_statement(
    *,
    lottery: Lottery,
    upload: Upload,
    by: Actor,
    date_order: str = "",
    number: str = "",
    dry_run: bool = False,
) -> Outcome:
    """An organisation's first statement makes its account. `number` picks one of a file's."""
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    account = account_of(lottery)
    file = _read(lottery, account, upload, date_order, number)
    is_first = not accounts_for(lottery).exists()
    if dry_run and is_first:
        return Outcome(file, [None] * len(file.lines), list(_doubts_of_signs(file)))
    with transaction.atomic():
        if is_first:
            _open_account(lottery, by)
        with account_held(lottery, by) as account:
            outcome = _compare(lottery, account, file)
            if not dry_run:
                _keep(lottery, account, upload, outcome, by)
            return outcome


def _open_account(lottery: Lottery, by: Actor) -> None:
    # Two first uploads at once make one account.
    Organisation.objects.select_for_update(no_key=True).get(pk=lottery.organisation_id)
    if not accounts_for(lottery).exists():
        choose_account(lottery=lottery, by=by)


def _read(
    lottery: Lottery, account: BankAccount | None, upload: Upload, date_order: str, number: str
) -> File:
    table, today = upload.table, lottery.today()
    choices = Choices(
        currency=lottery.currency,
        today=today,
        date_order=date_order,
        usual_order=str(_remembered(lottery, table).get("dates", "")) if table else "",
        number=number,
        usual_number=account.number if account else "",
    )
    file = read_table(table, choices) if table else read_ofx(upload.data, choices)
    ahead = [line for line in file.lines if line.day > today + timedelta(DAYS_AHEAD)]
    words = _("Row %(row)d: %(day)s is still to come.")
    check_lines(
        file.lines, [words % {"row": x.row, "day": formats.day(x.day, lottery)} for x in ahead]
    )
    return file


def _compare(lottery: Lottery, account: BankAccount, file: File) -> Outcome:
    days = file.first_day, file.last_day
    start = account.matches.filter(kind=MatchKind.START).first()
    if start and file.first_day <= start.last_day:
        detail = _(
            "This statement goes back before the starting point, %s. Download it from the day"
            " after, or undo the starting point first."
        )
        raise Conflict("before_start", detail % formats.day(start.last_day, lottery), field="file")
    held = list(account.lines.filter(day__range=days).order_by("pk"))
    near = account.statements.filter(first_day__lte=days[1], last_day__gte=days[0])
    outcome = Outcome(file, already_held(file, held, list(near)))
    outcome.doubts = [*_doubts_of_signs(file), *_doubts(lottery, account, outcome, held)]
    return outcome


def _doubts_of_signs(file: File) -> Iterator[str]:
    """Where no balance proves which way the money went."""
    taken = [x for x in file.lines if re.search(_TAKEN_OUT, folded(x.text))]
    if taken and all(line.amount > 0 and line.balance is None for line in taken):
        words = _("Row %d looks like money out, and was read as money in. Check the columns.")
        yield words % taken[0].row


def _doubts(
    lottery: Lottery, account: BankAccount, outcome: Outcome, held: list[BankLine]
) -> Iterator[str]:
    file, money = outcome.file, partial(formats.money, venue=lottery)
    if account.number and file.number not in ("", account.number):
        words = _("This account ends in %(theirs)s. Earlier statements were for %(ours)s.")
        yield words % {"theirs": file.number, "ours": account.number}
    found = set(outcome.held)
    if lacking := [x for x in held if x not in found and file.first_day < x.day < file.last_day]:
        words = _(
            "Earlier statements have lines on these days that this one lacks: %d. Is it for"
            " another account, or are its columns or dates misread?"
        )
        yield words % len(lacking)
    last = account.statements.order_by("last_day", "pk").last()
    if last and last.last_day < file.first_day and None not in (last.closing, file.opening):
        sums = {"opening": money(file.opening or 0), "closing": money(last.closing or 0)}
        if last.closing != file.opening:
            words = _(
                "It opens at %(opening)s, and the last statement closed at %(closing)s. Some days"
                " between them may be missing."
            )
            yield words % sums


def _keep(
    lottery: Lottery, account: BankAccount, upload: Upload, outcome: Outcome, by: Actor
) -> None:
    file, new = outcome.file, outcome.new
    if upload.table:
        # A column that was empty this time has still to show what it holds.
        shown = [column for column in upload.table.every_column if column.values]
        if all(line.amount > 0 for line in file.lines):
            # So has one that says "credit" all the way down.
            shown = [c for c in shown if c.meaning == "direction" or "direction" not in c.suggested]
        columns = {column.name: column.meaning for column in shown}
        before = account.layouts.get(file.layout, {})
        account.layouts[file.layout] = {
            "columns": before.get("columns", {}) | columns,
            "dates": file.date_order or before.get("dates", ""),
        }
    account.number = account.number or file.number
    account.save()
    facts = {
        name: getattr(file, name)
        for name in ("first_day", "last_day", "opening", "closing", "layout")
    }
    if not new and (same := account.statements.filter(**facts).first()):
        outcome.statement = same
        return
    outcome.statement = statement = account.statements.create(
        added=len(new), repeated=outcome.repeated, user_id=by.user_id, **facts
    )
    lines = BankLine.objects.bulk_create(
        BankLine(
            account=account,
            day=line.day,
            amount=line.amount,
            description=line.text,
            mark=line.mark,
            orders=orders,
        )
        for line, orders in zip(new, orders_named(lottery, new), strict=True)
    )
    statement.lines.add(*lines, *filter(None, outcome.held))
    first, last = file.first_day, file.last_day
    record(lottery, "statement_imported", by=by, first=first, last=last, added=len(new))


def find_statement(lottery: Lottery, statement_id: int) -> Statement:
    ours = Statement.objects.filter(account__bankings__lottery=lottery)
    if statement := ours.filter(pk=statement_id).first():
        return statement
    raise NotFound(_("There is no such statement, or it has been undone already."))


def own_lines(statement: Statement) -> QuerySet[BankLine]:
    """Those that no other statement has."""
    others = ON_STATEMENT.objects.filter(bankline=OuterRef("pk")).exclude(statement=statement)
    return statement.lines.filter(~Exists(others))


def matches_on(statement: Statement) -> QuerySet[Match]:
    """Those that go if it does. The starting point stands on the first statement."""
    account = statement.account
    matches = account.matches.filter(pk__in=own_lines(statement).values("match"))
    rest = account.statements.exclude(pk=statement.pk)
    if rest.filter(first_day__lte=statement.first_day).exists():
        return matches
    return matches | account.matches.filter(kind=MatchKind.START)


def undo_statement(*, lottery: Lottery, statement_id: int, reason: str, by: Actor) -> None:
    """Its matches go too, and the entries that they made. Payments for orders stay."""
    find_statement(lottery, statement_id)
    with account_held(lottery, by) as account:
        statement = find_statement(lottery, statement_id)
        collect(account)
        matches = list(matches_on(statement).values_list("pk", flat=True))
        lines = list(own_lines(statement).values_list("pk", flat=True))
        BankLine.objects.filter(pk__in=lines).delete()
        first, last = statement.first_day, statement.last_day
        statement.delete()
        # A wrong file mustn't teach the next one its columns or its number.
        if not account.statements.filter(layout=statement.layout).exists():
            account.layouts.pop(statement.layout, None)
        account.number *= account.statements.exists()
        account.save()
        take_apart(matches, reason, by)
        record(lottery, "statement_undone", by=by, first=first, last=last, reason=reason)
