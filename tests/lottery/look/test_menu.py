import re

import pytest

from lottery.weeks.models import Lottery


@pytest.mark.parametrize("role", ["manager", "host", "seller", "auditor"])
def test_every_link_in_the_menus_opens_for_the_role_that_sees_it(request, game, role):
    Lottery.objects.update(takes_orders=True)
    pages = request.getfixturevalue(role).pages
    links = set()
    for path in ("/staff/legion/share/", "/o/branch-85/"):
        menu = re.search(r'<nav class="menu".*?</nav>', pages.get(path, follow=True).text, re.S)
        links |= set(re.findall(r'href="(.*?)"', menu[0]))
    assert len(links) > 8
    assert [link for link in links if pages.get(link, follow=True).status_code != 200] == []
