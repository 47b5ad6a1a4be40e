"""The pages of buyers, players and games hosts. The journeys see each in one language."""

import pytest
from django.urls import reverse

from lottery.accounts.models import Role
from lottery.people.invitations import invite
from lottery.people.till_passes import issue_till_pass
from tests.browser.test_card_games import phone_of
from tests.games.tables import Sitting, event_of
from tests.support.browser import LIGHT_AND_DARK, TV, look_in
from tests.support.lotteries import ok

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("locale", ["en-CA", "fr-CA"])]


def look_at(page, locale, *paths):
    for path in paths:
        assert page.goto(path).status == 200, path
        assert page.get_attribute("html", "lang").startswith(locale[:2]), path
        look_in(LIGHT_AND_DARK, page, "-".join([*filter(str.isalpha, path.split("/")), locale]))


def test_a_buyers_and_a_newcomers_pages_are_accessible(device, game, shop, manager, locale):
    receipt, order = game.sell()["receipt_url"], ok(shop.try_order(), 201)["url"]
    game.play_week("7H")
    parts = ("", "check/?ticket=1", "order/", "proof/", "results/", "rules/", "take-a-break/")
    page = device(locale=locale)
    look_at(page, locale, receipt, order, *(f"/l/legion/{part}" for part in parts))
    look_at(page, locale, "/", "/guide/", "/sign-in/", "/sign-in/forgotten/")
    by, organisation = manager.actor, game.lottery.organisation
    invitation = invite(organisation=organisation, email="a@x.example", role=Role.HOST, by=by)
    look_at(page, locale, invitation.url, issue_till_pass(lottery=game.lottery, by=by).url)
    page.set_viewport_size(TV)
    look_at(page, locale, "/l/legion/tv/")


def test_the_card_games_pages_are_accessible(device, manager, locale):
    table = Sitting(manager, turn_seconds=None).deal()
    key = event_of(manager)["key"]
    hosts = ["", "stakes/", "new/pub/", "new/old_maid/", "new/scorekeeper/", "events/new/"]
    hosts += [f"tables/{table.code}/", f"events/{key}/", f"events/{key}/change/"]
    games = reverse("games", args=["branch-85"])
    look_at(device(manager, locale=locale), locale, *(games + part for part in hosts))
    players = ["", "odds/", "new/pub/", "new/old-maid/", "new/pass-round/", "new/scorekeeper/"]
    players += [f"{table.code}/", f"events/{key}/"]
    page = phone_of(device, table, "Ann", locale=locale)
    look_at(page, locale, *(f"/play/{part}" for part in players))
    page.set_viewport_size(TV)
    look_at(page, locale, f"/play/{table.code}/tv/", f"/play/events/{key}/tv/")
