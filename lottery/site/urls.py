"""An address's beginning names a file in `routes/`, which lists the rest in alphabetical order."""

from django.urls import include, path

urlpatterns = [
    path("api/v1/lotteries/<slug:slug>/", include("lottery.site.routes.lottery_api")),
    path("api/v1/", include("lottery.site.routes.api")),
    path("l/<slug:slug>/", include("lottery.site.routes.buyers")),
    path("staff/<slug:slug>/", include("lottery.site.routes.staff")),
    path("o/<slug:org>/", include("lottery.site.routes.organisation")),
    path("", include("lottery.site.routes.others")),
    # play/, api/v1/games/ and o/<org>/games/
    path("", include("games.urls")),
]

handler400 = "lottery.look.error_pages.bad_request"
handler403 = "lottery.look.error_pages.forbidden"
handler404 = "lottery.look.error_pages.not_found"
handler500 = "lottery.look.error_pages.server_error"
