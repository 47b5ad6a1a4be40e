from django.urls import path

from draws.home import pages

urlpatterns = [
    path("", pages.home, name="home"),
    path("o/<slug:org>/", pages.organisation, name="organisation"),
    path("staff/<slug:slug>/", pages.overview, name="lottery"),
]
