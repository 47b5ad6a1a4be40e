from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import Base64Field, CountField, ReasonBody, Shape, text
from lottery.web.lanes import REPORTS
from office.bank import matches, statements, transfers
from office.bank.accounts import (
    account_of,
    accounts_for,
    choose_account,
    require_account,
    require_in_reach,
)
from office.bank.columns import WORDS
from office.bank.desk import SHOWN, desk_of
from office.bank.models import Match, MatchKind
from office.bank.ofx import LARGEST_OFX
from office.bank.reconciling import keep_reckoning, reckon
from office.books.api import Amount, BooksApi
from office.books.reading import one_moment
from office.sheets.columns import IGNORE
from office.sheets.dates import ORDERS


class Signed(Amount):
    def run_validation(self, data: Any = field.empty) -> Any:
        is_minus = isinstance(data, str) and data.startswith("-")
        amount = super().run_validation(data[1:] if is_minus else data)
        return -amount if is_minus else amount


def _id(**options: Any) -> CountField:
    return CountField(max_value=2**63 - 1, **options)


def _many(child: Any, **options: Any) -> field.ListField:
    return field.ListField(child=child, max_length=matches.MOST_IN_A_MATCH, **options)


class BankApi(BooksApi):
    def check_permissions(self, request: Request) -> None:
        require_in_reach(self.lottery, self.actor.reach)


class BankAccountAnswer(Shape):
    id = field.IntegerField()
    name = field.CharField()


class BankAccounts(Shape):
    account = BankAccountAnswer(allow_null=True)
    choices = BankAccountAnswer(many=True, help_text="The organisation's, in this currency.")


class BankAccountBody(Shape):
    account = _id(required=False, help_text="Without it, a new account is made.")
    name = text(100)


class Account(BankApi):
    @extend_schema(responses=BankAccounts, summary="The lottery's bank account")
    def get(self, request: Request, slug: str) -> Response:
        choices = accounts_for(self.lottery, self.actor)
        found = {"account": account_of(self.lottery), "choices": choices}
        return self.answer(BankAccounts, found)

    @extend_schema(
        request=BankAccountBody, responses=BankAccountAnswer, summary="Choose its bank account"
    )
    def post(self, request: Request, slug: str) -> Response:
        chosen = choose_account(lottery=self.lottery, by=self.actor, **self.body(BankAccountBody))
        return self.answer(BankAccountAnswer, chosen)


class BankLineAnswer(Shape):
    id = field.IntegerField()
    day = field.DateField()
    amount = Amount(help_text="Money out is negative.")
    description = field.CharField()


class BankItem(Shape):
    id = field.CharField()
    lottery = field.CharField(source="lottery.slug")
    kind = field.CharField()
    day = field.DateField()
    amount = Amount()
    reference = field.CharField()


class BankSuggestion(Shape):
    lines = BankLineAnswer(many=True)
    items = BankItem(many=True)
    rest = field.CharField()
    difference = Amount()


class BankTransfer(Shape):
    line = BankLineAnswer()
    verdict = field.ChoiceField(transfers.Verdict.choices)
    orders = field.ListField(child=field.CharField(), source="line.orders")
    owed = Amount()


class BankDesk(Shape):
    together = field.DictField(
        child=field.IntegerField(), help_text="How many transfers have each verdict."
    )
    through = field.IntegerField(allow_null=True)
    apart = BankTransfer(many=True, help_text=f"Each list has the oldest {SHOWN}.")
    suggestions = BankSuggestion(many=True)
    lines = BankLineAnswer(many=True)
    items = BankItem(many=True)
    open_lines = field.IntegerField()


class Desk(BankApi):
    @extend_schema(responses=BankDesk, summary="What has still to be matched with the bank")
    def get(self, request: Request, slug: str) -> Response:
        with one_moment(self.lottery):
            desk = desk_of(require_account(self.lottery))
        shown = {name: getattr(desk, name)[:SHOWN] for name in ("apart", "suggestions", "lines")}
        shown["together"] = {verdict.value: count for verdict, count, _sum in desk.verdicts}
        shown |= {"items": desk.items.items, "open_lines": desk.open_lines, "through": desk.through}
        return self.answer(BankDesk, shown)


