"""The one-page verifier, as a buyer uses it."""

import re

from playwright.sync_api import expect

from public_site.proof.copies import FILE
from tests.support.browser import LAPTOP, PHONE, screenshot
from tests.support.drand import beacon_json
from tests.support.lotteries import ok
from tests.support.proofs import PUBLISHED, Chain, as_file, beacon_and_dice, eventful
from tests.support.verifier_page import VerifierPage

PROOF = "http://legion.example/api/v1/lotteries/sample/proof.json"


def test_a_receipt_leads_to_a_check_of_its_tickets_here_or_on_another_site(game, device, server):
    receipt = game.sell(3)["receipt_url"]
    verifier = VerifierPage(page := device())

    def follow():
        page.goto(receipt)
        page.get_by_role("link", name="Check the draw yourself").click()
        page.wait_for_url(re.compile("verifier.html#"))
        return verifier.verdict()

    assert follow() == "early"
    game.play_week("2S")
    assert follow() == "holds"
    for said in (
        "E 1–3: in the list for week 1",
        "came with your link",
        "proves less",
        "timestamps",
    ):
        assert said in verifier.text
    screenshot(page, "verifier-holds")

    page.goto(FILE.as_uri())
    page.fill("#proof", f"{server}/l/{game.slug}/")
    page.fill("#ticket", "#2")
    page.press("#ticket", "Enter")
    assert verifier.verdict() == "holds"
    assert "proves less" not in verifier.text
    assert verifier.check(f"{server}/l/nowhere/") == "unreadable"
    assert "404" in verifier.text

    # Another name for this computer is another origin.
    copy = server.replace("127.0.0.1", "localhost")
    page.unroute_all()
    ok(game.manager.api.post("/api/v1/verifier/", {"url": f"{copy}/verifier.html"}))
    assert follow() == "holds"
    assert page.url.startswith(copy) and "proves less" not in verifier.text


def test_on_plain_http_it_remembers_seals_and_is_loud_when_one_is_dropped(verifier):
    page = verifier.page
    assert page.evaluate("crypto.subtle") is None

    def serve(chain, address=PROOF):
        verifier.sites[address] = as_file(chain.events)
        return verifier.check(address)

    def honest():
        return Chain().play("2S").play("3S")

    assert serve(Chain().play("2S").seal()) == "holds"
    page.reload()
    assert serve(honest()) == "holds"
    assert "still in the record" in verifier.text
    for rewritten in (
        Chain().play("2S"),
        Chain().play("2S").play("4S"),
        Chain(opened={"lottery": "renamed"}).play("2S").play("3S"),
        Chain().play("2S").add("novel"),
    ):
        assert serve(rewritten) == "rewritten"
        assert "holds" not in verifier.text
    assert serve(Chain().play("5S"), "http://moved.example/proof.json") == "rewritten"
    page.emulate_media(color_scheme="dark")
    screenshot(page, "verifier-rewritten")
    page.emulate_media(color_scheme="light")
    assert verifier.check(as_file(Chain(seed="1.00").events)) == "rewritten"

    assert serve(honest()) == "rewritten"
    page.get_by_text("The seals that are gone").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget these seals").click()
    assert verifier.verdict() == "holds"
    assert serve(honest().seal()) == serve(honest().seal().this_week("unsealed")) == "holds"
    assert "A seal that you saw has been withdrawn" in verifier.text
    for verdict in ("namesake", "holds"):
        assert serve(Chain(max_redraws=1).play(), "http://other.example/proof.json") == verdict
        assert "another lottery of this name" in verifier.text
    assert serve(Chain(opened={"lottery": "anew"}).play(), f"{PROOF}.json") == "holds"
    assert "It has seen: " in verifier.text and "sample" in verifier.text

    page.evaluate("""() => {
        const { setItem } = Storage.prototype;
        Storage.prototype.setItem = () => {
            Storage.prototype.setItem = setItem;
            throw new Error("Full");
        };
    }""")
    assert verifier.check(PROOF) == "holds"
    assert "won't let the page keep" in verifier.text


