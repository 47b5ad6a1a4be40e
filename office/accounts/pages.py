from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.ledger.models import Account
from lottery.web.forms import DayField, form_page, posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page
from lottery.weeks.models import Lottery
from office.accounts import months
from office.accounts.codes import LONGEST, codes_of, lacking, set_codes
from office.accounts.headings import HEADINGS, HINTS, SALES, SHARED_OUT
from office.accounts.journals import journal_file
from office.accounts.models import AccountCodes, Month, Program
from office.books.forms import QueryForm
from office.books.reading import one_moment


class ClosingForm(QueryForm):
    month = DayField(input_formats=["%Y-%m"])


class CodesForm(forms.Form):
    def __init__(self, data: QueryDict | None, kept: AccountCodes, used: set[str]) -> None:
        super().__init__(data, initial=kept.codes | {"tax_rate": kept.tax_rate})
        for heading, name in HEADINGS.items():
            self.fields[heading] = forms.CharField(
                label=str(name),
                help_text=str(HINTS.get(heading, "")),
                max_length=LONGEST[Program(kept.program)],
                required=False,
            )
        self.usual = [self[heading] for heading in HEADINGS if heading in used]
        self.others = [self[heading] for heading in HEADINGS if heading not in used]
        if kept.program == Program.XERO:
            self.fields["tax_rate"] = forms.CharField(
                label=_("Tax rate"),
                help_text=_("The full name of your rate for no tax, such as Tax Exempt or No VAT."),
                max_length=50,
            )
            self.usual.append(self["tax_rate"])


@page(Role.AUDITOR, write=Role.MANAGER)
def accounts(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    closed = list(lottery.months.all())
    following = months.next_to_close(lottery, closed)
    context = {
        "closed": [
            (number, month, months.month_name(month.first_day, lottery))
            for number, month in enumerate(closed, 1)
        ][::-1],
        "following": months.month_name(following, lottery),
        "is_over": following < lottery.today().replace(day=1),
        "programs": Program.choices,
    }
    return render(request, "office/accounts/accounts.html", context)


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def open_month(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    if request.method == "POST":
        asked = ClosingForm(request.POST).or_refuse().cleaned_data
        months.close_months(lottery=lottery, by=request.actor, **asked)
        messages.success(request, _("It is closed. Download its journal, and import it once."))
        return redirect("closed-month", lottery.slug, lottery.months.count())
    with one_moment(lottery):
        closed = list(lottery.months.all())
        month = months.draft_month(lottery, closed)
        last = lottery.today().replace(day=1) - timedelta(days=1)
        context = _shown(lottery, month, closed) | {
            "is_over": month.last_day <= last,
            "last": month.last_day < last and f"{last:%Y-%m}",
            "last_name": months.month_name(last, lottery),
        }
    return render(request, "office/accounts/month.html", context)


@page(Role.AUDITOR, write=Role.MANAGER)
def closed_month(request: PageRequest, number: int) -> HttpResponse:
    lottery = request.lottery
    month = months.find_month(lottery, number)
    context = _shown(lottery, month, list(lottery.months.all()[: number - 1])) | {
        "number": number,
        "programs": [(each, lacking(month, codes_of(lottery, each))) for each in Program],
    }
    return render(request, "office/accounts/month.html", context)


def _shown(lottery: Lottery, month: Month, before: list[Month]) -> dict[str, object]:
    balances = months.balances_after([*before, month])
    ledger = {SALES: Account.TAKINGS.value, SHARED_OUT: Account.TAKINGS.value}
    return {
        "month": month,
        "name": months.month_name(month.first_day, lottery),
        "lines": [
            (line, ledger.get(line.heading, line.heading), balances[line.heading])
            for line in month.lines
        ],
        "has_imports": months.has_imports(month, before),
    }


@page(Role.AUDITOR, write=Role.MANAGER)
def journal(request: PageRequest, number: int, program: str) -> HttpResponseBase:
    return journal_file(months.find_month(request.lottery, number), program)


@page(Role.MANAGER, shared=True)
def account_codes(request: PageRequest, program: str) -> HttpResponse:
    lottery = request.lottery
    kept = codes_of(lottery, program)
    used = {SALES, SHARED_OUT, Account.CASH, Account.BANK, *kept.codes}
    used.update(lottery.totals.filter(name__in=Account).values_list("name", flat=True))
    used.update(*lottery.months.values_list("amounts", flat=True))

    def save(tax_rate: str = "", **codes: str) -> None:
        set_codes(
            lottery=lottery, program=program, by=request.actor, codes=codes, tax_rate=tax_rate
        )

    return form_page(
        request,
        CodesForm(posted(request), kept, used),
        save,
        then=reverse("accounts", args=[lottery.slug]),
        done=_("The accounts are saved, for all of the organisation's lotteries."),
        template="office/accounts/codes.html",
        title=_("Your accounts in %s") % Program(program).label,
        intro=(
            _("Give each account's code from your chart of accounts, such as 200.")
            if program == Program.XERO
            else _("Give each account's exact name. Write a sub-account as Parent:Sub-account.")
        ),
        button=_("Save"),
    )
