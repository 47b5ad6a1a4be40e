import json
from dataclasses import dataclass
from functools import cached_property

import pytest
from django.contrib.auth.hashers import make_password
from django.test import Client

from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Organisation, Role, User
from lottery.people.tokens import issue_token

PASSWORD = "correct horse battery"


class ApiClient(Client):
    def post(self, path, body=None, *, key=None, **extra):
        headers = {"Idempotency-Key": key} if key else {}
        data = json.dumps({} if body is None else body)
        return super().post(path, data, "application/json", headers=headers, **extra)


@dataclass
class Person:
    """A member of staff: `actor` for services, `api` for routes, and `pages` signed in."""

    membership: Membership

    @property
    def user(self):
        return self.membership.user

    @property
    def actor(self):
        return Actor.of(self.membership)

    @cached_property
    def token(self):
        return issue_token(membership=self.membership, name="Tests")

    @cached_property
    def api(self):
        return ApiClient(headers={"Authorization": f"Bearer {self.token}"})

    @cached_property
    def pages(self):
        client = Client()
        client.force_login(self.user)
        return client


def hire(organisation, role, name=None, only=None):
    """`only` lists the lotteries that they are limited to."""
    name = name or f"Sample {role}"
    email = f"{name.lower().replace(' ', '.')}@{organisation.slug}.example"
    user = User.objects.create(email=email, name=name, password=make_password(PASSWORD))
    reach = only and [lottery.series for lottery in only]
    return Person(organisation.memberships.create(user=user, role=role, reach=reach))


@pytest.fixture
def organisation(db):
    return Organisation.objects.create(slug="branch-85", name="Sample Legion")


@pytest.fixture
def manager(organisation):
    return hire(organisation, Role.MANAGER)


@pytest.fixture
def host(organisation):
    return hire(organisation, Role.HOST)


@pytest.fixture
def seller(organisation):
    return hire(organisation, Role.SELLER)


@pytest.fixture
def auditor(organisation):
    return hire(organisation, Role.AUDITOR)


@pytest.fixture
def outsider(db):
    return hire(Organisation.objects.create(slug="rivals", name="Sample Rivals"), Role.MANAGER)


@pytest.fixture
def anyone(db):
    return ApiClient()
