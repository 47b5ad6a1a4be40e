"""What a load balancer asks, and what people are told while the database is away."""

from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from lottery import clock
from lottery.web.lanes import LIVENESS, READINESS, in_lane
from lottery.web.pages import PageRequest, page
from lottery.web.turning_away import after_outage


@in_lane(LIVENESS)
@page("anyone", atomic=False)
@never_cache
def alive(request: PageRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


@in_lane(READINESS)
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
    return after_outage(request, error)
