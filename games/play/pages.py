"""The players' pages and the TV. None needs an account."""

from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from games.engines.rules import PRESETS
from games.play.between_games import leaders, so_far
from games.play.cookie import player_of, with_player
from games.play.forms import CodeForm, JoinForm, PrivateTableForm
from games.tables import feed, playing, seating
from games.tables.controls import press, table_context
from games.tables.explanation import terms
from games.tables.handover import SEAT_CODE_LENGTH
from games.tables.knockout import final_for
from games.tables.limits import JOINS, PRIVATE_TABLES
from games.tables.models import GameKind, Status, Table
from games.tables.notices import for_the_seatless
from games.tables.opening import open_private_table
from games.tables.picture import picture
from games.tables.players import VACANT, Player
from games.tables.requests import MoveRequest
from games.tables.store import find_table, typed_code
from lottery.errors import BadInput, NotFound, Refusal
from lottery.web.pages import PageRequest, errors_on, page
from lottery.web.problems import problem

# For each private table that /play/ offers: its game, whether it is for one person, and its title.
PRIVATE = {
    "pub": (GameKind.PUB, True, gettext_lazy("Chase the Ace against bots")),
    "old-maid": (GameKind.OLD_MAID, True, gettext_lazy("Old Maid against bots")),
    "pass-round": (GameKind.OLD_MAID, False, gettext_lazy("Old Maid on one device")),
    "scorekeeper": (GameKind.SCOREKEEPER, False, gettext_lazy("Keep score for real cards")),
}


@page("anyone")
@with_player
def play(request: PageRequest, player: Player) -> HttpResponse:
    form = CodeForm(request.GET if "code" in request.GET else None)
    if form.is_valid():
        if len(letters := typed_code(form.cleaned_data["code"])) == SEAT_CODE_LENGTH:
            return redirect(f"{reverse('play-new-phone')}?code={letters}")
        try:
            return redirect("play-table", find_table(form.cleaned_data["code"]).code)
        except NotFound as unknown:
            form.add_error("code", unknown.detail)
    tables = Table.objects.exclude(status=Status.CLOSED).order_by("-used_at")
    held, kept = (
        Q(seats_data__contains=[{"device": device, "removed": False}])
        for device in (player.device, VACANT + player.device)
    )
    context = {
        "form": form,
        "yours": tables.filter(held | kept),
        "sample": tables.filter(is_standing=True, organisation__is_demo=True).first(),
    }
    return render(request, "games/play.html", context)


@page("anyone", limit=PRIVATE_TABLES)
@with_player
def private_table(request: PageRequest, kind: str, player: Player) -> HttpResponse:
    game, alone, title = PRIVATE[kind]
    preset = request.GET.get("preset", "")
    preset = preset if preset in PRESETS and game != GameKind.OLD_MAID else "british"
    form = PrivateTableForm(game, request.POST or None, alone=alone, preset=preset)
    if form.is_valid():
        with errors_on(form):
            table = open_private_table(game=game, preset=preset, by=player, **form.arguments())
            return redirect("play-table", table.code)
    context = {"form": form, "title": title, "preset": preset}
    return render(request, "games/private_table.html", context)


@page("anyone", limit=JOINS)
@with_player
def phone(request: PageRequest, code: str, player: Player) -> HttpResponse:
    table = _visit(request, code)
    if code != table.code:
        return redirect("play-table", table.code)
    if table.status == Status.CLOSED:
        closed = {"table": table, "final": final_for(table, player)}
        return render(request, "games/closed.html", closed)
    form = JoinForm(table, request.POST or None)
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            names = given.get("names") or [given["name"]]
            seating.join(code=code, names=names, accept=True, adult="adult" in given, by=player)
            return redirect(request.path)
    context = table_context(table, player) | {"form": form, "final": final_for(table, player)}
    if not (mine := table.seats_of(player)):
        context |= {
            "terms": terms(table),
            "why": for_the_seatless(table, player),
            "kept": table.seats_kept_for(player),
        }
        return render(request, "games/join.html", context)
    context |= {"accepted": all(seat.accepted for seat in mine), "so_far": so_far(table, player)}
    return render(
        request, "games/phone.html", context | {"feed": reverse("play-live", args=[code])}
    )


@page("anyone")
@require_POST
@with_player
def button(request: PageRequest, code: str, player: Player) -> HttpResponse:
    match request.POST.get("do"):
        case "accept":
            seating.accept_terms(code=code, by=player)
        case "come-back":
            seating.come_back(code=code, by=player)
        case "leave":
            seating.leave(code=code, by=player)
            return redirect("play")
        case _:
            press(code, request.POST, player)
    return redirect("play-table", code)


@page("anyone", atomic=False)
@require_POST
@with_player
def move(request: PageRequest, code: str, player: Player) -> HttpResponse:
    """For the phone's script, which gets the same answers as the API gives."""
    try:
        if not (asked := MoveRequest(data=request.POST)).is_valid():
            raise BadInput(None, _("That move wasn’t understood. Reload the page."))
        table = playing.make_move(code=code, by=player, **asked.validated_data)
    except Refusal as refusal:
        return problem(refusal.status, refusal.code, refusal.detail)
    return JsonResponse(picture(table, player))


@page("anyone")
def phone_live(request: PageRequest, code: str) -> HttpResponseBase:
    return feed.live(find_table(code), player_of(request))


@page("anyone")
def tv(request: PageRequest, code: str) -> HttpResponse:
    table = _visit(request, code)
    if table.status == Status.CLOSED:
        return render(request, "games/closed.html", {"table": table})
    context = table_context(table) | {"feed": reverse("play-tv-live", args=[table.code])}
    return render(request, "games/tv.html", context | {"leaders": leaders(table)})


@page("anyone")
def tv_live(request: PageRequest, code: str) -> HttpResponseBase:
    """It ignores the cookie, since a laptop that has a seat may also be driving the TV."""
    return feed.live(find_table(code), None)


def _visit(request: PageRequest, code: str) -> Table:
    table = find_table(code)
    if table.organisation:
        request.organisation = table.organisation
    return table
