"""What a load balancer asks, and what people are told while the database is away."""

from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views.decorators.cache import never_cache

from lottery import clock
from lottery.web.pages import PageRequest, page
from lottery.web.problems import outage


@page("anyone", atomic=False)
@never_cache
def alive(request: PageRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


@page("anyone", atomic=False)
@never_cache
def ready(request: PageRequest) -> HttpResponse:
    """The web server starts only after the migrations and any sample data."""
    try:
        clock.now()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"status": "ready"})


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    """For pages. The API answers for itself, in lottery.web.middleware."""
    # Without the request, since its session is in the database.
    body = render_to_string("site/unavailable.html", {"detail": outage(error).detail})
    response = HttpResponse(body, status=HTTPStatus.SERVICE_UNAVAILABLE)
    response["Retry-After"] = "3"
    add_never_cache_headers(response)
    return response
