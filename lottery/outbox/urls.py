from django.urls import path

from lottery.outbox import api, pages

urlpatterns = [
    path("o/<slug:org>/mail/", pages.mail, name="mail"),
    path("api/v1/mail/", api.MailApi.as_view()),
    path("api/v1/mail/send-again/", api.SendAgainApi.as_view()),
]
