import base64
from datetime import UTC, datetime

from lottery.accounts.models import User
from tests.lottery.people.conftest import app_code, is_signed_in, sign_in
from tests.support.people import PASSWORD

SET_UP = "/account/two-step/"


def enter(person, code):
    browser = sign_in(person.user.email)
    browser.last = browser.post("/sign-in/code/", {"code": code})
    return browser


def test_code_from_rfc_6238_is_accepted(seller, clock):
    User.objects.update(totp_key=base64.b32encode(b"12345678901234567890").decode())
    clock.set(datetime.fromtimestamp(2_000_000_000, UTC))
    assert is_signed_in(enter(seller, "279 037"))


def test_switching_on_needs_a_right_code_and_signs_other_devices_out(seller):
    other = sign_in(seller.user.email)
    key = seller.pages.get(SET_UP).context["spaced_key"].replace(" ", "")
    form = {"code": "12345", "current_password": PASSWORD}
    assert "That code is wrong" in seller.pages.post(SET_UP, form).text
    shown = seller.pages.post(SET_UP, form | {"code": app_code(key)}, follow=True)
    codes = shown.context["recovery"]["codes"]
    assert len(set(codes)) == 10
    assert codes[0] not in seller.pages.get(SET_UP).text
    assert not is_signed_in(other)


def test_password_alone_is_not_enough(seller, with_app):
    with_app(seller)
    assert not is_signed_in(sign_in(seller.user.email))


def test_code_alone_is_not_enough(seller, with_app, client):
    with_app(seller)
    client.post("/sign-in/code/", {"code": app_code(seller.user.totp_key)})
    assert not is_signed_in(client)


def test_each_kind_of_code_works_once(seller, with_app):
    recovery = with_app(seller)[0]
    for code in (app_code(seller.user.totp_key), recovery.upper()):
        assert is_signed_in(enter(seller, code))
        assert not is_signed_in(enter(seller, code))


def test_code_must_follow_the_password_within_ten_minutes(seller, with_app, clock):
    recovery = with_app(seller)[0]
    browser = sign_in(seller.user.email)
    clock.advance(minutes=11)
    assert browser.post("/sign-in/code/", {"code": recovery}).url == "/sign-in/"


def test_guessing_codes_is_stopped_even_by_signing_in_afresh(seller, with_app):
    recovery = with_app(seller)[0]
    assert {enter(seller, "guess").last.status_code for _ in range(10)} == {200}
    assert enter(seller, recovery).last.status_code == 429


def test_new_recovery_codes_replace_the_old(seller, with_app):
    old = with_app(seller)[0]
    shown = seller.pages.post(SET_UP, {"current_password": PASSWORD}, follow=True)
    assert not is_signed_in(enter(seller, old))
    assert is_signed_in(enter(seller, shown.context["recovery"]["codes"][0]))


def test_manager_cannot_require_what_they_lack(manager):
    refused = manager.api.post("/api/v1/organisation/", {"requires_second_factor": True})
    assert refused.json()["code"] == "no_second_factor"


def test_requiring_it_sends_members_to_set_it_up_and_keeps_it_on(manager, seller, with_app):
    with_app(manager)
    assert seller.pages.get("/o/branch-85/tokens/").status_code == 200
    manager.pages.post("/o/branch-85/people/", {"second_factor": "required"})
    assert seller.pages.post("/o/branch-85/tokens/", {"name": "x"}).url.startswith(SET_UP)
    assert not seller.membership.tokens.exists()
    off = {"current_password": PASSWORD, "off": ""}
    assert "requires two-step" in manager.pages.post(SET_UP, off).text
    manager.api.post("/api/v1/organisation/", {"requires_second_factor": False})
    manager.pages.post(SET_UP, off)
    assert is_signed_in(sign_in(manager.user.email))
