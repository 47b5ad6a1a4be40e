from django.urls import path

from draws.console import pages, trouble

_WEEK = "staff/<slug:slug>/weeks/<int:number>"

urlpatterns = [
    path("staff/<slug:slug>/night/", pages.night, name="night"),
    path(f"{_WEEK}/postpone/", trouble.postpone, name="postpone"),
    path(f"{_WEEK}/skip/", trouble.skip, name="skip"),
    path(f"{_WEEK}/unseal/", trouble.unseal, name="unseal"),
    path(f"{_WEEK}/by-hand/", trouble.by_hand, name="depart"),
    path(f"{_WEEK}/paper-night/", trouble.paper_night, name="paper-night"),
    path("staff/<slug:slug>/suspend/", trouble.suspend, name="suspend"),
    path("staff/<slug:slug>/resume/", trouble.resume, name="resume"),
    path("staff/<slug:slug>/cancel/", trouble.cancel, name="cancel"),
]
