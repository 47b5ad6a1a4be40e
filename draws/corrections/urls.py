from django.urls import path

from draws.corrections import api, pages
from draws.routes import WEEK, under

_PAGE = "staff/<slug:slug>/corrections/<int:number>"

urlpatterns = [
    path("staff/<slug:slug>/corrections/", pages.weeks, name="corrections"),
    path(f"{_PAGE}/", pages.one_week, name="correct-week"),
    path(f"{_PAGE}/tickets/<int:attempt>/", pages.ticket, name="correct-ticket"),
    path(f"{_PAGE}/cards/<int:attempt>/", pages.card, name="correct-card"),
    path(f"{_PAGE}/sum/", pages.imported_sum, name="correct-sum"),
    path(f"{_PAGE}/sales/", pages.sale, name="correct-missed"),
    path(f"{_PAGE}/sales/<int:sale_id>/", pages.sale, name="correct-sale"),
    *under(WEEK, api.CORRECTIONS),
]
