"""How the app offers the one-page verifier. tests/browser/test_verifier*.py run the page itself."""

import re
from html import unescape
from unittest.mock import Mock
from urllib.parse import parse_qsl

from django.db import OperationalError

from lottery.web.server import _refuse
from public_site.proof.copies import FILE
from tests.support.lotteries import ok, refused

COPY = "https://news.example/verifier.html"


def links(response):
    found = re.findall(r'href="([^"#]*verifier.html)#([^"]*)"', response.text)
    return [(copy, dict(parse_qsl(unescape(facts)))) for copy, facts in found]


def test_the_file_is_served_unchanged_and_may_run_only_its_own_scripts(client, db):
    answer = client.get("/verifier.html")
    assert answer.content == FILE.read_bytes()
    policy = answer["Content-Security-Policy"]
    assert policy.count("'sha256-") == 4 and "unsafe" not in policy
    assert client.get("/verifier.html", HTTP_IF_NONE_MATCH=answer["ETag"]).status_code == 304
    assert len(client.get("/verifier.html", HTTP_ACCEPT_ENCODING="gzip").content) < 35_000
    assert not re.search(r"<(script|img|iframe)[^>]* src=|@import|url\(", answer.text)


def test_any_site_may_read_the_proof_and_the_lottery_but_nothing_private(game, client):
    def allowed(answer):
        return answer.headers.get("Access-Control-Allow-Origin")

    for end in ("", "/", "/proof.json", "/timestamps.json"):
        for slug in ("legion", "nowhere"):
            assert allowed(client.get(f"/api/v1/lotteries/{slug}{end}")) == "*"
        assert allowed(client.post(f"/api/v1/lotteries/legion{end}")) == "*"
    assert allowed(game.manager.api.get("/api/v1/lotteries/legion/books/")) is None


def test_any_site_may_read_why_it_has_no_proof(game, client, monkeypatch):
    path, client.raise_request_exception = "/api/v1/lotteries/legion/proof.json", False
    answers = [_refuse({"method": "GET", "path": path, "headers": []}, "busy")]
    for error in (OperationalError, RuntimeError):
        monkeypatch.setattr("draws.results.api.proof_text", Mock(side_effect=error))
        answers.append(client.get(path))
    assert [(each.status_code, each["Access-Control-Allow-Origin"]) for each in answers] == [
        (503, "*"),
        (503, "*"),
        (500, "*"),
    ]


def test_a_receipt_fills_in_the_proof_the_tickets_and_then_the_seal(game, client):
    several, one, void = game.sell(3), game.sell(), game.sell()
    ok(game.post(f"sales/{void['id']}/void", {"reason": "Sample"}))
    facts = {"proof": "/api/v1/lotteries/legion/proof.json", "week": "1", "lang": "en"}
    receipt = client.get(several["receipt_url"])
    assert links(receipt) == [("/verifier.html", facts | {"ticket": "E:1-3"})]
    assert "proves less" in receipt.text
    assert links(client.get(void["receipt_url"])) == [("/verifier.html", facts)]
    seal = game.step("close")["seal"]
    [(_copy, filled)] = links(client.get(one["receipt_url"], {"lang": "fr"}))
    assert filled == facts | {"ticket": "E:4", "seal": seal, "lang": "fr"}


def test_a_manager_chooses_a_copy_and_takes_it_back(game, client, settings):
    api, page = game.manager.api, f"/o/{game.lottery.organisation.slug}/verifier/"
    receipt = game.sell()["receipt_url"]
    for url in ("javascript:alert(1)", "news", f"{settings.PUBLIC_URL}/verifier.html"):
        refused(api.post("/api/v1/verifier/", {"url": url}), "invalid", 400)
    assert 'value="news"' in game.manager.pages.post(page, {"url": "news"}).text
    for _twice in range(2):
        assert ok(api.post("/api/v1/verifier/", {"url": f"{COPY}#proof=old"})) == {"url": COPY}
    assert game.lottery.organisation.activity.filter(action="verifier_chosen").count() == 1

    [(copy, facts)] = links(client.get(receipt))
    assert (copy, facts["proof"]) == (
        COPY,
        f"{settings.PUBLIC_URL}/api/v1/lotteries/legion/proof.json",
    )
    noted = client.get("/l/legion/proof/", {"seal": "ab" * 32})
    assert [(copy, facts["seal"]) for copy, facts in links(noted)] == [
        (COPY, "ab" * 32),
        ("/verifier.html", "ab" * 32),
    ]
    assert "proves less" in noted.text and 'href="/verifier.html" download' in noted.text

    assert game.manager.pages.post(page, {"url": ""}).status_code == 302
    assert ok(api.get("/api/v1/verifier/")) == {"url": ""}
    assert links(client.get(receipt))[0][0] == "/verifier.html"
