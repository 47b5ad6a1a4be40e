from django.urls import path

from tickets.sales import api

urlpatterns = [
    path("api/v1/lotteries/<slug:slug>/sales/", api.Sales.as_view()),
    path("api/v1/lotteries/<slug:slug>/sales/<int:sale_id>/", api.OneSale.as_view()),
    path("api/v1/lotteries/<slug:slug>/sales/<int:sale_id>/void/", api.Void.as_view()),
]
