"""What holds across the staff pages: accessibility, the keyboard, and feedback on slow work."""

import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.urls import resolve, reverse
from playwright.sync_api import expect

from draws.night.settling import hold_for_catching_up
from lottery import clock
from lottery.weeks.lock import locked
from office.recovery.sales import entered_sales
from tests.access.crawl import crawl
from tests.access.routes import all_routes
from tests.access.world import World
from tests.support.bank import Treasurer
from tests.support.books import spend
from tests.support.browser import LAPTOP, LIGHT_AND_DARK, look_in, screenshot
from tests.support.lotteries import SOFTWARE, ok, start_game
from tests.support.paper import enter, issue, register
from tests.support.screens import open_refreshed
from tests.support.server import wait_for
from tests.support.stripe.fixtures import CardShop

# A file, the JSON of the till's search, and a stream.
NEVER_A_PAGE = {"download-backup", "till-members", "volunteers-live"}


def is_for_staff(route):
    is_file = "." in route.template.rpartition("/")[2]
    return not (route.is_api or is_file or "/games/" in route.template) and (
        getattr(route.access, "read", "anyone") != "anyone"
    )


def name_of(path):
    return resolve(path.partition("?")[0]).url_name


def after_a_payout_and_a_refund(manager, stripe):
    game = start_game(manager, "sample-cards")
    shop = CardShop(game, stripe)
    shop.buy()
    payout = ok(game.post("card-payments/payouts", {"amount": "1.00"}), 201)
    shop.confirm(overpaid := shop.order(), amount="15.00")
    refund = ok(game.post("refunds", {"order": overpaid, "paid_by": "transfer"}), 201)
    return [
        reverse("card-payments", args=[game.slug]),
        reverse("undo-card-payout", args=[game.slug, payout["id"]]),
        reverse("refunds", args=[game.slug]),
        reverse("undo-refund", args=[game.slug, refund["id"]]),
    ]


def after_a_statement(manager):
    treasurer = Treasurer(game := start_game(manager, "sample-banked"))
    spend(game, "3.00", paid_by="cheque")
    rows = ",Monthly fee,-4.00,96.00", ",Sample line,1.00,97.00"
    statement = treasurer.upload(*rows, heading="Date,Description,Amount,Balance")
    (match,) = treasurer.accept()
    names = ("bank", "bank-reconciliation", "bank-start", "bank-upload")
    return [
        *(reverse(name, args=[game.slug]) for name in names),
        reverse("bank-by-hand", args=[game.slug]) + f"?line={treasurer.desk()['lines'][0]['id']}",
        reverse("bank-match", args=[game.slug, match["id"]]),
        reverse("bank-undo-statement", args=[game.slug, statement["id"]]),
    ]


def after_a_restore(manager):
    """Of one lottery alone: a real restore would suspend the others too."""
    game = start_game(manager, "sample-restored")
    with locked(lottery := game.lottery):
        restoration = lottery.restorations.create(backed_up_at=clock.now())
        hold_for_catching_up(lottery)
    ok(game.post("catch-up/sales", {"week": 1, "last": "3", "amount": "10.00"}))
    return [
        reverse("catch-up", args=[game.slug]),
        reverse("undo-missed", args=[game.slug, entered_sales(restoration)[0].pk]),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["en-CA", "fr-CA"], ids=["english", "french"])
def test_every_staff_page_is_accessible_on_a_phone(device, stripe, locale):
    """A new route is found here with no edit."""
    world = World()
    manager = world.people["manager"]
    paper = start_game(manager, "sample-paper")
    issue(paper, register(paper), "4901", "5000")
    ok(enter(paper, "4001", "4001", "5.00"), 201)
    expense = spend(paper, "1.00")
    ok(paper.post("reports"), 201)
    ok(manager.api.post("/api/v1/club-members/", {"number": "7", "name": "Sample Member"}), 201)
    routes = list(filter(is_for_staff, all_routes()))
    slugs = world.lottery.slug, paper.slug, "sample-fresh"
    starts = [world.address(route, -1, slug=slug) for slug in slugs for route in routes]
    rare = after_a_payout_and_a_refund(manager, stripe) + after_a_restore(manager)
    rare += after_a_statement(manager)
    rare.append(reverse("entry", args=[paper.slug, expense["id"]]))
    with clock.shifted(timedelta(days=-40)):
        older = start_game(manager, "sample-older")
        older.sell()
    ok(older.post("months", {"month": older.get("months/open")["month"]}), 201)
    rare.append(reverse("closed-month", args=[older.slug, 1]))
    unseen, faults = {name_of(route.path()) for route in routes}, []
    page = device(manager, locale=locale)

    def check(path):
        unseen.remove(name := name_of(path))
        shown = page.goto(path)
        try:
            assert (shown.status, name_of(urlsplit(page.url).path)) == (200, name)
            assert f'<html lang="{locale[:2]}' in (text := shown.text())
            look_in(LIGHT_AND_DARK, page, f"staff-{name}-{locale}")
            assert not re.search(r"[ap]\.m\.\.", text)
        except AssertionError as fault:
            faults.append(f"{path}: {fault}")

    # The crawl starts elsewhere, or it would see most pages in these nearly empty lotteries.
    for path in rare:
        check(path)
    # These go first, so that the crawl has tried them by the time it stops.
    starts.sort(key=lambda path: name_of(path) not in NEVER_A_PAGE)
    found = crawl(world, "manager", starts, is_urgent=lambda path: name_of(path) in unseen)
    for path, answer, html in found:
        if html and answer.status == 200 and name_of(path) in unseen:
            check(path)
        if unseen <= NEVER_A_PAGE:
            break
    assert (unseen, faults) == (NEVER_A_PAGE, []), "\n".join([*unseen ^ NEVER_A_PAGE, *faults])


