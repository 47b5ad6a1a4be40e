from django.urls import path

from tickets.buyers import api, pages

urlpatterns = [
    path("l/<slug:slug>/take-a-break/", pages.exclude_self, name="self-exclusion"),
    path(
        "l/<slug:slug>/take-a-break/<slug:token>/",
        pages.confirm_exclusion,
        name="confirm-exclusion",
    ),
    path("o/<slug:org>/self-exclusions/", pages.excluded, name="self-exclusions"),
    path("api/v1/lotteries/<slug:slug>/self-exclusion/", api.ExcludeSelf.as_view()),
    path("api/v1/exclusions/", api.Exclusions.as_view()),
    path("api/v1/exclusions/<int:exclusion_id>/lift/", api.LiftExclusion.as_view()),
]
