"""Routes that exist only to show what `Api` and `@page` do for every route."""

from threading import Event

from django.db import OperationalError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import include, path
from rest_framework.permissions import BasePermission
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from lottery.accounts.models import Organisation
from lottery.errors import Conflict
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.limits import Limit
from lottery.web.pages import page

TWICE = Limit("sample", 2, minutes=1)
may_finish = Event()


def write():
    return Organisation.objects.create(slug=f"row-{rows()}", name="Sample row").slug


def rows():
    return Organisation.objects.filter(name="Sample row").count()


class Write(Api):
    access = Access("member", "member")

    def post(self, request):
        given, row = request.data, write()
        if given.get("wait"):
            assert may_finish.wait(60)
        if given.get("refuse"):
            raise Conflict("refused", "No.")
        if given.get("outage"):
            raise OperationalError
        return Response({"z": row, "a": given}, status=given.get("status", 201))


class Secret(Write):
    secret_answers = True


class Open(Write):
    access = Access("anyone", "anyone")
    limit = TWICE


class NobodyMay(BasePermission):
    def has_permission(self, request, view):
        return False


class NeverNow(BaseThrottle):
    def allow_request(self, request, view):
        return False


def form(request):
    if request.method != "POST":
        return HttpResponse("A form")
    row = write()
    return HttpResponse("Errors") if "wrong" in request.POST else redirect(f"/{row}/")


urlpatterns = [
    path("api/write/", Write.as_view()),
    path("api/other/", Write.as_view()),
    path("api/secret/", Secret.as_view()),
    path("api/open/", Open.as_view()),
    path("api/forbidden/", Write.as_view(permission_classes=[NobodyMay])),
    path("api/throttled/", Open.as_view(throttle_classes=[NeverNow])),
    path("form/", page("anyone")(form)),
    path("limited/", page("anyone", limit=TWICE)(form)),
    path("", include("lottery.site.urls")),
]