def test_a_beacon_holds_only_if_drands_relays_serve_it(verifier):
    proof = as_file(beacon_and_dice().events)
    assert verifier.check(proof, ticket="RED 4001-4073") == "holds"
    assert "2 of 2" in verifier.text and len(verifier.asked) == 4

    def other(_host, number):
        return beacon_json(number, PUBLISHED[1123 - number])

    for relays, verdict, said in [
        (lambda host, n: beacon_json(n) if host == "api3.drand.sh" else None, "holds", "2 of 2"),
        (other, "fails", "isn't the one that drand gives"),
        (lambda host, n: beacon_json(n) if "api" in host else other(host, n), "partly", "disagree"),
        (lambda host, n: "<html>", "partly", "0 of 2"),
        (lambda host, n: beacon_json(123), "partly", "1 of 2"),
        (lambda host, n: None, "partly", "none of drand's sites gave it"),
    ]:
        verifier.relays = relays
        assert verifier.check(proof) == verdict
        assert said in verifier.text
        assert ("The record holds" in verifier.text) == (verdict == "holds")


def test_what_it_does_not_know_or_cannot_find_never_holds_and_text_stays_text(verifier):
    markup = "<img src=x onerror=alert(1)>"
    page, honest = verifier.page, as_file((chain := eventful()).events)
    for unknown in (
        as_file(Chain(**{markup: True}, opened={"lottery": markup}).events),
        as_file(Chain(card_method="tarot").events),
        as_file(Chain().play().add("constructor").events),
        as_file(Chain().seal(bonus=1).events),
        as_file(Chain().seal(cents=10**17).events),
        honest.replace(b"proof/1", b"proof/2"),
    ):
        assert verifier.check(unknown) == "unknown"
    assert verifier.check(as_file(Chain(opened={"lottery": markup}).events)) == "empty"
    assert markup in verifier.text and page.locator("img").count() == 0
    page.set_input_files("#file", {"name": "a.html", "mimeType": "text/html", "buffer": b"<html>"})
    page.press("#seal", "Enter")
    assert verifier.verdict() == "unreadable"
    assert verifier.check(as_file(Chain().seal().turn().settle(jackpot="3.00").events)) == "fails"
    assert re.search(r"the record has 3.00.CAD, but the rules give 30.00.CAD", verifier.text)

    assert verifier.check(honest, ticket="E:199-200") == "ticketMissing"
    assert verifier.check(honest, seal="ab" * 32) == "sealMissing"
    assert verifier.check(honest, seal=chain.events[4]["prev"]) == "sealMissing"
    assert "withdrawn" in verifier.text
    page.fill("#seal", "abc")
    page.press("#seal", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("isn't a whole seal")
    assert verifier.text == ""

    assert verifier.check(honest, ticket="e105", seal=f" {chain.head.upper()} ") == "holds"
    page.get_by_role("button", name="Français").click()
    assert "Le registre est conforme" in verifier.text and "103,00\xa0CAD" in verifier.text
    page.set_viewport_size(LAPTOP)
    page.locator("summary").first.click()
    screenshot(page, "verifier-french")
    page.set_viewport_size(PHONE)
    assert verifier.asked == []
    # Each sentence has its French, with the same gaps.
    for english, french in page.evaluate("Object.values(WORDS)"):
        assert sorted(re.findall(r"{\w+}", english)) == sorted(re.findall(r"{\w+}", french))


def test_a_sound_record_gives_no_more_comfort_than_it_should(verifier):
    def said(chain, verdict, **given):
        verifier.page.evaluate("localStorage.clear()")
        assert verifier.check(as_file(chain.events), **given) == verdict
        return verifier.text

    added = Chain().play().correct(1, entries=[["E", 1, 120]])
    text = said(added, "partly", ticket="E 99-101", seal=added.sealed)
    assert "after it was sealed" in text and "That list was corrected" in text
    assert "but no list of tickets" in said(added, "holds", seal=added.events[1]["prev"])
    assert "It has: E." in said(added, "ticketMissing", ticket="rouge 5")
    assert "proves nothing about" in said(Chain().this_week("departed").play(), "holds")
    assert "practice night" in said(Chain(opened={"lottery": "practice-sample"}).play(), "holds")
    withdrawn = Chain(ticket_method="beacon").seal(round=123).this_week("unsealed")
    assert "Only the organiser's clock" in said(withdrawn.seal(round=1000), "holds")

    verifier.sites[PROOF] = as_file(Chain(opened={"lottery": "moved"}).play().play().events)
    link = f"#proof={PROOF}&ticket=E:5&week=2&lang=fr"
    verifier.page.evaluate("(link) => { history.replaceState(0, '', link); followLink(); }", link)
    assert verifier.verdict() == "ticketMissing"
    assert "Votre reçu est pour la semaine 2" in verifier.text


def test_a_browser_that_cannot_run_it_says_so(_chromium):
    with _chromium.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(FILE.as_uri())
        expect(page.get_by_text("nothing has been checked")).to_be_visible()
        expect(page.locator("form")).to_be_hidden()