def tab_to(page, name, most):
    """Fails if the control is more than `most` presses of Tab away."""
    words = """() => {
        const at = document.activeElement;
        return at.labels?.length ? at.labels[0].innerText + at.name : at.innerText;
    }"""
    for _ in range(most):
        page.keyboard.press("Tab")
        if name in page.evaluate(words):
            return
    raise AssertionError(f"{name} isn't within {most} tabs: {page.locator('main').inner_text()}")


def answer(page, name, keys="", most=3):
    tab_to(page, name, most)
    page.keyboard.type(keys)


def send(page):
    with page.expect_navigation() as loaded:
        page.keyboard.press("Enter")
    # Focus comes a frame after the load. A live refresh may add the attribute, but gives no focus.
    if "autofocus" in loaded.value.text():
        expect(page.locator("main:focus, h1:focus")).to_have_count(1)


def test_a_pub_with_one_roll_runs_its_night_by_keyboard(device, manager):
    register(start_game(manager, preset="atlantic"), on_sale=True)
    page = device(manager, LAPTOP)
    page.goto("/")
    for step in (
        [("Run the draw night", "", 10)],
        [("Close sales",)],
        [("Enter paper tickets",)],
        [("Last number sold", "4120", 10), ("Cash counted", "450", 4)],
        [("Seal the draw",)],
        [("Number on the stub", "4077")],
        [("Winner's name", "Sample Winner"), ("Proof of age", "P"), ("Record the claim",)],
        [("envelope", " ")],
        [("card", " "), ("First witness", "Sample One"), ("Second witness", "Sample Two")],
        [("Yes, announce it",)],
    ):
        for control in step:
            answer(page, *control)
        send(page)
    expect(page.locator("#result")).to_contain_text("Jackpot $135.00")


def test_the_console_keeps_a_software_card_face_down_until_the_tv_turns_it(device, manager):
    game = start_game(manager, rules=SOFTWARE)
    game.sell()
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=1)
    page = device(manager)
    page.goto("/staff/legion/night/")
    page.get_by_role("button", name="Turn the card").click()
    expect(page.get_by_role("heading", name="Watch the TV")).to_be_visible()
    expect(page.locator("#result")).to_be_hidden()
    screenshot(page, "night-turning")
    expect(page.locator("#result")).to_be_visible()
    expect(page.locator("#turning")).to_have_count(0)


def test_the_consoles_refresh_keeps_a_warning_and_what_was_typed(
    device, game, manager, organisation
):
    organisation.ineligible.create(name="Sample Winner")
    game.sell()
    game.step("close")
    game.draw()
    page = device(manager)
    open_refreshed(page, "/staff/legion/night/")

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()
        if page.locator("#console").count():
            expect(page.locator("body")).to_have_attribute("data-fresh", "1")

    page.get_by_label("Winner's name").fill("Sample Winner")
    page.get_by_label("They have no receipt").check()
    page.get_by_label("Proof of age").select_option("passport")
    press("Record the claim")
    expect(page.get_by_role("alert")).to_contain_text("may not play")
    page.get_by_label("someone else of the same name").check()
    press("Record the claim")

    game.step("pick", envelope=1)
    page.locator("[name=card][value='7H']").check()
    page.get_by_label("First witness").fill("Sample One")
    page.get_by_label("Second witness").fill("Sample Two")
    press("Check the card")
    press("No, change it")
    expect(page.locator("[name=card][value='7H']")).to_be_checked()
    expect(page.get_by_label("Second witness")).to_have_value("Sample Two")

    game.step("reveal", card="8H", witnesses=["Sample Three", "Sample Four"])
    expect(page.get_by_text("The night has moved on")).to_be_in_viewport()
    expect(page.get_by_label("Second witness")).to_have_value("Sample Two")
    screenshot(page, "console-overtaken")
    page.get_by_role("link", name="Show the next step").click()
    expect(page.get_by_role("heading", name="Week 2")).to_be_visible()


def test_an_export_says_that_it_is_being_prepared_or_has_failed(device, game, manager):
    page, held = device(manager), []
    page.goto("/staff/legion/books/tables/")
    page.route("**/export.xlsx", lambda route: held.append(route))
    link, progress = page.get_by_role("link", name="One Excel workbook"), page.locator("#progress")

    def ask():
        link.click()
        expect(progress).to_have_text("Preparing the file…")
        wait_for(lambda: page.title() and held)  # Playwright runs a route only during a call.
        return held.pop()

    request = ask()
    screenshot(page, "export-preparing")
    request.abort()
    expect(progress).to_contain_text("Try again")
    ask().fulfill(status=503, headers={"Retry-After": "30"})
    expect(progress).to_contain_text("too busy")
    screenshot(page, "export-busy")
    page.unroute("**/export.xlsx")
    with page.expect_download() as download:
        link.click()
    assert re.fullmatch(r"legion-[\d-]+\.xlsx", download.value.suggested_filename)
    assert download.value.path().read_bytes().startswith(b"PK")
    expect(progress).to_be_empty()


def test_a_slow_form_says_that_it_is_still_working(device, game, manager):
    page = device(manager)
    page.goto("/staff/legion/books/audit/")
    # A 204 leaves the page in place, as an answer that is still on its way does.
    page.route("**/audit/", lambda route: route.fulfill(status=204))
    page.get_by_role("button", name="Audit now").click()
    expect(page.locator("#progress")).to_contain_text("Still working")
