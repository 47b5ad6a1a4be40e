from django.urls import path

from draws.history import api, pages

urlpatterns = [
    path("staff/<slug:slug>/import/", pages.import_history, name="import-history"),
    path("api/v1/lotteries/<slug:slug>/history/", api.History.as_view()),
    path("api/v1/lotteries/<slug:slug>/history/position/", api.Position.as_view()),
]
