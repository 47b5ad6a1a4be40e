"""Whatever any test logs must have a wording, which its facts fill."""

import json
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models.signals import post_save

from lottery.money import Currency

VENUE = SimpleNamespace(currency=Currency("CAD"), locale="en_CA", zone=ZoneInfo("UTC"))


def logged(rows):
    """The sentences of these rows, oldest first."""
    from lottery.wording.reading import said

    return [said(row, row.lottery or VENUE) for row in rows.order_by("pk")]


@pytest.fixture(autouse=True, scope="session")
def every_action_is_worded():
    from lottery.activity.models import Activity
    from lottery.wording.notices import NOTICES
    from lottery.wording.reading import sentence

    def word(instance, **_):
        if not instance.summary:
            facts = json.loads(json.dumps(instance.facts, cls=DjangoJSONEncoder))
            assert sentence(instance.action, {"week": instance.week, **facts}, VENUE)
            assert instance.action in NOTICES or not instance.is_public

    post_save.connect(word, Activity)
    yield
    post_save.disconnect(word, Activity)
