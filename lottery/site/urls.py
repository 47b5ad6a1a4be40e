from django.urls import include, path

from lottery.site import pages
from lottery.site.health import probes

urlpatterns = [
    path("healthz", probes.ready),
    path("livez", probes.alive),
    path("wifi/", pages.wifi_help, name="wifi-help"),
    path("installation/", pages.installation, name="installation"),
    path("installation/backups/<str:name>", pages.download, name="download-backup"),
    path("", include("draws.urls")),
    path("", include("tickets.urls")),
    path("", include("games.urls")),
    path("", include("lottery.urls")),
]

handler400 = "lottery.look.error_pages.bad_request"
handler403 = "lottery.look.error_pages.forbidden"
handler404 = "lottery.look.error_pages.not_found"
handler500 = "lottery.look.error_pages.server_error"