class BankStatement(Shape):
    id = field.IntegerField(allow_null=True)
    first_day = field.DateField()
    last_day = field.DateField()
    opening = Amount(allow_null=True)
    closing = Amount(allow_null=True)
    added = field.IntegerField()
    repeated = field.IntegerField()


class BankImport(BankStatement):
    money_in = Amount()
    money_out = Amount()
    notes = field.ListField(child=field.CharField())
    columns = field.DictField(child=field.CharField())


class BankFile(Shape):
    file = Base64Field(help_text="CSV or xlsx of up to 1 MB, or OFX of up to 1.5 MB, in base64.")
    dates = field.ChoiceField(ORDERS, required=False, source="date_order")
    columns = field.DictField(
        child=field.ChoiceField([*WORDS.meanings, IGNORE]),
        required=False,
        help_text="What a column holds, by its heading or as “column 3”.",
    )
    number = text(4, help_text="The account's last digits, if the file has several accounts.")
    dry_run = field.BooleanField(required=False)


class Statements(BankApi):
    write_lane = REPORTS
    secret_answers = True
    longest_text = 2 * LARGEST_OFX

    @extend_schema(responses=BankStatement(many=True), summary="The account's statements")
    def get(self, request: Request, slug: str) -> Response:
        account = account_of(self.lottery)
        held = account.statements.order_by("last_day", "pk") if account else []
        return Response(BankStatement(held, many=True, context={"view": self}).data)

    @extend_schema(
        request=BankFile,
        responses={200: BankImport, 201: BankImport},
        summary="Bring in a bank statement",
    )
    def post(self, request: Request, slug: str) -> Response:
        body = self.body(BankFile)
        upload = statements.open_file(self.lottery, body.pop("file"), body.pop("columns", {}))
        done = statements.import_statement(
            lottery=self.lottery, upload=upload, by=self.actor, **body
        )
        file, columns = done.file, upload.table.every_column if upload.table else []
        answer = {name: getattr(done, name) for name in ("repeated", "money_in", "money_out")}
        answer |= {name: getattr(file, name) for name in ("first_day", "last_day")}
        answer |= {"opening": file.opening, "closing": file.closing, "added": len(done.new)}
        answer |= {"id": done.statement and done.statement.pk, "notes": done.doubts + file.notes}
        answer["columns"] = {column.name: column.meaning for column in columns}
        return self.answer(BankImport, answer, 201 if done.statement else 200)


class UndoStatement(BankApi):
    lane = REPORTS

    @extend_schema(request=ReasonBody, responses={204: None}, summary="Take a statement out")
    def post(self, request: Request, slug: str, statement_id: int) -> Response:
        statements.undo_statement(
            lottery=self.lottery, statement_id=statement_id, by=self.actor, **self.body(ReasonBody)
        )
        return Response(status=204)


class BankMatchBody(Shape):
    lines = _many(_id(), required=False)
    items = _many(field.CharField(max_length=400), required=False)
    rest = field.ChoiceField(matches.Rest.choices, required=False, allow_blank=True)
    note = text(500)
    difference = Signed(required=False, help_text="The lines less the items, as you saw them.")


class BankMatch(Shape):
    id = field.IntegerField()
    kind = field.ChoiceField(MatchKind.choices)
    amount = Amount()
    aside = Amount()
    entries = field.SerializerMethodField(help_text="Those that it recorded, such as a fee.")

    def get_entries(self, match: Match) -> list[int]:
        return list(match.entries.values_list("pk", flat=True))


class Matches(BankApi):
    @extend_schema(
        request=BankMatchBody, responses={201: BankMatch}, summary="Match lines with the books"
    )
    def post(self, request: Request, slug: str) -> Response:
        match = matches.make_match(lottery=self.lottery, by=self.actor, **self.body(BankMatchBody))
        return self.answer(BankMatch, match, 201)


