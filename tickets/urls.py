from django.urls import include, path

urlpatterns = [
    path("", include("tickets.sales.urls")),
    path("", include("tickets.till.urls")),
    path("", include("tickets.rolls.urls")),
    path("", include("tickets.cash.urls")),
    path("", include("tickets.printing.urls")),
    path("", include("tickets.orders.urls")),
    path("", include("tickets.buyers.urls")),
]
