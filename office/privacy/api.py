from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, Shape, text
from lottery.web.lanes import REPORTS
from office.privacy.holdings import Spelling
from office.privacy.retention import LONGEST_MONTHS, retention_of, set_retention
from office.privacy.services import erase_person, export_person


class Details(Shape):
    contact = text(200)
    name = text(100)


class WhoseData(Details):
    only = Details(many=True, required=False, help_text="Those of the export's `details` to take.")

    def validate_only(self, chosen: list[dict[str, str]]) -> set[Spelling]:
        return {(each.get("name", ""), each.get("contact", "")) for each in chosen}


def _records() -> field.ListField:
    return field.ListField(child=field.DictField())


class PersonalData(Shape):
    organisation = field.CharField()
    exported_at = field.DateTimeField()
    details = _records()
    club_members = _records()
    sales = _records()
    orders = _records()
    subscriptions = _records()
    weekly_entries = _records()
    own_limits = _records()
    mail = _records()
    bank_lines = _records()
    wins = _records()
    prize_shares = _records()
    proxy_or_witness = _records()
    self_exclusions = _records()
    ineligible = _records()
    as_a_seller = _records()
    deck_custody = _records()


class Erasure(Shape):
    erased = field.DictField(child=field.IntegerField())
    kept = field.DictField(child=field.IntegerField())


class Periods(Shape):
    winner_months = CountField(max_value=LONGEST_MONTHS)
    exclusion_months = CountField(min_value=0, max_value=LONGEST_MONTHS)
    details_months = CountField(max_value=LONGEST_MONTHS, required=False)


class PrivacyApi(Api):
    access = Access(read=Role.MANAGER, write=Role.MANAGER)


class Export(PrivacyApi):
    lane = REPORTS
    secret_answers = True

    @extend_schema(summary="Export a person's data", request=WhoseData, responses=PersonalData)
    def post(self, request: Request) -> Response:
        """It is a POST so that the person stays out of addresses and logs."""
        body = self.body(WhoseData)
        return Response(export_person(organisation=self.organisation, by=self.actor, **body))


class Erase(PrivacyApi):
    lane = REPORTS

    @extend_schema(summary="Erase a person's data", request=WhoseData, responses=Erasure)
    def post(self, request: Request) -> Response:
        body = self.body(WhoseData)
        return Response(erase_person(organisation=self.organisation, by=self.actor, **body))


class RetentionPeriods(PrivacyApi):
    @extend_schema(summary="How long records outlast an erasure", responses=Periods)
    def get(self, request: Request) -> Response:
        return Response(Periods(retention_of(self.organisation)).data)

    @extend_schema(summary="Change those periods", request=Periods, responses=Periods)
    def post(self, request: Request) -> Response:
        body = self.body(Periods)
        kept = set_retention(organisation=self.organisation, by=self.actor, **body)
        return Response(Periods(kept).data)
