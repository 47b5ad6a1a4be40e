from django.urls import path

from draws.home import pages

urlpatterns = [
    path("", pages.home, name="home"),
    path("o/<slug:org>/", pages.organisation, name="organisation"),
    path("staff/<slug:slug>/", pages.overview, name="lottery"),
    path("o/<slug:org>/settings/", pages.all_settings, name="organisation-settings"),
    path("staff/<slug:slug>/all-settings/", pages.all_settings, name="all-settings"),
]
