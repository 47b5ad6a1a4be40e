import pytest
from django.utils.translation import trans_real

from lottery.weeks.models import Lottery
from tests.support.lotteries import SOFTWARE, start_game

PATHS = "", "tv/", "results/", "results.html", "rules/", "proof/", "order/", "check/"


@pytest.fixture
def untranslated(monkeypatch):
    """The strings that are asked for in French, and that no catalogue has."""
    missing, french = set(), trans_real.translation("fr")
    translate = french.gettext

    def noting(message):
        if french._catalog.get(message) is None:
            missing.add(message)
        return translate(message)

    monkeypatch.setattr(french, "gettext", noting)
    return missing


@pytest.mark.parametrize(("preset", "rules"), [("ontario", {}), ("queen-of-hearts", SOFTWARE)])
def test_buyers_pages_are_wholly_in_french(manager, client, untranslated, preset, rules):
    game = start_game(manager, preset=preset, rules=rules)
    Lottery.objects.update(takes_orders=True)
    receipt = game.sell()["receipt_url"]
    game.play_week(None if rules else "7H")
    for path in (*(f"/l/legion/{path}" for path in PATHS), "/l/legion/check/?ticket=1-99", receipt):
        response = client.get(path, headers={"Accept-Language": "fr-CA"})
        assert response.status_code == 200, path
        assert "automatique" in response.text, path
    assert untranslated == set(), "Run “python manage.py translations”, and translate these"
