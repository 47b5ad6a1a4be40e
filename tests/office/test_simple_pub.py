"""A pub with one roll and a drum meets none of the rest until it asks."""

import re

from django.utils.html import strip_tags

from tests.support.lotteries import ok, start_game
from tests.support.paper import enter, register

UNASKED = (
    r"stripe|(?-i:Card payments)|card (fee|online)|weekly entr|club member|member's"
    r"|paid up|time.?stamp|statement|bank reconcil|\b[0-9a-f]{64}\b"
)
STAFF = (
    "",
    "night/",
    "week-entry/",
    "sales/",
    "rolls/",
    "cash/",
    "deposits/",
    "prizes/",
    "envelopes/",
    "paper-fallback/",
    "share/",
    "all-settings/",
    "settings/",
    "rules/",
    "books/",
    "books/weeks/1/",
    "books/trends/",
    "books/money/",
    "books/reports/",
    "books/reports/draft/",
    "books/audit/",
    "books/tables/",
)
PUBLIC = "", "rules/", "results/", "check/", "proof/", "tv/"


def test_a_pub_sees_no_cards_members_statements_timestamps_or_hashes(manager):
    game, met = start_game(manager, preset="atlantic"), set()

    def look(*paths):
        for path in paths:
            page = manager.pages.get(path)
            assert page.status_code == 200, path
            main = re.search("<main.*</main>", page.text, re.S)[0]
            # What is folded away has to be asked for.
            folded = r"<details(?![^>]* open)[^>]*>\s*(<summary>.*?</summary>).*?</details>"
            words = strip_tags(re.sub(folded, r"\1", main, flags=re.S))
            met.update((path, found[0]) for found in re.finditer(UNASKED, words, re.I))

    register(game, on_sale=True)
    ok(enter(game, "4001", "4010", "50.00"), 201)
    for step, body in (
        ("close", {}),
        ("draw", {"number": "4007"}),
        ("claim", {"name": "Sample Winner"}),
        ("pick", {"envelope": 1}),
        ("reveal", {"card": "7H", "witnesses": ["Sample One", "Sample Two"]}),
    ):
        game.step(step, **body)
        look("/staff/legion/night/")
    look(*(f"/staff/legion/{path}" for path in STAFF), *(f"/l/legion/{path}" for path in PUBLIC))
    # The one button by which it would ask.
    assert met == {("/staff/legion/books/money/", "statement")}
