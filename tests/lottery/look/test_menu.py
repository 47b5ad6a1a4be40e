import re

import pytest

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


def test_a_section_stays_marked_on_its_inner_pages(game, manager):
    text = manager.pages.get("/staff/legion/books/reports/draft/").text
    assert re.findall(r'aria-current="true">(.*?)<', text) == ["Books", "Reports"]
