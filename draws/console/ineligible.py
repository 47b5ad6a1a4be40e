"""The list of people who may not play: its page and its routes."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.night.claims import list_as_ineligible, unlist_as_ineligible
from draws.routes import text
from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page, posted_number


class PersonForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Full name"), max_length=100)
    reason = forms.CharField(label=gettext_lazy("Why"), max_length=200, required=False)


@page(Role.HOST, write=Role.MANAGER)
def people(request: PageRequest) -> HttpResponse:
    organisation = request.organisation
    if person_id := posted_number(request, "remove"):
        unlist_as_ineligible(organisation=organisation, person_id=person_id, by=request.actor)
        messages.success(request, _("They are off the list."))
        return redirect(request.path)
    return form_page(
        request,
        PersonForm(posted(request)),
        partial(list_as_ineligible, organisation=organisation, by=request.actor),
        then=request.path,
        done=_("They are on the list."),
        template="draws/console/ineligible_people.html",
        title=_("People who may not play"),
        intro=_(
            "List the organisers, and their households too. Every claim is checked against it."
        ),
        button=_("Add to the list"),
        people=organisation.ineligible.order_by("name"),
    )


class IneligiblePerson(Shape):
    id = field.IntegerField(read_only=True)
    name = field.CharField(max_length=100)
    reason = text(200)


class People(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)
    remembers_answers = False

    @extend_schema(responses=IneligiblePerson(many=True), summary="People who may not play")
    def get(self, request: Request) -> Response:
        return Response(
            IneligiblePerson(self.organisation.ineligible.order_by("id"), many=True).data
        )

    @extend_schema(request=IneligiblePerson, responses={201: IneligiblePerson}, summary="List one")
    def post(self, request: Request) -> Response:
        body = self.body(IneligiblePerson)
        person = list_as_ineligible(organisation=self.organisation, by=self.actor, **body)
        return Response(IneligiblePerson(person).data, status=201)


class Remove(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)

    @extend_schema(request=None, responses={204: None}, summary="Take someone off the list")
    def post(self, request: Request, person_id: int) -> Response:
        unlist_as_ineligible(organisation=self.organisation, person_id=person_id, by=self.actor)
        return Response(status=204)
