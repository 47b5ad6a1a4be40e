from django.urls import path

from draws.mail import api, pages

urlpatterns = [
    path("l/<slug:slug>/subscribe/", pages.subscribe, name="subscribe"),
    path("l/<slug:slug>/subscribe/<slug:token>/", pages.confirm, name="confirm-subscription"),
    path("l/<slug:slug>/unsubscribe/<slug:token>/", pages.unsubscribe, name="unsubscribe"),
    path("api/v1/lotteries/<slug:slug>/subscriptions/", api.Subscribe.as_view()),
]
