import re

from django.test import Client

from lottery.accounts.models import Membership, Role, User
from tests.lottery.people.conftest import NEW_PASSWORD, is_signed_in, path_of, sign_in

NEW = {"password": NEW_PASSWORD}


def ask(manager, person, **options):
    return manager.api.post(f"/api/v1/members/{person.user.pk}/reset-link/", options)


def forgot(email):
    return Client().post("/sign-in/forgotten/", {"email": email}, follow=True)


def test_managers_link_works_once_and_signs_old_devices_out(manager, seller, client):
    assert is_signed_in(seller.pages)
    shown = manager.pages.post(f"/o/branch-85/people/{seller.user.pk}/", {"reset": ""}, follow=True)
    link = path_of(shown.context["reset"]["url"])
    client.post(link, NEW)
    assert is_signed_in(client)
    assert not is_signed_in(seller.pages)
    assert not is_signed_in(sign_in(seller.user.email))
    assert client.get(link).status_code == 404


def test_manager_cannot_reset_an_account_shared_with_another_organisation(
    organisation, manager, outsider
):
    Membership.objects.create(organisation=organisation, user=outsider.user, role=Role.SELLER)
    assert ask(manager, outsider).json()["code"] == "account_shared"


def test_manager_cannot_reset_the_operator_or_themselves(manager, seller):
    User.objects.filter(pk=seller.user.pk).update(is_operator=True)
    assert ask(manager, seller).json()["code"] == "account_shared"
    assert ask(manager, manager).json()["code"] == "own_account"


def test_link_kept_until_the_member_joins_elsewhere_is_dead(manager, seller, outsider, client):
    link = path_of(ask(manager, seller).json()["url"])
    elsewhere = outsider.membership.organisation
    Membership.objects.create(organisation=elsewhere, user=seller.user, role=Role.MANAGER)
    assert client.post(link, NEW).status_code == 404
    assert is_signed_in(sign_in(seller.user.email))


def test_reset_gets_past_a_second_factor_only_if_the_manager_says_so(manager, seller, with_app):
    with_app(seller)
    for clear in (False, True):
        browser = Client()
        browser.post(path_of(ask(manager, seller, clear_second_factor=clear).json()["url"]), NEW)
        assert is_signed_in(browser) == clear


def test_forgotten_password_is_mailed_three_times_an_hour_and_reveals_nobody(seller, smtp):
    pages = [forgot(email) for email in ["no@one.example", *[seller.user.email] * 5]]
    assert all("If that address has an account" in page.text for page in pages)
    first, second, _third = (re.search(r"http\S+", m.get_content())[0] for m in smtp.deliver())
    Client().post(path_of(first), NEW)
    assert is_signed_in(sign_in(seller.user.email, NEW_PASSWORD))
    assert Client().get(path_of(second)).status_code == 404


def test_without_a_mail_server_the_page_says_what_to_do(db, client):
    page = client.get("/sign-in/forgotten/").text
    assert "chase-the-ace reset-link" in page
    assert "Email me a link" not in page
