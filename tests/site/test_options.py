import pytest
from django.conf import settings

from lottery.errors import Conflict
from lottery.health.models import Setting
from lottery.site.options import applying, store

SETTINGS = "/installation/settings/"


def test_saved_settings_apply_unless_the_environment_decides(operator, seller, monkeypatch):
    mail = {"CHASE_MAIL_HOST": "mail.example", "CHASE_MAIL_PASSWORD": "open sesame"}
    store.save(mail | {"CHASE_PUBLIC_URL": "https://ace.example"}, by=operator.user)
    assert "https://ace.example" in operator.pages.get(SETTINGS).text
    assert seller.pages.get(SETTINGS).status_code == 403
    assert (settings.MAIL_CONFIGURED, settings.EMAIL_HOST_PASSWORD) == (True, "open sesame")
    assert "sesame" not in str(list(Setting.objects.values()))

    monkeypatch.setenv("CHASE_MAIL_HOST", "other.example")
    applying.refresh()
    assert (settings.EMAIL_HOST, settings.EMAIL_HOST_PASSWORD) == ("other.example", "")
    with pytest.raises(Conflict, match="CHASE_MAIL_HOST is set in the environment"):
        store.save({"CHASE_MAIL_PORT": "25"}, by=operator.user)
