import re

import pytest
from django.db import IntegrityError, transaction

from tests.access.text import our_models

NAMES_A_PERSON = re.compile(r"(\w+_)?(name|email|contact|phone|witness(es)?|keeper|proxy)")


def test_no_permanent_record_has_a_persons_details_that_cannot_be_erased():
    permanent = {
        model: trigger
        for model in our_models()
        for trigger in getattr(model._meta, "triggers", [])
        if trigger.name == "keep_rows"
    }
    stuck = [
        f"{model.__name__}.{field.name}"
        for model, trigger in permanent.items()
        for field in model._meta.concrete_fields
        if NAMES_A_PERSON.fullmatch(field.name)
        and not field.is_relation
        and not re.search(rf"\b{field.name}\b", trigger.func)
    ]
    assert len(permanent) > 5
    # A roll's name is its series, such as “Red”.
    assert stuck == ["Roll.name"]


def test_witnesses_can_be_erased_but_never_replaced(game):
    game.lottery.deck_records.create(
        kind="sealed", week=1, witnesses=["Sample Pat"], keeper="Sample Sam"
    )
    for change in ({"witnesses": ["Sample Other"]}, {"keeper": "Sample Other"}, {"kind": ""}):
        with pytest.raises(IntegrityError, match="rewrite history"), transaction.atomic():
            game.lottery.deck_records.update(**change)
    assert game.lottery.deck_records.update(witnesses=[], keeper="") == 1
