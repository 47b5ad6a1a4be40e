from django.urls import path

from tickets.till import api, pages, sale_pages

_API, _PAGE = "api/v1/lotteries/<slug:slug>", "staff/<slug:slug>"

urlpatterns = [
    path(f"{_PAGE}/till/", pages.till, name="till"),
    path(f"{_PAGE}/weeks/<int:number>/slips/", pages.slips, name="slips"),
    path(f"{_PAGE}/sales/", sale_pages.sales, name="sales"),
    path(f"{_PAGE}/sales/<int:sale_id>/", sale_pages.sale, name="sale"),
    path(f"{_API}/sales/<int:sale_id>/flag/", api.FlagSale.as_view()),
    path(f"{_API}/sales/<int:sale_id>/keep/", api.KeepSale.as_view()),
    path(f"{_API}/weeks/<int:number>/slips/", api.Slips.as_view()),
]
