"""What anyone may see. Nothing here reads the session, so every visitor gets the same bytes."""

from io import BytesIO

import segno
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from draws.results.notices import for_the_room, notices_of
from draws.results.snapshot import read_week, recent_weeks
from lottery.web.address import public_url
from lottery.web.pages import PageRequest, page
from public_site.page import posts
from public_site.page.crowds import for_a_crowd
from public_site.page.one_file import one_file
from public_site.page.results import results_of
from public_site.page.script import script
from public_site.page.standing import Standing

WEEKS_SHOWN, NOTICES_SHOWN, WEEKS_PER_PAGE = 7, 4, 26


@for_a_crowd
@page("anyone")
def public(request: PageRequest) -> HttpResponse:
    now = Standing.of(request.lottery, WEEKS_SHOWN)
    context = {
        "now": now,
        "lottery": now.lottery,
        "script": script(now),
        "notices": notices_of(now.lottery, NOTICES_SHOWN),
        "preview": posts.preview(now),
        "can_mail": settings.MAIL_CONFIGURED,
    }
    return render(request, "public_site/page/public.html", context)


@for_a_crowd
@page("anyone")
def tv(request: PageRequest) -> HttpResponse:
    now = Standing.of(request.lottery)
    context = {
        "now": now,
        "lottery": now.lottery,
        "script": script(now),
        "notices": for_the_room(now.week),
    }
    return render(request, "public_site/page/tv.html", context)


@for_a_crowd
@page("anyone")
def tv_notices(request: PageRequest) -> HttpResponse:
    notices = for_the_room(Standing.of(request.lottery, 1).week)
    return render(request, "public_site/page/tv_notices.html", {"notices": notices})


@page("anyone")
def results(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    weeks = Paginator(recent_weeks(lottery.slug), WEEKS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "lottery": lottery,
        "weeks": weeks,
        "results": results_of(list(weeks)),
        "notices": notices_of(lottery),
    }
    return render(request, "public_site/page/results.html", context)


@for_a_crowd
@page("anyone")
def results_file(request: PageRequest) -> HttpResponse:
    name = f"{request.lottery.slug}-results.html"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(one_file(request.lottery), headers=headers)


@for_a_crowd
@page("anyone")
def preview_picture(request: PageRequest) -> HttpResponse:
    picture = posts.preview(Standing.of(request.lottery))
    return HttpResponse(picture.png(request.lottery), content_type="image/png")


@for_a_crowd
@page("anyone")
def result_picture(request: PageRequest, number: int) -> HttpResponse:
    picture = posts.result(read_week(request.lottery.slug, number))
    return HttpResponse(picture.png(request.lottery), content_type="image/png")


@page("anyone")
@cache_control(max_age=3600)
def seal_code(request: PageRequest, seal: str) -> HttpResponse:
    """Whoever scans it keeps the seal in their phone's history, to check the draw against later."""
    link = public_url(f"{reverse('check-draw', args=[request.lottery.slug])}?seal={seal}")
    svg = BytesIO()
    segno.make_qr(link).save(svg, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(svg.getvalue(), content_type="image/svg+xml")
