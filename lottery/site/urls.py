from django.urls import include, path

urlpatterns = [
    path("", include("draws.urls")),
    path("", include("tickets.urls")),
    path("", include("games.urls")),
    path("", include("lottery.urls")),
]

handler400 = "lottery.look.error_pages.bad_request"
handler403 = "lottery.look.error_pages.forbidden"
handler404 = "lottery.look.error_pages.not_found"
handler500 = "lottery.look.error_pages.server_error"
