from django.urls import include, path, re_path

from draws.books import api, money_pages, pages
from draws.books.tables import api as tables_api
from draws.books.tables import pages as tables

_TABLE_FILE = r"^tables/(?P<name>[a-z-]+)\.(?P<extension>csv|xlsx)$"
_EXPORT = r"^export\.(?P<extension>zip|xlsx)$"

_pages = [
    path("", pages.overview, name="books"),
    path("weeks/<int:number>/", pages.week, name="books-week"),
    path("money/", money_pages.money, name="money"),
    path("money/reconcile/", money_pages.keep_reconciliation, name="reconcile"),
    path("money/new/<slug:kind>/", money_pages.new_entry, name="new-entry"),
    path("money/entries/<int:entry_id>/", money_pages.one_entry, name="entry"),
    path("tables/", tables.tables, name="books-tables"),
    path("tables/<slug:name>/", tables.one_table, name="books-table"),
    re_path(_TABLE_FILE, tables.one_table_file, name="table-file"),
    re_path(_EXPORT, tables.everything, name="full-export"),
]
_api = [
    path("books/jackpot/", api.Jackpot.as_view()),
    path("entries/", api.Entries.as_view()),
    path("entries/<int:entry_id>/reverse/", api.Reversal.as_view()),
    path("reconciliation/", api.Reconcile.as_view()),
    path("tables/", tables_api.Tables.as_view()),
    path("tables/<slug:name>/", tables_api.TableRows.as_view()),
    re_path(_TABLE_FILE, tables_api.TableFile.as_view()),
    re_path(_EXPORT, tables_api.FullExport.as_view()),
]

urlpatterns = [
    path("staff/<slug:slug>/books/", include(_pages)),
    path("api/v1/lotteries/<slug:slug>/", include(_api)),
]
