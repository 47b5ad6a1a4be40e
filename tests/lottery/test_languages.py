from types import SimpleNamespace

import pytest

from lottery import formats
from lottery.languages import offered, readers_locale, speaking
from lottery.money import Currency


@pytest.mark.parametrize(
    ("venue", "language", "locale"),
    [
        ("en_CA", "fr", "fr_CA"),
        ("fr_CA", "en", "en_CA"),
        ("en_AU", "fr", "fr"),
        ("en_AU", "en", "en_AU"),
        ("de_DE", "en", "de_DE"),
    ],
)
def test_venues_locale_follows_the_readers_language(venue, language, locale):
    with speaking(language):
        assert readers_locale(venue) == locale


def test_staff_see_the_venues_own_formats():
    assert readers_locale("fr_CA") == "fr_CA"


def test_canadian_money_in_french():
    venue = SimpleNamespace(currency=Currency("CAD"), locale="en_CA")
    with speaking("fr"):
        assert formats.money(123450, venue).split() == ["1", "234,50", "$"]
    assert formats.money(123450, venue) == "$1,234.50"


def test_language_falls_back_to_the_venues_and_then_english():
    assert [offered("en", "fr_CA"), offered("xx", "fr_CA"), offered(None, "de_DE")] == [
        "en",
        "fr",
        "en",
    ]


def test_switch_is_remembered_on_buyers_pages_only(client, db):
    assert client.get("/l/none/?lang=fr")["Content-Language"] == "fr"
    assert '<html lang="fr">' in client.get("/l/none/").text
    assert '<html lang="en">' in client.get("/nowhere/").text


def test_browsers_preference_needs_no_cookie(client, db):
    response = client.get("/l/none/?lang=xx", headers={"Accept-Language": "fr-CA,en;q=0.5"})
    assert response["Content-Language"] == "fr" and not response.cookies
