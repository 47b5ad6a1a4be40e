from django.urls import URLPattern, URLResolver, include, path

from games.hosting import correction_pages as corrections
from games.hosting import event_api as events_api
from games.hosting import event_pages as events
from games.hosting import table_api as tables_api
from games.hosting import table_pages as tables
from games.hosting.venue_api import Stakes
from games.hosting.venue_pages import stakes
from games.play import api as play_api
from games.play import pages as play
from games.play import seat_pages as seats
from games.play.odds_page import odds_page
from games.tables.models import GameKind

_hosts = [
    path("", tables.games, name="games"),
    path("live/", events.venue_live, name="games-live"),
    path("stakes/", stakes, name="games-stakes"),
    *(
        path(f"new/{game}/", tables.new_table, {"game": game}, name=f"games-new-{game}")
        for game in GameKind.values
    ),
    path("tables/<slug:code>/", tables.host_table, name="games-table"),
    path("tables/<slug:code>/games/<int:number>/", corrections.result, name="games-result"),
    path("tables/<slug:code>/move/", corrections.move_table, name="games-move-table"),
    path("tables/<slug:code>/pot/", corrections.pot, name="games-pot"),
    path("events/new/", events.new_event, name="games-new-event"),
    path("events/<slug:key>/", events.host_event, name="games-event"),
    path("events/<slug:key>/change/", events.edit_event, name="games-change-event"),
]

_players = [
    path("", play.play, name="play"),
    path("odds/", odds_page, name="play-odds"),
    *(
        path(f"new/{kind}/", play.private_table, {"kind": kind}, name=f"play-new-{kind}")
        for kind in play.PRIVATE
    ),
    path("events/<slug:key>/", events.public_leaderboard, name="play-event"),
    path("events/<slug:key>/live/", events.event_live, name="play-event-live"),
    path("events/<slug:key>/tv/", events.event_tv, name="play-event-tv"),
    path("seat/", seats.new_phone, name="play-new-phone"),
    path("<slug:code>/", play.phone, name="play-table"),
    path("<slug:code>/button/", play.button, name="play-button"),
    path("<slug:code>/leave/", seats.own_seat, {"template": "games/leave.html"}, name="play-leave"),
    path("<slug:code>/seats/", seats.own_seat, {"template": "games/own.html"}, name="play-seats"),
    path("<slug:code>/move/", play.move, name="play-move"),
    path("<slug:code>/live/", play.phone_live, name="play-live"),
    path("<slug:code>/tv/", play.tv, name="play-tv"),
    path("<slug:code>/tv/live/", play.tv_live, name="play-tv-live"),
]

_table_api = [
    path("", play_api.TableNow.as_view()),
    path("live/", play_api.TableLive.as_view()),
    path("join/", play_api.Join.as_view()),
    path("accept/", play_api.Accept.as_view()),
    path("moves/", play_api.Moves.as_view()),
    path("leave/", play_api.Leave.as_view()),
    path("new-phone/", play_api.OfferOwnSeat.as_view()),
    path("hand-over/", tables_api.OfferSeat.as_view()),
    path("event/", tables_api.MoveTable.as_view()),
    path("nudge/", play_api.Nudge.as_view(), name="play-nudge"),
    path("games/<int:number>/", tables_api.Record.as_view()),
    *(path(f"{name}/", view.as_view()) for name, view in tables_api.CONTROLS.items()),
]

_api: list[URLPattern | URLResolver] = [
    path("stakes/", Stakes.as_view()),
    path("events/", events_api.Events.as_view()),
    path("events/<slug:key>/", events_api.OneEvent.as_view()),
    path("events/<slug:key>/final/", events_api.Final.as_view()),
    path("events/<slug:key>/same-person/", events_api.SamePerson.as_view()),
    path("events/<slug:key>/separate/", events_api.Separate.as_view()),
    path("pots/", tables_api.Pots.as_view()),
    path("seats/", play_api.TakeSeat.as_view()),
    path("private-tables/", play_api.PrivateTables.as_view()),
    path("tables/", tables_api.Tables.as_view()),
    path("tables/<slug:code>/", include(_table_api)),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("o/<slug:org>/games/", include(_hosts)),
    path("play/", include(_players)),
    path("api/v1/games/", include(_api)),
]
