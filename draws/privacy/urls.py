from django.urls import path

from draws.privacy import api, pages

urlpatterns = [
    path("o/<slug:org>/personal-data/", pages.personal_data, name="personal-data"),
    path("o/<slug:org>/personal-data/retention/", pages.retention, name="retention"),
    path("api/v1/personal-data/export/", api.Export.as_view()),
    path("api/v1/personal-data/erase/", api.Erase.as_view()),
    path("api/v1/personal-data/retention/", api.RetentionPeriods.as_view()),
]
