from django.urls import path

from draws.routes import LOTTERY
from draws.rules import api, pages

urlpatterns = [
    path("l/<slug:slug>/rules/", pages.house_rules, name="house-rules"),
    path("staff/<slug:slug>/rules/", pages.edit_rules, name="edit-rules"),
    path("staff/<slug:slug>/forecast/", pages.forecast, name="forecast"),
    path(f"{LOTTERY}/rules/", api.HouseRulesApi.as_view()),
    path(f"{LOTTERY}/amendments/", api.Amendments.as_view()),
    path(f"{LOTTERY}/forecast/", api.Forecast.as_view()),
]
