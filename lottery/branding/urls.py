from django.urls import path, re_path

from lottery.branding import api, pages

urlpatterns = [
    path("o/<slug:org>/branding/", pages.branding, name="branding"),
    path("o/<slug:org>/logo.png", pages.logo, {"thumbnail": False}, name="logo"),
    path("o/<slug:org>/logo-small.png", pages.logo, {"thumbnail": True}, name="logo-small"),
    re_path(r"^colours/(?P<digits>[0-9a-f]{6})\.css$", pages.stylesheet, name="colour-css"),
    path("api/v1/branding/", api.BrandingApi.as_view()),
]
