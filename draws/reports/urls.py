from django.urls import URLPattern, URLResolver, include, path, re_path

from draws.reports import api, pages

_DRAFT_FILE = r"^reports/draft\.(?P<extension>pdf|xlsx)$"
_FILED_FILE = r"^report\.(?P<extension>pdf|xlsx)$"

_pages: list[URLPattern | URLResolver] = [
    path("licence/", pages.licence, name="licence"),
    path("reports/", pages.reports, name="reports"),
    path("reports/draft/", pages.draft, name="draft-report"),
    re_path(_DRAFT_FILE, pages.draft_file, name="draft-report-file"),
    path("reports/<int:number>/", pages.filed, name="report"),
    path(
        "reports/<int:number>/",
        include([re_path(_FILED_FILE, pages.filed_file, name="report-file")]),
    ),
]
_api: list[URLPattern | URLResolver] = [
    path("licence/", api.LicenceApi.as_view()),
    path("reminders/", api.Reminders.as_view()),
    path("reports/", api.Reports.as_view()),
    path("reports/draft/", api.Draft.as_view()),
    re_path(_DRAFT_FILE, api.DraftFile.as_view()),
    path("reports/<int:number>/", api.Filed.as_view()),
    path("reports/<int:number>/", include([re_path(_FILED_FILE, api.FiledFile.as_view())])),
]

urlpatterns = [
    path("staff/<slug:slug>/books/", include(_pages)),
    path("api/v1/lotteries/<slug:slug>/", include(_api)),
]
