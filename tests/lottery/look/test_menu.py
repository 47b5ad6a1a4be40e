import re

import pytest
from django.urls import reverse

from lottery.accounts.models import User
from lottery.weeks.models import Lottery
from tests.support.paper import register

LISTS = "/staff/legion/all-settings/", "/o/branch-85/settings/"


@pytest.mark.parametrize("role", ["manager", "host", "seller", "auditor"])
def test_every_link_in_the_menus_and_settings_opens_a_page_of_its_name(request, game, role):
    Lottery.objects.update(takes_orders=True)
    register(game)
    pages = request.getfixturevalue(role).pages
    starts = [*LISTS, *["/staff/legion/books/"] * (role in ("manager", "auditor"))]
    entry = r'<li><a href="(.*?)"[^>]*>(.*?)</a>'
    links = {link for path in starts for link in re.findall(entry, pages.get(path).text)}
    assert len(links) > 8
    for path, name in links:
        answer = pages.get(path, follow=True)
        assert answer.status_code == 200, path
        if not path.startswith("/l/") and name != "Overview":
            assert re.search("<title>(.*?) ·", answer.text)[1] == name


@pytest.mark.parametrize("role", ["manager", "host", "seller", "auditor"])
def test_more_stays_short_and_what_left_it_is_one_link_further(request, card_shop, role):
    game, person = card_shop.game, request.getfixturevalue(role)
    register(game)
    game.sell()
    User.objects.update(is_operator=role == "manager")
    home = person.pages.get("/staff/legion/").text
    bar, more = re.search('<nav class="menu"(.*?)<details>(.*?)</details>', home, re.S).groups()
    assert ">Sales<" in bar and ">Online orders<" in bar
    # Two columns of seven, with their headings, fit a phone.
    assert more.count("<li>") <= 14
    hubs = "orders/", "all-settings/", "books/"
    offered = home + "".join(person.pages.get(f"/staff/legion/{hub}").text for hub in hubs)
    for name in "public", "tv", "refunds", "card-payments", "weekly-entries", "corrections":
        path = reverse(name, args=[game.slug])
        assert (f'href="{path}"' in offered) == (person.pages.get(path).status_code == 200), name
    assert reverse("wifi-help") in offered
    assert (f'href="{reverse("installation")}"' in offered) == (role == "manager")


def test_a_section_stays_marked_on_its_inner_pages(game, manager):
    text = manager.pages.get("/staff/legion/books/reports/draft/").text
    assert re.findall(r'aria-current="true">(.*?)<', text) == ["Books", "Reports"]


def test_the_french_bar_has_a_short_name_for_online_orders(shop, manager):
    text = manager.pages.get("/staff/legion/orders/", headers={"Accept-Language": "fr"}).text
    assert ">En ligne</a>" in text and "<h1>Commandes en ligne</h1>" in text
