import pytest
from django.contrib.sessions.models import Session
from django.test import Client, override_settings

from lottery.people import sign_in as signing_in
from lottery.web.limits import Limit
from tests.lottery.people.conftest import NEW_PASSWORD, is_signed_in, sign_in
from tests.support.people import PASSWORD


def guess(email, times, **extra):
    return [sign_in(email, "a wrong guess", **extra).last.status_code for _ in range(times)]


def test_address_is_accepted_in_any_case_and_signing_out_ends_the_session(seller):
    browser = sign_in(seller.user.email.upper())
    assert is_signed_in(browser)
    browser.get("/sign-out/")
    assert is_signed_in(browser)
    browser.post("/sign-out/")
    assert not is_signed_in(browser)


def test_wrong_password_and_unknown_address_look_alike(seller):
    answers = [sign_in(email, "wrong").last for email in (seller.user.email, "no@one.example")]
    errors = [answer.context["form"].errors for answer in answers]
    assert errors[0] == errors[1] == {"__all__": ["The email address or the password is wrong."]}


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/account/?a=1", "/account/?a=1"),
        ("https://elsewhere.example/", "/"),
        ("//elsewhere.example/", "/"),
        ("/\\elsewhere.example/", "/"),
        ("javascript:alert(1)", "/"),
    ],
)
def test_signing_in_leads_only_to_our_own_pages(seller, wanted, reached):
    assert sign_in(seller.user.email, query_params={"next": wanted}).last.url == reached


def test_ten_wrong_guesses_stop_even_the_right_password_for_a_while(seller, clock):
    assert guess(seller.user.email, 11) == [200] * 10 + [429]
    refused = sign_in(seller.user.email).last
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 900
    clock.advance(minutes=15)
    assert is_signed_in(sign_in(seller.user.email))


def test_guesser_on_the_halls_wifi_locks_out_nobody_else(seller, host):
    guess(seller.user.email, 12)
    assert is_signed_in(sign_in(host.user.email))


def test_guesser_cannot_lock_out_the_victims_own_phone(seller):
    phone = sign_in(seller.user.email)
    phone.post("/sign-out/")
    guess(seller.user.email, 12)
    assert is_signed_in(sign_in(seller.user.email, client=phone))


def test_one_accounts_known_browser_earns_no_guesses_at_another(seller, manager):
    phone = sign_in(seller.user.email)
    phone.cookies[f"known-{manager.user.pk}"] = phone.cookies[f"known-{seller.user.pk}"].value
    guess(manager.user.email, 10)
    assert guess(manager.user.email, 1, client=phone) == [429]


def test_guesses_from_many_addresses_share_a_ceiling(seller, monkeypatch):
    monkeypatch.setattr(signing_in, "FROM_ANYWHERE", Limit("anywhere", 3, minutes=60))
    answers = [guess(seller.user.email, 1, REMOTE_ADDR=f"192.0.2.{n}")[0] for n in range(4)]
    assert answers == [200, 200, 200, 429]


def test_right_passwords_are_never_counted(seller):
    assert {sign_in(seller.user.email).last.status_code for _ in range(12)} == {302}


def test_changing_the_password_needs_the_old_one_and_signs_other_devices_out(seller):
    other = sign_in(seller.user.email)
    change = {"current_password": "wrong", "password": NEW_PASSWORD}
    assert "not your current" in seller.pages.post("/account/password/", change).text
    seller.pages.post("/account/password/", change | {"current_password": PASSWORD})
    assert is_signed_in(seller.pages)
    assert not is_signed_in(other)
    assert is_signed_in(sign_in(seller.user.email, NEW_PASSWORD))


def test_details_change_unless_the_address_is_taken(seller, host):
    details = {"name": "Sample Pat", "email": host.user.email.upper(), "current_password": PASSWORD}
    assert "Another account has" in seller.pages.post("/account/", details).text
    seller.pages.post("/account/", details | {"email": "pat@legion.example"})
    assert "Sample Pat" in sign_in("pat@legion.example").get("/account/").text


def test_form_needs_its_token_and_origin_over_plain_http(seller):
    browser = Client(enforce_csrf_checks=True, headers={"Host": "192.168.1.20:8000"})
    token = browser.get("/sign-in/").context["csrf_token"]
    assert not browser.cookies["csrftoken"]["secure"]
    form = {"email": seller.user.email, "password": PASSWORD}

    def send(origin, **more):
        return browser.post("/sign-in/", form | more, headers={"Origin": origin}).status_code

    assert send("http://192.168.1.20:8000") == 403
    assert send("http://192.168.1.66:8000", csrfmiddlewaretoken=token) == 403
    assert send("http://192.168.1.20:8000", csrfmiddlewaretoken=token) == 302


def test_a_session_from_the_first_release_is_still_signed_in(client, manager):
    with override_settings(SESSION_ENGINE="django.contrib.sessions.backends.db"):
        client.force_login(manager.user, "django.contrib.auth.backends.ModelBackend")
    assert client.get("/account/").status_code == 200
    Session.objects.update(expire_date="2020-01-01T00:00Z")
    assert client.get("/account/").status_code == 302