class BankUndoBody(Shape):
    reason = text(500)


class UndoMatch(BankApi):
    @extend_schema(request=BankUndoBody, responses={204: None}, summary="Undo a match")
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        body = self.body(BankUndoBody)
        matches.undo_match(lottery=self.lottery, match_id=match_id, by=self.actor, **body)
        return Response(status=204)


class BankTiming(Shape):
    closing_day = field.ChoiceField(
        transfers.TIMINGS, required=False, help_text="For money dated the day that sales closed."
    )


class BankPress(BankTiming):
    through = _id(required=False, help_text="The last line to take, from `GET bank/`.")


class BankPressed(Shape):
    done = field.DictField(child=field.IntegerField(), help_text="How many had each verdict.")
    refused = field.DictField(child=field.CharField(), help_text="Why, by line.")


class Transfers(BankApi):
    lane = REPORTS
    atomic = False

    @extend_schema(request=BankPress, responses=BankPressed, summary="Confirm transfers together")
    def post(self, request: Request, slug: str) -> Response:
        body = self.body(BankPress)
        pressed = transfers.confirm_transfers(lottery=self.lottery, by=self.actor, **body)
        return self.answer(BankPressed, pressed)


class BankOrderBody(BankTiming):
    order = field.CharField(max_length=20)


class LineToOrder(BankApi):
    @extend_schema(
        request=BankOrderBody, responses={201: BankMatch}, summary="Pay one line to an order"
    )
    def post(self, request: Request, slug: str, line_id: int) -> Response:
        match = transfers.record_transfer(
            lottery=self.lottery, line_id=line_id, by=self.actor, **self.body(BankOrderBody)
        )
        return self.answer(BankMatch, match, 201)


class BankStartBody(Shape):
    outstanding = _many(field.CharField(max_length=400), required=False)
    aside = Signed(required=False, help_text="Money in the account that was no lottery's.")


class Start(BankApi):
    lane = REPORTS

    @extend_schema(
        request=BankStartBody,
        responses={201: BankMatch},
        summary="Say what had cleared before the first statement",
    )
    def post(self, request: Request, slug: str) -> Response:
        match = matches.set_start(lottery=self.lottery, by=self.actor, **self.body(BankStartBody))
        return self.answer(BankMatch, match, 201)


class BankDay(Shape):
    day = field.DateField(required=False, help_text="The default is the last statement's last.")
    balance = Signed(required=False, help_text="The default is the statement's.")


class BankFigure(Shape):
    code = field.CharField()
    words = field.CharField()
    amount = Amount()


class BankReckoning(Shape):
    day = field.DateField()
    balance = Amount()
    difference = Amount(help_text="Positive where the bank has more than the books.")
    is_reconciled = field.BooleanField()
    figures = BankFigure(many=True)
    causes = BankFigure(many=True, help_text="They add up to the difference.")
    warnings = field.ListField(child=field.CharField(), help_text="Even if it is reconciled.")
    items = BankItem(many=True, source="outstanding.items")
    item_count = field.IntegerField(source="outstanding.number")
    lines = BankLineAnswer(many=True)
    line_count = field.IntegerField()


class Reconciliation(BankApi):
    secret_answers = True

    @extend_schema(parameters=[BankDay], responses=BankReckoning, summary="The bank, reconciled")
    def get(self, request: Request, slug: str) -> Response:
        asked = BankDay(data=request.query_params.dict(), context={"view": self})
        asked.is_valid(raise_exception=True)
        with one_moment(self.lottery):
            now = reckon(self.lottery, require_account(self.lottery), **asked.validated_data)
        return self.answer(BankReckoning, now)

    @extend_schema(request=BankDay, responses={201: BankReckoning}, summary="Keep it on record")
    def post(self, request: Request, slug: str) -> Response:
        now = keep_reckoning(lottery=self.lottery, by=self.actor, **self.body(BankDay))
        return self.answer(BankReckoning, now, 201)
