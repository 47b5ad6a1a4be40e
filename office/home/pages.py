"""Where staff land: their lotteries, and what each needs doing now."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from draws.results.snapshot import recent_weeks
from draws.results.tonight import jackpot_prize
from lottery.accounts.models import Role
from lottery.journal.store import board_of, shares_of
from lottery.web.pages import PageRequest, page
from lottery.weeks.models import Lottery, Status
from lottery.weeks.reach import lotteries_in, within
from office.books.weeks import week_money
from office.counts.pace import pace_of, raised
from office.home.setting_up import left_to_set_up
from office.home.to_do import to_do
from tickets.printing.stubs import numbers_issued

LIVE = (Status.RUNNING, Status.SUSPENDED)
MOST_LISTED = 50


@page("anyone")
def home(request: PageRequest) -> HttpResponse:
    signed_in = request.user.is_authenticated
    members = list(request.user.memberships.select_related("organisation")) if signed_in else []
    running = Lottery.objects.filter(status__in=LIVE, practice_of=None)
    if len(members) == 1:
        (member,) = members
        running = running.filter(within(member.reach), organisation=member.organisation)
        lotteries = [member.only_lottery] if member.only_lottery else list(running[:2])
        if len(lotteries) != 1:
            return redirect("organisation", member.organisation.slug)
        return redirect("till" if member.role == Role.SELLER else "lottery", lotteries[0].slug)
    listed = running.select_related("organisation").order_by("name")[:MOST_LISTED]
    context = {"members": members, "lotteries": listed}
    return render(
        request, f"office/home/{'organisations' if signed_in else 'welcome'}.html", context
    )


@page("member")
def organisation(request: PageRequest) -> HttpResponse:
    real = lotteries_in(request.organisation, request.actor.reach)
    slugs = real.order_by("-id").values_list("slug", flat=True)
    weeks = sorted((recent_weeks(slug, 1)[0] for slug in slugs), key=lambda w: w.lottery.has_ended)
    rows = [(week.lottery, week, shares_of(week).pot) for week in weeks]
    return render(request, "office/home/organisation.html", {"rows": rows})


@page("member")
def overview(request: PageRequest) -> HttpResponse:
    (week,) = recent_weeks(request.lottery.slug, 1)
    context = {
        "week": week,
        "shares": shares_of(week),
        "given_up": week_money(week).shares if week.lottery.status == Status.CANCELLED else None,
        "winner_takes": jackpot_prize(week),
        "pace": pace_of(week),
        "raised": raised(week),
        "cards_left": len(board_of(week).cards),
        "tasks": to_do(week, request.actor),
        "to_set_up": left_to_set_up(week, request.actor, request.user),
        "numbers": numbers_issued(week) if week.lottery.is_practice else None,
    }
    return render(request, "office/home/lottery.html", context)


@page("member")
def all_settings(request: PageRequest) -> HttpResponse:
    return render(request, "office/home/settings.html")
