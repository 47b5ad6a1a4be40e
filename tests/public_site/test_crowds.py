import re

import pytest

from lottery.journal.store import state_of
from lottery.web import sharing as shared
from public_site.check import pages as check_pages
from public_site.receipts import pages as receipt_pages
from tests.support.lotteries import ok
from tests.support.paper import enter, register


@pytest.fixture
def rush(settings, monkeypatch):
    """Every read after the first is in a rush, and time moves only when the test moves it."""
    settings.FRESH_READS_PER_SECOND = 1
    now = [0.0]
    monkeypatch.setattr(shared, "_recent", {})
    monkeypatch.setattr(shared, "time", type("Stopped", (), {"monotonic": lambda: now[0]}))
    return now


def test_a_crowd_shares_an_answer_for_half_a_second_but_staff_never_do(
    game, anyone, rush, django_assert_num_queries
):
    anyone.get(game.url)
    game.sell()
    with django_assert_num_queries(0):
        assert anyone.get(game.url).json()["tickets"] == 0
    assert game.get()["tickets"] == 1
    rush[0] += 0.5
    assert anyone.get(game.url).json()["tickets"] == 1


def test_in_a_rush_a_check_takes_one_query_and_knows_the_latest_sale(
    game, anyone, rush, django_assert_num_queries
):
    game.sell()
    assert anyone.get(f"{game.url}check/?ticket=2").json()["result"] == "unknown"
    game.sell()
    with django_assert_num_queries(1):
        assert anyone.get(f"{game.url}check/?ticket=2").json()["result"] == "waiting"


def test_readers_on_either_side_of_an_event_do_not_refold_the_journal(
    game, django_assert_num_queries
):
    game.sell(3)
    game.step("close")
    before = game.lottery
    game.draw()
    after = game.lottery
    with django_assert_num_queries(0):
        assert [len(state_of(row).latest.attempts) for row in (before, after, before)] == [0, 1, 0]


def test_a_shared_check_page_holds_only_each_visitors_own_words(
    game, client, rush, django_assert_num_queries
):
    game.sell(bundle=3)
    page = f"/l/{game.slug}/check/"
    client.get(page, {"ticket": "1"})
    with django_assert_num_queries(1):
        second = client.get(page, {"ticket": "2"}).text
    assert 'value="2"' in second and 'href="?ticket=2&amp;lang=fr"' in second
    assert "Keep your ticket" in second and '"runs": [["E", 2, 2, 1]]' in second

    unknown = client.get(page, {"ticket": '"><b> 77', "series": "<i>", "lang": "fr"}).text
    assert 'value="&quot;&gt;&lt;b&gt; 77"' in unknown and 'id="watch"' not in unknown
    assert 'href="?ticket=%22%3E%3Cb%3E+77&amp;series=%3Ci%3E&amp;lang=en"' in unknown
    assert '<html lang="fr">' in unknown and "<b>" not in unknown and "<i>" not in unknown


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_shared_verdict_reads_as_one_written_for_that_ticket(
    game, client, rush, monkeypatch, clock, language
):
    register(game, "Red <i>")
    ok(enter(game, "4001", "4002", "10", series="Red <i>"), 201)
    for card in ("7H", "8H"):
        game.play_week(card)
        clock.advance(days=7)
    game.sell(bundle=3)
    tickets = [*map(str, range(1, 26)), "4001", "4002", "4999", "0099"]

    def pages():
        asked = ({"ticket": ticket, "lang": language} for ticket in tickets)
        return [client.get(f"/l/{game.slug}/check/", each).text for each in asked]

    framed = pages()
    monkeypatch.setattr(check_pages, "USUAL_RESULTS", ())
    assert framed == pages()
    for result in ("waiting", "not_drawn", "unknown"):
        assert sum(f"verdict {result}" in page for page in framed) > 1


def test_tickets_of_every_past_week_share_one_rendering(
    game, client, rush, django_assert_num_queries
):
    for card in ("7H", "8H"):
        game.play_week(card)
    client.get(f"/l/{game.slug}/check/?ticket=2")
    with django_assert_num_queries(1):
        page = client.get(f"/l/{game.slug}/check/?ticket=12").text
    assert "Not drawn this time" in page and ">Week 2<" in page


def test_a_check_is_never_older_than_the_news_that_it_starts_from(game, client, monkeypatch):
    game.sell()
    game.step("close")
    news_so_far = check_pages.news_so_far

    def after_a_draw(slug):
        game.draw()
        return news_so_far(slug)

    monkeypatch.setattr(check_pages, "news_so_far", after_a_draw)
    assert "Your ticket was drawn!" in client.get(f"/l/{game.slug}/check/?ticket=1").text


def test_a_computer_that_builds_slowly_shares_with_fewer_readers(rush, settings):
    settings.FRESH_READS_PER_SECOND, builds = 30, []

    def slow_build():
        builds.append(rush[0])
        rush[0] += 0.2

    for _ in range(6):
        shared.shared_when_busy("sample", slow_build)
    assert len(builds) == 3


@pytest.mark.parametrize("page", ["nowhere/", "legion/results/9.png", "legion/", "legion/tv/"])
def test_nobody_is_shown_another_visitors_message(game, manager, client, rush, page):
    manager.pages.post("/staff/legion/order-settings/", {"at_bar": "on"})
    assert manager.pages.cookies["messages"].value
    manager.pages.get(f"/l/{page}")
    assert b"Saved." not in client.get(f"/l/{page}").content


def test_each_language_has_its_own_shared_page(game, client, rush):
    languages = ["fr", "en", "fr", "en"]
    pages = [client.get("/l/legion/", headers={"Accept-Language": each}).text for each in languages]
    assert [re.search('<html lang="(..)"', page)[1] for page in pages] == languages


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_shared_receipt_reads_as_one_written_for_that_sale(
    game, client, rush, monkeypatch, language, django_assert_num_queries
):
    sales = [game.sell(), game.sell(bundle=3), game.sell(2, envelope=9)]
    game.play_week("7H")
    sales += [game.sell(), game.sell(), game.sell(bundle=3), game.sell(envelope=12)]

    def pages():
        return [client.get(sale["receipt_url"], {"lang": language}).text for sale in sales]

    framed = pages()
    with django_assert_num_queries(1):
        client.get(sales[-1]["receipt_url"], {"lang": language})
    monkeypatch.setattr(receipt_pages, "USUAL_RESULTS", ())
    assert framed == pages()
    for sale, page in zip(sales, framed, strict=True):
        assert [other["code"] for other in sales if other["code"] in page] == [sale["code"]]
