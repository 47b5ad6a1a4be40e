from django.http import HttpRequest, HttpResponse
from django.urls import path

from lottery.site import urls


def empty(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


# The API passes through less middleware than a page, so each has its own empty view.
urlpatterns = [path("empty/", empty), path("api/empty/", empty), *urls.urlpatterns]
