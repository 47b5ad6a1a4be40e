import base64

import pytest
from django.test import Client
from django_otp.oath import TOTP

from lottery import clock as database_clock
from lottery.people import second_factor
from tests.support.people import PASSWORD

NEW_PASSWORD = "purple monkey dishwasher"


def path_of(url):
    return "/" + url.split("/", 3)[3]


def sign_in(email, password=PASSWORD, client=None, **extra):
    client = client or Client()
    client.last = client.post("/sign-in/", {"email": email, "password": password}, **extra)
    return client


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def app_code(key):
    totp = TOTP(base64.b32decode(key))
    totp.time = database_clock.now().timestamp()
    return f"{totp.token():06}"


@pytest.fixture
def with_app(clock):
    """Switches two-step sign-in on for a person, and returns their recovery codes."""

    def switch_on(person):
        key = second_factor.new_key()
        codes = second_factor.switch_on(user=person.user, key=key, code=app_code(key))
        clock.advance(seconds=30)
        return codes

    return switch_on
