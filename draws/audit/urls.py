from django.urls import path

from draws.audit import api, pages

urlpatterns = [
    path("staff/<slug:slug>/books/audit/", pages.audit, name="audit"),
    path("api/v1/lotteries/<slug:slug>/audit/", api.LatestAudit.as_view()),
    path("api/v1/lotteries/<slug:slug>/audit/now/", api.FreshAudit.as_view()),
]
