from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from lottery.accounts.models import Role
from lottery.web.lanes import EXPORTS, REPORTS, in_lane
from lottery.web.pages import PageRequest, page
from office.books.reading import one_moment
from office.tables.catalogue import table_for, tables_for
from office.tables.filters import FilterForm
from office.tables.money import LEDGER, balance_of
from office.tables.showing import table_page
from office.workspace.export_queue import export_file


@page(Role.AUDITOR, write=Role.MANAGER)
def tables(request: PageRequest) -> HttpResponse:
    offered = tables_for(request.lottery, request.actor.reach)
    return render(request, "office/books/tables.html", {"tables": offered})


@page(Role.AUDITOR, write=Role.MANAGER)
def one_table(request: PageRequest, name: str) -> HttpResponse:
    table = table_for(request.lottery, request.actor.reach, name)
    form = FilterForm(request.GET, table)
    if not form.is_valid():
        return render(
            request, "office/books/table.html", {"table": table, "form": form}, status=400
        )
    with one_moment(request.lottery):
        shown = table_page(table, request.lottery, form.filters, form.page_number)
    # Read from the rows, so that a number in the address reveals nobody from elsewhere.
    person = shown.rows[0].get("person") if shown.rows and "person" in form.filters else None
    context = {"table": table, "form": form, "shown": shown, "person": person}
    if (
        table is LEDGER
        and (balance := balance_of(request.lottery, form.filters, shown.sums)) is not None
    ):
        context |= {"balance": abs(balance), "is_credit": balance < 0}
    return render(request, "office/books/table.html", context)


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def one_table_file(request: PageRequest, name: str, extension: str) -> HttpResponseBase:
    return export_file(request, request.lottery, extension, name, reach=request.actor.reach)


@in_lane(EXPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def everything(request: PageRequest, extension: str) -> HttpResponseBase:
    return export_file(request, request.lottery, extension, reach=request.actor.reach)
