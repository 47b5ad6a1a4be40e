from django.urls import path

from tickets.till import pages

urlpatterns = [
    path("staff/<slug:slug>/till/", pages.till, name="till"),
]
