import re

import pytest
from django.test import Client

from lottery.accounts.models import Link, Membership, User
from tests.lottery.people.conftest import NEW_PASSWORD, is_signed_in, path_of, sign_in

NEWCOMER = {"name": "Sample Pat", "password": NEW_PASSWORD}


def invite(manager, email="pat@legion.example", role="host"):
    answer = manager.api.post("/api/v1/invitations/", {"email": email, "role": role})
    return path_of(answer.json()["url"])


def test_copied_link_works_once_with_no_mail_server(manager, client):
    form = {"email": "pat@legion.example", "role": "host"}
    shown = manager.pages.post("/o/branch-85/people/", form, follow=True)
    link = path_of(shown.context["invited"]["url"])
    assert link not in manager.pages.get("/o/branch-85/people/").text
    assert link.split("/")[2] not in str(list(Link.objects.values()))
    assert client.post(link, NEWCOMER).url == "/o/branch-85/"
    assert is_signed_in(client)
    assert Membership.objects.get(user__name="Sample Pat").role == "host"
    assert Client().post(link, NEWCOMER).status_code == 404


def test_link_is_mailed_when_there_is_a_mail_server(manager, smtp):
    link = invite(manager)
    (mail,) = smtp.deliver()
    assert mail.recipients == ["pat@legion.example"]
    assert path_of(re.search(r"http\S+", mail.get_content())[0]) == link


@pytest.mark.parametrize("weak", ["short", "password123"])
def test_weak_password_keeps_the_name_and_the_link(manager, client, weak):
    link = invite(manager)
    refused = client.post(link, NEWCOMER | {"password": weak})
    assert list(refused.context["form"].errors) == ["password"]
    assert 'value="Sample Pat"' in refused.text
    assert client.post(link, NEWCOMER).status_code == 302


def test_link_ends_when_replaced_withdrawn_or_a_week_old(manager, client, clock):
    replaced, withdrawn = invite(manager), invite(manager, "PAT@legion.example")
    (listed,) = manager.api.get("/api/v1/invitations/").json()
    manager.api.post(f"/api/v1/invitations/{listed['id']}/withdraw/")
    old = invite(manager, "sam@legion.example")
    assert [client.get(link).status_code for link in (replaced, withdrawn, old)] == [404, 404, 200]
    clock.advance(days=7)
    assert client.get(old).status_code == 404


def test_member_is_not_invited_twice(manager, seller):
    body = {"email": seller.user.email.upper(), "role": "host"}
    assert manager.api.post("/api/v1/invitations/", body).json()["code"] == "already_member"


def test_invitation_is_no_way_into_an_account_used_elsewhere(manager, outsider):
    link = invite(manager, outsider.user.email)
    assert manager.pages.post(link, NEWCOMER).status_code == 403
    assert not is_signed_in(sign_in(outsider.user.email, NEW_PASSWORD))
    assert outsider.user.memberships.count() == 1
    outsider.pages.post(link)
    assert outsider.user.memberships.count() == 2


def test_former_member_returns_with_a_new_password_but_not_through_another_organisation(
    manager, outsider, client
):
    client.post(invite(manager), NEWCOMER)
    pat = User.objects.get(name="Sample Pat")
    manager.api.post(f"/api/v1/members/{pat.pk}/remove/")
    again = {"password": "quite another phrase"}
    assert Client().post(invite(outsider), again).status_code == 403
    assert Client().post(invite(manager), again).status_code == 302
    assert is_signed_in(sign_in(pat.email, again["password"]))
    assert not is_signed_in(client)
