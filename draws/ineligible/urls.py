from django.urls import path

from draws.ineligible import api, pages

urlpatterns = [
    path("o/<slug:org>/ineligible/", pages.people, name="ineligible"),
    path("api/v1/ineligible/", api.People.as_view()),
    path("api/v1/ineligible/<int:person_id>/remove/", api.Remove.as_view()),
]
