"""What anyone may see. Nothing here reads the session, so every visitor gets the same bytes."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt

from draws.results.notices import current_notices, for_the_room, notices_of
from draws.results.snapshot import read_week
from lottery.lifecycle.next_game import later_games
from lottery.qr import qr_svg
from lottery.web.address import public_url
from lottery.web.middleware import CONTENT_SECURITY_POLICY
from lottery.web.pages import PageRequest, page
from lottery.web.sharing import shared_when_busy
from lottery.weeks.models import Lottery
from public_site.page import posts
from public_site.page.crowds import for_anyone, shared, shared_page
from public_site.page.one_file import one_file
from public_site.page.results import results_of
from public_site.page.script import script
from public_site.page.standing import Standing
from public_site.page.tv_languages import (
    in_a_chosen_language,
    others_offered,
    second_script,
    used_by,
)
from tickets.links.services import link_names

WEEKS_SHOWN, NOTICES_SHOWN, WEEKS_PER_PAGE = 7, 4, 26


@shared_page
def public(lottery: Lottery) -> HttpResponse:
    return _public(lottery)


@page("anyone", crowd=True)
def public_via(request: PageRequest, via: str) -> HttpResponse:
    """Each link has its own copy of the page, whose buttons pass its code on with no cookie."""
    lottery = request.lottery
    if via not in shared_when_busy(("links", lottery.pk), lambda: link_names(lottery)):
        return redirect("public", lottery.slug)
    return shared(request, lambda: _public(lottery, via))


def _public(lottery: Lottery, via: str = "") -> HttpResponse:
    now = Standing.of(lottery, WEEKS_SHOWN)
    context = {
        "now": now,
        "lottery": now.lottery,
        "script": script(now),
        "notices": current_notices(now.week, NOTICES_SHOWN),
        "preview": posts.preview(now),
        "via": via,
        "can_mail": settings.MAIL_CONFIGURED and not lottery.is_practice,
    }
    return HttpResponse(for_anyone("public_site/page/public.html", lottery, context))


@shared_page
def tv(lottery: Lottery, both: bool = False) -> HttpResponse:
    with in_a_chosen_language(lottery):
        return _tv(lottery, both)


def _tv(lottery: Lottery, both: bool) -> HttpResponse:
    now = Standing.of(lottery)
    context: dict[str, object] = {
        "now": now,
        "lottery": now.lottery,
        "script": script(now),
        "notices": for_the_room(now.week),
    }
    others = others_offered(lottery)
    context |= {"offered": others, "is_bilingual": len(used_by(lottery)) > 1}
    if both and others:
        second = others[0][0]
        context |= {"second": second, "script": script(now) | {"also": second_script(now, second)}}
    return HttpResponse(for_anyone("public_site/page/tv.html", lottery, context))


@xframe_options_exempt
@shared_page
def widget(lottery: Lottery) -> HttpResponse:
    """The one page that another site may frame. It has no form, and follows on to a later game."""
    now = Standing.of([lottery, *later_games(lottery)][-1] if lottery.has_ended else lottery)
    context = {"now": now, "lottery": now.lottery, "script": script(now)}
    policy = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")
    html = for_anyone("public_site/page/widget.html", now.lottery, context)
    return HttpResponse(html, headers={"Content-Security-Policy": policy})


@shared_page
def tv_notices(lottery: Lottery) -> HttpResponse:
    with in_a_chosen_language(lottery):
        notices = for_the_room(Standing.of(lottery, 1).week)
        return HttpResponse(
            for_anyone("public_site/page/tv_notices.html", lottery, {"notices": notices})
        )


@page("anyone")
def results(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    now = Standing.of(lottery, None)
    weeks = Paginator(now.weeks, WEEKS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "lottery": lottery,
        "weeks": weeks,
        "is_face_down": now.is_face_down,
        "results": results_of(list(weeks)),
        "notices": notices_of(lottery),
    }
    return render(request, "public_site/page/results.html", context)


@shared_page
def results_file(lottery: Lottery) -> HttpResponse:
    name = f"{lottery.slug}-results.html"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(one_file(lottery), headers=headers)


@shared_page
def preview_picture(lottery: Lottery) -> HttpResponse:
    picture = posts.preview(Standing.of(lottery))
    return HttpResponse(picture.png(lottery), content_type="image/png")


@shared_page
def result_picture(lottery: Lottery, number: int) -> HttpResponse:
    picture = posts.result(read_week(lottery.slug, number))
    return HttpResponse(picture.png(lottery), content_type="image/png")


@page("anyone")
@cache_control(max_age=3600)
def seal_code(request: PageRequest, seal: str) -> HttpResponse:
    """Whoever scans it keeps the seal in their phone's history, to check the draw against later."""
    link = public_url(f"{reverse('check-draw', args=[request.lottery.slug])}?seal={seal}")
    return HttpResponse(qr_svg(link), content_type="image/svg+xml")
