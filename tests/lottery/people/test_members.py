from datetime import UTC, datetime

import pytest
from django.urls import reverse

from lottery.accounts.models import Organisation, Role, Token, User
from lottery.activity.models import Activity
from lottery.errors import Refusal
from lottery.people.members import change_role
from tests.lottery.people.conftest import path_of
from tests.support.log import logged
from tests.support.people import ApiClient, hire
from tests.support.races import at_once


def member_route(person, step):
    return f"/api/v1/members/{person.user.pk}/{step}/"


def bearer(secret):
    return ApiClient(headers={"Authorization": f"Bearer {secret}"})


def test_new_role_applies_to_tokens_and_sessions_at_once(manager, seller):
    assert seller.api.get("/api/v1/members/").status_code == 403
    manager.pages.post(f"/o/branch-85/people/{seller.user.pk}/", {"role": "auditor"})
    assert seller.api.get("/api/v1/me/").json()["role"] == "auditor"
    assert seller.pages.get("/o/branch-85/people/").status_code == 200


def test_removed_member_is_locked_out_at_once(manager, seller):
    assert seller.api.get("/api/v1/me/").status_code == 200
    assert seller.pages.get("/o/branch-85/tokens/").status_code == 200
    assert manager.api.post(member_route(seller, "remove")).status_code == 204
    assert seller.api.get("/api/v1/me/").status_code == 401
    page = seller.pages.get("/o/branch-85/tokens/")
    assert (page.status_code, "A manager has removed you" in page.text) == (404, True)


@pytest.mark.parametrize("alone", [True, False])
def test_a_removed_operator_loses_the_backups_or_the_page_says_not(organisation, manager, alone):
    founder = hire(organisation, Role.MANAGER, "Sample Founder")
    User.objects.filter(pk=founder.user.pk).update(is_operator=True)
    if not alone:
        Organisation.objects.create(slug="other", name="Sample Other")
    page = f"/o/branch-85/people/{founder.user.pk}/"
    said = manager.pages.get(page).text
    assert ("locked out at once" in said, "still download backups" in said) == (alone, not alone)
    manager.pages.post(page, {"remove": ""})
    assert (founder.pages.get(reverse("installation")).status_code == 403) == alone
    assert not User.objects.get(pk=manager.user.pk).is_operator


@pytest.mark.parametrize("step", ["remove", "role"])
def test_last_manager_stays(manager, step):
    refused = manager.api.post(member_route(manager, step), {"role": "host"})
    assert (refused.status_code, refused.json()["code"]) == (409, "last_manager")


def test_two_managers_demoting_each_other_leave_one(transactional_db, organisation, manager):
    second = hire(organisation, Role.MANAGER, "Sample Second")

    def demote(who, whom):
        try:
            change_role(
                organisation=organisation, user_id=whom.user.pk, role=Role.HOST, by=who.actor
            )
        except Refusal as refusal:
            return refusal.code

    outcomes = at_once(lambda: demote(manager, second), lambda: demote(second, manager))
    assert set(outcomes) == {None, "forbidden"}
    assert organisation.memberships.filter(role=Role.MANAGER).count() == 1


@pytest.mark.parametrize("step", ["remove", "role"])
def test_former_manager_keeps_no_link_back_in(organisation, manager, seller, client, step):
    leaver = hire(organisation, Role.MANAGER, "Sample Leaver")
    links = [
        leaver.api.post("/api/v1/invitations/", {"email": "alias@x.example", "role": "manager"}),
        leaver.api.post(member_route(seller, "reset-link")),
    ]
    manager.api.post(member_route(leaver, step), {"role": "seller"})
    assert [client.get(path_of(link.json()["url"])).status_code for link in links] == [404, 404]


@pytest.mark.parametrize("step", ["remove", "role", "reset-link"])
def test_another_organisations_members_do_not_exist(outsider, seller, step):
    assert outsider.api.post(member_route(seller, step), {"role": "host"}).status_code == 404


def test_permanent_log_gives_account_numbers_and_no_names(manager, seller):
    manager.api.post(member_route(seller, "role"), {"role": "host"})
    manager.api.post("/api/v1/invitations/", {"email": "pat@x.example", "role": "seller"})
    manager.api.post(member_route(seller, "remove"))
    assert logged(Activity.objects) == [
        f"Changed account {seller.user.pk} from Seller to Host.",
        "Invited someone as Seller.",
        f"Removed account {seller.user.pk}.",
    ]


def test_token_is_shown_once_stored_hashed_and_revocable(seller):
    page = "/o/branch-85/tokens/"
    secret = seller.pages.post(page, {"name": "Bar till"}, follow=True).context["new"]["secret"]
    assert secret not in seller.pages.get(page).text
    assert secret not in str(list(Token.objects.values()))
    assert bearer(secret).get("/api/v1/me/").json()["id"] == seller.user.pk
    seller.pages.post(page, {"revoke": Token.objects.get().pk})
    assert bearer(secret).get("/api/v1/me/").status_code == 401


def test_a_token_is_dated_in_the_venues_day_and_the_readers_language(clock, game, seller):
    clock.set(datetime(2030, 8, 2, 1, tzinfo=UTC))
    seller.pages.post("/o/branch-85/tokens/", {"name": "Bar till"})
    page = seller.pages.get("/o/branch-85/tokens/", headers={"Accept-Language": "fr"})
    assert "1 août 2030" in page.text


def test_only_its_owner_or_a_manager_revokes_a_token(manager, host, seller, auditor, outsider):
    made = seller.api.post("/api/v1/tokens/", {"name": "Bar till"}).json()
    route = f"/api/v1/tokens/{made['id']}/revoke/"
    answers = [who.api.post(route).status_code for who in (outsider, host, auditor, manager)]
    assert answers == [404, 404, 403, 204]


@pytest.mark.parametrize("page", ["people", "tokens"])
def test_lists_take_no_query_for_each_person(
    organisation, manager, page, django_assert_max_num_queries
):
    assert all(hire(organisation, Role.SELLER, f"Sample {n}").token for n in range(20))
    assert manager.pages.get(f"/o/branch-85/{page}/").status_code == 200
    with django_assert_max_num_queries(15):
        manager.pages.get(f"/o/branch-85/{page}/")
