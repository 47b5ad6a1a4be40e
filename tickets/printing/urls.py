from django.urls import path

from tickets.printing import api, pages

_API, _PAGE = "api/v1/lotteries/<slug:slug>", "staff/<slug:slug>"

urlpatterns = [
    path(f"{_PAGE}/printing/", pages.printing, name="printing"),
    path(f"{_PAGE}/printing/sample.pdf", pages.trial, name="sample-ticket"),
    path(f"{_PAGE}/sales/<int:sale_id>/ticket.pdf", pages.ticket, name="sale-ticket"),
    path(f"{_PAGE}/weeks/<int:number>/stubs.pdf", pages.stubs, name="stubs"),
    path(f"{_API}/sales/<int:sale_id>/ticket.pdf", api.TicketPdf.as_view()),
    path(f"{_API}/weeks/<int:number>/stubs.pdf", api.StubsPdf.as_view()),
]
