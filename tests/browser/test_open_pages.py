"""The pages of buyers, players and games hosts. The journeys see each in one language."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from draws.tasks import send_results
from lottery.accounts.models import Role, User
from lottery.people.invitations import invite
from lottery.people.organisations import setup_link
from lottery.people.passwords import reset_link_for_member
from lottery.people.till_passes import issue_till_pass
from tests.browser.test_card_games import phone_of
from tests.games.tables import Sitting, allow_stakes, event_of
from tests.games.test_settling import void_game
from tests.support.browser import LIGHT_AND_DARK, TV, look_in
from tests.support.lotteries import ok, start_game
from tests.support.mail import text_of
from tests.support.people import PASSWORD
from tests.support.server import web_server
from tests.tickets.renewals.test_weekly import Club, scheduled_game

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
    look_at(page, locale, "/l/legion/tv/", "/l/legion/tv/both/")


@pytest.mark.usefixtures("no_suspense")
def test_the_pages_behind_mailed_links_are_accessible(device, manager, stripe, smtp, locale):
    club, email = Club(scheduled_game(manager), stripe, smtp), "pat@example.org"
    club.join(language=locale[:2], wants_results=True)
    club.confirm(club.order(language=locale[:2], email="sam@example.org"))
    club.game.play_week("7H")
    send_results()
    visitor = Client(headers={"Accept-Language": locale})
    visitor.post("/l/legion/mine/", {"email": email})
    visitor.post("/l/legion/subscribe/", {"email": "new@example.org"})
    visitor.post("/l/legion/take-a-break/", {"contact": "away@example.org", "months": 12})
    mailed = "\n".join(map(text_of, smtp.deliver()))
    parts = ("again", "mine", "subscribe", "take-a-break", "unsubscribe", "weekly")
    links = [re.search(rf"/l/legion/{part}/[^?\s]\S+", mailed)[0] for part in parts]
    with web_server(CHASE_MAIL_HOST="127.0.0.1") as site:
        paths = (*links, "/l/legion/mine/", "/l/legion/subscribe/")
        look_at(device(locale=locale), locale, *(site + path for path in paths))


def test_a_free_entry_and_the_widget_are_accessible(device, manager, locale):
    start_game(manager, rules={"members_only": True, "member_entry": "code"})
    parts = ("enter/", "order/", "widget/")
    look_at(device(locale=locale), locale, *(f"/l/legion/{part}" for part in parts))


def test_the_first_set_up_is_accessible(device, locale):
    look_at(device(locale=locale), locale, setup_link().url)


def test_a_new_password_and_the_second_step_are_accessible(device, manager, seller, locale):
    whose = {"organisation": manager.membership.organisation, "user_id": seller.user.pk}
    page = device(locale=locale)
    look_at(page, locale, reset_link_for_member(**whose, by=manager.actor).url, "/sign-in/")
    User.objects.update(totp_key="A" * 32)
    page.locator("[type=email]").fill(seller.user.email)
    page.locator("[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/sign-in/code/**")
    look_at(page, locale, "/sign-in/code/")


def test_a_games_corrections_are_accessible(device, manager, stack, locale):
    allow_stakes(manager)
    table = reverse("games", args=["branch-85"]) + f"tables/{void_game(manager, stack).code}/"
    look_at(device(manager, locale=locale), locale, table, f"{table}games/1/", f"{table}pot/")


def test_the_card_games_pages_are_accessible(device, manager, locale):
    table = Sitting(manager, turn_seconds=None).deal()
    key = event_of(manager)["key"]
    hosts = ["", "stakes/", "new/pub/", "new/old_maid/", "new/scorekeeper/", "events/new/"]
    hosts += [f"tables/{table.code}/", f"events/{key}/", f"events/{key}/change/"]
    games = reverse("games", args=["branch-85"])
    look_at(device(manager, locale=locale), locale, *(games + part for part in hosts))
    players = [
        "",
        "odds/",
        "seat/",
        "new/pub/",
        "new/old-maid/",
        "new/pass-round/",
        "new/scorekeeper/",
    ]
    players += [f"{table.code}/", f"events/{key}/"]
    page = phone_of(device, table, "Ann", locale=locale)
    look_at(page, locale, *(f"/play/{part}" for part in players))
    page.set_viewport_size(TV)
    look_at(page, locale, f"/play/{table.code}/tv/", f"/play/events/{key}/tv/")
