from django.urls import path

from draws.proof import pages

urlpatterns = [path("l/<slug:slug>/proof/", pages.check_draw, name="check-draw")]
