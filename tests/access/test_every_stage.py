"""Pages, forms and routes differ at each step of a draw night, so each step gets its own visit."""

import re
from itertools import product

import pytest

from tests.access.crawl import crawl
from tests.access.text import ODD_TEXT, WORD, mark_all_text
from tests.access.world import undone
from tests.support.lotteries import SOFTWARE, WITNESSES, start_game

pytestmark = pytest.mark.slow

ODD_JSON = [*ODD_TEXT, None, True, 0, -1, 2**31 - 1, 10**30, 1.5, [], [None], {}, {"a": []}]
# Values that get a request past its first checks, and so further into the code.
LIKELY = {
    "card": "7H",
    "series": "E",
    "witnesses": WITNESSES,
    "time": "20:00",
    "amount": "5.00",
    "dice": "1" * 26,
}
BY_FORMAT = {"date": "2030-01-04", "date-time": "2030-01-04T20:00:00Z"}


def stages(game):
    """Plays two weeks a step at a time, and ends the lottery if its cards are on paper."""
    is_physical = game.lottery.latest_week().rules.card_method.is_physical
    cards = [{"card": card, "witnesses": WITNESSES} if is_physical else {} for card in ("2C", "AS")]
    yield "before the first sale"
    for card in cards:
        if game.get()["status"] != "running":
            return
        game.sell(10, name="Sample Buyer")
        yield "on sale"
        game.step("close")
        yield "sealed"
        game.draw()
        yield "drawn"
        game.step("claim", name="Sample Winner", may_publish=True)
        yield "claimed"
        game.step("pick", envelope=game.state().board.envelopes[0])
        yield "picked"
        game.step("reveal", **card)
    yield "settled"


@pytest.fixture(params=[{}, SOFTWARE], ids=["drum and envelopes", "server"])
def game(world, request):
    return start_game(world.people["manager"], "sample-stages", rules=request.param)


def pages_of(world, routes, game):
    own = [route for route in routes if "slug" in route.samples and not route.is_api]
    starts = [route.path(slug=game.slug, number=game.get()["week"]) for route in own]
    return crawl(world, "manager", starts, within=game.slug)


def test_text_stays_text_and_no_page_fails(world, routes, game):
    faults = set()
    for stage in stages(game):
        with undone():
            mark_all_text()
            for path, answer, page in pages_of(world, routes, game):
                if answer.status == 500 or (page and f"<{WORD}" in answer.text):
                    faults.add(f"{stage}: {path}: {answer.crash or 'markup'!r}")
    assert sorted(faults) == []


def test_no_value_in_any_form_causes_a_server_error(world, routes, game):
    faults, tried = {}, set()
    for stage in stages(game):
        pages = [page for _path, _answer, page in pages_of(world, routes, game) if page]
        for form in (form for page in pages for form in page.forms):
            kind = (form.action, *form.values, *form.buttons)
            # The forms that are there from the start are tried in test_every_page.py.
            if kind not in tried and stage != "before the first sale":
                form.values |= {name: LIKELY[name] for name in form.texts if name in LIKELY}
                for name, sent in form.odd_submissions():
                    answer = world.ask("manager", form.method, form.action, sent)
                    if answer.status == 500:
                        odd = sent.get(name, "")[:30]
                        faults[form.action, name] = f"{stage}, {odd!r}: {answer.crash!r}"
            tried.add(kind)
    assert len(tried) > 5
    assert faults == {}


def test_no_value_in_any_field_of_the_api_causes_a_server_error(world, routes, game, client):
    schema = client.get("/api/v1/schema/").json()
    faults, done = {}, set()
    for stage, (template, item) in (
        (stage, entry) for stage in stages(game) for entry in schema["paths"].items()
    ):
        body = item.get("post", {}).get("requestBody", {}).get("content", {})
        if template in done or "application/json" not in body:
            continue
        shape = _resolved(schema, body["application/json"]["schema"])
        base, fields = _plausible(schema, shape), shape.get("properties", {})
        base |= {name: LIKELY[name] for name in ("card", "witnesses") if name in fields}
        for path in _addresses(world, routes, game, template):
            if world.ask("manager", "POST", path, base).status in (404, 409):
                continue
            done.add(template)
            for name, odd in product(fields, ODD_JSON):
                answer = world.ask("manager", "POST", path, base | {name: odd})
                if answer.status == 500:
                    faults[template, name] = f"{stage}, {str(odd)[:30]!r}: {answer.crash!r}"
    assert len(done) > 10
    assert faults == {}


def _addresses(world, routes, game, template):
    week = game.get()["week"]
    route = next(r for r in routes if _shape(r.template) == _shape(template))
    return {world.address(route, -1, slug=game.slug, number=n) for n in {week, max(1, week - 1)}}


def _shape(template):
    return re.sub(r"[<{]\w+[>}]", "*", template)


def _resolved(schema, shape):
    shape = shape.get("allOf", [shape])[0]
    name = shape.get("$ref", "").rpartition("/")[2]
    return schema["components"]["schemas"].get(name, shape)


def _plausible(schema, shape, name=""):
    shape = _resolved(schema, shape)
    if name in LIKELY or "enum" in shape:
        return LIKELY.get(name) or shape["enum"][0]
    match shape.get("type"):
        case "object":
            required = shape.get("required", [])
            return {key: _plausible(schema, shape["properties"][key], key) for key in required}
        case "array":
            return [_plausible(schema, shape["items"])]
        case "integer" | "number":
            return max(1, shape.get("minimum", 1))
        case "boolean":
            return True
    return "pat@x.example" if name == "email" else BY_FORMAT.get(shape.get("format"), "1")
