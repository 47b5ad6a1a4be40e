from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.lanes import REPORTS
from tickets.printing.files import stubs_file, ticket_file
from tickets.printing.options import StubOptions, TicketOptions

_PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}


class TicketPdf(Api):
    access = Access(read=Role.SELLER, write=Role.SELLER)

    @extend_schema(parameters=[TicketOptions], responses=_PDF, summary="Print a sale's ticket")
    def get(self, request: Request, slug: str, sale_id: int) -> HttpResponse:
        options = TicketOptions.read(request.query_params)
        return ticket_file(self.lottery, self.actor, sale_id, **options)


class StubsPdf(Api):
    lane = REPORTS
    access = Access(read=Role.HOST, write=Role.HOST)

    @extend_schema(parameters=[StubOptions], responses=_PDF, summary="Print stubs for the drum")
    def get(self, request: Request, slug: str, number: int) -> HttpResponse:
        return stubs_file(self.lottery, number, **StubOptions.read(request.query_params))
