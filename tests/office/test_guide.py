"""The guide, and the words that are explained where they appear."""

import re
from html import unescape
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.conf import settings
from django.contrib.staticfiles import finders

from lottery.look.terms import TERMS
from office.guide.pages import SCREEN_NAME
from tests.support.lotteries import SOFTWARE, start_game

CHECKOUT = Path(__file__).parents[2]
NIGHT = "/staff/legion/night/"


def explained(response):
    lines = re.findall(r"<summary>Words explained: (.*?)</summary>", response.text)
    return {word for line in lines for word in line.split(", ")}


def seal_is_open(person):
    page = person.pages.get(NIGHT).text
    panel = re.search(r'<details class="panel" id="seal"( open)?>.*?</details>', page, re.S)
    assert re.search(r'class="hash">[0-9a-f]{64}<', panel[0])
    assert 'class="hash"' not in page.replace(panel[0], "")
    return bool(panel[1])


def test_every_name_in_the_guide_is_on_a_screen_and_the_french_names_the_same():
    with (CHECKOUT / "lottery/locale/fr/LC_MESSAGES/django.po").open("rb") as source:
        messages = [message for message in read_po(source) if message.id]
    is_ours = {m.id: ["office/guide/" in file for file, _ in m.locations] for m in messages}
    on_screens = {m.id for m in messages if not all(is_ours[m.id]) and not m.context}
    named = set()
    for message in (m for m in messages if any(is_ours[m.id])):
        names = sorted(SCREEN_NAME.findall(message.id))
        assert sorted(SCREEN_NAME.findall(message.string)) == names, message.id
        named.update(names)
    assert len(named) > 50
    assert named - on_screens == set()


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_anyone_reads_the_guide_with_pictures_in_their_language(client, db, language):
    page = client.get("/guide/", headers={"Accept-Language": language}).text
    button = {"en": "Seal the draw", "fr": "Sceller le tirage"}[language]
    assert f"<b>{button}</b>" in page
    assert not SCREEN_NAME.search(page)
    pictures = dict(re.findall(r'<img src="/static/(office/guide/.*?)".*? alt="(.*?)">', page))
    files = list(Path(finders.find(f"office/guide/{language}")).iterdir())
    assert set(pictures) == {f"office/guide/{language}/{file.name}" for file in files}
    assert all(pictures.values())
    assert sum(file.stat().st_size for file in files) < 300_000
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r' id="(.*?)"', page))


def test_staff_reach_the_guide_and_get_their_accounts_language(game, manager):
    assert 'href="/guide/"' in manager.pages.get("/staff/legion/").text
    assert 'href="/guide/#night"' in manager.pages.get(NIGHT).text
    manager.pages.get("/staff/legion/?language=fr")
    del manager.pages.cookies["language"]
    assert "Guide de la première soirée" in manager.pages.get("/guide/").text


def test_every_term_is_explained_on_some_page_and_no_page_asks_for_another():
    templates = "".join(file.read_text() for file in CHECKOUT.glob("templates/**/*.html"))
    asked = " ".join(re.findall(r"{% explain (.*?) %}", templates))
    assert {"".join(found) for found in re.findall(r'"(\w+)"|(\w+)=', asked)} == set(TERMS)


def test_a_page_explains_only_the_words_that_its_lottery_uses(game, manager, client):
    assert not {"beacon", "reserve", "must-go night"} & explained(client.get("/l/legion/rules/"))
    rules = {"ticket_method": "beacon", "reserve_percent": "5", "must_go_week": 9}
    start_game(manager, "other", rules=rules)
    page = client.get("/l/other/rules/")
    assert {"beacon", "reserve", "must-go night"} <= explained(page)
    assert str(TERMS["reserve"].meaning) in unescape(page.text)
    assert "must-go night" in explained(manager.pages.get("/staff/legion/rules/must-go/"))
    assert "cash-up" in explained(manager.pages.get("/staff/legion/cash/"))


def test_a_drum_night_keeps_its_seal_one_tap_away(game, host, client):
    game.sell()
    game.step("close")
    assert not seal_is_open(host)
    assert explained(host.pages.get(NIGHT)) == {"seal", "stub"}
    assert "seal" in explained(client.get("/l/legion/"))
    assert {"seal", "proof"} <= explained(client.get("/l/legion/proof/"))
    game.draw()
    assert not seal_is_open(host)


def test_the_seal_is_shown_just_before_the_computer_draws(manager):
    game = start_game(manager, rules=SOFTWARE)
    game.sell()
    steps = {"close": {}, "draw": {}, "claim": {"name": "Sample Winner"}, "pick": {"envelope": 1}}
    shown = {}
    for step, body in steps.items():
        game.step(step, **body)
        shown[step] = seal_is_open(manager)
    assert shown == {"close": True, "draw": False, "claim": False, "pick": True}
