from django.urls import path

from draws.recovery import api, pages

urlpatterns = [
    path("staff/<slug:slug>/catch-up/", pages.catch_up, name="catch-up"),
    path("staff/<slug:slug>/paper-fallback/", pages.paper_fallback, name="paper-fallback"),
    path("api/v1/lotteries/<slug:slug>/catch-up/", api.CatchUp.as_view()),
    path("api/v1/lotteries/<slug:slug>/catch-up/sales/", api.MissedSales.as_view()),
    path("api/v1/lotteries/<slug:slug>/catch-up/draws/", api.MissedDraw.as_view()),
]
