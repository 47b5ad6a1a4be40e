from django.urls import path

from tickets.rolls import api, count_pages, pages

_API, _PAGE = "api/v1/lotteries/<slug:slug>", "staff/<slug:slug>"
_ROLL = "rolls/<int:roll_id>"

urlpatterns = [
    path(f"{_PAGE}/rolls/", pages.rolls, name="rolls"),
    path(f"{_PAGE}/rolls/new/", pages.register, name="register-roll"),
    path(f"{_PAGE}/{_ROLL}/", pages.roll, name="roll"),
    path(f"{_PAGE}/{_ROLL}/issue/", pages.issue, name="issue-range"),
    path(f"{_PAGE}/{_ROLL}/write-off/", pages.lose, name="write-off"),
    path(f"{_PAGE}/{_ROLL}/void/", pages.void, name="void-range"),
    path(f"{_PAGE}/issues/<int:issue_id>/take-back/", count_pages.back, name="take-back"),
    path(f"{_PAGE}/week-entry/", count_pages.week_entry, name="week-entry"),
    path(f"{_PAGE}/counts/<int:tally_id>/undo/", count_pages.undo, name="undo-count"),
    path(f"{_API}/rolls/", api.Rolls.as_view()),
    path(f"{_API}/{_ROLL}/", api.OneRoll.as_view()),
    path(f"{_API}/{_ROLL}/remove/", api.Remove.as_view()),
    path(f"{_API}/{_ROLL}/on-sale/", api.OnSale.as_view()),
    path(f"{_API}/{_ROLL}/issues/", api.Issues.as_view()),
    path(f"{_API}/{_ROLL}/write-offs/", api.WriteOffs.as_view()),
    path(f"{_API}/{_ROLL}/void/", api.VoidRange.as_view()),
    path(f"{_API}/issues/<int:issue_id>/take-back/", api.TakeBack.as_view()),
    path(f"{_API}/write-offs/<int:write_off_id>/undo/", api.Restore.as_view()),
    path(f"{_API}/weeks/<int:number>/paper-sales/", api.WeekEntry.as_view()),
    path(f"{_API}/counts/<int:tally_id>/undo/", api.UndoTally.as_view()),
]
