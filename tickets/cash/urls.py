from django.urls import path

from tickets.cash import api, pages

_API, _PAGE = "api/v1/lotteries/<slug:slug>", "staff/<slug:slug>"

urlpatterns = [
    path(f"{_PAGE}/cash/", pages.cash, name="cash"),
    path(f"{_PAGE}/cash/bar/", pages.count, name="count-cash"),
    path(f"{_PAGE}/cash/sellers/<int:user_id>/", pages.count, name="count-cash"),
    path(f"{_PAGE}/cash-ups/<int:cash_up_id>/", pages.cash_up, name="cash-up"),
    path(f"{_PAGE}/deposits/", pages.deposits, name="deposits"),
    path(f"{_PAGE}/deposits/<int:deposit_id>/undo/", pages.unbank, name="undo-deposit"),
    path(f"{_API}/cash/", api.Cash.as_view()),
    path(f"{_API}/cash-ups/", api.CashUps.as_view()),
    path(f"{_API}/cash-ups/<int:cash_up_id>/sign/", api.SignOff.as_view()),
    path(f"{_API}/cash-ups/<int:cash_up_id>/undo/", api.UndoCashUp.as_view()),
    path(f"{_API}/deposits/", api.Deposits.as_view()),
    path(f"{_API}/deposits/<int:deposit_id>/undo/", api.UndoDeposit.as_view()),
]
